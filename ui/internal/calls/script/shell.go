package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cic/session/browser"
	"cic/session/guard"
	"cic/session/schema"
)

// Shell writes the steps as a POSIX shell script of short commands, and counts those that it had to leave out. flags
// choose the bridge.
func Shell(recorded []Step, flags []string) (script []byte, leftOut int) {
	steps, variables, leftOut := prepare(recorded)
	lines := []string{"#!/bin/sh", "# Made by cic from a browsing session. It opens tabs of its own, and stops at the first step that fails.", "set -eu"}
	for _, name := range variables {
		lines = append(lines, fmt.Sprintf(`: "${%s:?must be set, since it was not recorded}"`, name))
	}
	if len(flags) > 0 {
		lines = append(lines, fmt.Sprintf(`cic() { command cic %s "$@"; }`, Words(flags...)))
	}
	lines = append(lines, "export CIC_TAB", "")
	tabs, current := map[int64]int{}, int64(0)
	for _, step := range steps {
		if step.Opens {
			tabs[step.Tab] = len(tabs) + 1
			lines = append(lines, fmt.Sprintf("tab%d=$(cic open --id %s)", tabs[step.Tab], step.lastWord()))
		}
		if step.Tab != current && step.Tab != 0 {
			lines, current = append(lines, fmt.Sprintf("CIC_TAB=$tab%d", tabs[step.Tab])), step.Tab
		}
		if step.Opens {
			continue
		}
		line := step.shellLine()
		if line == "" {
			line = "# A step that cannot be repeated was left out here."
			leftOut++
		}
		lines = append(lines, line)
	}
	return []byte(strings.Join(lines, "\n") + "\n"), leftOut
}

func (s *Step) shellLine() string {
	if s.Call != nil {
		return s.callLine()
	}
	if s.needsElement() {
		return ""
	}
	if s.pointed() {
		return s.pointerLine()
	}
	command := func(name string, words ...string) string {
		if s.Element != nil {
			words = append([]string{s.Element.target()}, words...)
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }) {
			name += " --"
		}
		return strings.TrimSuffix("cic "+name+" "+Words(words...), " ")
	}
	withValue := func(name string) string {
		if secret, is := secretIn(s.Text); is {
			return command(name + " --secret " + Words(secret))
		}
		if s.Private {
			return fmt.Sprintf(`printf '%%s\n' "$%s" | %s -`, s.variable, command(name))
		}
		return command(name, s.Text)
	}
	switch s.Verb {
	case browser.Navigate:
		return "cic goto " + s.lastWord()
	case browser.Back, browser.Forward, browser.Reload, browser.Click, browser.Hover, browser.Focus:
		return command(map[browser.Verb]string{
			browser.Back: "back", browser.Forward: "forward", browser.Reload: "reload", browser.Click: "click", browser.Hover: "hover", browser.Focus: "focus",
		}[s.Verb])
	case browser.DoubleClick:
		return command("click --double")
	case browser.RightClick:
		return command("click --right")
	case browser.Fill, browser.Edit:
		return withValue("fill")
	case browser.Submit:
		return withValue("fill --submit")
	case browser.Type:
		return withValue("type")
	case browser.Press:
		return command("press", s.Text)
	case browser.Choose:
		return command("select", s.Text)
	case browser.ChooseMany:
		return command("fill", jsonList(s.Text))
	case browser.Upload:
		if s.Element == nil {
			return command("upload", "", s.Text)
		}
		return command("upload", s.Text)
	case browser.Evaluate:
		return command("eval", s.Text)
	case browser.AcceptDialog:
		return strings.TrimSuffix(command("dialog accept", s.Text), " ''")
	case browser.DismissDialog:
		return "cic dialog dismiss"
	case browser.Scroll, browser.ScrollOn:
		return "cic scroll " + Words(strings.NewReplacer("start", "top", "end", "bottom").Replace(s.Text))
	case browser.Wheel:
		return mouseLine("scroll", fmt.Sprintf("'coordinate=[%d,%d]' 'scroll_pixels=[%d,%d]' quick=true", s.X, s.Y, s.DX, s.DY))
	case browser.ClickAt:
		return mouseLine("left_click", fmt.Sprintf("'coordinate=[%d,%d]'", s.X, s.Y))
	case browser.Drag:
		return mouseLine("left_click_drag", fmt.Sprintf("'start_coordinate=[%d,%d]' 'coordinate=[%d,%d]'", s.X, s.Y, s.X+s.DX, s.Y+s.DY))
	default:
		return ""
	}
}

func (s *Step) pointerLine() string {
	var words []string
	add := func(prefix, selector string, offset *browser.Offset) {
		words = append(words, prefix+"target=css="+selector)
		if offset != nil {
			words = append(words, fmt.Sprintf("%soffset=[%d,%d]", prefix, offset.X, offset.Y))
		}
	}
	if s.Verb == browser.DragOnto {
		add("start_", s.From.Selector, s.From.Offset)
	}
	add("", s.Selector, s.Offset)
	return mouseLine(browser.PointerAction(s.Verb), Words(words...))
}

func mouseLine(action, arguments string) string {
	return `cic call computer tabId="$CIC_TAB" action=` + action + " " + arguments
}

// lastWord is the step's text or its variable, as the word that ends a command.
func (s *Step) lastWord() string {
	switch {
	case s.Private:
		return `-- "$` + s.variable + `"`
	case strings.HasPrefix(s.Text, "-"):
		return "-- " + Words(s.Text)
	}
	return Words(s.Text)
}

// callLine puts the script's tab in place of the recorded one. A ref, or a tab in a batch, would mean nothing another day.
func (s *Step) callLine() string {
	members, _ := schema.Members(s.Call.Args)
	if steps, _ := browser.Steps(*s.Call); steps != nil || slices.ContainsFunc(members, func(m schema.Member) bool {
		return slices.Contains([]string{"ref", "ref_id", "start_ref", "frameRef", "uid"}, m.Key)
	}) {
		return ""
	}
	at := slices.IndexFunc(members, func(m schema.Member) bool { return m.Key == "tabId" || m.Key == "pageId" })
	if at < 0 {
		return "cic call -- " + Words(s.Call.Tool, string(schema.Object(members)))
	}
	key := members[at].Key
	rest := schema.Object(append(slices.Delete(members, at, at+1), schema.Member{Key: key}))
	return "cic call -- " + Words(s.Call.Tool, strings.TrimSuffix(string(rest), "}")) + `"$CIC_TAB}"`
}

func (e *Element) target() string {
	text := strings.TrimPrefix(e.Role+" "+strconv.Quote(e.Name), " ")
	if e.inPage.of > 1 {
		text += fmt.Sprint(" #", e.inPage.index+1)
	}
	return text
}

// Words quotes words for a POSIX shell. What a terminal would act on is spelled by its bytes, so a script is safe to look at.
func Words(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, func(r rune) bool {
			plain := unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-+.,:/@", r)
			return r > unicode.MaxASCII || !plain
		}) {
			quoted[i] = quoteWord(word)
		}
	}
	return strings.Join(quoted, " ")
}

func quoteWord(word string) string {
	out := []byte{'\''}
	for _, r := range word {
		switch {
		case r == '\'':
			out = append(out, `'\''`...)
		case r == '\n' || guard.Line(string(r)) == string(r):
			out = append(out, string(r)...)
		default:
			out = append(out, `'"$(printf '`...)
			for _, b := range []byte(string(r)) {
				out = fmt.Appendf(out, `\%03o`, b)
			}
			out = append(out, `')"'`...)
		}
	}
	return string(out) + "'"
}
