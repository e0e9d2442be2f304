// Package undo is the record of what a person has done to their tabs through cic, and the reasoning that leads back from
// what is open now. It calls no browser: package alltabs does that.
package undo

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/chrome"
)

// The actions that undoing must tell from the rest, which only move tabs.
const (
	Close        = "close"
	Adopt        = "adopt"
	AdoptInPlace = "adopt in place"
)

// fillerPrefix starts the URL of the blank tab with which cic makes a window. The rest names the step.
const fillerPrefix = "about:blank#cic-"

// Open is what a profile has open. Its tabs are in the order of their strips.
type Open struct {
	// Run tells this run of the browser from others, in which the same ids mean something else.
	Run     string
	Tabs    []chrome.Tab
	Windows map[int]chrome.Window
	Groups  map[int]chrome.Group
	// Clients holds the ids of the groups that are cic's and not the user's.
	Clients map[int]bool
}

// Step is how things stood before one change. It says where tabs belong and not what was done to them, so it serves
// whether all, part or none of the change happened.
type Step struct {
	// ID is shared by the steps that one key caused.
	ID int `json:"id"`
	// Number orders the steps, which a clock that is set back would not.
	Number int       `json:"number"`
	At     time.Time `json:"at"`
	Action string    `json:"action"`
	// Title is that of the first tab that was changed.
	Title string `json:"title,omitempty"`
	// NewGroup is the title of the group that the change made, if it made one.
	NewGroup *string `json:"newGroup,omitempty"`
	// Filler is the URL of the blank tab in any window that is made for this step. It finds that window again, whether
	// open or among the browser's closed ones, and in any run.
	Filler string `json:"filler"`
	// Run is the run to which the ids belong. Those from an earlier one are negative. Newest was its highest tab id.
	Run     string   `json:"run"`
	Newest  int      `json:"newest"`
	Windows []Window `json:"windows"`
	Groups  []Group  `json:"groups,omitempty"`

	// ClosesAll says that a new tab was opened to keep the browser running.
	ClosesAll bool `json:"closesAll,omitempty"`
	// Closed says that the tabs were seen to go. Until then they may be open still, and under new ids if they were unloaded.
	Closed bool `json:"closed,omitempty"`
	// Asking says that the browser has put a question of its own, and the tabs wait in sight for the answer.
	Asking bool `json:"asking,omitempty"`
	// Begun says that undoing has been tried.
	Begun bool `json:"begun,omitempty"`
	// Undone is when it succeeded, in this run.
	Undone time.Time `json:"undone,omitzero"`
	// Recent is set for SavingLag after the change. Doubtful says that the browser ended so soon after the change, or after
	// its undoing. It may then have started again without either, or without the tabs that were on their way.
	Recent   bool `json:"recent,omitempty"`
	Doubtful bool `json:"doubtful,omitempty"`
	// Released is set for an adoption that has ended. Its step stays until the later ones are undone, since only then is
	// the tab's exact place there again.
	Released bool `json:"released,omitempty"`
}

// Window is a window that holds a changed tab, or a copy of one.
type Window struct {
	chrome.Window
	Tabs []Tab `json:"tabs"`
}

// Group is a tab group.
type Group struct {
	chrome.Group
	Client bool `json:"client,omitempty"`
}

// Tab is a tab that was changed, or a bystander: a neighbour that marks its place, or a copy that must not pass for it.
type Tab struct {
	ID      int  `json:"id"`
	Changed bool `json:"changed,omitempty"`
	// Page is a digest of the URL. The URL itself is kept only while the tab may have to be opened again.
	Page string `json:"page"`
	URL  string `json:"url,omitempty"`
	// Group is 0 outside one.
	Group  int  `json:"group,omitempty"`
	Pinned bool `json:"pinned,omitempty"`
	Active bool `json:"active,omitempty"`
	Muted  bool `json:"muted,omitempty"`
	Asleep bool `json:"asleep,omitempty"`
}

func pageOf(tab chrome.Tab) string {
	sum := sha256.Sum256([]byte(tab.Address()))
	return hex.EncodeToString(sum[:6])
}

// IsFiller reports whether a URL is the Filler of some step.
func IsFiller(url string) bool { return strings.HasPrefix(url, fillerPrefix) }

// Before notes how the tabs stand, which are among those that are open.
func Before(action string, id int, tabs []chrome.Tab, open Open) *Step {
	const longestTitle = 200
	title := tabs[0].Title
	s := &Step{
		ID: id, At: time.Now(), Action: action, Title: strings.ToValidUTF8(title[:min(len(title), longestTitle)], ""),
		Filler: fillerPrefix + strings.ToLower(rand.Text()[:10]), Run: open.Run, Recent: action != AdoptInPlace,
	}
	changed, windows, urls := map[int]bool{}, map[int]bool{}, map[string]bool{}
	for _, tab := range tabs {
		changed[tab.ID], urls[tab.Address()] = true, true
	}
	for _, tab := range open.Tabs {
		s.Newest = max(s.Newest, tab.ID)
		windows[tab.WindowID] = windows[tab.WindowID] || urls[tab.Address()]
	}
	for _, tab := range open.Tabs {
		if windows[tab.WindowID] {
			s.add(tab, changed[tab.ID], open)
		}
	}
	return s
}

func (s *Step) add(tab chrome.Tab, changed bool, open Open) {
	noted := Tab{ID: tab.ID, Changed: changed, Page: pageOf(tab), Pinned: tab.Pinned, Active: tab.Active, Muted: tab.MutedInfo.Muted, Asleep: tab.Unloaded()}
	if changed && s.Action != AdoptInPlace {
		noted.URL = tab.Address()
	}
	if group, grouped := open.Groups[tab.GroupID]; grouped {
		noted.Group = group.ID
		if s.Group(group.ID).ID == 0 {
			s.Groups = append(s.Groups, Group{group, open.Clients[group.ID]})
		}
	}
	if len(s.Windows) == 0 || s.Windows[len(s.Windows)-1].ID != tab.WindowID {
		s.Windows = append(s.Windows, Window{Window: open.Windows[tab.WindowID]})
	}
	window := &s.Windows[len(s.Windows)-1]
	window.ID, window.Tabs = tab.WindowID, append(window.Tabs, noted)
}

// Group returns the group with that id, or the zero one.
func (s *Step) Group(id int) Group {
	if i := slices.IndexFunc(s.Groups, func(group Group) bool { return group.ID == id }); i >= 0 {
		return s.Groups[i]
	}
	return Group{}
}

// Changed lists the window's tabs that were changed.
func (w Window) Changed() []Tab {
	return slices.DeleteFunc(slices.Clone(w.Tabs), func(tab Tab) bool { return !tab.Changed })
}

// Changed lists the tabs that were changed, in the order of their strips.
func (s *Step) Changed() (tabs []Tab) {
	for _, window := range s.Windows {
		tabs = append(tabs, window.Changed()...)
	}
	return tabs
}

// WholeGroups lists the user's groups of which every tab was changed.
func (s *Step) WholeGroups() []Group {
	partial := map[int]bool{}
	for _, window := range s.Windows {
		for _, tab := range window.Tabs {
			partial[tab.Group] = partial[tab.Group] || !tab.Changed
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Groups), func(group Group) bool { return group.Client || partial[group.ID] })
}

// renumber gives every tab, window and group a new id.
func (s *Step) renumber(tab, window, group func(id int) int) {
	for i := range s.Groups {
		s.Groups[i].ID = group(s.Groups[i].ID)
	}
	for i := range s.Windows {
		w := &s.Windows[i]
		w.ID = window(w.ID)
		for j := range w.Tabs {
			w.Tabs[j].ID, w.Tabs[j].Group = tab(w.Tabs[j].ID), group(w.Tabs[j].Group)
		}
	}
}

// enter keeps the ids of an earlier run from being taken for those of this one.
func (s *Step) enter(run string) {
	if s.Run != run {
		void := func(id int) int { return min(id, -id) }
		s.renumber(void, void, void)
		mayBeStale := s.Doubtful || s.Recent || !s.Undone.IsZero()
		s.Doubtful = s.Action != AdoptInPlace && mayBeStale
		s.Run, s.Newest, s.Undone, s.Begun, s.Recent = run, 0, time.Time{}, false, false
	}
}

// Adopts reports whether the step is an adoption of either kind.
func (s *Step) Adopts() bool { return s.Action == Adopt || s.Action == AdoptInPlace }

// Reopens reports whether undoing opens the tabs that are missing.
func (s *Step) Reopens() bool { return s.Action == Close || s.Doubtful }

// setURLs gives each tab that was moved the URL that the match has for it, or none.
func (s *Step) setURLs(m Match) {
	for _, window := range s.Windows {
		for i, tab := range window.Tabs {
			if tab.Changed && !s.Reopens() {
				window.Tabs[i].URL = m.Tabs[tab.ID].Address()
			}
		}
	}
}
