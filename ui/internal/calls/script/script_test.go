//go:build unix

package script

import (
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

func TestAnyTextStaysTextInAShellAndInJavaScript(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(2, 2)), strings.Split("'|\"|\\|$(false)|`false`|${x}|\n|\r|\t|\x1b[2J|\u202e|\u2028|\U000e0041|*|~|#|;| |é|😀|%s|-|a", "|")
	var texts []string
	for range 200 {
		text := ""
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		var decoded string
		if err := json.Unmarshal([]byte(literal(text)), &decoded); err != nil || decoded != text || guard.Line(literal(text)) != literal(text) {
			t.Errorf("%q became %s (%v)", text, literal(text), err)
		}
		texts = append(texts, text)
	}
	script := `printf '%s\0' ` + Words(texts...)
	out, err := exec.Command("sh", "-c", script).Output()
	if err != nil || string(out) != strings.Join(texts, "\x00")+"\x00" || guard.Text(script) != script {
		t.Errorf("the shell made %q of %q (%v)", out, script, err)
	}
}

func TestStepsBecomeLines(t *testing.T) {
	page := browser.Page{Elements: []browser.Element{
		{Role: "link", Name: "Edit", Ref: "a"}, {Role: "iframe", Ref: "f"}, {Role: "iframe", Ref: "g"}, {Depth: 1, Role: "link", Name: "Edit", Ref: "b"},
	}}
	step := func(verb browser.Verb, text string, private bool) Step {
		return *NewStep(browser.Action{Verb: verb, Tab: 7, Text: text, Private: private}, nil, "https://shop.example/")
	}
	click, lost := step(browser.Click, "", false), step(browser.Click, "", false)
	click.Ref, click.Element, lost.Ref = "b", Describe(page, page.Elements[3], "a"), "z"
	steps := []Step{
		click, step(browser.AcceptDialog, "yes", false), step(browser.Type, "-a", false), step(browser.Type, "bx", false), step(browser.Press, "Backspace", false),
		step(browser.Type, "hun", true), step(browser.Press, "Backspace", false), step(browser.Type, "ter2", true), step(browser.Press, "ctrl+a", false),
		step(browser.Type, "pin {{secret:PIN}}", false), lost, {Action: browser.Action{Tab: 7}, Call: &session.Call{Tool: "find", Args: []byte(`{"tabId":7,"query":"it's"}`)}},
	}
	shell, shellLeftOut := Shell(steps, []string{"--bridge", "private"})
	test, testLeftOut := Playwright(steps)
	for script, want := range map[string]string{
		string(shell): `tab1=$(cic open --id https://shop.example/)
CIC_TAB=$tab1
cic click 'link "Edit" #2'
cic dialog accept yes
cic type -- -ab
printf '%s\n' "$PASSWORD" | cic type -
cic press ctrl+a
cic type 'pin {{secret:PIN}}'
# A step that cannot be repeated was left out here.
cic call -- find '{"query":"it'\''s","tabId":'"$CIC_TAB}"
`,
		string(test): `  await page.goto("https://shop.example/");
  answers.push((dialog) => dialog.accept("yes"));
  await page.locator("iframe:visible, frame").nth(1).contentFrame().getByRole("link", { name: "Edit", exact: true }).click();
  await page.keyboard.type("-ab");
  await page.keyboard.type(variable("PASSWORD"));
  await page.keyboard.press("Control+a");
  await page.keyboard.type("pin " + variable("PIN"));
`,
	} {
		if !strings.Contains(script, want) {
			t.Errorf("got\n%s\nwant\n%s", script, want)
		}
	}
	if shellLeftOut != 1 || testLeftOut != 2 {
		t.Errorf("%d and %d steps were left out", shellLeftOut, testLeftOut)
	}
}

// FuzzQuoting has a real shell read back what was written for it.
func FuzzQuoting(f *testing.F) {
	f.Add("it's $(false) `false` \\ \"\n\r\x1b[2J\u202e %s é")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") || len(text) > 200 { // no argument can hold a NUL
			return
		}
		var decoded string
		if err := json.Unmarshal([]byte(literal(text)), &decoded); err != nil || decoded != text || guard.Line(literal(text)) != literal(text) {
			t.Errorf("%q became %s (%v)", text, literal(text), err)
		}
		// With no PATH, a fault in the quoting could start no program.
		shell := exec.Command("sh", "-c", "printf %s "+Words(text))
		shell.Dir, shell.Env = t.TempDir(), []string{"PATH=" + t.TempDir()}
		if out, err := shell.Output(); err != nil || string(out) != text || guard.Text(Words(text)) != Words(text) {
			t.Errorf("the shell made %q of %s (%v)", out, Words(text), err)
		}
	})
}

func TestThePointersStepsAreRepeatedBySelectorAndOffset(t *testing.T) {
	drag := browser.Action{Verb: browser.DragOnto, Tab: 1, Ref: "ref_2", From: browser.Place{Ref: "ref_1", Selector: "#card", Offset: &browser.Offset{X: 3, Y: 4}}}
	steps := []Step{
		{Action: drag, Selector: "body > p:nth-of-type(2)", Page: "https://a.example/"},
		{Action: browser.Action{Verb: browser.RightClick, Tab: 1, Ref: "ref_3", Offset: &browser.Offset{X: 5, Y: 6}}, Selector: "#row"},
		{Action: browser.Action{Verb: browser.DoubleClick, Tab: 1, Ref: "ref_4"}},
	}
	shell, leftOfShell := Shell(steps, nil)
	playwright, leftOfPlaywright := Playwright(steps)
	for _, want := range []string{
		`action=left_click_drag 'start_target=css=#card' 'start_offset=[3,4]' 'target=css=body > p:nth-of-type(2)'`,
		`action=right_click 'target=css=#row' 'offset=[5,6]'`,
		`page.locator("#card").dragTo(page.locator("body > p:nth-of-type(2)"), { sourcePosition: { x: 3, y: 4 }, force: true })`,
		`page.locator("#row").click({ button: "right", position: { x: 5, y: 6 }, force: true })`,
	} {
		if both := string(shell) + string(playwright); !strings.Contains(both, want) || leftOfShell != 1 || leftOfPlaywright != 1 {
			t.Errorf("no %s, or a step with no selector is not left out, in\n%s", want, both)
		}
	}
}
