package hosts

import (
	"context"
	"time"

	"cic/session"
	"cic/session/handover"
	"cic/session/opentabs"
	"cic/ui/internal/connection/link"
)

// The methods of a Host are for background work.

var errGone = session.NotSent.Errorf("the browser is no longer connected")

// longestWait is more than a host gives itself to change many tabs.
const longestWait = 11 * time.Minute

// Call implements session.Caller. Each call has a connection of its own, so that the list goes on changing meanwhile.
func (h *Host) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	if h == nil {
		return nil, errGone
	}
	conn, err := h.visit(ctx, h.name, "")
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	call.Timeout = longestWait
	result, err := conn.Call(ctx, call)
	if session.OutcomeOf(err) == session.Unknown && !call.Reads {
		err = session.Unknown.Errorf("that may or may not have happened, so look at the list before you try again (%w)", err)
	}
	return result, err
}

// Change does it.
func (h *Host) Change(ctx context.Context, change opentabs.Change) (opentabs.Changed, error) {
	return session.CallJSON[opentabs.Changed](ctx, h, session.Call{Method: "cic/changeTabs"}, change)
}

// Close closes the tabs that can go without loss.
func (h *Host) Close(ctx context.Context, closing opentabs.Closing) (opentabs.Closed, error) {
	return session.CallJSON[opentabs.Closed](ctx, h, session.Call{Method: "cic/closeTabs"}, closing)
}

// Undo puts tabs back as they stood before a change. The host does that once at most.
func (h *Host) Undo(ctx context.Context, undoing opentabs.Undoing) (opentabs.Reopened, error) {
	return session.CallJSON[opentabs.Reopened](ctx, h, session.Call{Method: "cic/undoClosing"}, undoing)
}

// Restore opens tabs with their pins and groups.
func (h *Host) Restore(ctx context.Context, windows []opentabs.SavedWindow) (opentabs.Reopened, error) {
	bare := make([]opentabs.SavedWindow, len(windows))
	for i, window := range windows {
		bare[i].Groups = window.Groups
		for _, tab := range window.Tabs {
			tab.Title = "" // the audit log has no need of it
			bare[i].Tabs = append(bare[i].Tabs, tab)
		}
	}
	return session.CallJSON[opentabs.Reopened](ctx, h, session.Call{Method: "cic/restoreTabs"}, map[string][]opentabs.SavedWindow{"windows": bare})
}

// Suggest finds the places that hold all the words of a text. Without older it is quick, and leaves out all but the
// latest part of the history.
func (h *Host) Suggest(ctx context.Context, text string, older bool) ([]opentabs.Place, error) {
	return session.CallJSON[[]opentabs.Place](ctx, h, session.Call{Method: "cic/suggest", Poll: true}, struct {
		Text  string `json:"text"`
		Older bool   `json:"older"`
	}{text, older})
}

// Search looks for a text in every tab that is awake.
func (h *Host) Search(ctx context.Context, text string) (opentabs.Found, error) {
	return session.CallJSON[opentabs.Found](ctx, h, session.Call{Method: "cic/searchTabs", Reads: true}, map[string]string{"text": text})
}

// Watched is a tab in another client's group.
type Watched struct {
	Host   *Host
	Client string
	Tab    int64
}

// Connect opens a connection that can read the client's pages, and do nothing to them.
func (w Watched) Connect(ctx context.Context) (link.Conn, error) {
	if w.Host == nil {
		return nil, errGone
	}
	return w.Host.visit(ctx, w.Host.name, w.Client)
}

// LastAction asks over a connection from Connect.
func (w Watched) LastAction(ctx context.Context, conn link.Conn) (handover.Action, error) {
	return session.CallJSON[handover.Action](ctx, conn, session.Call{Method: "cic/lastAction", Poll: true}, map[string]int64{"tabId": w.Tab})
}
