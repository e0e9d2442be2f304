package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/browser/stroke"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/terminal"
	"cic/ui/internal/widgets/overlay"
)

// terminalEditing spells, as a browser's keys, those with which a terminal edits a line.
func terminalEditing(name string) string {
	return map[string]string{
		"ctrl+a": "Home", "ctrl+e": "End", "ctrl+b": "ArrowLeft", "ctrl+f": "ArrowRight", "ctrl+h": "Backspace", "ctrl+d": "Delete",
		"ctrl+p": "ArrowUp", "ctrl+n": "ArrowDown", "ctrl+w": "ctrl+Backspace", "alt+backspace": "ctrl+Backspace", "alt+delete": "ctrl+Delete",
		"alt+d": "ctrl+Delete", "alt+b": "ctrl+ArrowLeft", "alt+f": "ctrl+ArrowRight",
		"alt+left": "ctrl+ArrowLeft", "alt+right": "ctrl+ArrowRight",
	}[name]
}

// edits reports whether a key of the browser's moves the caret or deletes.
func edits(key string) bool {
	bare := key[strings.LastIndex(key, "+")+1:]
	return strings.HasPrefix(bare, "Arrow") || slices.Contains([]string{"Backspace", "Delete", "Home", "End", "PageUp", "PageDown"}, bare)
}

func (t *typing) key(key tea.KeyMsg) (done bool) {
	t.ended = key.Type == tea.KeyEnter || key.Type == terminal.KeyChord
	if t.literal {
		t.literal = false
		if key.Type != tea.KeyRunes && key.Type != tea.KeySpace {
			t.press(pageKey(key))
			return false
		}
	}
	t.offers.update(t.panes, t.field, t.draft.Text())
	if t.offers.key(key, t.draft.Text(), t.focus.Password) {
		return false
	}
	if key.Alt || key.Paste {
		t.edit(key)
		return false
	}
	switch key.Type {
	case tea.KeyEsc:
		t.leave(stroke.Leave, nil)
		return true
	case tea.KeyCtrlG:
		t.hold(stroke.Leave, func() { t.env.Run(t.env.Actions.Get("edit-outside")) })
	case tea.KeyEnter, tea.KeyCtrlS:
		t.enter()
	case tea.KeyTab:
		t.hold(stroke.Commit, func() { t.hooks.goOn(1) })
	case tea.KeyShiftTab:
		t.hold(stroke.Commit, func() { t.hooks.goOn(-1) })
	case tea.KeyCtrlO:
		t.hold(stroke.Submit, nil)
	case tea.KeyCtrlV:
		t.literal = true
	case tea.KeyCtrlZ:
		text := t.draft.Text()
		t.draft.SetText(t.swapped)
		t.swapped = text
		t.send(stroke.Stroke{Kind: stroke.Swap})
	default:
		t.edit(key)
	}
	return false
}

// hold leaves the field. The keys that follow wait until that is done, since what they mean depends on the page then.
func (t *typing) hold(kind stroke.Kind, then func()) {
	t.mode.Holding = true
	release := func() {
		t.env.Overlays.Dismiss(t.mode)
		t.panes.reader.Typing = false
		if then != nil {
			then()
		}
	}
	if offer, chosen := t.offers.chosenText(); chosen {
		t.setWhole(kind, offer, release)
	} else {
		t.leave(kind, release)
	}
}

// edit sends a key that changes the text or moves in it. Any other goes to the page as an action of its own.
func (t *typing) edit(key tea.KeyMsg) {
	name := key.String()
	s := stroke.Stroke{Kind: stroke.Key, Text: terminalEditing(name)}
	switch {
	case key.Paste:
		s = stroke.Stroke{Kind: stroke.Paste, Text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(key.Runes))}
	case name == " ":
		s = stroke.Stroke{Kind: stroke.Type, Text: " "}
	case key.Type == tea.KeyRunes && !key.Alt:
		s = stroke.Stroke{Kind: stroke.Type, Text: string(key.Runes)}
	case name == "ctrl+j" && !slices.Contains(t.field.States, "multiline"):
		return
	case name == "ctrl+j": // as a key, a page may take it for "send"
		s = stroke.Stroke{Kind: stroke.Paste, Text: "\n"}
	case name == "ctrl+u", t.focus.Password && s.Text == "ctrl+Backspace": // a password has no words
		s, key = stroke.Stroke{Kind: stroke.ClearBefore}, tea.KeyMsg{Type: tea.KeyCtrlU}
	case name == "ctrl+k":
		s = stroke.Stroke{Kind: stroke.ClearAfter}
	case s.Text != "":
	case !edits(pageKey(key)):
		t.press(pageKey(key))
		return
	case t.showsDraft() && strings.Contains(name, "shift+"): // the draft cannot show a selection
		return
	default:
		s.Text = pageKey(key)
	}
	inList := !slices.Contains(t.field.States, "multiline") && t.field.Role != "spinbutton"
	if vertical := s.Text == "ArrowUp" || s.Text == "ArrowDown"; s.Kind == stroke.Key && vertical && inList {
		t.log.arrow(s.Text, t.draft.Text())
	} else {
		t.log.arrows = nil
	}
	t.draft.Key(key)
	t.send(s)
}

// press sends a chord, such as Ctrl-Enter, which is the page's to interpret. It may change the text, or end the field.
func (t *typing) press(chord string) {
	t.mode.Holding = true
	t.afterKeys(func() operation {
		t.log.note(t.env.Link.Browser(), t.draft.Text(), false)
		return operation{Action: browser.Action{Verb: browser.Press, Tab: t.fill.Tab, Text: chord}, done: "Pressed " + chord + " in the page"}
	}, func() {
		n := t.node()
		if n == nil {
			t.hold(stroke.Leave, nil)
			return
		}
		t.mode.Holding = false
		if !t.focus.Password && !t.log.moved {
			t.draft.SetText(n.Value)
			t.log.logged = n.Value
		}
	})
}

// enter takes the page's suggestion if it shows any, and otherwise sets the field.
func (t *typing) enter() {
	if _, chosen := t.offers.chosenText(); chosen || t.mustSetWhole() {
		t.hold(stroke.Commit, nil)
		return
	}
	t.mode.Holding, t.waiting = true, nil
	var text string
	t.enqueue(func() []stroke.Stroke {
		suggestions := t.panes.reader.Suggestions()
		t.focus.Picked, text = false, t.draft.Text()
		if suggestions.List == nil && t.log.arrows == nil {
			return nil
		}
		if active := suggestions.Active; active != nil && t.panes.reader.Content().Control(active.Ref) != nil && active.Ref != "" {
			t.log.row = new(t.panes.on(t.panes.targetOf(active), browser.Click))
		}
		return []stroke.Stroke{{Kind: stroke.Pick}}
	}, func(browser.Report) {
		if t.focus.Picked && !slices.Contains(t.field.States, "multiline") { // in a longer text, the text says it all
			t.log.picked(t.env.Link.Browser(), text, t.draft.Text())
		}
		t.log.row, t.log.arrows = nil, nil
		switch {
		case !t.focus.Picked:
			t.hold(stroke.Commit, nil)
		case t.focus.Ref != t.field.Ref:
			t.hold(stroke.Leave, nil)
		default:
			t.mode.Holding = false
		}
	})
}

// keepsAs reports whether a field that shows the typed text would give this value for it.
func keepsAs(fieldType, typed, value string) bool {
	switch fieldType {
	case "email":
		return strings.TrimSpace(typed) == value
	case "number":
		shown, err := strconv.ParseFloat(typed, 64)
		held, _ := strconv.ParseFloat(value, 64)
		isPartial := value == "" && strings.Trim(typed, "0123456789+-.,eE") == ""
		unchanged := err == nil && value != "" && shown == held
		return isPartial || unchanged
	}
	return typed == value
}

// showsDraft reports whether the browser keeps the field's text or its caret to itself.
func (t *typing) showsDraft() bool {
	hidesCaret := t.field.IsPassword() || t.field.Type == "email" || t.field.Type == "number"
	return !t.log.moved && hidesCaret
}

// update brings the status line and the footer up to date.
func (t *typing) update() {
	reader, mode := &t.panes.reader, t.mode
	if t.jobs > 0 && t.env.Link.NeedsBridge() != "" { // a new connection knows nothing of the jobs
		t.fail(errDropped)
		return
	}
	if t.node() == nil && t.jobs == 0 {
		t.gone()
		return
	}
	t.offers.update(t.panes, t.field, t.draft.Text())
	mode.Title, mode.Message = t.field.title, ""
	if n := t.node(); n != nil {
		mode.Title = reader.Content().Title(n)
	}
	enter, suggestions := "set", reader.Suggestions()
	multiline := slices.Contains(t.field.States, "multiline")
	switch _, chosen := t.offers.chosenText(); {
	case t.literal:
		mode.Message = "The next key goes to the page as it is."
	case chosen:
	case suggestions.Words != "":
		enter = "take " + quoted(suggestions.Words)
	case t.focus.Password && t.field.Value != "":
		mode.Message = "What you type replaces all that the field holds."
	case multiline:
		mode.Message = "Ctrl-J starts a new line."
	}
	mode.Hints = []draw.Hint{{Key: "Enter", Does: enter}}
	if suggestions.List != nil || t.offers.rows != nil {
		mode.Hints = append(mode.Hints, draw.Hint{Key: "↑↓", Does: "choose"})
	}
	mode.Hints = append(mode.Hints, []draw.Hint{
		{Key: "Tab", Does: "next field"}, {Key: "Ctrl-O", Does: "submit"}, {Key: "Esc", Does: "leave"}, {Key: "Ctrl-Z", Does: "put back"},
		{Key: "Ctrl-V", Does: "send a key as it is"},
	}...)
}

// gone is for a field that has left the page. In the middle of a text, the keys must not turn into commands.
func (t *typing) gone() {
	if t.ended {
		t.hold(stroke.Leave, nil)
		return
	}
	t.mode.Message, t.mode.Hints = "The field is no longer on the page.", []draw.Hint{{Key: "Esc", Does: "leave"}}
}

// box draws what the page does not: the draft, and the cockpit's own offers under the field.
func (t *typing) box(f draw.Frame) (rows []string, at draw.Rect) {
	least := 0 // the page may show a counter beside the field
	if t.offers.rows != nil {
		least = promptWidth
	}
	at = t.panes.fieldPlace(t.field, least)()
	if at.W == 0 {
		return nil, at
	}
	if t.showsDraft() {
		rows = overlay.InPlace(f, at, t.draft, t.field.Placeholder)
	} else {
		at.Y += at.H
	}
	return append(rows, overlay.SuggestionRows(f, at.W, t.offers.rows, t.offers.chosen)...), at
}

// node is the field that has the keys, as the page now shows it, or nil.
func (t *typing) node() *dom.Node {
	content := t.panes.reader.Content()
	if content == nil {
		return nil
	}
	return content.Control(cmp.Or(t.focus.Ref, t.field.Ref))
}
