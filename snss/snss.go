// Package snss lists the open tabs of Chromium-based browsers by replaying the
// session files in their profiles. It only reads, and talks to no browser.
//
// Titles, URLs and names are returned as the browser stored them. They come
// from web pages, so clean them before they reach a terminal.
package snss

import "time"

// Options says where to look. The zero value searches the standard places.
type Options struct {
	// UserDataDirs, when set, are the only directories searched.
	UserDataDirs []string
	// Extra is searched besides the standard places.
	Extra []Source
}

// Source is one browser's user-data directory.
type Source struct{ Browser, UserDataDir string }

// Status says how far a profile's tab list can be trusted.
type Status string

// The statuses of a profile.
const (
	StatusOK         Status = "ok"
	StatusIncomplete Status = "incomplete" // the latest changes may be missing
	StatusEncrypted  Status = "encrypted"  // the key is the user's secret
	StatusUnreadable Status = "unreadable"
)

// Profile is one browser profile and its session.
type Profile struct {
	Browser     string
	UserDataDir string
	// Dir is the directory's name inside UserDataDir, such as "Default".
	Dir string
	// Name is the display name, or Dir when the browser records none.
	Name string
	// SessionFile is empty when the profile has not saved a session yet.
	SessionFile string
	Status      Status
	// Detail says why Status is not StatusOK.
	Detail string
	// Running is false when Windows is a past session rather than what is open.
	Running bool
	Windows []Window
}

// Window is a browser or app window, with at least one tab.
type Window struct {
	ID int64
	// Name is the title that the user gave the window, if any.
	Name string
	App  bool
	// Active marks the profile's most recently focused window.
	Active bool
	Tabs   []Tab
}

// Tab is one tab. Its ids are those of the extension API, and last until the
// browser restarts.
type Tab struct {
	ID, WindowID int64
	// Index counts from 0 within the window.
	Index int
	// URL is empty for a tab still loading its first page, and for a URL too
	// long to be saved. Browsers often save no Title.
	URL, Title     string
	Active, Pinned bool
	// Group is nil outside a group, and shared by the tabs of one.
	Group *Group
	// LastActive is zero when unknown.
	LastActive time.Time
}

// Group is a tab group. Color is a name such as "blue".
type Group struct{ Title, Color string }

// Read returns every profile found. One that cannot be read is reported in its
// Status and does not affect the others.
func Read(options Options) []Profile {
	return newScanner(options).scan()
}
