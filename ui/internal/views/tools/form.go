package tools

import (
	"encoding/json"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/editor"
	"cic/ui/internal/widgets/form"
	"cic/ui/internal/widgets/form/assist"
	"cic/ui/internal/widgets/overlay"
)

// formActions reach the form through functions, because it is replaced each time that one is opened.
func (v *View) formActions() []action.Action {
	canPick := func() string {
		return action.Unless(v.form.Suggestions() != nil, "there is nothing to pick for this field")
	}
	isText := func() string { return action.Unless(v.form.Editor() != nil, "this field holds no text") }
	canRemove := func() string { return v.form.CanRemove() }
	actions := action.Section(action.Forms,
		action.Action{ID: "form-enter", Keys: action.Keys("enter"), Short: "send", Label: "Send; in text of several lines, start a new one", Run: v.enter},
		action.Action{ID: "form-send", Keys: action.Keys("ctrl+s"), Label: "Send from any field", Disabled: v.env.Link.NeedsBridge, Run: v.send},
		action.Action{ID: "form-decline", Keys: action.Keys("alt+n"), Short: "decline", Label: "Decline a server's question",
			Disabled: func() string { return action.Unless(v.asking(), "this form is no question") }, Run: func() { v.answer("decline", nil) }},
		action.Action{ID: "form-next", Keys: action.Keys("tab"), Short: "next", Label: "Next field", Run: func() { v.form.Step(1) }},
		action.Action{ID: "form-previous", Keys: action.Keys("shift+tab"), Label: "Previous field", Run: func() { v.form.Step(-1) }},
		action.Action{ID: "form-pick", Keys: action.Keys("ctrl+f"), Short: "pick", Label: "Pick a tab, element, file, tool, secret or suggestion", Disabled: canPick, Run: v.pickValue},
		action.Action{ID: "form-add", Keys: action.Keys("ctrl+n"), Short: "add", Label: "Add an entry to the list or map",
			Disabled: func() string { return v.form.CanAdd() }, Run: func() { v.form.Add() }},
		action.Action{ID: "form-remove", Keys: action.Keys("ctrl+d"), Short: "remove", Label: "Remove this entry", Disabled: canRemove, Run: func() { v.form.Remove() }},
		action.Action{ID: "form-up", Keys: action.Keys("alt+k shift+up"), Label: "Move this entry up", Disabled: canRemove, Run: func() { v.form.Shift(-1) }},
		action.Action{ID: "form-down", Keys: action.Keys("alt+j shift+down"), Label: "Move this entry down", Disabled: canRemove, Run: func() { v.form.Shift(1) }},
		action.Action{ID: "form-type", Keys: action.Keys("ctrl+t"), Short: "type", Label: "Switch to the field's next type",
			Disabled: func() string { return v.form.CanRetype() }, Run: func() { v.form.Retype() }},
		action.Action{ID: "form-unset", Keys: action.Keys("ctrl+x"), Short: "unset", Label: "Unset the field, or set it to empty",
			Disabled: func() string { return v.form.CanUnset() }, Run: func() { v.form.ToggleSet() }},
		action.Action{ID: "form-json", Keys: action.Keys("ctrl+o"), Short: "JSON", Label: "Edit the whole call as JSON, or as fields", Run: v.toggleJSON},
		action.Action{ID: "form-editor", Keys: action.Keys("ctrl+g"), Short: "editor", Label: "Edit the text in $EDITOR", Disabled: isText, Run: v.editOutside},
	)
	for i := range actions {
		actions[i].Scope = view.FormPane
	}
	return actions
}

func (v *View) composeSelected() {
	selected, _ := v.list.Selected()
	v.list.SetFilter("")
	if selected.kind == resource {
		v.call(selected, nil, false)
		return
	}
	v.open(selected, v.drafts[selected.key()])
	if v.unfinished != nil && v.unfinished.entry.key() == selected.key() {
		v.form, v.unfinished = v.unfinished, nil
	}
}

// Compose opens a tool's form on the arguments. A call of a page's tool opens in that tool's own form, if it is listed.
func (v *View) Compose(name string, arguments json.RawMessage) {
	var inner struct {
		Name, Frame string
		Arguments   json.RawMessage
	}
	if name == browser.CallPageTool && json.Unmarshal(arguments, &inner) == nil {
		if at := slices.IndexFunc(v.list.all, func(e entry) bool { return e.kind == pageTool && e.Name == inner.Name && e.frame == inner.Frame }); at >= 0 {
			v.open(v.list.all[at], inner.Arguments)
			return
		}
	}
	tool, _ := v.list.Named(name)
	v.open(tool, arguments)
}

func (v *View) open(e entry, arguments json.RawMessage) {
	l := v.env.Link
	v.list.Select(e.key())
	v.shelveForm()
	// The assistant knows the bridge's tools by name, which anything else could only have by chance.
	name := map[kind]string{bridgeTool: e.Name, pageTool: browser.CallPageTool}[e.kind]
	assistant := assist.New(name, func() assist.Surroundings {
		return assist.Surroundings{
			Browser: l.Browser(), Tools: l.Tools(), Group: l.Group(), Current: l.Current().ID, Elements: l.Elements(), Secrets: v.options.Secrets,
		}
	})
	if e.kind == bridgeTool {
		arguments = l.Browser().Prefill(e.Tool, arguments, l.Current().ID)
	}
	v.form = &draft{Form: form.New(e.Tool, arguments, assistant), assistant: assistant, entry: e}
	v.env.Panes.Show(view.Tools, view.FormPane)
}

// shelveForm puts the open form away, and keeps what was typed for the next time.
func (v *View) shelveForm() {
	if v.asking() {
		v.answer("cancel", nil)
	}
	if v.form == nil {
		return
	}
	switch key, arguments := v.form.entry.key(), v.form.JSON(); {
	case !json.Valid(arguments):
		v.unfinished = v.form
	case !v.form.HoldsPassword():
		v.drafts[key] = v.env.Link.WithoutTab(arguments)
	}
	v.form = nil
}

func (v *View) enter() {
	if text := v.form.Editor(); text != nil && (text.Multiline() || v.form.Raw()) {
		v.form.Key(tea.KeyMsg{Type: tea.KeyCtrlJ})
		v.env.Status.Inform(v.env.Say("{form-send} sends."))
		return
	}
	v.env.Run(v.env.Actions.Get("form-send"))
}

func (v *View) send() {
	arguments, err := v.form.Arguments()
	if err != nil {
		v.env.Status.Warn(err.Error())
		return
	}
	if v.asking() {
		v.answer("accept", arguments)
	} else {
		v.call(v.form.entry, arguments, v.form.HoldsPassword())
	}
}

func (v *View) toggleJSON() {
	if err := v.form.ToggleRaw(); err != nil {
		v.env.Status.Warn(err.Error())
	}
}

func (v *View) pickValue() {
	f := v.form
	var items []overlay.Item
	for _, s := range f.Suggestions() {
		item := overlay.Item{Label: s.Label, Current: s.Value == f.Editor().Text(), Run: func() {
			f.SetText(s.Value)
			if strings.HasSuffix(s.Value, "/") && f.Suggestions() != nil {
				v.pickValue()
			}
		}}
		if !strings.Contains(s.Value, s.Label) {
			item.Note = s.Value
		}
		items = append(items, item)
	}
	v.env.Overlays.Push(overlay.NewPicker("Pick a value", items))
}

func (v *View) editOutside() {
	f := v.form
	editor.Open(v.env.Loop, f.Editor().Text(), func(edited string, err error) {
		if err != nil {
			v.env.Status.Warn(err.Error())
			return
		}
		f.SetText(edited)
	})
}
