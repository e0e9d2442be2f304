// Package putaway stores sets of tabs under names, each in a file of its own so that one bad file costs no other.
package putaway

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"cic/session/opentabs"
)

const version = 1

// Set is tabs that were put away together.
type Set struct {
	Version int       `json:"version"`
	Name    string    `json:"name"`
	Saved   time.Time `json:"saved"`
	Windows []Window  `json:"windows"`

	// Path is the set's file, and Err says why that cannot be read.
	Path string `json:"-"`
	Err  error  `json:"-"`
}

// Window is the tabs that stood in one window.
type Window struct {
	// Device tells the profile that they came from, and Profile is its name.
	Device  string `json:"device"`
	Profile string `json:"profile"`
	opentabs.SavedWindow
}

// Tabs lists those of all its windows.
func (s Set) Tabs() (tabs []opentabs.SavedTab) {
	for _, window := range s.Windows {
		tabs = append(tabs, window.Tabs...)
	}
	return tabs
}

// Store is the folder of the files.
type Store string

// Save returns once the set is on disk. It never replaces another.
func (s Store) Save(name string, windows []Window) error {
	set := Set{Version: version, Name: name, Saved: time.Now().Round(time.Second), Windows: windows}
	data, err := json.MarshalIndent(set, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	file := set.Saved.Format("20060102-150405-") + strings.ToLower(rand.Text()[:6]) + ".json"
	return atomic.WriteFile(filepath.Join(string(s), file), bytes.NewReader(append(data, '\n')))
}

// List returns every set, the newest first.
func (s Store) List() (sets []Set, err error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range slices.Backward(entries) {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		set := Set{Name: entry.Name(), Path: filepath.Join(string(s), entry.Name())}
		set.Err = set.read()
		sets = append(sets, set)
	}
	return sets, err
}

func (s *Set) read() error {
	data, err := os.ReadFile(s.Path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), s)
	switch {
	case s.Version > version:
		return fmt.Errorf("%s has version %d, and needs a newer cic", s.Path, s.Version)
	case err != nil:
		return fmt.Errorf("%s: %w", s.Path, err)
	case s.Version != version || len(s.Tabs()) == 0:
		return fmt.Errorf("%s holds no set of tabs", s.Path)
	}
	return nil
}
