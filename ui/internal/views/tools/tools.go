// Package tools is the Tools view: a bridge's tools, what each takes, and the form and the command line that call them.
package tools

import (
	"context"
	"encoding/json"
	"strings"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/action"
	"cic/ui/internal/assist"
	"cic/ui/internal/calls"
	"cic/ui/internal/draw"
	"cic/ui/internal/form"
	"cic/ui/internal/history"
	"cic/ui/internal/link"
	"cic/ui/internal/overlay"
	"cic/ui/internal/view"
)

// Options are what the view needs beside the usual.
type Options struct {
	Calls *calls.Calls
	Saved history.Store
	// Secrets are the names that forms offer.
	Secrets []string
}

// View is the Tools view.
type View struct {
	env     view.Env
	options Options

	list   List
	detail Detail
	// form is open, or nil.
	form *draft
	// drafts holds each tool's last arguments, and unfinished a form that was closed in the middle of editing its JSON.
	drafts     map[string]json.RawMessage
	unfinished *draft
}

// draft is a form, with what tells it about the browser.
type draft struct {
	*form.Form
	assistant *assist.Assistant
}

// New returns the view.
func New(env view.Env, options Options) *View {
	return &View{env: env, options: options, drafts: map[string]json.RawMessage{}}
}

// Start implements view.View.
func (v *View) Start() {
	v.env.Link.Subscribe(func(event link.Event) {
		switch event.Kind {
		case link.Switching:
			v.shelveForm()
		case link.ToolsChanged:
			v.list.Set(v.env.Link.Tools())
		default:
		}
	})
}

// Name implements view.View.
func (*View) Name() string { return "Tools" }

// Arrange implements view.View.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	top, result := v.options.Calls.PlaceLatest(area, focus, view.LeastHeight(area))
	if v.form != nil {
		return []view.Placed{{ID: view.FormPane, Pane: v.form, Rect: top}, result}
	}
	list, detail := top.Beside(min(top.W*3/8, 36))
	return []view.Placed{{ID: view.ToolsPane, Pane: &v.list, Rect: list}, {ID: view.DetailPane, Pane: &v.detail, Rect: detail}, result}
}

// Update implements view.View.
func (v *View) Update() {
	if v.form != nil {
		v.form.assistant.LearnPasswordFields()
	}
	if v.env.Panes.Active() != view.Tools {
		return
	}
	tool, _ := v.list.Selected()
	v.detail.Set(tool)
	v.list.Advice = "This bridge offers no tools."
	if state, _ := v.env.Link.State(); state != link.Ready {
		v.list.Advice = v.env.Link.Advice()
	}
}

// Close implements view.Closer.
func (v *View) Close() bool { return v.Cancel() }

// Cancel closes the form, if it has the focus.
func (v *View) Cancel() bool {
	if v.env.Panes.Focused() != view.FormPane {
		return false
	}
	v.shelveForm()
	v.env.Panes.Show(view.Tools, view.ToolsPane)
	return true
}

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	l := v.env.Link
	needsTool := func() string { return action.Unless(v.list.SelectedKey() != "", "no tool is selected") }
	commandHint := func() (string, action.Place) {
		if v.env.Panes.Active() == view.Tabs {
			return "command", action.Kept
		}
		return "command", action.Usual
	}
	return append(append(action.Section(action.Tools,
		action.Action{ID: "compose", Keys: action.Keys("enter"), Short: "form", Label: "Open the tool's form", Scope: view.ToolPanes,
			Activates: view.ToolsPane, Disabled: needsTool, Run: v.composeSelected},
		action.Action{ID: "raw-schema", Keys: action.Keys("v"), Short: "raw", Label: "Show the tool as JSON, or described", Scope: view.ToolPanes,
			Disabled: needsTool, Run: v.detail.ToggleRaw},
		action.Action{ID: "refresh", Keys: action.Keys("r"), Short: "refresh", Label: "List the tools again", Scope: view.ToolPanes,
			Disabled: l.NeedsBridge, Run: l.ListTools},
		action.Action{ID: "saved", Keys: action.Keys("S"), Label: "Open a saved call", Scope: view.NotTyping, Run: v.openSaved},
		action.Action{ID: "delete-saved", Label: "Delete a saved call", Scope: view.NotTyping, Run: v.deleteSaved},
	), v.formActions()...),
		action.Action{ID: "command", Keys: action.Keys(":"), Label: "Command line", Section: action.Everywhere, Scope: view.NotTyping,
			Hint: commandHint, Run: v.commandLine})
}

// call sends a call that was composed by hand.
func (v *View) call(tool string, arguments json.RawMessage, private bool) {
	l, panes := v.env.Link, v.env.Panes
	b, caller, tab := l.Browser(), l.Caller(), l.Current().ID
	call := session.Call{Tool: tool, Args: arguments, Private: private}
	l.Tell(link.Event{Kind: link.CalledByHand})
	if panes.Active() == view.Tools || panes.Single() && panes.Active() != view.Log {
		panes.Focus(view.ResultPane)
	}
	l.Do("Calling "+tool, func(ctx context.Context) func() {
		if tab != 0 && b.Lacks(browser.Select) == "" {
			if _, err := b.Do(ctx, browser.Action{Verb: browser.Select, Tab: tab}); err != nil {
				return func() { l.Fail(err) }
			}
		}
		reply, err := caller.Call(ctx, call)
		elements := b.Elements(call, reply)
		return func() {
			l.Notices().Add(browser.TabsChanged, browser.PageChanged)
			if elements != nil && err == nil {
				l.Elements = elements
			}
		}
	})
}

func (v *View) pickSaved(title string, use func(history.Saved)) {
	saved, err := v.options.Saved.Load()
	if err != nil {
		v.env.Status.Warn(err.Error())
		return
	}
	if len(saved) == 0 {
		v.env.Status.Inform(v.env.Say("No saved calls yet. In the Log view, {save-call} saves one."))
		return
	}
	var items []overlay.Item
	for _, call := range saved {
		note := call.Tool + " " + strings.Join(strings.Fields(string(call.Arguments)), " ")
		items = append(items, overlay.Item{Label: call.Name, Note: note, Run: func() { use(call) }})
	}
	v.env.Overlays.Push(overlay.NewPicker(title, items))
}

func (v *View) openSaved() {
	v.pickSaved("Saved calls", func(call history.Saved) { v.Compose(call.Tool, call.Arguments) })
}

func (v *View) deleteSaved() {
	v.pickSaved("Delete a saved call", func(call history.Saved) {
		if err := v.options.Saved.Delete(call.Name); err != nil {
			v.env.Status.Warn(err.Error())
		} else {
			v.env.Status.Succeed("Deleted “" + call.Name + "”")
		}
	})
}
