//go:build unix

package builtin

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

const recorder = `<script>var log = [], untrusted = []
for (const type of ["input", "change", "click", "keydown"]) addEventListener(type, e => e.isTrusted || untrusted.push(type), true)</script>`

func TestFillAndSendAForm(t *testing.T) {
	s := serve(t, map[string]string{"/": recorder + orderForm + `<script>onchange = e => log.push(e.target.name)</script>`, "/done": "<h1>Thanks</h1>"})
	c := open(t, s.url)
	set := func(name string, value any, reply string) {
		t.Helper()
		if got := c.do("form_input", args{"ref": c.ref(name), "value": value}); got != reply {
			t.Errorf("got %s, want %s", got, reply)
		}
	}
	set("Name", "Grâce 😀", `Set text value to "Grâce 😀" (previous: "Ada")`)
	set("Password", "s3cret", `Set text value to "[redacted]" (previous: "[redacted]")`)
	c.holds(c.method("cic/field", args{"tabId": c.tab}).text(), `{"autocomplete":"current-password","name":"password","type":"password","url":"`+s.url)
	c.lacks(c.do("computer", args{"action": "type", "text": "more"}), "more")
	set("Plan", "free", `Selected option "Free" in dropdown (previous: "p")`)
	set("Plan", "p", `Selected option "Pro" in dropdown (previous: "f")`)
	set("News", false, "Checkbox unchecked (previous: true)")
	set("News", false, "Checkbox unchecked (previous: false)")
	set("Note", "", `Set text value to "" (previous: "one\ntwo")`)
	c.fails("form_input", args{"ref": c.ref("Plan"), "value": "Gone"}, `there are "Free", "Pro"`)
	c.fails("form_input", args{"ref": c.ref("Send"), "value": "x"}, "no form field")
	c.is("untrusted", "[]")
	c.is("log.join()", "firstChild,password,password,plan,plan,news,note")

	c.click("Send", "Clicked on element ref_", "\nNavigated to "+s.url+"/done")
	c.do("read_page", nil, `heading "Thanks"`)
	if want := "firstChild=Gr%C3%A2ce+%F0%9F%98%80&password=s3cretmore&plan=p&note=&cv="; s.posted() != want {
		t.Errorf("the server got %s, want %s", s.posted(), want)
	}
}

func TestOtherKindsOfField(t *testing.T) {
	c := show(t, `<input type=number title=Count value=2><input type=date title=Day><input type=range title=Level max=10><input title=Fixed readonly>
		<div contenteditable title=Editor>old</div><label><input type=radio style="opacity:0;position:absolute;width:0;height:0">Styled</label>
		<input type=checkbox title=Stuck onclick="return false"><select title=Deaf onkeydown="return false"><option>a<option>b<option>c</select>`)
	for _, step := range []struct {
		name  string
		value any
		reply string
	}{
		{"Count", 4, "Set number input to 4 (previous: 2)"}, {"Day", "2030-01-02", `Set date to "2030-01-02" (previous: )`}, {"Level", 7, `Set range to "7"`},
		{"Editor", "new", `(previous: "old")`}, {"Styled", true, "Radio button selected"}, {"Deaf", "c", `Selected option "c"`},
	} {
		c.do("form_input", args{"ref": c.ref(step.name), "value": step.value}, step.reply)
	}
	c.do("read_page", nil, `value="4"`, `value="2030-01-02"`, `value="7"`, `value="new" multiline`, `type="radio" checked`, `"c" (selected)`)
	for name, why := range map[string]string{"Count": "no value for this number", "Day": "no value for this date", "Fixed": "read-only", "Stuck": "kept it as it was"} {
		c.fails("form_input", args{"ref": c.ref(name), "value": true}, why)
	}
	c.do("read_page", nil, `value="4"`, `value="2030-01-02"`)
}

func TestUploads(t *testing.T) {
	c := show(t, `<input id=f type=file title=File hidden><button>No</button>
		<div style="height:300px" ondragover="return false" ondrop="window.dropped = event.dataTransfer.files[0]; return false"></div>`)
	path := filepath.Join(t.TempDir(), "a é.txt")
	check(t, os.WriteFile(path, []byte("content"), 0o600))
	file := c.ref("File")
	c.do("file_upload", args{"ref": file, "paths": []string{path}}, `"a é.txt"`)
	c.is("f.files[0].text()", "content")
	c.fails("file_upload", args{"ref": file, "paths": []string{"a.txt"}}, "no absolute path")
	c.fails("file_upload", args{"ref": file, "paths": []string{path + "x"}}, "no such file")
	c.fails("file_upload", args{"ref": file, "paths": []string{path, path}}, "only one file")
	c.fails("file_upload", args{"ref": c.ref("No"), "paths": []string{path}}, "no file input")

	shot := c.try("computer", args{"action": "screenshot"})
	id, size := c.match(shot.text(), `ID: (ss_\w+)`), len(shot.Content[1].Data)
	c.do("upload_image", args{"imageId": id, "ref": file, "filename": "shot.jpg"})
	c.is("`${f.files[0].name} ${f.files[0].type} ${f.files[0].size}`", fmt.Sprint("shot.jpg image/jpeg ", size))
	c.do("upload_image", args{"imageId": id, "coordinate": []int{100, 200}})
	c.is("dropped.size", fmt.Sprint(size))
	c.fails("upload_image", args{"imageId": id, "ref": file, "filename": "../x"}, "no plain file name")
	c.fails("upload_image", args{"imageId": "ss_0", "ref": file}, "no image")
}

func TestMouse(t *testing.T) {
	c := show(t, recorder+`<style>div { position: absolute; top: 0; width: 100px; height: 100px } #pad:hover { color: red }</style>
		<div id=pad title=Pad role=button></div><div draggable=true style="left:200px" ondragstart="event.dataTransfer.setData('text', 'cargo')">x</div>
		<div style="left:400px" ondragover="return false" ondrop="log.push(event.dataTransfer.getData('text')); return false"></div>
		<p style="height:3000px"></p><button>Bottom</button>
		<script>pad.onclick = pad.oncontextmenu = e => { log.push([e.type, e.detail, e.clientX, e.clientY, e.shiftKey].join(" ")); return false }</script>`)
	act := func(a args, reply, logged string) {
		t.Helper()
		c.do("computer", a, reply)
		c.is("log.splice(0).at(-1) ?? ''", logged)
	}
	act(args{"action": "hover", "ref": c.ref("Pad")}, "Hovered on element", "")
	c.is("getComputedStyle(pad).color", "rgb(255, 0, 0)")
	at := []int{20, 30}
	act(args{"action": "left_click", "coordinate": at, "modifiers": "shift"}, "Clicked at (20, 30)", "click 1 20 30 true")
	act(args{"action": "double_click", "coordinate": at}, "Double-clicked", "click 2 20 30 false")
	act(args{"action": "triple_click", "coordinate": at}, "Triple-clicked", "click 3 20 30 false")
	act(args{"action": "right_click", "coordinate": at}, "Right-clicked", "contextmenu 0 20 30 false")
	act(args{"action": "left_click_drag", "start_coordinate": []int{250, 50}, "coordinate": []int{450, 50}}, "Dragged from (250, 50) to (450, 50)", "cargo")
	c.js("getSelection().empty(); pad.onpointermove = e => e.buttons && log.push('held at ' + e.clientX); pad.onclick = null")
	act(args{"action": "left_click_drag", "start_coordinate": at, "coordinate": []int{90, 30}}, "Dragged", "held at 90")
	c.is("untrusted", "[]")

	if r := c.try("computer", args{"action": "scroll", "scroll_direction": "down"}); r.IsError || r.Content[1].Type != "image" {
		t.Errorf("no picture after: %s", r.text())
	}
	c.is("scrollY", "300")
	c.do("computer", args{"action": "scroll_to", "ref": c.ref("Bottom")})
	c.is("scrollY > 2000", "true")
	c.do("computer", args{"action": "wait", "duration": 0.01}, "Waited for 0.01")
	c.fails("computer", args{"action": "left_click", "coordinate": []int{9000, 1}}, "outside the viewport")
	c.fails("computer", args{"action": "left_click"}, "needs a ref or a coordinate")
}

func TestKeyboard(t *testing.T) {
	c := show(t, recorder+`<textarea id=a title=A onkeydown="log.push(event.code + event.keyCode)"></textarea><input id=b>`)
	c.click("A")
	c.do("computer", args{"action": "type", "text": "Hi, é😀?\n2"}, `Typed "Hi, é😀?\n2"`)
	c.is("a.value", "Hi, é😀?\n2")
	c.is("log.slice(0, 4).join()", "KeyH72,KeyI73,Comma188,Space32")
	c.do("computer", args{"action": "key", "text": "Backspace", "repeat": 3}, "Pressed 1 key: Backspace (repeated 3 times)")
	c.is("a.value", "Hi, é😀")
	c.do("computer", args{"action": "key", "text": "ctrl+a x cmd+a shift+y + Tab shift+1"}, "Pressed 7 keys")
	c.is("a.value + b.value + untrusted", "Y+!")
	c.js("b.value = 'two words'")
	c.do("computer", args{"action": "key", "text": "cmd+left 1 cmd+right 2 left cmd+shift+left Delete 3 cmd+right 4"})
	c.is("b.value", "324")
	c.do("computer", args{"action": "key", "text": "left cmd+Backspace"})
	c.is("b.value", "4")
	c.fails("computer", args{"action": "key", "text": "Entr"}, `no key "Entr"`)
	c.fails("computer", args{"action": "key", "text": "hyper+a"}, "no modifier")
}

func TestActionsWaitForTheirElement(t *testing.T) {
	t.Parallel()
	c := show(t, `<button id=b onclick="log++">Buy</button><div style="height:50px;overflow:auto"><p style="height:900px"></p><button onclick="log++">Clipped</button></div>
		<div id=veil style="position:fixed;inset:0">We use cookies</div><script>var log = 0</script>`)
	buy := args{"action": "left_click", "ref": c.ref("Buy")}
	c.fails("computer", buy, `is covered by "<div#veil> We use cookies", after waiting 5s`)
	c.is("log", "0")
	c.js("b.disabled = true; setTimeout(() => veil.remove(), 100); setTimeout(() => b.disabled = false, 200)")
	c.do("computer", buy)
	c.click("Clipped")
	c.is("log", "2")
}

func TestActionsReportWhatTheyCause(t *testing.T) {
	s := serve(t, map[string]string{
		"/": `<button onclick="history.pushState(0, '', '/route'); fetch('/data').then(r => r.text()).then(t => document.body.append(t))">Route</button>
			<button onclick="fetch('/nope?token=1'); console.error('bad', 1); null.x">Break</button><a href=/data target=_blank>Tab</a>
			<button onclick="setTimeout(() => location = 'OTHER/data')">Later</button><a href="` + closedPort(t) + `">Dead</a>
			<a href=/data>Plain</a>`,
		"/data": `loaded <button onclick="window.close()">Close</button>`,
	})
	s.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
	})
	c := open(t, s.url)
	route := c.ref("Route")
	c.click("Route", "\nNavigated to "+s.url+"/route")
	c.do("read_page", nil, "loaded", `"Route" [`+route)
	c.click("Break", `Console error: "bad 1"`, `Console error: "TypeError: Cannot read`, "Failed request: GET "+s.url+"/nope (404)")

	opener := c.tab
	c.tab = c.number(c.click("Tab"), `Opened a new tab \(tab ID (\d+)\)$`)
	c.do("wait_for", args{"text": "loaded"})
	c.click("Close")
	eventually(t, "the tab has closed", func() bool { return len(c.tabs()) == 1 })
	c.tab = opener
	c.do("computer", args{"action": "left_click", "ref": c.ref("Plain"), "modifiers": "ctrl"}, "Opened a new tab")

	c.do("navigate", args{"url": s.url + "/file"}, `Started a download: "report.csv"`)
	c.do("javascript_tool", args{"text": "location = '/data'"}, "Navigated to "+s.url+"/data")
	c.do("navigate", args{"url": s.url})
	c.click("Later", "Navigated to "+s.other+"/data")
	c.do("navigate", args{"url": "back"})
	c.fails("computer", args{"action": "left_click", "ref": c.ref("Dead")}, "Clicked on element", "ERR_CONNECTION_REFUSED")
}

func TestDialogs(t *testing.T) {
	s := serve(t, map[string]string{
		"/":      `<button onclick="window.answer = [prompt('Who?', 'me'), confirm('Sure?')]">Ask</button>`,
		"/alert": `<script>alert("early")</script>after`,
	})
	c := open(t, s.url)
	dialogOf := func(r reply) string { return fmt.Sprint(r.IsError, r.Meta.Dialog) }
	expect := func(r reply, want string) {
		t.Helper()
		if dialogOf(r) != want {
			t.Errorf("got %s, want %s, with: %s", dialogOf(r), want, r.text())
		}
	}
	c.do("handle_dialog", args{"action": "status"}, "No dialog")
	c.fails("handle_dialog", args{"action": "accept"}, "No dialog")
	clicked := c.try("computer", args{"action": "left_click", "ref": c.ref("Ask")})
	c.holds(clicked.text(), "Clicked on element", `A dialog is open (prompt): "Who?"`)
	expect(clicked, "false {prompt Who? me}")
	expect(c.try("read_page", nil), "true {prompt Who? me}")
	expect(c.try("navigate", args{"url": "reload"}), "true {prompt Who? me}")
	expect(c.try("handle_dialog", args{"action": "status"}), "false {prompt Who? me}")
	expect(c.try("handle_dialog", args{"action": "accept", "text": "Ada"}), "false {confirm Sure? }")
	expect(c.try("handle_dialog", args{"action": "dismiss"}), "false {  }")
	c.is("answer", `["Ada",false]`)

	c.js("onbeforeunload = e => e.preventDefault()")
	expect(c.try("navigate", args{"url": s.url + "/alert"}), "true {beforeunload  }")
	c.do("handle_dialog", args{"action": "dismiss"})
	expect(c.try("tabs_close_mcp", nil), "true {beforeunload  }")
	c.do("handle_dialog", args{"action": "dismiss"})
	c.is("answer[0]", "Ada")
	expect(c.try("navigate", args{"url": s.url + "/alert", "force": true}), "false {alert early }")
	c.do("handle_dialog", args{"action": "accept"})
	c.do("get_page_text", nil, "after")

	expect(c.try("javascript_tool", args{"text": "alert('scripted')"}), "false {alert scripted }")
	c.do("navigate", args{"url": s.url, "force": true}, "Navigated to")
	c.js("alert('last')")
	c.do("tabs_close_mcp", nil)
}

func TestBatch(t *testing.T) {
	c := show(t, `<input autofocus id=a>`)
	step := func(name string, input args) args {
		input["tabId"] = c.tab
		return args{"name": name, "input": input}
	}
	count := step("javascript_tool", args{"text": "window.n = (window.n ?? 0) + 1"})
	r := c.try("browser_batch", args{"actions": []args{count, step("computer", args{"action": "screenshot"})}})
	c.holds(r.text(), "[javascript_tool] 1\n[computer:screenshot] Successfully")
	if len(r.Content) != 4 || r.Content[2].Type != "image" {
		t.Errorf("%d blocks", len(r.Content))
	}
	c.fails("browser_batch", args{"actions": []args{count, step("computer", args{"action": "left_click", "ref": "ref_99"}), count, count}},
		"[javascript_tool] 2\nactions[1] (computer:left_click) failed: No element found", "(1 completed, 2 remaining)")
	c.fails("browser_batch", args{"actions": []args{count, step("cic/adopt", args{})}}, "unknown tool", "(0 completed")
	c.fails("browser_batch", args{"actions": []args{{"name": "browser_batch", "input": args{"actions": []args{count}}}}}, "cannot be a step")
	c.is("n", "2")
}
