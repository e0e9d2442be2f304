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
	if _, found := l.group.Find(id); found {
		l.current = id
	}
}

// NoteOpened records that the cockpit itself opened a tab.
func (l *Link) NoteOpened(id int64) { l.now.opened[id] = true }

// OpenedHere reports whether the cockpit itself opened the tab.
func (l *Link) OpenedHere(id int64) bool { return l.now.opened[id] }

// ReadError says why the group could not be read the last time, and is nil if it could.
func (l *Link) ReadError() error { return l.now.readErr }

// GroupReader returns a function for background work, which reads the group and returns what shows it.
func (l *Link) GroupReader() func(context.Context) (show func(), err error) {
	c, b := l.now, l.now.browser
	return func(ctx context.Context) (func(), error) {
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
