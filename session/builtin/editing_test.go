//go:build unix

package builtin

import (
	"strings"
	"testing"

	"cic/session/browser"
)

// edit reads an editor, and writes its text back with some pieces replaced.
func (k *cockpit) edit(ref string, oldAndNew ...string) browser.Value {
	k.Helper()
	value, err := k.Value(k.Context(), k.id(), ref)
	check(k, err)
	edited := strings.NewReplacer(oldAndNew...).Replace(value.Text)
	if report := k.act(browser.Action{Verb: browser.Edit, Ref: ref, Previous: value.Text, Text: edited}); report.Text != "Edited the text" {
		k.Errorf("%.300s, want %.300q", report.Text, edited)
	}
	return value
}

// byID returns the ref of the element with that id.
func (c *client) byID(id string) string { return c.bySelector("#" + id) }

func (c *client) bySelector(selector string) string {
	c.Helper()
	return c.match(c.do("inspect_element", args{"selector": selector}), `"ref":"(ref_\d+)"`)
}

func TestEditingRichTextKeepsWhatWasNotChanged(t *testing.T) {
	t.Parallel()
	k := show(t, `<div id=doc contenteditable><h2>Plan</h2><p>Ship
<b>friday</b>, see <a href="/spec">spec</a>.</p><p><br></p><ol><li>one 🍵</li><li>two</li></ol></div>`).cockpit()
	ref := k.byID("doc")
	value := k.edit(ref, "Plan", "The Plan", "Ship ", "Ship next ", "🍵", "🍵 cup", "two", "two\nthree")
	if want := (browser.Value{Text: "Plan\nShip friday, see spec.\n\none 🍵\ntwo", Rich: true}); value != want {
		t.Errorf("read %+v", value)
	}
	k.edit(ref, "friday", "monday", ", see", " and see")
	const markup = `doc.innerHTML.replace(/(&nbsp;|\s)+/g, ' ')`
	k.is(markup, `<h2>The Plan</h2><p>Ship next <b>monday</b> and see <a href="/spec">spec</a>.</p><p><br></p><ol><li>one 🍵 cup</li><li>two</li><li>three</li></ol>`)
	k.fails("form_input", args{"ref": ref, "previous": value.Text, "value": "Lost"}, "has changed since it was read")
	k.is("doc.children.length", "4")
}

func TestEditorsOfEveryMakeTakeText(t *testing.T) {
	t.Parallel()
	k := show(t, `<textarea id=plain oninput="typed = event.data">a
b
c</textarea><input id=mail type=email value=a@b.example><input id=secret type=password value=hunter2>
<div style="position:relative;height:60px"><textarea id=covered style="position:absolute;width:1px;height:18px;border:0;padding:0"></textarea>
<div style="position:absolute;inset:0;background:#eee"></div></div>
<div id=box role=textbox tabindex=0 style="height:40px">select 1</div><iframe srcdoc="<body onload='document.designMode = &quot;on&quot;'>Old <b>bold</b>"></iframe>
<script>box.editContext = new EditContext({text: "select 1"}); box.editContext.ontextupdate = () => box.textContent = box.editContext.text</script>`).cockpit()
	k.edit(k.byID("plain"), "b", "bee")
	k.edit(k.byID("mail"), "a@", "ada@")
	k.is("[plain.value, typed, mail.value].join()", "a\nbee\nc,ee,ada@b.example")
	if _, err := k.Value(t.Context(), k.id(), k.byID("secret")); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("reading a password gave %v", err)
	}
	k.do("form_input", args{"ref": k.byID("covered"), "value": "under"})
	k.do("form_input", args{"ref": k.byID("box"), "value": "drop 2"}, `(previous: "select 1")`)
	k.edit(k.byID("box"), "2", "22")
	k.edit(k.bySelector("body[onload]"), "Old", "New")
	k.is("[covered.value, box.textContent, frames[0].document.body.innerHTML.replace('&nbsp;', ' ')].join()", "under,drop 22,New <b>bold</b>")
}

func TestFocusClicksNothingAndKeysSayWhereTheyWent(t *testing.T) {
	t.Parallel()
	k := show(t, `<input id=first value=README autofocus><textarea id=body>ab</textarea><div id=rich contenteditable><p>one<p>two</div>
<input id=secret type=password><button id=go onclick="clicked = true">Go</button><p id=text>Text
<script>var clicked = false, keys = []
onkeydown = e => { if (!/^(Shift|Control|Alt)$/.test(e.key) && (e.ctrlKey || e.altKey || e.key.length > 1)) keys.push([e.ctrlKey && 'C', e.altKey && 'A', e.shiftKey && 'S', e.key].filter(Boolean).join('-')) }</script>`).cockpit()
	typeInto := func(id, text string) browser.Report {
		k.act(browser.Action{Verb: browser.Focus, Ref: k.byID(id)})
		return k.act(browser.Action{Verb: browser.Type, Text: text})
	}
	typeInto("body", "c")
	k.act(browser.Action{Verb: browser.Press, Text: "ArrowLeft"})
	if typeInto("rich", "!").Password || !typeInto("secret", "x").Password {
		t.Error("the reports do not tell the password from the text")
	}
	typeInto("body", "-")
	k.act(browser.Action{Verb: browser.Focus, Ref: k.byID("go")})
	k.is("[first.value, body.value, rich.textContent, clicked, document.activeElement.id].join()", "README,ab-c,onetwo!,false,go")
	k.fails("computer", args{"action": "focus", "ref": k.byID("text")}, "does not take the focus")
	for _, chord := range strings.Fields("alt+x alt+shift+x ctrl+] ctrl+Space alt+é ctrl+shift+Home F20 alt+Backspace alt++ shift+Tab") {
		k.act(browser.Action{Verb: browser.Press, Text: chord})
	}
	k.is("keys.join('|')", "ArrowLeft|A-x|A-S-X|C-]|C- |A-é|C-S-Home|F20|A-Backspace|A-S-+|S-Tab")
}

func TestSubmitAndSeveralOptions(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<form method=post><select id=s name=s multiple><option selected>Olives<option>Onion<option value=b>Basil</select>
<select id=one><option>A<option>B</select><input id=q name=q></form>`})
	k := open(t, s.url).cockpit()
	k.act(browser.Action{Verb: browser.ChooseMany, Ref: k.byID("s")})
	k.is("s.selectedOptions.length", "0")
	k.fails("form_input", args{"ref": k.byID("s"), "value": []string{"Onion", "Ham"}}, `no option "Ham"`)
	k.fails("form_input", args{"ref": k.byID("one"), "value": []string{"A", "B"}}, "only one option")
	k.act(browser.Action{Verb: browser.ChooseMany, Ref: k.byID("s"), Text: "Onion\nb"})
	if report := k.act(browser.Action{Verb: browser.Submit, Ref: k.byID("q"), Text: "tea"}); report.URL == "" || s.posted() != "s=Onion&s=b&q=tea" {
		t.Errorf("%+v posted %q", report, s.posted())
	}
}

func TestTypingFollowsAFocusThatMovesBetweenKeys(t *testing.T) {
	t.Parallel()
	for _, later := range []string{"setTimeout(move)", "setTimeout(move, 40)", "requestAnimationFrame(move)"} {
		c := show(t, `<div id=d>`+strings.Repeat("<input maxlength=1>", 4)+`</div><script>d.oninput = e => { const move = () => e.target.nextElementSibling?.focus(); `+later+` }</script>`)
		c.do("computer", args{"action": "focus", "ref": c.bySelector("input")})
		c.do("computer", args{"action": "type", "text": "7302"})
		c.is("[...d.children].map(box => box.value).join()", "7,3,0,2")
	}
}
