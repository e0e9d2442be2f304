package undo

import (
	"cmp"
	"slices"

	"cic/session/builtin/internal/chrome"
)

// Match tells, by the ids in a step, what each of its tabs, windows and groups is now. Those that are not open are missing.
type Match struct {
	Tabs            map[int]chrome.Tab
	Windows, Groups map[int]int
}

// matcher finds things by their ids, and failing that by their looks.
type matcher struct {
	Match
	step *Step
	open Open
	// taken holds the open tabs, windows and groups that have been found.
	takenTabs, takenWindows, takenGroups map[int]bool
}

// Match finds the step's tabs, windows and groups among those that are open.
func (s *Step) Match(open Open) Match {
	m := matcher{Match{map[int]chrome.Tab{}, map[int]int{}, map[int]int{}}, s, open, map[int]bool{}, map[int]bool{}, map[int]bool{}}
	m.byID()
	m.besideFiller()
	m.byPage()
	m.windowsByTabs()
	m.groupsByTabs()
	return m.Match
}

func (m *matcher) takeTab(id int, tab chrome.Tab) { m.Tabs[id], m.takenTabs[tab.ID] = tab, true }

func (m *matcher) takeWindow(id, open int) {
	if m.Windows[id] == 0 && !m.takenWindows[open] {
		m.Windows[id], m.takenWindows[open] = open, true
	}
}

func (m *matcher) takeGroup(group Group, open chrome.Group) {
	if m.Groups[group.ID] == 0 && !m.takenGroups[open.ID] && alike(group.Group, open) {
		m.Groups[group.ID], m.takenGroups[open.ID] = open.ID, true
	}
}

func alike(a, b chrome.Group) bool { return a.ID != 0 && a.Title == b.Title && a.Color == b.Color }

func (m *matcher) found(tab Tab) bool { return m.Tabs[tab.ID].ID != 0 }

func (m *matcher) byID() {
	open := map[int]chrome.Tab{}
	for _, tab := range m.open.Tabs {
		open[tab.ID] = tab
	}
	for _, window := range m.step.Windows {
		if _, still := m.open.Windows[window.ID]; still {
			m.takeWindow(window.ID, window.ID)
		}
		for _, tab := range window.Tabs {
			if now, still := open[tab.ID]; still {
				m.takeTab(tab.ID, now)
			}
		}
	}
	for _, group := range m.step.Groups {
		if _, still := m.open.Groups[group.ID]; still {
			m.Groups[group.ID], m.takenGroups[group.ID] = group.ID, true
		}
	}
}

// besideFiller finds the tabs in the window in which they were closed. They stand there in their order, and some may
// have been sent to another URL since it was reopened.
func (m *matcher) besideFiller() {
	for _, tab := range m.open.Tabs {
		if tab.Address() == m.step.Filler {
			m.takenTabs[tab.ID], m.takenWindows[tab.WindowID] = true, true
			if m.step.Action == Close {
				m.inOrder(tab.WindowID)
			}
		}
	}
}

func (m *matcher) inOrder(window int) {
	waiting := slices.DeleteFunc(slices.Clone(m.open.Tabs), func(tab chrome.Tab) bool { return tab.WindowID != window || m.takenTabs[tab.ID] })
	missing := slices.DeleteFunc(m.step.Changed(), m.found)
	for _, byURL := range []bool{len(waiting) != len(missing), false} {
		for _, tab := range missing {
			at := slices.IndexFunc(waiting, func(open chrome.Tab) bool { return !byURL || open.Address() == tab.URL })
			if at >= 0 && !m.found(tab) {
				m.takeTab(tab.ID, waiting[at])
				waiting = slices.Delete(waiting, at, at+1)
			}
		}
	}
}

// sought is a tab that has no id any more, and the page on its left.
type sought struct {
	Tab
	window int
	after  string
}

// byPage finds tabs that the browser has given new ids, as it does at each start.
func (m *matcher) byPage() {
	candidates, after, page := map[string][]chrome.Tab{}, map[int]string{}, ""
	for _, tab := range m.open.Tabs {
		if tab.Index > 0 {
			after[tab.ID] = page
		}
		page = pageOf(tab)
		if tab.ID > m.step.Newest {
			candidates[page] = append(candidates[page], tab)
		}
	}
	missing := m.missing()
	// Bystanders choose first, so that a copy which stayed does not pass for the one that was closed. Of those, the ones
	// without copies tell which window is which.
	slices.SortStableFunc(missing, func(a, b sought) int {
		return cmp.Or(weight(a.Changed, 1)-weight(b.Changed, 1), len(candidates[a.Page])-len(candidates[b.Page]))
	})
	for _, tab := range missing {
		best, bestScore := chrome.Tab{}, -1
		for _, open := range candidates[tab.Page] {
			if score := m.likeness(tab, open, after[open.ID]); score > bestScore && m.mayBe(tab.Tab, open) {
				best, bestScore = open, score
			}
		}
		if bestScore >= 0 {
			m.takeTab(tab.ID, best)
		}
		if bestScore >= 0 && !tab.Changed {
			m.takeWindow(tab.window, best.WindowID)
		}
	}
}

func (m *matcher) missing() (missing []sought) {
	for _, window := range m.step.Windows {
		after := ""
		for _, tab := range window.Tabs {
			if !m.found(tab) {
				missing = append(missing, sought{tab, window.ID, after})
			}
			after = tab.Page
		}
	}
	return missing
}

// mayBe keeps a tab that the user has opened since from being taken for one that cic is known to have closed.
func (m *matcher) mayBe(tab Tab, open chrome.Tab) bool {
	closedByStep := tab.Changed && m.step.Closed
	knownClosed := closedByStep && tab.ID > 0 && !m.step.Begun
	return !m.takenTabs[open.ID] && (!knownClosed || m.cameWithGroup(tab, open))
}

// cameWithGroup reports whether the open tab is there because the user has opened the tab's saved group again.
func (m *matcher) cameWithGroup(tab Tab, open chrome.Tab) bool {
	return !m.takenGroups[open.GroupID] && alike(m.step.Group(tab.Group).Group, m.open.Groups[open.GroupID])
}

func (m *matcher) likeness(tab sought, open chrome.Tab, openAfter string) int {
	sameGroup := m.step.Group(tab.Group).Title == m.open.Groups[open.GroupID].Title && (tab.Group == 0) == (open.GroupID == chrome.NoGroup)
	return weight(open.ID == -tab.ID, 16) + // only the extension has started again
		weight(open.WindowID == m.Windows[tab.window], 8) + weight(open.Pinned == tab.Pinned, 4) + weight(sameGroup, 2) + weight(openAfter == tab.after, 1)
}

func weight(counts bool, points int) int {
	if counts {
		return points
	}
	return 0
}

// windowsByTabs finds a window by a bystander in it, or else takes one that holds its tabs and no others.
func (m *matcher) windowsByTabs() {
	sizes := map[int]int{}
	for _, tab := range m.open.Tabs {
		sizes[tab.WindowID]++
	}
	for _, window := range m.step.Windows {
		own := map[int]int{}
		for _, tab := range window.Tabs {
			now := m.Tabs[tab.ID].WindowID
			own[now]++
			sameKind := m.open.Windows[now].Type == window.Type
			if m.found(tab) && sameKind && (!tab.Changed || own[now] == sizes[now]) {
				m.takeWindow(window.ID, now)
			}
		}
	}
}

func (m *matcher) groupsByTabs() {
	for _, changed := range []bool{false, true} {
		for _, window := range m.step.Windows {
			for _, tab := range window.Tabs {
				if tab.Changed == changed {
					m.takeGroup(m.step.Group(tab.Group), m.open.Groups[m.Tabs[tab.ID].GroupID])
				}
			}
		}
	}
	// A client has one group, which may have been made anew around other tabs.
	for _, group := range m.step.Groups {
		for _, open := range m.open.Groups {
			if group.Client {
				m.takeGroup(group, open)
			}
		}
	}
}

// Missing lists the changed tabs that are not open.
func (s *Step) Missing(m Match) []Tab {
	return slices.DeleteFunc(s.Changed(), func(tab Tab) bool { return m.Tabs[tab.ID].ID != 0 })
}

// Stands reports whether every tab has the window, pin, group and place that it had.
func (s *Step) Stands(open Open) bool {
	m := s.Match(open)
	for _, window := range s.Windows {
		for _, tab := range window.Changed() {
			now := m.Tabs[tab.ID]
			sameGroup := now.GroupID == m.Groups[tab.Group] || now.GroupID == chrome.NoGroup && tab.Group == 0
			inWindow := now.ID != 0 && now.WindowID == m.Windows[window.ID]
			if !inWindow || now.Pinned != tab.Pinned || !sameGroup {
				return false
			}
		}
	}
	return !slices.ContainsFunc(s.Windows, func(window Window) bool { return len(window.Order(m, open)) > 0 })
}

// Leaving lists the open tabs that undoing would take out of a group which the step did not make.
func (s *Step) Leaving(m Match, open Open) (tabs []chrome.Tab) {
	for _, tab := range s.Changed() {
		now := m.Tabs[tab.ID]
		group, grouped := open.Groups[now.GroupID]
		madeByStep := s.NewGroup != nil && *s.NewGroup == group.Title
		if grouped && !madeByStep && m.Groups[tab.Group] != group.ID {
			tabs = append(tabs, now)
		}
	}
	return tabs
}
