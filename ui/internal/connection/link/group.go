package link

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"cic/session/browser"
	"cic/session/schema"
)

// Group is the tabs that the bridge may drive, as last read.
func (l *Link) Group() browser.Group { return l.group }

// Current is the tab that actions are for. Its id is 0 when there is none.
func (l *Link) Current() browser.Tab {
	tab, _ := l.group.Find(l.current)
	return tab
}

// MakeCurrent does nothing for a tab that is not in the group.
func (l *Link) MakeCurrent(id int64) {
	if _, found := l.group.Find(id); !found {
		return
	}
	if id != l.current {
		l.previous, l.current, l.opened = l.current, id, 0
	}
	l.uses.tell(l)
}

// Previous is the tab that was current before this one. Its id is 0 if that has gone.
func (l *Link) Previous() browser.Tab {
	tab, _ := l.group.Find(l.previous)
	return tab
}

// NoteNewTab records a tab that the current one has opened, so that Step goes there first.
func (l *Link) NoteNewTab(id int64) { l.opened = id }

// Step makes the next or the previous tab current.
func (l *Link) Step(direction int) {
	if _, found := l.group.Find(l.opened); found && direction > 0 {
		l.MakeCurrent(l.opened)
		return
	}
	at := slices.Index(l.group, l.Current())
	l.MakeCurrent(l.group[(at+direction+len(l.group))%len(l.group)].ID)
}

// NoteOpened records that the cockpit itself opened a tab.
func (l *Link) NoteOpened(id int64) { l.now.opened[id] = true }

// OpenedHere reports whether the cockpit itself opened the tab.
func (l *Link) OpenedHere(id int64) bool { return l.now.opened[id] }

// GroupReader returns a function for background work, which reads the group and returns what shows it.
func (l *Link) GroupReader() func(context.Context) (show func(), err error) {
	c, b := l.now, l.now.browser
	return func(ctx context.Context) (func(), error) {
		c.notices.Clear(browser.TabsChanged)
		number := c.reads.Add(1)
		group, err := b.Group(ctx)
		return func() {
			if err == nil && l.now == c && number > c.shownRead {
				c.shownRead = number
				l.setGroup(group)
			}
		}, err
	}
}

func (l *Link) setGroup(group browser.Group) {
	// Where tabs are numbered by position, closing one hands its number to the next.
	renumbered := !l.now.browser.Grouped() && len(group) < len(l.group)
	maps.DeleteFunc(l.now.opened, func(id int64, _ bool) bool {
		_, present := group.Find(id)
		return renumbered || !present
	})
	if _, stays := group.Find(l.current); !stays {
		place := max(0, slices.IndexFunc(l.group, func(tab browser.Tab) bool { return tab.ID == l.current }))
		l.current = 0
		if len(group) > 0 {
			l.current = group[min(place, len(group)-1)].ID
		}
	}
	l.group = group
	l.Tell(Event{Kind: GroupChanged})
}

// WithoutTab drops the tab's id from a call's arguments, since it means nothing later: the current tab takes its place.
func (l *Link) WithoutTab(arguments json.RawMessage) json.RawMessage {
	members, _ := schema.Members(arguments)
	key := l.now.browser.TabKey()
	return schema.Object(slices.DeleteFunc(members, func(member schema.Member) bool { return key != "" && member.Key == key }))
}
