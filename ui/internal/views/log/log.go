// Package log is the Log view: the calls of this run, the selected one's result, and the bridge's stderr. It also has
// the keys for a result, in whichever view that shows.
package log

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/calls/result"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// Options are what the view needs beside the usual.
type Options struct {
	Calls *calls.Calls
	Saved history.Store
	// Compose opens a call in its form.
	Compose func(tool string, arguments json.RawMessage)
	// BridgeFlags gives the flags with which `cic call` reaches a bridge.
	BridgeFlags func(bridge string) []string
}

// View is the Log view.
type View struct {
	env view.Env
	Options
	// showMessages puts the raw messages in the place of the stderr.
	showMessages bool
}

// New returns the view.
func New(env view.Env, options Options) *View {
	options.Calls.Selected.Advice = "The selected call's result shows here."
	return &View{env: env, Options: options}
}

// Start implements view.View.
func (v *View) Start() {
	v.Calls.Latest.Advice = v.env.Say("{open} opens a page, {adopt} adopts a tab that is open already, and {command} calls any tool. Answers show here.")
	v.env.Link.Subscribe(func(event link.Event) {
		if event.Kind == link.CalledByHand && v.env.Panes.Active() == view.Log {
			v.Calls.Log.SetFilter("")
			v.Calls.Log.Move(v.Calls.Log.Len())
		}
	})
}

// Name implements view.View.
func (*View) Name() string { return "Log" }

// Arrange implements view.View.
func (v *View) Arrange(area draw.Rect, focus view.PaneID) []view.Placed {
	top, bottom := area.Above(view.LowerHeight(area, focus == view.StderrPane, view.LeastHeight(area)))
	list, entry := top.Above(top.H - top.H/2)
	if area.W >= view.WideWidth {
		list, entry = top.Beside(top.W / 2)
	}
	return []view.Placed{
		{ID: view.LogPane, Pane: &v.Calls.Log, Rect: list},
		{ID: view.EntryPane, Pane: &v.Calls.Selected, Rect: entry},
		{ID: view.StderrPane, Pane: v.lowerPane(), Rect: bottom},
	}
}

// Update shows the result of the selected call.
func (v *View) Update() {
	v.Calls.Update()
	v.Calls.Latest.Progress = v.env.Link.Jobs().Running().Progress()
	v.Calls.Messages.Update(v.showMessages && v.env.Panes.Active() == view.Log, v.env.Display.FullURLs)
	entry := &v.Calls.Selected
	if record, _ := v.Calls.Log.Selected(); v.env.Panes.Active() == view.Log && record != entry.Record {
		entry.Record, entry.Stale = record, true
		v.Calls.Prepare(entry)
	}
}

// Actions implements view.View.
func (v *View) Actions() []action.Action {
	const scope = view.ResultPanes | view.LogPane
	manyImages := func() string { return action.Unless(v.pane().Images() > 1, "there is no other image") }
	return append(action.Section(action.Results,
		action.Action{ID: "edit-call", Keys: action.Keys("e enter"), Short: "edit", Label: "Edit the call and run it again", Scope: scope,
			Activates: view.LogPane, Disabled: v.cannotRepeat, Run: func() { v.Compose(v.record().Call.Tool, v.record().Call.Args) }},
		action.Action{ID: "raw", Keys: action.Keys("v"), Short: "raw", Label: "Show the result raw, trailers and all", Scope: scope | view.TabPanes,
			Disabled: v.needsCall, Run: v.toggleRaw},
		action.Action{ID: "copy-call", Keys: action.Keys("c"), Short: "copy", Label: "Copy the call as a shell command", Scope: scope,
			Disabled: v.cannotRepeat, Run: v.copyCall},
		action.Action{ID: "copy-result", Keys: action.Keys("y"), Label: "Copy the result's text", Scope: scope,
			Disabled: v.needsResult, Run: func() { clip.Copy(v.env, v.resultText(), "the result") }},
		action.Action{ID: "save-result", Keys: action.Keys("s"), Short: "save", Label: "Save the image or the text to a file", Scope: scope,
			Disabled: v.needsResult, Run: v.saveResult},
		action.Action{ID: "next-image", Keys: action.Keys("i"), Short: "next image", Label: "Show the next image", Scope: scope,
			Disabled: manyImages, Run: func() { v.pane().NextImage() }},
		action.Action{ID: "save-call", Keys: action.Keys("w"), Short: "name", Label: "Save the call under a name", Scope: scope,
			Disabled: v.cannotRepeat, Run: v.saveCall},
		action.Action{ID: "mark", Keys: action.Keys("space"), Short: "mark", Label: "Mark the call for export", Scope: view.LogPane,
			Disabled: v.needsCall, Run: v.mark},
		action.Action{ID: "export", Keys: action.Keys("x"), Short: "export", Label: "Export the marked calls, or all, as JSON Lines", Scope: view.LogPane | view.EntryPane,
			Disabled: v.needsCall, Run: v.export},
		action.Action{ID: "export-shell", Keys: action.Keys("X"), Short: "script", Label: "Export them as a shell script", Scope: view.LogPane | view.EntryPane,
			Disabled: v.needsCall, Run: v.exportShell},
		action.Action{ID: "export-playwright", Keys: action.Keys("T"), Short: "test", Label: "Export them as a Playwright test", Scope: view.LogPane | view.EntryPane,
			Disabled: v.needsCall, Run: v.exportPlaywright},
	), v.rawActions()...)
}

// pane is the one that the keys for a result act on.
func (v *View) pane() *result.Pane {
	if v.env.Panes.Active() == view.Log {
		return &v.Calls.Selected
	}
	return &v.Calls.Latest
}

func (v *View) record() *history.Record { return v.pane().Record }

func (v *View) needsCall() string { return action.Unless(v.record() != nil, "there is no call yet") }

func (v *View) needsResult() string {
	return action.Unless(v.record() != nil && v.record().Result != nil, "there is no result")
}

func (v *View) cannotRepeat() string {
	if v.record() == nil {
		return v.needsCall()
	}
	return v.record().Unrepeatable()
}

func (v *View) copyCall() {
	clip.Copy(v.env, v.record().Command(v.BridgeFlags(v.env.Link.Name())), "the call as a shell command")
}

func (v *View) toggleRaw() {
	v.pane().Raw = !v.pane().Raw
	v.Calls.Prepare(v.pane())
}

func (v *View) mark() {
	v.record().Marked = !v.record().Marked
	v.Calls.Log.Move(1)
}

func (v *View) saveResult() {
	switch pane := v.pane(); {
	case pane.Image() != nil:
		clip.SaveImage(v.env, pane.Image().Data)
	case pane.Raw:
		clip.Save(v.env, "Save the result", ".json", pane.Record.Result.Raw, "")
	default:
		clip.Save(v.env, "Save the result", ".txt", []byte(v.resultText()), "")
	}
}

// resultText leaves out the trailers, which hold the full URL of every tab in the group.
func (v *View) resultText() string {
	answer, _ := browser.Fold(v.record().Result)
	var texts []string
	for _, part := range answer {
		if part.Type == "text" || part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return cmp.Or(strings.Join(texts, "\n"), string(v.record().Result.Structured))
}

func (v *View) saveCall() {
	call := v.record().Call
	v.env.Overlays.Push((&overlay.Prompt{Title: "Name this call", Verb: "save", Submit: func(typed string) error {
		name := strings.TrimSpace(typed)
		if name == "" {
			return errors.New("it needs a name")
		}
		err := v.Saved.Save(history.Saved{Name: name, Tool: call.Tool, Arguments: v.env.Link.WithoutTab(call.Args)})
		if err == nil {
			v.env.Status.Succeed("Saved as “" + name + v.env.Say("”. {saved} lists the saved calls."))
		}
		return err
	}}).Ready(""))
}
