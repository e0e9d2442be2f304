package opentabs

import (
	"cmp"
	"slices"
)

// These are the arguments and answers of the methods by which a person arranges, closes, restores and searches tabs.

// Change is one thing to do to some tabs.
type Change struct {
	Tabs   []int64 `json:"tabIds" required:"true"`
	Action string  `json:"action" required:"true" enum:"pin unpin mute unmute sleep window group ungroup"`
	// To is the id of a window or a group, or 0 for a new one. A new group gets Title.
	To    int64  `json:"to,omitempty"`
	Title string `json:"title,omitempty"`
	// DeleteGroups agrees to the loss of the groups that an earlier answer named.
	DeleteGroups bool `json:"deleteGroups,omitempty"`
	// Joins is the ID of an earlier answer, from any host, with which this is to be undone.
	Joins int `json:"joins,omitempty"`
}

// Changed says what became of the tabs.
type Changed struct {
	// InUse, Unsaved and Playing count the tabs that were kept awake.
	Count, InUse, Unsaved, Playing int
	// ID is what an Undoing names. It is 0 for a change that is not recorded.
	ID int
	// Deletes names the saved groups that the change would delete. If there are any, nothing has been done.
	Deletes []string `json:",omitempty"`
}

// Plus adds up the answers of two hosts.
func (c Changed) Plus(other Changed) Changed {
	return Changed{c.Count + other.Count, c.InUse + other.InUse, c.Unsaved + other.Unsaved, c.Playing + other.Playing, cmp.Or(c.ID, other.ID), slices.Concat(c.Deletes, other.Deletes)}
}

// Closing names the tabs to close.
type Closing struct {
	Tabs []int64 `json:"tabIds" required:"true"`
	// Revision is that of the list which the person saw. A tab whose URL has changed since then stays.
	Revision int `json:"revision" required:"true"`
	// Force closes tabs with unsaved work too.
	Force bool `json:"force,omitempty"`
	// Joins is the ID of an earlier answer, from any host, with which this is to be undone.
	Joins int `json:"joins,omitempty"`
}

// Closed says what became of the tabs.
type Closed struct {
	// ID is what an Undoing names. It is 0 if nothing was changed.
	ID, Count int
	// Unsaved are the tabs that stay because work might be lost.
	Unsaved []int64
	// Waiting are the tabs that stay because their group was to close as one, and has a tab among Unsaved.
	Waiting []int64 `json:",omitempty"`
	// Moved counts those that stay because they show another page now, and Asking those for which the browser asks.
	Moved, Asking int
}

// Reopened says what became of the tabs.
type Reopened struct {
	// Count is the tabs that are back, and Afresh those of them that came with only their URL. The browser would not open
	// the Refused ones, and the Gone ones have been closed since they were moved.
	Count, Afresh, Refused, Gone int
	// Deletes names the saved groups that undoing would delete. If there are any, it has not been done.
	Deletes []string `json:",omitempty"`
}

// Plus adds up the answers of two hosts.
func (r Reopened) Plus(other Reopened) Reopened {
	return Reopened{r.Count + other.Count, r.Afresh + other.Afresh, r.Refused + other.Refused, r.Gone + other.Gone, slices.Concat(r.Deletes, other.Deletes)}
}

// Undoing names what to undo.
type Undoing struct {
	ID int `json:"id" required:"true"`
	// DeleteGroups agrees to the loss of the groups that an earlier answer named.
	DeleteGroups bool `json:"deleteGroups,omitempty"`
}

// SavedWindow is tabs to restore together.
type SavedWindow struct {
	Groups []SavedGroup `json:"groups,omitempty"`
	Tabs   []SavedTab   `json:"tabs" required:"true"`
}

// SavedGroup is a tab group to restore.
type SavedGroup struct {
	Title string `json:"title"`
	Color string `json:"color"`
}

// SavedTab is a tab to restore.
type SavedTab struct {
	URL    string `json:"url" required:"true"`
	Title  string `json:"title,omitempty"`
	Pinned bool   `json:"pinned,omitempty"`
	// Group counts from 1 within the window's groups, and is 0 outside them.
	Group int `json:"group,omitempty"`
}

// Place is a page that is not open, and where it is known from: "closed", "bookmark" or "history".
type Place struct{ Title, URL, From string }

// Found is the outcome of a search in the text of every tab.
type Found struct {
	Hits []Hit
	// Searched counts the tabs that were read. The others were asleep, hidden by a rule, or could not be read.
	Searched, Asleep, Denied, Unread int
}

// Hit is a tab that holds the text, and its first match with what stands around it.
type Hit struct {
	TabID                int64
	Count                int
	Before, Match, After string
}
