package snss

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
)

// The commands that bear on a tab list.
const (
	cmdTabWindow    = 0
	cmdTabPosition  = 2
	cmdPruneBack    = 5
	cmdNavigation   = 6
	cmdCurrentEntry = 7
	cmdSelectedTab  = 8
	cmdWindowType   = 9
	cmdPruneFront   = 11
	cmdPinned       = 12
	cmdTabClosed    = 16
	cmdWindowClosed = 17
	cmdActiveWindow = 20
	cmdLastActive   = 21
	cmdPrune        = 24
	cmdTabGroup     = 25
	cmdGroupDetails = 27
	cmdWindowName   = 31
	cmdMarker       = 255
)

// Limits far past any real session, which bound the time and memory that a
// damaged file can cost. A browser keeps 50 entries for a tab.
const (
	maxObjects = 200_000
	maxEntries = 256
)

var (
	errNoMarker = errors.New("its first snapshot was never finished")
	errTooLarge = fmt.Errorf("it describes more than %d tabs, windows and groups", maxObjects)
)

// An entry is a page in a tab's history. Its text stays on disk until it turns
// out to be the page shown.
type entry struct {
	index int64
	at    span
}

type tabState struct {
	id, window, position int64
	current, lastActive  int64
	entries              []entry // by index
	group                token
	placed               bool // it has been given a window
	pinned, grouped      bool
	// latest is the last entry written, up to its title. It is nearly always the page shown.
	latest   []byte
	latestAt span
}

type windowState struct {
	name       string
	typed, app bool
	// A tab can shift with no new selected position being written, so the
	// selection is followed by id from the first position onwards.
	hasPosition                 bool
	firstPosition, lastPosition int64
	selected                    *tabState
}

// replay is the state that a file's commands build.
type replay struct {
	records      *records
	numbering    numbering
	tabs         map[int64]*tabState
	windows      map[int64]*windowState
	groups       map[token]*Group
	activeWindow int64
	// recent spares a look-up, since a tab's commands come in runs.
	recent *tabState
	// justPlaced is the tab that the previous command put in a window.
	justPlaced *tabState
	// complete means that the marker was seen; flaw is the first thing amiss.
	complete bool
	flaw     error
}

// replayFile fails only when nothing in the file can be used.
func replayFile(file io.ReaderAt, size int64, ids numbering) (*replay, error) {
	stream, err := openRecords(file, size)
	if err != nil {
		return nil, err
	}
	r := &replay{
		records:   stream,
		numbering: ids,
		tabs:      map[int64]*tabState{},
		windows:   map[int64]*windowState{},
		groups:    map[token]*Group{},
	}
	for {
		record, at, err := stream.next()
		switch {
		case err == nil:
		case errors.Is(err, io.EOF):
			return r, nil
		case errors.Is(err, errEncrypted) && r.complete:
			r.note(errDamaged)
			return r, nil
		case errors.Is(err, errCut), errors.Is(err, errDamaged):
			r.note(err)
			return r, nil
		default:
			return nil, err
		}
		if !r.apply(record, at) {
			r.note(errDamaged)
		}
		if r.numbering.vivaldi != ids.vivaldi { // the commands before this one were misread
			return replayFile(file, size, r.numbering)
		}
		if len(r.tabs)+len(r.windows)+len(r.groups) > maxObjects {
			return nil, errTooLarge
		}
	}
}

func (r *replay) note(flaw error) {
	if r.flaw == nil {
		r.flaw = flaw
	}
}

func (r *replay) tab(id int64) *tabState {
	if r.recent != nil && r.recent.id == id {
		return r.recent
	}
	r.recent = r.tabs[id]
	if r.recent == nil {
		r.recent = &tabState{id: id, position: -1, current: -1}
		r.tabs[id] = r.recent
	}
	return r.recent
}

func (r *replay) window(id int64) *windowState {
	window := r.windows[id]
	if window == nil {
		window = &windowState{}
		r.windows[id] = window
	}
	return window
}

// apply reports false, having changed nothing, for a malformed command.
func (r *replay) apply(record []byte, at span) bool {
	command, chromiums := r.numbering.command(record)
	if !chromiums {
		return true
	}
	f := fields{rest: record[1:]}
	justPlaced := r.justPlaced
	r.justPlaced = nil
	switch command {
	case cmdMarker:
		r.complete = true
	case cmdTabWindow, cmdTabPosition, cmdCurrentEntry, cmdSelectedTab, cmdWindowType, cmdPruneBack:
		if id, value := f.int(), f.int(); !f.short {
			r.applyPair(command, id, value)
		}
	case cmdNavigation:
		if id, index, _, _ := readNavigation(&f); !f.short {
			tab := r.tab(id)
			tab.put(entry{index, at})
			tab.latest, tab.latestAt = append(tab.latest[:0], record[:len(record)-len(f.rest)]...), at
		}
	case cmdPruneFront:
		tab, count := f.int(), f.int()
		return !f.short && r.prune(tab, 0, count)
	case cmdPrune:
		tab, index, count := f.int(), f.int(), f.int()
		return !f.short && r.prune(tab, index, count)
	case cmdPinned:
		if tab, pinned := f.int(), f.flag(); !f.short {
			r.tab(tab).pinned = pinned
		}
	case cmdTabClosed:
		if tab := f.int(); !f.short {
			delete(r.tabs, tab)
			r.recent = nil
		}
	case cmdWindowClosed:
		if window := f.int(); !f.short {
			delete(r.windows, window)
		}
	case cmdActiveWindow:
		if window := f.int(); !f.short {
			r.activeWindow = window
		}
	case cmdLastActive:
		if id, _, when := f.int(), f.int(), f.int64(); !f.short {
			tab := r.tab(id)
			tab.lastActive = when
			// Straight after its placement, the time is part of a snapshot.
			if tab.placed && tab != justPlaced {
				r.window(tab.window).selected = tab
			}
		}
	case cmdTabGroup:
		if id, _, group, grouped := f.int(), f.int(), f.token(), f.flag(); !f.short {
			tab := r.tab(id)
			tab.group, tab.grouped = group, grouped
		}
	case cmdGroupDetails:
		f.skip()
		if group, title, color := f.token(), f.utf16(), f.uint32(); !f.short {
			r.groups[group] = &Group{Title: fromUTF16(title), Color: colorName(color)}
		}
	case cmdWindowName:
		f.skip()
		if window, name := f.int(), f.utf8(); !f.short {
			r.window(window).name = fromUTF8(name)
		}
	}
	return !f.short
}

// applyPair handles the commands made of an id and one number.
func (r *replay) applyPair(command byte, id, value int64) {
	switch command {
	case cmdTabWindow:
		tab := r.tab(value)
		tab.window, tab.placed = id, true
		r.justPlaced = tab
	case cmdTabPosition:
		tab := r.tab(id)
		tab.position = value
		w := r.windows[tab.window]
		awaitsSelection := w != nil && w.selected == nil && w.hasPosition
		if awaitsSelection && w.firstPosition == value {
			w.selected = tab
		}
	case cmdCurrentEntry:
		r.tab(id).current = value
	case cmdPruneBack:
		tab := r.tab(id)
		from, _ := tab.find(value)
		tab.entries = tab.entries[:from]
	case cmdSelectedTab:
		window := r.window(id)
		if !window.hasPosition {
			window.hasPosition, window.firstPosition = true, value
		}
		window.lastPosition = value
	case cmdWindowType:
		const app, appPopup = 2, 4
		window := r.window(id)
		window.typed, window.app = true, value == app || value == appPopup
	}
}

func readNavigation(f *fields) (tab, index int64, url, title []byte) {
	f.skip()
	return f.int(), f.int(), f.utf8(), f.utf16()
}

func colorName(color uint32) string {
	names := [...]string{"grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"}
	if color >= uint32(len(names)) {
		return names[0]
	}
	return names[color]
}

func (r *replay) prune(id, index, count int64) bool {
	if index < 0 || count <= 0 {
		return false
	}
	tab := r.tab(id)
	from, _ := tab.find(index)
	to, _ := tab.find(index + count)
	tab.entries = slices.Delete(tab.entries, from, to)
	for i := from; i < len(tab.entries); i++ {
		tab.entries[i].index -= count
	}
	switch {
	case tab.current >= index+count:
		tab.current -= count
	case tab.current >= index:
		tab.current = index - 1
	}
	return true
}

// find returns the place of the first entry at or after index.
func (t *tabState) find(index int64) (int, bool) {
	return slices.BinarySearchFunc(t.entries, index, func(e entry, index int64) int { return cmp.Compare(e.index, index) })
}

func (t *tabState) put(e entry) {
	if n := len(t.entries); n == 0 || t.entries[n-1].index < e.index {
		t.entries = append(t.entries, e)
	} else if place, exists := t.find(e.index); exists {
		t.entries[place] = e
	} else {
		t.entries = slices.Insert(t.entries, place, e)
	}
	if len(t.entries) > maxEntries {
		t.entries = slices.Delete(t.entries, 0, 1)
	}
}
