package page

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

// maxFrameTools bounds what one frame can make the host keep.
const maxFrameTools = 1000

// toolLimit is only a backstop: the call's own limit comes first.
const toolLimit = time.Hour

//go:embed declared.js
var declaredScript string

// DeclaredTool is a tool that a page offers through WebMCP. All its text is the page's.
type DeclaredTool struct {
	Name, Description string
	InputSchema       json.RawMessage
	Annotations       struct{ ReadOnly, Consequential, Autosubmit bool }
	FrameID           string
	// BackendNodeID is set for a tool that is a form.
	BackendNodeID int
	// Address is that of the frame, or of whoever made a blank one. Top says that the frame is the tab's own.
	Address string `json:"-"`
	Top     bool   `json:"-"`

	session string
}

// AwaitsSubmit reports whether the tool only fills in a form, and leaves sending it to the user.
func (d DeclaredTool) AwaitsSubmit() bool { return d.BackendNodeID != 0 && !d.Annotations.Autosubmit }

// toolResponse is how a call of a page's tool ended.
type toolResponse struct {
	InvocationID, Status, ErrorText string
	Output                          json.RawMessage
	Exception                       *remote
}

// PageTools knows the tools that a tab's pages declare through WebMCP, and calls them. mu guards its state.
type PageTools struct {
	*conn
	frames *Frames
	action *action

	// byFrame has an entry, perhaps empty, for each frame of which all tools have been heard of.
	byFrame map[string][]DeclaredTool
	// responses is nil unless a call waits for one.
	responses map[string]toolResponse
	// calling is the frame of that call, until its document goes.
	calling string
}

// handleWebMCP is called with the tab's state locked, as are the other methods here that take no context.
func (w *PageTools) handleWebMCP(session, name string, params json.RawMessage) {
	switch name {
	case "toolsAdded", "toolsRemoved":
		for _, tool := range decode[struct{ Tools []DeclaredTool }](params).Tools {
			tool.session = session
			kept := slices.DeleteFunc(w.byFrame[tool.FrameID], func(other DeclaredTool) bool { return other.Name == tool.Name })
			if name == "toolsAdded" && len(kept) < maxFrameTools {
				kept = append(kept, tool)
			}
			w.byFrame[tool.FrameID] = kept
		}
		w.announce(ToolsChanged)
	case "toolResponded":
		if response := decode[toolResponse](params); w.responses != nil {
			w.responses[response.InvocationID] = response
		}
	}
}

// dropTools forgets the tools of a frame whose document has gone, of which the browser says nothing.
func (w *PageTools) forgetPage() {
	for id := range w.byFrame {
		w.dropTools(id)
	}
	w.byFrame = map[string][]DeclaredTool{}
}

func (w *PageTools) dropTools(frameID string) {
	if len(w.byFrame[frameID]) > 0 {
		w.announce(ToolsChanged)
	}
	delete(w.byFrame, frameID)
	if w.calling == frameID {
		w.calling = ""
	}
}

// restartTools begins a frame's list afresh for a new document. One that is restored from the back-forward cache has
// told of its tools too early, and is asked again.
func (w *PageTools) restartTools(f frame, restored bool) {
	w.dropTools(f.ID)
	if f.ParentID == "" {
		for id := range w.byFrame {
			w.dropTools(id)
		}
	}
	if !restored {
		w.byFrame[f.ID] = nil
		return
	}
	for _, session := range w.allSessions() {
		w.send(session, "WebMCP.enable", nil)
	}
	w.announce(ToolsChanged)
}

// DeclaredTools lists the tools of the page and its frames, the page's own first. It counts those that the filter hides.
func (w *PageTools) DeclaredTools(ctx context.Context) (tools []DeclaredTool, hidden int, err error) {
	frames, err := w.frames.allFrames(ctx)
	if err != nil {
		return nil, 0, err
	}
	for _, id := range slices.Sorted(maps.Keys(frames)) {
		f := frames[id]
		declared := w.toolsOf(ctx, f, frames[f.ParentID].session == f.session && f.ParentID != "")
		addresses := addressesUpFrom(id, frames)
		if privacy.From(ctx).Hides(addresses...) {
			hidden += len(declared)
			continue
		}
		for _, tool := range declared {
			tool.FrameID, tool.session, tool.Address, tool.Top = id, f.session, addresses[0], f.ParentID == ""
			tools = append(tools, tool)
		}
	}
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(tools, func(a, b DeclaredTool) int {
		return cmp.Or(rank[a.Top]-rank[b.Top], strings.Compare(a.Address, b.Address), strings.Compare(a.Name, b.Name))
	})
	return tools, hidden, context.Cause(ctx)
}

// addressesUpFrom gives the address of a frame, and of each that holds it. A blank one counts as its holder's.
func addressesUpFrom(id string, frames map[string]placedFrame) (addresses []string) {
	for f, found := frames[id]; found; f, found = frames[f.ParentID] {
		if f.URL != "" && !strings.HasPrefix(f.URL, "about:") {
			addresses = append(addresses, strings.TrimPrefix(f.URL, "blob:"))
		}
	}
	return append(addresses, "")
}

// toolsOf asks the frame itself if it has tools, or could have some unheard of. If it does not answer, the events serve.
func (w *PageTools) toolsOf(ctx context.Context, f placedFrame, sharesProcess bool) []DeclaredTool {
	w.mu.Lock()
	heard, complete := w.byFrame[f.ID]
	heard = slices.DeleteFunc(slices.Clone(heard), func(tool DeclaredTool) bool { return tool.session != f.session })
	w.mu.Unlock()
	if len(heard) == 0 && (complete || !sharesProcess) {
		return nil
	}
	var asked []DeclaredTool
	if json.Unmarshal([]byte(w.askFrame(ctx, f, declaredScript+"declaredTools()")), &asked) != nil {
		return heard
	}
	for i, tool := range asked {
		if at := slices.IndexFunc(heard, func(other DeclaredTool) bool { return other.Name == tool.Name }); at >= 0 {
			asked[i].Annotations, asked[i].BackendNodeID = heard[at].Annotations, heard[at].BackendNodeID
		}
	}
	return asked[:min(len(asked), maxFrameTools)]
}

// askFrame gives the string that a script comes to in an isolated world, or "" if it fails.
func (w *PageTools) askFrame(ctx context.Context, f placedFrame, script string) string {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	var world struct{ ExecutionContextID int }
	if w.call(ctx, f.session, "Page.createIsolatedWorld", object{"frameId": f.ID, "worldName": agentWorld}, &world) != nil {
		return ""
	}
	answer, err := evaluated(ctx, w.send(f.session, "Runtime.evaluate", object{"expression": script, "contextId": world.ExecutionContextID, "awaitPromise": true}))
	if err != nil {
		return ""
	}
	return decode[string](answer.Value)
}

// WebMCPIsOff reports whether the page could declare tools if only the browser had the feature on.
func (w *PageTools) WebMCPIsOff(ctx context.Context) bool {
	top := placedFrame{frame: frame{ID: peek(w.conn, func() string { return w.main.id })}}
	return w.askFrame(ctx, top, `String(isSecureContext && !("modelContext" in document || "modelContext" in navigator))`) == "true"
}

// CallTool runs a page's tool, and returns the JSON of what that returned. It is nil for one that AwaitsSubmit.
func (w *PageTools) CallTool(ctx context.Context, tool DeclaredTool, arguments json.RawMessage) (json.RawMessage, error) {
	if s := privacy.From(ctx); s != nil {
		if at := slices.IndexFunc(s.Typed, func(secret privacy.Typed) bool { return !secret.MayGoTo(tool.Address) }); at >= 0 {
			return nil, fmt.Errorf("BLOCKED_BY_POLICY: secret %s may go only to %s", s.Typed[at].Name, strings.Join(s.Typed[at].Sites, ", "))
		}
	}
	w.update(func() { w.responses, w.calling = map[string]toolResponse{}, tool.FrameID })
	defer w.update(func() { w.responses, w.calling = nil, "" })
	var begun struct{ InvocationID string }
	err := w.action.input(tool.session, "WebMCP.invokeTool", object{"frameId": tool.FrameID, "toolName": tool.Name, "input": arguments}).Wait(ctx, &begun)
	if refusal, _ := errors.AsType[chrome.Refusal](err); errors.Is(documentError(refusal), errDocumentGone) {
		return nil, fmt.Errorf("the page was left, and the call %w", ErrUncertain)
	}
	if err != nil {
		return nil, err
	}
	response, err := w.awaitResponse(ctx, tool, begun.InvocationID)
	switch {
	case err != nil || response == nil:
		return nil, err
	case w.frameIsHidden(ctx, tool.FrameID):
		return nil, ErrHiddenFrame
	case response.Status == "Completed":
		return response.Output, nil
	case response.Exception != nil:
		return nil, fmt.Errorf("the page's tool failed: %s", Clip(privacy.From(ctx).Scrub(response.Exception.String()), 2000))
	}
	return nil, fmt.Errorf("the page's tool failed: %s", Clip(privacy.From(ctx).Scrub(cmp.Or(response.ErrorText, response.Status)), 2000))
}

// awaitResponse returns nil for a form that has been filled in and now waits.
func (w *PageTools) awaitResponse(ctx context.Context, tool DeclaredTool, id string) (*toolResponse, error) {
	var response toolResponse
	responded := func() (found bool) {
		response, found = w.responses[id]
		return found
	}
	if tool.AwaitsSubmit() {
		w.action.flush(ctx) // arguments that the form cannot take are refused at once
		if !peek(w.conn, responded) {
			return nil, context.Cause(ctx)
		}
	}
	w.await(ctx, toolLimit, func() bool { return responded() || w.calling == "" })
	// The browser answers for a tool that has sent its page elsewhere, once the next has loaded.
	if w.await(ctx, startLimit, func() bool { return responded() || w.main.parsing }) && w.await(ctx, navigationLimit, responded) {
		return &response, nil
	}
	cause := context.Cause(ctx)
	if cause == nil {
		return nil, fmt.Errorf("the tool's frame was left before it had returned, and the call %w", ErrUncertain)
	}
	if _, waitsForUser := errors.AsType[*Dialog](cause); !waitsForUser {
		w.send(tool.session, "WebMCP.cancelInvocation", object{"invocationId": id})
	}
	return nil, cause
}

// frameIsHidden is for a frame that its tool may have sent to another site.
func (w *PageTools) frameIsHidden(ctx context.Context, frameID string) bool {
	s := privacy.From(ctx)
	if !s.HasRules() {
		return false
	}
	frames, err := w.frames.allFrames(ctx)
	return err != nil || s.Hides(addressesUpFrom(frameID, frames)...)
}
