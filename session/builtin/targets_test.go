//go:build unix

package builtin

import (
	"bytes"
	"image"
	"strings"
	"testing"
)

func TestATargetStandsInForARef(t *testing.T) {
	t.Parallel()
	c := open(t, serve(t, map[string]string{
		"/": `<body onclick="hit = event.composedPath()[0].id"><h1>Save</h1><button hidden>Save</button><button id=save>Save</button>
			<a href=#1 id=first>Edit</a><a href=#2 id=second>Edit</a><label>Email address * <input id=email></label><input type=file id=file hidden>
			<p id=words>Plain words</p><div id=closed></div><iframe src="OTHER/inner"></iframe><div id=late></div><button id=locked disabled>Pay</button><script>
			var hit = "", root = document.getElementById("closed").attachShadow({mode: "closed"})
			root.innerHTML = "<button class=deep onclick='event.stopPropagation(); hit = 1'>Tief unten</button>"</script>`,
		"/inner": `<input class=far aria-label=Far><button onclick="this.textContent = 'Pressed'">In a frame</button>`,
	}).url)
	click := func(target string) args { return args{"action": "left_click", "target": target} }
	for _, step := range [][3]string{
		{"Save", "save", `Clicked on button "Save" [ref_`}, {`link "Edit" #2`, "second", "Edit"}, {"#first", "first", `link "Edit"`},
		{".deep", "1", "Tief unten"}, {"text plain words", "words", "Plain words"}, {"tief unten", "1", "Tief unten"},
	} {
		c.do("computer", click(step[0]), step[2])
		c.is("hit", step[1])
	}
	c.fails("computer", click("Edit"), "2 elements match", `link "Edit" [`+c.ref("Edit")+"]")
	c.fails("computer", with(click("Sav"), "timeout", 0), "No element matches", `button "Save" [ref_`)
	c.fails("computer", with(click("button[hidden]"), "timeout", 0), "cannot be seen")
	c.fails("computer", with(click("Save"), "ref", "ref_1"), "not by both")
	c.fails("browser_batch", args{"actions": []args{{"name": "computer", "input": with(click("Save"), "tabId", c.tab)}, {"name": "computer", "input": with(click("css="), "tabId", c.tab)}}}, "0 completed")
	c.is("hit", "1")

	c.js(`setTimeout(() => late.innerHTML = "<button id=came>Late</button>", 150)`)
	c.do("computer", click("Late"))
	c.is("hit", "came")
	c.js(`setTimeout(() => locked.outerHTML = "<button id=unlocked>Pay</button>", 300)`)
	c.do("computer", click("Pay"))
	c.is("hit", "unlocked")

	c.do("browser_batch", args{"actions": []args{
		{"name": "form_input", "input": args{"tabId": c.tab, "target": "Email", "value": "me@example.com"}},
		{"name": "form_input", "input": args{"tabId": c.tab, "target": "input.far", "value": "away"}},
		{"name": "computer", "input": with(click("In a frame"), "tabId", c.tab)},
		{"name": "wait_for", "input": args{"tabId": c.tab, "target": "presse"}},
		{"name": "file_upload", "input": args{"tabId": c.tab, "target": "#file", "paths": []string{shared.Browser}}},
		{"name": "inspect_element", "input": args{"tabId": c.tab, "target": "heading Save"}},
		{"name": "screenshot", "input": args{"tabId": c.tab, "target": "Late"}},
		{"name": "read_page", "input": args{"tabId": c.tab, "target": "iframe"}},
	}}, "<h1>Save</h1>", `captured button "Late"`, `value="away"`, `button "Pressed"`)
	c.is("email.value + file.files.length", "me@example.com1")

	c.js(`late.innerHTML = "<dialog><button id=modal>Save</button></dialog>"; late.firstChild.showModal()`)
	c.do("computer", click("Save"))
	c.is("hit", "modal")
}

func TestReadPageGivesWhatChangedOrWhatIsInSight(t *testing.T) {
	t.Parallel()
	c := open(t, serve(t, map[string]string{
		"/": `<body style="margin:0"><ul id=list aria-label=Cart><li>Tea<li>Milk</ul><input id=box type=checkbox aria-label=Gift><a href=/x>Top link</a>
			<div style="height:40px;overflow:auto"><button>Inside</button><p style="margin-top:90px">Clipped text <button>Clipped</button></div>
			<iframe src="OTHER/inner" style="position:absolute;left:400px;top:200px;border:0"></iframe>
			<div style="margin-top:3000px">Far text <button>Far</button><button style="position:fixed;top:0;right:0">Fixed</button></div>`,
		"/inner": `<body style="margin:0"><button style="width:100px;height:50px">Framed</button><p style="margin-top:500px"><button>Framed below</button>`,
	}).url)
	changed := args{"changed": true}
	c.do("read_page", changed, "Tea", "Far text", `href="/x"`)
	c.do("read_page", changed, "Nothing has changed")
	c.js(`list.lastChild.remove(); list.insertAdjacentHTML("beforeend", "<li>Rum"); box.checked = true`)
	join(t, "").do("read_page", with(changed, "tabId", c.tab), "Tea") // another client has a last reading of its own
	c.do("read_page", with(changed, "max_chars", 40), "truncated")
	c.lacks(c.do("read_page", changed, "\n  list \"Cart\"", "\n-  listitem \"Milk\"", "\n+  listitem \"Rum\"", "\n~ checkbox \"Gift\""), "Tea", "Far", "- checkbox")
	c.do("navigate", args{"url": "reload"})
	c.lacks(c.do("read_page", changed, "Tea", "Milk"), "Rum", "Changes")

	inSight := args{"viewport": true, "brief": true}
	c.lacks(c.do("read_page", inSight, "Tea", "Top link", "Inside", "Fixed", `"Framed"`), "Far", "Clipped", "below", "href")

	shot := c.try("computer", args{"action": "screenshot", "refs": true, "format": "png"})
	c.holds(shot.text(), `button "Framed" [`+c.ref("Framed")+"]", "Fixed")
	c.lacks(shot.text(), "Far", "Clipped")
	picture, _, err := image.Decode(bytes.NewReader(shot.Content[1].Data))
	check(t, err)
	if red, green, _, _ := picture.At(400, 192).RGBA(); red < 2*green {
		t.Errorf("no label stands above the button in the frame: %v", picture.At(400, 192))
	}
	c.do("screenshot", args{"refs": true}, `button "Far"`)
	c.is("document.body.children.length", "6")

	c.js("scrollTo(0, 9999)")
	if text := c.do("read_page", inSight, "Far text", `button "Far"`, "Fixed"); strings.Contains(text, "Tea") || strings.Contains(text, "Framed") {
		t.Errorf("what has scrolled away is still read:\n%s", text)
	}
}

func TestATargetIsGuardedAsARefIs(t *testing.T) {
	a := showGuarded(t, map[string]string{
		"/": `<input id=pw type=password aria-label=Word><input id=note aria-label=Note><input aria-label=Twin><input aria-label=Twin>
			<button id=echo>Echo</button><iframe src="OTHER/bank"></iframe>`,
		"/bank": `<input aria-label=Amount><button>Send</button>`,
	}, denyOther(), "PW=c0rrect-h0rse")
	a.do("wait_for", args{"target": "Amount"})
	for _, target := range []string{"Word", "#pw", `textbox "Word"`} {
		a.on("form_input", args{"target": target, "value": "hunter2"}, blocked, "password or payment field")
	}
	a.holds(a.call("browser_batch", args{"actions": []args{{"name": "form_input", "input": args{"tabId": a.tab, "target": "Word", "value": "x"}}}}).Text(), blocked)
	a.is("pw.value", "")
	a.lacks(a.on("form_input", args{"target": "Twin", "value": "x"}, "2 elements match"), blocked)
	a.lacks(a.on("form_input", args{"target": "Amo*", "value": "{{secret:PW}}", "timeout": 0}, "No element matches"), "Amount")
	a.on("computer", args{"action": "left_click", "target": "Send", "timeout": 0}, "No element matches")
	a.on("form_input", args{"target": "Word", "value": "{{secret:PW}}"}, "Set text value")
	a.is("pw.value === 'c0rrect-h0rse'", "true")

	a.js("echo.textContent = pw.value")
	a.on("computer", args{"action": "hover", "target": "c0r*", "timeout": 0}, "No element matches")
	a.on("computer", args{"action": "hover", "target": "#echo"}, "{{secret:PW}}")

	// The tab reaches the denied site while the target is waited for.
	a.js(`setTimeout(() => location = document.querySelector("iframe").src, 300)`)
	a.on("computer", args{"action": "left_click", "target": "Send"}, blocked)
	a.is("document.activeElement.tagName", "BODY")
}
