package hosts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"cic/session"
	"cic/session/handover"
	"cic/ui/internal/link"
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

// Change is one thing to do to some tabs.
type Change struct {
	Tabs []int64 `json:"tabIds"`
	// Action is pin, unpin, mute, unmute, sleep, window, group or ungroup.
	Action string `json:"action"`
	// To is the id of a window or a group, or 0 for a new one. A new group gets Title.
	To    int64  `json:"to,omitempty"`
	Title string `json:"title,omitempty"`
	// DeleteGroups agrees to the loss of the groups that an earlier answer named.
	DeleteGroups bool `json:"deleteGroups,omitempty"`
	// Joins is the ID of an earlier answer, with which this is to be undone.
	Joins int `json:"joins,omitempty"`
}

// Changed says what became of the tabs.
type Changed struct {
	// InUse, Unsaved and Playing count the tabs that were kept awake.
	Count, InUse, Unsaved, Playing int
	ID                             int
	// Deletes names the saved groups that the change would delete. If there are any, nothing has been done.
	Deletes []string
}

// Plus adds up the answers of two hosts.
func (c Changed) Plus(other Changed) Changed {
	return Changed{c.Count + other.Count, c.InUse + other.InUse, c.Unsaved + other.Unsaved, c.Playing + other.Playing, cmp.Or(c.ID, other.ID), slices.Concat(c.Deletes, other.Deletes)}
}

// Change does it.
func (h *Host) Change(ctx context.Context, change Change) (Changed, error) {
	return session.CallJSON[Changed](ctx, h, session.Call{Method: "cic/changeTabs"}, change)
}

// Closing names the tabs to close.
type Closing struct {
	Tabs []int64 `json:"tabIds"`
	// Revision is that of the list which the user saw.
	Revision int `json:"revision"`
	// Force closes tabs with unsaved work too.
	Force bool `json:"force,omitempty"`
	// Joins is the ID of an earlier answer, with which this is to be undone.
	Joins int `json:"joins,omitempty"`
}

// Closed says what became of the tabs.
type Closed struct {
	// ID is what Undo takes.
	ID, Count int
	// Waiting are the tabs that stay because their group was to close as one, and has a tab among Unsaved.
	Unsaved, Waiting []int64
	// Moved counts those that stay because they show another page now, and Asking those for which the browser asks.
	Moved, Asking int
}

// Close closes the tabs that can go without loss.
func (h *Host) Close(ctx context.Context, closing Closing) (Closed, error) {
	return session.CallJSON[Closed](ctx, h, session.Call{Method: "cic/closeTabs"}, closing)
}

// Reopened says what became of the tabs.
type Reopened struct {
	// Count is the tabs that are back, and Afresh those of them that came with only their URL. The browser would not open
	// the Refused ones, and the Gone ones have been closed since they were moved.
	Count, Afresh, Refused, Gone int
	// Deletes names the saved groups that undoing would delete. If there are any, it has not been done.
	Deletes []string
}

// Plus adds up the answers of two hosts.
func (r Reopened) Plus(other Reopened) Reopened {
	return Reopened{r.Count + other.Count, r.Afresh + other.Afresh, r.Refused + other.Refused, r.Gone + other.Gone, slices.Concat(r.Deletes, other.Deletes)}
}

// Undoing names what to undo.
type Undoing struct {
	ID int `json:"id"`
	// DeleteGroups agrees to the loss of the groups that an earlier answer named.
	DeleteGroups bool `json:"deleteGroups,omitempty"`
}

// Undo puts tabs back as they stood before a change. The host does that once at most.
func (h *Host) Undo(ctx context.Context, undoing Undoing) (Reopened, error) {
	return session.CallJSON[Reopened](ctx, h, session.Call{Method: "cic/undoClosing"}, undoing)
}

// Window is tabs to restore together.
type Window struct {
	Groups []Group `json:"groups,omitempty"`
	Tabs   []Tab   `json:"tabs"`
}

// Group is a tab group to restore.
type Group struct {
	Title string `json:"title"`
	Color string `json:"color"`
}

// Tab is a tab to restore.
type Tab struct {
	URL    string `json:"url"`
	Title  string `json:"title,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`
	// Group counts from 1 within the window's groups, and is 0 outside them.
	Group int `json:"group,omitempty"`
}

// Restore opens tabs with their pins and groups.
func (h *Host) Restore(ctx context.Context, windows []Window) (Reopened, error) {
	bare := make([]Window, len(windows))
	for i, window := range windows {
		bare[i].Groups = window.Groups
		for _, tab := range window.Tabs {
			tab.Title = "" // the audit log has no need of it
			bare[i].Tabs = append(bare[i].Tabs, tab)
		}
	}
	return session.CallJSON[Reopened](ctx, h, session.Call{Method: "cic/restoreTabs"}, map[string][]Window{"windows": bare})
}

// Place is a page that is not open, and where it is known from: "closed", "bookmark" or "history".
type Place struct{ Title, URL, From string }

// Suggest finds the places that hold all the words of a text. Without older it is quick, and leaves out all but the
// latest part of the history.
func (h *Host) Suggest(ctx context.Context, text string, older bool) ([]Place, error) {
	return session.CallJSON[[]Place](ctx, h, session.Call{Method: "cic/suggest", Poll: true}, struct {
		Text  string `json:"text"`
		Older bool   `json:"older"`
	}{text, older})
}

// Found is the outcome of a search in the text of every tab.
type Found struct {
	Hits                             []Hit
	Searched, Asleep, Denied, Unread int
}

// Hit is a tab that holds the text, and its first match with what stands around it.
type Hit struct {
	TabID                int64
	Count                int
	Before, Match, After string
}

// Search looks for a text in every tab that is awake.
func (h *Host) Search(ctx context.Context, text string) (Found, error) {
	return session.CallJSON[Found](ctx, h, session.Call{Method: "cic/searchTabs", Reads: true}, map[string]string{"text": text})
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
