package currenttab

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

const version = 1

// note is one caller's tab, in a file of its own. The file's time is that of the tab's last use.
type note struct {
	Version int `json:"version"`
	Tab
	Opened time.Time `json:"opened,omitzero"`
	// Above are the processes above the command that wrote the note. The tab is the own tab of the first of them and, as
	// each ends, of the next, up to the number of Holders.
	Above   []identity `json:"above,omitempty"`
	Holders int        `json:"holders,omitempty"`

	path string
	used time.Time
}

// Store holds the notes of one bridge, as one process sees them.
type Store struct {
	dir, prefix string
	line        lineage
}

// Open takes any text that tells the bridge from others.
func Open(stateDir, bridge string) Store {
	return Store{filepath.Join(stateDir, "current-tab"), fmt.Sprintf("%.8x", sha256.Sum256([]byte(bridge))), ownLineage()}
}

// notes returns the one that was used last first.
func (s Store) notes() (notes []note) {
	entries, _ := os.ReadDir(s.dir) // there are none until a tab is opened
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), s.prefix) || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		n := note{path: filepath.Join(s.dir, entry.Name())}
		data, _ := os.ReadFile(n.path) // another command may just have removed it
		if info, err := entry.Info(); err == nil && json.Unmarshal(data, &n) == nil && n.Version == version {
			n.used = info.ModTime()
			notes = append(notes, n)
		}
	}
	slices.SortFunc(notes, func(a, b note) int { return b.used.Compare(a.used) })
	return notes
}

// Current is the tab that a command means.
type Current struct {
	Tab
	// Own is set if the caller's script or shell opened the tab.
	Own bool

	note note
	// heir is the process to which a subshell that has ended has left the note, and those above it.
	heir lineage
}

// Current looks from the command upwards, as far as its terminal reaches.
func (s Store) Current() Current {
	notes := s.notes()
	if len(notes) == 0 {
		return Current{}
	}
	for i, p := range s.line {
		headsTerminal := s.line.headsTerminal(i)
		if held, found := heldBy(p.identity, notes); found && (p.session == s.line[0].session || headsTerminal) {
			current := Current{Tab: held.Tab, Own: s.line.inOneScript(i), note: held}
			if held.Above[0] != p.identity {
				current.heir = s.line[i:]
			}
			return current
		}
		if headsTerminal {
			break
		}
		// A coding agent, make or Python starts a new shell for each command, so it gets what was last used below it.
		if at := slices.IndexFunc(notes, func(n note) bool { return slices.Contains(n.Above, p.identity) }); at >= 0 {
			return Current{Tab: notes[at].Tab, note: notes[at]}
		}
	}
	return Current{Tab: notes[0].Tab, note: notes[0]}
}

// heldBy finds a process's own tab. One that a subshell has left it counts from when it was opened: if the process has
// used its own since, the two ran side by side.
func heldBy(id identity, notes []note) (held note, found bool) {
	var latest time.Time
	for _, n := range notes {
		place, since := slices.Index(n.Above, id), n.used
		if place > 0 {
			since = n.Opened
		}
		holds := place >= 0 && place < n.Holders
		if holds && since.After(latest) && !slices.ContainsFunc(n.Above[:place], identity.alive) {
			held, found, latest = n, true, since
		}
	}
	return held, found
}

// Opened makes a tab the own one of the command's caller.
func (s Store) Opened(tab Tab) error {
	n := note{Tab: tab, Opened: time.Now(), Holders: s.line.holders()}
	name := s.line[:min(1, len(s.line))]
	if len(s.line) > 1 {
		n.Above = s.line[1:].identities()
	}
	if n.Holders > 0 {
		name = s.line[1:]
	}
	n.path = s.pathFor(name)
	err := s.write(n)
	s.tidy()
	return err
}

// Used notes that the current tab has been used, and what it is now: none, if it was closed.
func (s Store) Used(current Current, now Tab) error {
	n := current.note
	switch {
	case n.path == "":
		return nil
	case current.heir != nil:
		n.Holders -= slices.Index(n.Above, current.heir[0].identity)
		n.Above, n.path = current.heir.identities(), s.pathFor(current.heir)
	case now == n.Tab:
		return touch(n.path)
	}
	n.Tab = now
	return s.write(n)
}

// Shown makes the cockpit's tab the one that was used last. It becomes nobody's own.
func (s Store) Shown(tab Tab) error {
	n := note{Tab: tab, Above: s.line.identities(), path: s.pathFor(nil)}
	if slices.ContainsFunc(s.notes(), func(old note) bool { return old.path == n.path && old.Tab == tab && slices.Equal(old.Above, n.Above) }) {
		return touch(n.path)
	}
	return s.write(n)
}

func (s Store) pathFor(owner lineage) string {
	if len(owner) == 0 {
		return filepath.Join(s.dir, s.prefix+".json")
	}
	return filepath.Join(s.dir, fmt.Sprintf("%s-%d-%d.json", s.prefix, owner[0].PID, owner[0].Start))
}

// write replaces the file in one step, since other commands may be reading it.
func (s Store) write(n note) error {
	n.Version = version
	data, _ := json.Marshal(n) // strings, numbers and a time of today always encode
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(n.path, bytes.NewReader(data)); err != nil {
		return err
	}
	return touch(n.path)
}

// touch sets the time itself, since a file system's own clock is too coarse to order two commands.
func touch(path string) error { return os.Chtimes(path, time.Time{}, time.Now()) }

// tidy keeps, of the notes whose writers have ended, the latest that each living process may still come to use.
func (s Store) tidy() {
	type claim struct {
		heir identity
		own  bool
	}
	kept := map[claim]bool{}
	for _, n := range s.notes() {
		place := slices.IndexFunc(n.Above, identity.alive)
		var c claim
		if place >= 0 {
			c = claim{n.Above[place], place < n.Holders}
		}
		if place == 0 && c.own {
			continue
		}
		if kept[c] {
			_ = os.Remove(n.path) // it is tried again at the next opening
		}
		kept[c] = true
	}
}
