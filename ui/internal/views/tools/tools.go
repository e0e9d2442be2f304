// Package tools is the Tools view: what a bridge and its current page offer, what each takes, and the form and the command line that call them.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/form"
	"cic/ui/internal/widgets/form/assist"
	"cic/ui/internal/widgets/overlay"
	"cic/ui/internal/widgets/pager"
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

	list   listPane
	detail detailPane
	// form is open, or nil.
	form *draft
	// drafts holds each entry's last arguments, by its key, and unfinished a form that was closed in the middle of editing its JSON.
	drafts     map[string]json.RawMessage
	unfinished *draft
	questions  questions
	// listedTab is the tab whose page's tools are in the list.
	listedTab int64
	task      leftTask
}

// draft is a form, with what tells it about the browser.
type draft struct {
	*form.Form
	assistant *assist.Assistant
	entry     entry
	completer completer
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
			v.task = leftTask{}
		case link.Restarted:
			v.task.reconnected = true
		case link.ToolsChanged:
			v.relist()
		case link.Asked:
			v.questions.waiting = append(v.questions.waiting, event.Question)
		default:
		}
	})
}

func (v *View) relist() {
	v.listedTab = v.env.Link.Offers().PageTools().Tab.ID
	v.list.Set(entriesOf(v.env.Link))
}

// Name implements view.View.
func (*View) Name() string { return "Tools" }

// Arrange implements view.View.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	top, result := v.options.Calls.PlaceLatest(area, focus, view.LeastHeight(area))
	if v.form != nil {
		return []view.Placed{{ID: view.FormPane, Pane: v.form, Rect: top}, result}
	}
	list, detail := top.Beside(min(top.W*2/5, 44))
	return []view.Placed{{ID: view.ToolsPane, Pane: &v.list, Rect: list}, {ID: view.DetailPane, Pane: &v.detail, Rect: detail}, result}
}

// Update implements view.View.
func (v *View) Update() {
	v.updateQuestions()
	if v.form != nil {
		v.form.assistant.LearnPasswordFields()
		v.form.complete(v.env.Link)
	}
	v.task.pickUp(v.env.Link)
	page := v.env.Link.Offers().PageTools()
	if page.Tab.ID != v.listedTab {
		v.relist()
	}
	if v.env.Panes.Active() != view.Tools {
		return
	}
	v.env.Link.Offers().FollowPageTools()
	selected, _ := v.list.Selected()
	remark := ""
	if selected.kind == pageTool || selected.Name == browser.CallPageTool || selected.Name == "list_page_tools" {
		remark = page.Note
	}
	v.detail.Set(selected, remark)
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
	if v.asking() {
		v.answer("cancel", nil)
		return true
	}
	v.shelveForm()
	v.env.Panes.Show(view.Tools, view.ToolsPane)
	return true
}

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	l := v.env.Link
	needsTool := func() string { return action.Unless(v.list.SelectedKey() != "", "no tool is selected") }
	enterHint := func() (string, action.Place) {
		if selected, _ := v.list.Selected(); selected.kind == resource {
			return "read", action.Usual
		}
		return "form", action.Usual
	}
	commandHint := func() (string, action.Place) {
		if v.env.Panes.Active() == view.Tabs {
			return "command", action.Kept
		}
		return "command", action.Usual
	}
	return append(append(action.Section(action.Tools,
		action.Action{ID: "compose", Keys: action.Keys("enter"), Hint: enterHint, Label: "Open the form, or read the resource", Scope: view.ToolPanes,
			Activates: view.ToolsPane, Disabled: needsTool, Run: v.composeSelected},
		action.Action{ID: "raw-schema", Keys: action.Keys("v"), Short: "raw", Label: "Show the tool as JSON, or described", Scope: view.ToolPanes,
			Disabled: needsTool, Run: v.detail.ToggleRaw},
		action.Action{ID: "refresh", Keys: action.Keys("r"), Short: "refresh", Label: "List the tools again", Scope: view.ToolPanes,
			Disabled: l.NeedsBridge, Run: v.refresh},
		action.Action{ID: "about-server", Keys: action.Keys("i"), Label: "Show the server's version, capabilities and instructions", Scope: view.ToolPanes,
			Disabled: l.NeedsBridge, Run: v.showServer},
		action.Action{ID: "saved", Keys: action.Keys("S"), Label: "Open a saved call", Scope: view.NotTyping, Run: v.openSaved},
		action.Action{ID: "delete-saved", Label: "Delete a saved call", Scope: view.NotTyping, Run: v.deleteSaved},
	), v.formActions()...),
		action.Action{ID: "command", Keys: action.Keys(":"), Label: "Command line", Section: action.Everywhere, Scope: view.NotTyping,
			Hint: commandHint, Run: v.commandLine})
}

func (v *View) showServer() {
	v.env.Overlays.Push(overlay.NewText("About "+v.env.Link.Name(), pager.Lines(theme.Plain, v.env.Link.Server().Describe(), true)))
}

func (v *View) refresh() {
	v.env.Link.ListTools()
	v.env.Link.Notices().Add(browser.PageToolsChanged)
}

// call sends what was composed by hand.
func (v *View) call(e entry, arguments json.RawMessage, private bool) {
	l, panes := v.env.Link, v.env.Panes
	b, caller, tab := l.Browser(), l.Caller(), l.Current().ID
	call, err := e.call(arguments)
	if now, listed := v.list.Named(e.key()); e.kind == pageTool && (!listed || now.tab != e.tab) {
		err = errors.New("the current tab no longer offers this tool")
	}
	if err != nil {
		v.env.Status.Warn(err.Error())
		return
	}
	call.Private = private
	l.Tell(link.Event{Kind: link.CalledByHand})
	if panes.Active() == view.Tools || panes.Single() && panes.Active() != view.Log {
		panes.Focus(view.ResultPane)
	}
	l.Jobs().Do("Calling "+e.Name, func(ctx context.Context) func() {
		if tab != 0 && b.Lacks(browser.Select) == "" {
			if _, err := b.Do(ctx, browser.Action{Verb: browser.Select, Tab: tab}); err != nil {
				return func() { l.Fail(err) }
			}
		}
		reply, err := caller.Call(ctx, call)
		elements := b.Elements(call, reply)
		return func() {
			v.task.note(e.Name, err)
			l.Notices().Add(browser.TabsChanged, browser.PageChanged)
			if elements != nil && err == nil {
				l.Elements = func() []browser.Element { return elements }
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
