package script

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"cic/session/browser"
)

const playwrightTop = `// Made by cic from a browsing session. Run it with: npx playwright test
import { test } from "@playwright/test";
`

const playwrightVariable = `
function variable(name) {
  if (!process.env[name]) throw new Error(name + " must be set, since it was not recorded");
  return process.env[name];
}
`

// Playwright writes the steps as a test with role and name locators, and counts those that it had to leave out.
func Playwright(recorded []Step) (script []byte, leftOut int) {
	steps, _, leftOut := prepare(recorded)
	var lines []string
	if slices.ContainsFunc(steps, func(s Step) bool { return s.answersDialog() }) {
		lines = append(lines, "const answers = [];", `context.on("dialog", (dialog) => (answers.length > 0 ? answers.shift()(dialog) : dialog.dismiss()));`)
	}
	// cause is where the last action begins. Playwright must be told before it of a dialog or a chooser that it opens.
	pages, page, cause := map[int64]string{}, "page", len(lines)
	for i, step := range steps {
		if step.Opens && len(pages) > 0 {
			page = fmt.Sprint("page", len(pages)+1)
			lines = append(lines, fmt.Sprintf("const %s = await context.newPage();", page))
		}
		if step.Opens {
			pages[step.Tab] = page
		} else if step.Tab != 0 {
			page = pages[step.Tab]
		}
		switch own := step.playwrightLines(page); {
		case step.answersDialog():
			answer := "dismiss()"
			if step.Verb == browser.AcceptDialog {
				answer = "accept(" + strings.TrimPrefix(step.value(), `""`) + ")"
			}
			lines = slices.Insert(lines, cause, "answers.push((dialog) => dialog."+answer+");")
			cause++
		case step.Verb == browser.Upload && step.Ref == "":
			lines = slices.Insert(lines, cause, fmt.Sprintf(`const chooser%d = %s.waitForEvent("filechooser");`, i, page))
			lines = append(lines, fmt.Sprintf("await (await chooser%d).setFiles(%s);", i, literal(step.Text)))
		case own == nil:
			lines = append(lines, "// A step that cannot be repeated was left out here.")
			leftOut++
		default:
			cause, lines = len(lines), append(lines, own...)
		}
	}
	body := strings.Join(append(lines, "await "+page+".waitForLoadState();"), "\n  ")
	top := playwrightTop
	if strings.Contains(body, "variable(") {
		top += playwrightVariable
	}
	return fmt.Appendf(nil, "%s\ntest(\"a browsing session\", async ({ context, page }) => {\n  %s\n});\n", top, body), leftOut
}

func (s *Step) answersDialog() bool {
	return s.Verb == browser.AcceptDialog || s.Verb == browser.DismissDialog
}

func (s *Step) playwrightLines(page string) []string {
	if s.Call != nil || s.needsElement() {
		return nil
	}
	if s.pointed() {
		return []string{s.playwrightPointer(page)}
	}
	element := page + s.Element.locator()
	await := func(on, format string, args ...any) string { return "await " + on + fmt.Sprintf(format, args...) + ";" }
	move := await(page, ".mouse.move(%d, %d)", s.X, s.Y)
	switch s.Verb {
	case browser.Navigate:
		return []string{await(page, ".goto(%s)", s.value())}
	case browser.Back, browser.Forward, browser.Reload, browser.Click, browser.Hover, browser.Focus:
		return []string{await(element, ".%s()", map[browser.Verb]string{
			browser.Back: "goBack", browser.Forward: "goForward", browser.Reload: "reload", browser.Click: "click", browser.Hover: "hover", browser.Focus: "focus",
		}[s.Verb])}
	case browser.DoubleClick:
		return []string{await(element, ".dblclick()")}
	case browser.RightClick:
		return []string{await(element, `.click({ button: "right" })`)}
	case browser.Fill, browser.Edit:
		return []string{await(element, ".fill(%s)", s.value())}
	case browser.Submit:
		return []string{await(element, ".fill(%s)", s.value()), await(element, `.press("Enter")`)}
	case browser.Type:
		return []string{await(page, ".keyboard.type(%s)", s.value())}
	case browser.Press:
		var lines []string
		for key := range strings.FieldsSeq(strings.NewReplacer("ctrl+", "Control+", "alt+", "Alt+", "shift+", "Shift+", "cmd+", "Meta+").Replace(s.Text)) {
			lines = append(lines, await(page, ".keyboard.press(%s)", literal(key)))
		}
		return lines
	case browser.Choose:
		return []string{await(element, ".selectOption(%s)", literal(s.Text))}
	case browser.ChooseMany:
		return []string{await(element, ".selectOption(%s)", jsonList(s.Text))}
	case browser.Upload:
		return []string{await(element, ".setInputFiles(%s)", literal(s.Text))}
	case browser.Evaluate:
		return []string{await(page, ".evaluate(%s)", literal(s.Text))}
	case browser.Scroll, browser.ScrollOn:
		return []string{await(page, ".mouse.wheel(0, %d)", map[string]int{"down": 500, "up": -500, "end": 1e6, "start": -1e6}[s.Text])}
	case browser.Wheel:
		return []string{move, await(page, ".mouse.wheel(%d, %d)", s.DX, s.DY)}
	case browser.ClickAt:
		return []string{await(page, ".mouse.click(%d, %d)", s.X, s.Y)}
	case browser.Drag:
		return []string{move, await(page, ".mouse.down()"), await(page, ".mouse.move(%d, %d, { steps: 8 })", s.X+s.DX, s.Y+s.DY), await(page, ".mouse.up()")}
	default:
		return nil
	}
}

func (s *Step) playwrightPointer(page string) string {
	locator := func(selector string) string { return page + selectorLocator(selector) }
	position := func(name string, offset *browser.Offset) string {
		if offset == nil {
			return ""
		}
		return fmt.Sprintf("%s: { x: %d, y: %d }, ", name, offset.X, offset.Y)
	}
	// The mouse goes to the place whatever takes it there, as it did by hand.
	if s.Verb == browser.DragOnto {
		return fmt.Sprintf("await %s.dragTo(%s, { %s%sforce: true });", locator(s.From.Selector), locator(s.Selector), position("sourcePosition", s.From.Offset), position("targetPosition", s.Offset))
	}
	call := map[browser.Verb]string{browser.Click: "click({ ", browser.DoubleClick: "dblclick({ ", browser.RightClick: `click({ button: "right", `, browser.Hover: "hover({ "}[s.Verb]
	return fmt.Sprintf("await %s.%s%sforce: true });", locator(s.Selector), call, position("position", s.Offset))
}

// selectorLocator follows a selector into the frames and shadow roots that it names.
func selectorLocator(selector string) (text string) {
	parts := strings.Split(strings.TrimPrefix(selector, ">>> "), " >>> ")
	for i, part := range parts {
		text += ".locator(" + literal(strings.Replace(part, ":host", ":scope", 1)) + ")"
		last := part[strings.LastIndex(part, " ")+1:]
		tag := last[:strings.IndexAny(last+":", ":#")]
		if i < len(parts)-1 && (tag == "iframe" || tag == "frame") {
			text += ".contentFrame()"
		}
	}
	return text
}

// value is the step's text as an expression, in which a secret is the variable of its name.
func (s *Step) value() string {
	if s.Private {
		return "variable(" + literal(s.variable) + ")"
	}
	before, rest, _ := strings.Cut(s.Text, "{{secret:")
	name, after, isSecret := strings.Cut(rest, "}}")
	if !isSecret || s.Verb == browser.Navigate {
		return literal(s.Text)
	}
	parts := []string{literal(before), "variable(" + literal(name) + ")", (&Step{Action: browser.Action{Verb: s.Verb, Text: after}}).value()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == `""` }), " + ")
}

// locator is empty for no element.
func (e *Element) locator() (text string) {
	if e == nil {
		return ""
	}
	for _, index := range e.frames {
		text += fmt.Sprintf(`.locator("iframe:visible, frame").nth(%d).contentFrame()`, index)
	}
	// A long name was cut, and only its start is known.
	name, among := literal(e.Name), e.inFrame
	exact := "exact: true"
	if start, cut := strings.CutSuffix(e.Name, "…"); cut && len(start) >= 300 {
		name, exact = literal(start), "exact: false"
	}
	switch role := strings.Replace(e.Role, "image", "img", 1); {
	case e.Type == "file": // it is often hidden, and then has no role
		text, among = text+`.locator("input[type=file]")`, e.files
	case e.Role == "textbox" && e.Name == "" && !slices.Contains([]string{"", "input", "textarea"}, e.Tag):
		return text + `.locator("[contenteditable]:visible").first()`
	case slices.Contains([]string{"", "generic", "text", "StaticText", "canvas", "media"}, role) || e.Tag == "summary": // Playwright gives these no role
		text += fmt.Sprintf(".getByText(%s, { %s })", name, exact)
	default:
		text += fmt.Sprintf(".getByRole(%s, { name: %s, %s })", literal(role), name, exact)
	}
	if among.of > 1 {
		text += fmt.Sprintf(".nth(%d)", among.index)
	}
	return text
}

// literal writes a string for JavaScript and JSON, with an escape for whatever does not show as itself.
func literal(text string) string {
	out := []byte{'"'}
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case unicode.IsPrint(r):
			out = append(out, string(r)...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return string(out) + `"`
}

// jsonList writes values that stand one a line.
func jsonList(lines string) string {
	var items []string
	for value := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '\n' }) {
		items = append(items, literal(value))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
