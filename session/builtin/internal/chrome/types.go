package chrome

import (
	"cmp"
	"strings"
)

// Hello is the extension's first message.
type Hello struct {
	Build     string
	UserAgent string
	Brands    []struct{ Brand, Version string }
	// Stored is the extension's storage, which outlives hosts.
	Stored struct {
		DeviceID string
		// Refs holds, by tab, a number above every ref given out there.
		Refs map[int]int
	}
	// Session is storage that outlives hosts too, and ends with the browser.
	Session struct {
		// Run is made up anew at each start of the browser.
		Run     string
		Clients Clients
	}
}

// Clients is what a host knows of its clients' tabs, and the browser does not.
type Clients struct {
	// Titles holds those of their groups.
	Titles map[string]bool
	// Owners holds the process that last served each.
	Owners map[string]int
	// These are by tab. Opened holds the title of the client that made one.
	Adopted map[int]Adoption
	Opened  map[int]string
	Held    map[int]Hold
}

// Hold is a client's tab that a person has for now.
type Hold struct {
	// Group is the title of the client's, and Name what the person knows it by.
	Group, Name string
	// Asked says that the client has asked for this.
	Asked bool
	// With is the held tab that has opened this one, or 0.
	With int
}

// Adoption is a tab that a person has handed to a client.
type Adoption struct {
	// Client is the title of the client's group.
	Client string
	// InPlace says that the tab is the client's without being in that group.
	InPlace bool
	// AutoDiscardable is as it was before.
	AutoDiscardable bool
	// Borrowed says that it ends with the client, whose process is Borrower.
	Borrowed bool
	Borrower int
}

// Headless reports whether the browser has no window for a person.
func (h Hello) Headless() bool { return strings.Contains(h.UserAgent, "Headless") }

// Product names the browser, as in "Chromium 156".
func (h Hello) Product() string {
	product := ""
	for _, b := range h.Brands {
		// Every Chromium lists itself, its maker's brand if it has one, and a made-up "Not A Brand".
		if !strings.Contains(b.Brand, "Brand") && (product == "" || b.Brand != "Chromium") {
			product = b.Brand + " " + b.Version
		}
	}
	return cmp.Or(product, "Chromium")
}

// Browser is Product without the version.
func (h Hello) Browser() string { return strings.TrimRight(h.Product(), " 0123456789") }

// NoGroup is the GroupID of a tab outside every group.
const NoGroup = -1

// Tab is a chrome.tabs.Tab.
type Tab struct {
	ID, WindowID, GroupID, Index               int
	Width, Height                              int
	Title, URL, PendingURL                     string
	Status                                     string
	Active, Pinned, Discarded, AutoDiscardable bool
	Audible, Frozen, Incognito                 bool
	MutedInfo                                  struct{ Muted bool }
	// LastAccessed is when the tab last came to the front, in milliseconds since 1970.
	LastAccessed float64
	// SessionID is set for a tab that has been closed.
	SessionID string
	// SplitViewID is above 0 for one half of a split view.
	SplitViewID int
}

// Address is the tab's URL, or where it is going if it has none yet.
func (t Tab) Address() string { return cmp.Or(t.URL, t.PendingURL) }

// Unloaded reports whether the tab has no page in memory.
func (t Tab) Unloaded() bool { return t.Discarded || t.Status == "unloaded" }

// Window is a chrome.windows.Window.
type Window struct {
	ID int `json:"id"`
	// Type is "normal" for a window with a tab strip, the only kind that can hold a group.
	Type   string `json:"type"`
	State  string `json:"state"`
	Left   int    `json:"left"`
	Top    int    `json:"top"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Group is a chrome.tabGroups.TabGroup.
type Group struct {
	ID        int    `json:"id"`
	WindowID  int    `json:"windowId"`
	Title     string `json:"title"`
	Color     string `json:"color"`
	Collapsed bool   `json:"collapsed"`
}
