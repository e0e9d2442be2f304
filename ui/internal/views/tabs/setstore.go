package tabs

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

// Put-away sets of tabs are each in a file of their own, so that one bad file costs no other.

const setVersion = 1

// savedSet is tabs that were put away together.
type savedSet struct {
	Version int         `json:"version"`
	Name    string      `json:"name"`
	Saved   time.Time   `json:"saved"`
	Windows []setWindow `json:"windows"`

	// Path is the set's file, and Err says why that cannot be read.
	Path string `json:"-"`
	Err  error  `json:"-"`
}

// setWindow is the tabs that stood in one window.
type setWindow struct {
	// Device tells the profile that they came from, and Profile is its name.
	Device  string `json:"device"`
	Profile string `json:"profile"`
	opentabs.SavedWindow
}

// Tabs lists those of all its windows.
func (s savedSet) Tabs() (tabs []opentabs.SavedTab) {
	for _, window := range s.Windows {
		tabs = append(tabs, window.Tabs...)
	}
	return tabs
}

// SetStore is the folder of the files.
type SetStore string

// Save returns once the set is on disk. It never replaces another.
func (s SetStore) Save(name string, windows []setWindow) error {
	set := savedSet{Version: setVersion, Name: name, Saved: time.Now().Round(time.Second), Windows: windows}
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
func (s SetStore) List() (sets []savedSet, err error) {
	entries, err := os.ReadDir(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range slices.Backward(entries) {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		set := savedSet{Name: entry.Name(), Path: filepath.Join(string(s), entry.Name())}
		set.Err = set.read()
		sets = append(sets, set)
	}
	return sets, err
}

func (s *savedSet) read() error {
	data, err := os.ReadFile(s.Path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), s)
	switch {
	case s.Version > setVersion:
		return fmt.Errorf("%s has version %d, and needs a newer cic", s.Path, s.Version)
	case err != nil:
		return fmt.Errorf("%s: %w", s.Path, err)
	case s.Version != setVersion || len(s.Tabs()) == 0:
		return fmt.Errorf("%s holds no set of tabs", s.Path)
	}
	return nil
}
