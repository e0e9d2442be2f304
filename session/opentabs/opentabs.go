// Package opentabs makes one list of every open tab, from the browsers' session files and from the hosts of cic's
// extension that are running. Titles and URLs come from web pages, and are not yet safe for a terminal.
package opentabs

import (
	"context"
	"fmt"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session"
	"cic/snss"
)

// Tab is an open tab. Session files tell only what is in snss.Tab.
type Tab struct {
	snss.Tab
	// GroupID is 0 outside a group. Only in a live list is it the browser's own.
	GroupID int64 `json:",omitempty"`
	// Client names the cic client that has the tab. InPlace says that it does although the tab is not in its group.
	Client                 string `json:",omitempty"`
	InPlace                bool   `json:",omitempty"`
	Playing, Muted, Asleep bool   `json:",omitempty"`
}

// Window is a window with at least one tab.
type Window struct {
	ID   int64
	Name string
	App  bool
	Tabs []Tab
}

// Live is what one host says is open in its profile.
type Live struct {
	// Device tells the profile from every other, and Browser is a name such as "Google Chrome".
	Device, Browser string
	// Storage is the folder, within the profile's, in which the extension keeps Device.
	Storage string
	// Revision grows with every change. It lets the host refuse to close a tab that has moved on since.
	Revision int
	Windows  []Window
	// Front is the tab in front in the window that was used last, or 0. FrontAt is when it last came there.
	Front   int64     `json:",omitempty"`
	FrontAt time.Time `json:",omitzero"`
	Undo    Undo      `json:",omitzero"`
}

// Undo is the newest change in a profile that can be undone. Its ID is 0 if there is none.
type Undo struct {
	// ID is the same in every profile that one key changed.
	ID int
	At time.Time
	// Action is close, adopt, "adopt in place", or one of cic/changeTabs. Title is that of one of the Count tabs.
	Action, Title string
	Count         int
	// Problem says why the undo record cannot be read.
	Problem string `json:",omitempty"`
}

// Profile is one browser profile and its tabs.
type Profile struct {
	// Profile has no windows of its own.
	snss.Profile
	Windows []Window
	// Live is nil for tabs that were read from disk.
	Live *Live
}

// Read asks a host for its tabs.
func Read(ctx context.Context, host session.Caller) (Live, error) {
	var live Live
	result, err := host.Call(ctx, session.Call{Method: "cic/listTabs", Poll: true})
	if err == nil {
		err = fastjson.Unmarshal([]byte(result.Text()), &live)
	}
	return live, err
}

// Focus has a host bring a tab and its window to the front.
func Focus(ctx context.Context, host session.Caller, tab int64) error {
	_, err := host.Call(ctx, session.Call{Method: "cic/focusTab", Args: fmt.Appendf(nil, `{"tabId":%d}`, tab)})
	return err
}
