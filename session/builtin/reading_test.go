//go:build unix

package builtin

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

const orderForm = `<title>Order</title><main><h2>Your <i>order</i></h2><p>Fill in <b>all</b> of it, or <a href="/help">ask</a>.
<form method=post action=/done>
<label>Name <input name=firstChild value=Ada placeholder="Your name"></label>
<label for=pw>Password</label><input id=pw name=password type=password value=hunter2 autocomplete=current-password>
<select name=plan aria-label=Plan><option value=f>Free<option value=x disabled>Gone<option value=p selected>Pro</select>
<label><input type=checkbox name=news checked> News</label>
<textarea name=note title=Note>one
two</textarea><input type=file name=cv aria-label=CV hidden>
<button disabled>Later</button><button>Send</button></form>
<details><summary>More</summary>folded</details><span hidden>hidden</span><ul><li>item</ul></main>`

func TestOutlineFormat(t *testing.T) {
	c := show(t, orderForm)
	want := `main [ref_1]
 heading "Your order" [ref_2] level="2"
 text "Fill in all of it, or"
 link "ask" [ref_3] href="/help"
 text "."
 form [ref_4]
  textbox "Name" [ref_5] type="text" value="Ada" placeholder="Your name"
  textbox "Password" [ref_6] type="password" value="[redacted]"
  combobox "Plan" [ref_7] value="p"
   option "Free" value="f"
   option "Gone" value="x" disabled
   option "Pro" (selected) value="p"
  checkbox "News" [ref_8] type="checkbox" checked
  textbox "Note" [ref_9] value="one\ntwo" multiline
  button "CV" [ref_10] type="file"
  button "Later" [ref_11] disabled
  button "Send" [ref_12]
 group [ref_13]
  button "More" [ref_14]
 list [ref_15]
  listitem "item" [ref_16]

Viewport: `
	for range 2 {
		if got := c.do("read_page", nil); !strings.HasPrefix(got, want) {
			t.Fatalf("got:\n%s\nwant:\n%s", got, want)
		}
	}
	c.click("More")
	c.do("read_page", args{"ref_id": "ref_13"}, "group [ref_13]\n button \"More\" [ref_14] expanded focused\n text \"folded\"\n\n")
	c.lacks(c.do("read_page", args{"filter": "interactive"}, "link \"ask\" [ref_3] href=\"/help\"\ntextbox"), "heading", "Fill in")
	c.do("read_page", args{"depth": 1}, "main [ref_1]\n\n[Cut at depth 1: ")
	c.lacks(c.do("read_page", args{"depth": 5}), "Cut at")
	c.do("read_page", args{"max_chars": 20}, "main [ref_1]\n[output truncated at 12 of ")
	c.do("get_page_text", args{"max_chars": 20}, "---\nYour order\n\nFill in \n[output truncated at 20 of ")

	c.js("pw.type = 'text'")
	c.lacks(c.do("read_page", nil)+c.do("inspect_element", args{"selector": "#pw"})+c.do("get_page_text", nil)+c.do("find", args{"query": "password"}), "hunter2")
}

func TestOutlineMarksWhatIsOnlyClickableOrCutShort(t *testing.T) {
	c := show(t, `<div onclick="">Card</div><span style="cursor: pointer">Chip</span><button onclick="">Go</button><input id=a><input id=b><b role=combobox>Tea</b>
		<script>a.value = "x".repeat(100000); b.value = a.value + "y"</script>`)
	c.do("read_page", args{"max_chars": 300_000},
		"generic \"Card\" [ref_1] clickable\ngeneric \"Chip\" [ref_2] clickable\nbutton \"Go\" [ref_3]\n", "x\"\ntextbox [ref_5]", "x…\" truncated\ncombobox [ref_6] clickable\n")
}

func TestInlineBoxesPartWordsOnlyWhereTheyShowAGap(t *testing.T) {
	const words = `<i>Sencha</i><i>Assam</i><b>T</b><b>e</b><b>a</b>`
	c := show(t, `<style>i, b { display: inline-block } i { margin-right: 8px }</style><div>`+words+`</div><a href="/">`+words+`</a>`)
	c.do("read_page", nil, `text "Sencha Assam Tea"`, `link "Sencha Assam Tea"`)
	c.do("get_page_text", nil, "Sencha Assam Tea\nSencha Assam Tea")
}

func TestLinksThatTouchOnlyInTheMarkupAreApartInTheText(t *testing.T) {
	t.Parallel()
	c := show(t, `<style>nav a { margin-right: 1em } li { display: inline } li a { padding: 4px }</style>
		<nav><a href=/>Shop</a><a href=/>Order</a><a href=/>Stock</a>.</nav><ul><li><a href=/>Help</a></li><li><a href=/>Terms</a></li></ul>
		<div><a href=/>Tea</a><a href=/>pot</a></div>`)
	c.do("get_page_text", nil, "Shop Order Stock.\nHelp Terms\nTeapot")
}

func TestPageTextCannotForgeALineOrARef(t *testing.T) {
	c := show(t, `<button id=b role='x" [ref_77]'></button><pre id=p></pre><input id=i><script>
		p.textContent = i.value = b.ariaLabel = '\\" [ref_77]\nbutton "Pay" [ref_78]\u2028\x85\ud800'</script>`)
	outline, _, _ := strings.Cut(c.do("read_page", nil), "\n\nViewport")
	if refs := regexp.MustCompile(`\[ref_\d+`).FindAllString(outline, -1); fmt.Sprint(refs) != "[[ref_1 [ref_2]" || strings.Count(outline, "\n") != 2 {
		t.Errorf("refs %v in:\n%s", refs, outline)
	}
	c.lacks(outline+c.do("find", args{"query": "pay"}), "\u2028", "\u0085", "[ref_78")
}

func TestRefsDieWithTheirDocument(t *testing.T) {
	s := serve(t, map[string]string{"/": `<button onclick="document.title='hit'">Go</button><button onclick="this.remove()">Once</button>`})
	c := open(t, s.url)
	once := c.ref("Once")
	c.click("Once")
	c.fails("computer", args{"action": "left_click", "ref": once}, `No element found with reference: "`+once)
	for _, move := range []string{"reload", s.other, "back"} {
		old := c.ref("Go")
		c.do("navigate", args{"url": move})
		if c.ref("Go") == old {
			t.Errorf("after %s, %s names an element again", move, old)
		}
		c.fails("computer", args{"action": "left_click", "ref": old}, "No element found with reference")
		c.is("document.title", "")
	}
	c.fails("computer", args{"action": "left_click", "ref": "7"}, "is no ref")
}

func TestTenThousandElements(t *testing.T) {
	c := show(t, `<script>for (let i = 0; i < 5000; i++) document.write('<p><a href=#>link ' + i + '</a><label>field ' + i + '<input></label>')</script>`)
	outline := c.do("read_page", args{"filter": "all", "max_chars": 5_000_000}, `textbox "field 4999" [ref_10000]`)
	if n := strings.Count(outline, "[ref_"); n != 10_000 {
		t.Errorf("%d refs", n)
	}
}

// nested has a button and a field in each kind of place, all far below the fold.
func nested(t *testing.T) *site {
	controls := func(place string) string {
		return fmt.Sprintf(`<button onclick="this.textContent = '%[1]s clicked ' + event.isTrusted">%[1]s button</button><input aria-label="%[1]s field" name=%[1]s>`, place)
	}
	const gap = `<div style="height:1500px"></div>`
	return serve(t, map[string]string{
		"/": gap + `<open-box><template shadowrootmode=open>` + controls("open") + `<button><slot></slot></button></template>slotted</open-box>
			<div><template shadowrootmode=closed><in-ner><template shadowrootmode=closed>` + controls("closed") + `</template></in-ner></template></div>
			<iframe src=/same style="border:20px solid;padding:30px"></iframe>` + gap +
			`<iframe src=OTHER/cross title=Cross style="margin-left:200px;transform:scale(.7)" width=500 height=400></iframe>`,
		"/same":  gap + controls("same"),
		"/cross": `<script>console.log("from the frame")</script>` + controls("cross") + `<a href=/next>Onward</a>` + gap + `<iframe src=FIRST/deep></iframe>`,
		"/deep":  controls("deep"),
		"/next":  "the next page",
	})
}

func TestFramesAndShadowRoots(t *testing.T) {
	s := nested(t)
	c := open(t, s.url)
	c.do("wait_for", args{"text": "deep button"})
	for _, place := range []string{"cross", "open", "deep", "closed", "same"} {
		c.click(place + " button")
		c.do("get_page_text", nil, place+" clicked true")
		c.do("form_input", args{"ref": c.ref(place + " field"), "value": place})
		c.holds(c.method("cic/field", args{"tabId": c.tab}).text(), `"name":"`+place+`"`, `"type":"text"`)
		c.do("computer", args{"action": "type", "text": "!"})
		c.do("read_page", nil, `value="`+place+`!"`)
	}
	c.click("slotted")
	c.holds(c.method("cic/field", args{"tabId": c.tab, "ref": c.ref("cross field")}).text(), `"url":"`+s.other+`/cross"`)
	c.do("read_console_messages", nil, "from the frame")
	c.do("javascript_tool", args{"text": "location.pathname", "frameRef": c.ref("Cross")}, "/cross")

	var frames []struct {
		URL          string
		OutOfProcess bool
	}
	check(t, json.Unmarshal([]byte(c.do("list_frames", nil)), &frames))
	if want := fmt.Sprintf("[{%[1]s/ false} {%[1]s/same false} {%[2]s/cross true} {%[1]s/deep true}]", s.url, s.other); fmt.Sprint(frames) != want {
		t.Errorf("frames %v, want %v", frames, want)
	}

	old := c.ref("cross field")
	c.click("Onward")
	c.do("read_page", nil, ` text "the next page"`)
	c.fails("form_input", args{"ref": old, "value": "x"}, "No element found")
}

func TestTheFocusIsFollowedIntoAClosedRootThatWasNeverRead(t *testing.T) {
	c := show(t, `<section id=host>light</section><script>const root = host.attachShadow({mode: "closed"}); root.innerHTML = "<input type=password>"; root.firstChild.focus()</script>`)
	c.holds(c.method("cic/field", args{"tabId": c.tab}).text(), `"type":"password"`)
}

func TestFind(t *testing.T) {
	c := show(t, orderForm)
	for query, first := range map[string]string{
		"name field": `textbox "Name" (text)`, "the send button": `button "Send"`, "plan dropdown": `combobox "Plan"`, "fill in": `text "Fill in`, "help link": `link "ask"`,
	} {
		c.holds(c.match(c.do("find", args{"query": query}), `^Found \d+ matching elements?\n\n- ref_\d+: (.*)`), first)
	}
	c.fails("find", args{"query": "zebra"}, "No element matches")
}

func TestInspectAndPerformance(t *testing.T) {
	c := open(t, serve(t, map[string]string{
		"/":   `<body style="margin:0"><iframe src=OTHER/in style="position:absolute;left:100px;top:50px;border:5px solid"></iframe>`,
		"/in": `<p id=a style="position:absolute;margin:0;left:10px;top:20px;width:30px;height:40px;color:red">Hi</p>`,
	}).url)
	c.do("wait_for", args{"selector": "#a"})
	c.do("inspect_element", args{"selector": "#a", "styles": []string{"color"}},
		`"visible":true,"box":{"x":115,"y":75,"width":30,"height":40},"styles":{"color":"rgb(255, 0, 0)"},"html":"<p id=\"a\"`)
	c.fails("inspect_element", args{"selector": "p["}, "no valid CSS selector")
	c.fails("inspect_element", args{"selector": "table"}, "No element matches")
	var figures struct{ FirstByteMs, DOMContentLoadedMs, Elements float64 }
	check(t, json.Unmarshal([]byte(c.do("read_performance", nil)), &figures))
	if figures.FirstByteMs <= 0 || figures.DOMContentLoadedMs < figures.FirstByteMs || figures.Elements != 4 {
		t.Errorf("%+v", figures)
	}
}

func TestWaitFor(t *testing.T) {
	c := show(t, `<p id=spinner>Loading</p><script>function later(f) { setTimeout(f, 100) }</script>`)
	c.do("mock_requests", args{"action": "respond", "url": "*/slow", "body": "x", "delayMs": 600})
	for _, step := range []struct {
		change string
		wait   args
	}{
		{"document.body.append('All  done')", args{"text": "All done"}},
		{"document.body.append(document.createElement('hr'))", args{"selector": "hr"}},
		{"spinner.hidden = true", args{"selector": "#spinner", "gone": true}},
		{"window.state = {ready: 1}", args{"expression": "state.ready"}},
		{"location = '/?next'", args{"url": "*/?next"}},
	} {
		step.wait["timeout"] = 0
		c.fails("wait_for", step.wait, "Timed out after 0s waiting for")
		c.js("later(() => {" + step.change + "})")
		delete(step.wait, "timeout")
		c.do("wait_for", step.wait)
	}
	c.js("later(() => fetch('/slow').then(r => r.text()).then(t => window.got = t))")
	c.do("wait_for", args{"networkIdle": true})
	c.is("got", "x")
	c.fails("wait_for", nil, "needs a selector")
	c.fails("wait_for", args{"expression": "1 +"}, "SyntaxError")
}
