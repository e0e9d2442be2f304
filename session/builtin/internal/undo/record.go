package undo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/natefinch/atomic"
)

const (
	version   = 1
	mostSteps = 100
	mostBytes = 4 << 20
	maxAge    = 7 * 24 * time.Hour
	// SavingLag is more than a browser takes to save its session. For that long the record also keeps a step that has
	// been undone, and the URLs of tabs that were only moved.
	SavingLag = 10 * time.Second
)

var errNewer = errors.New("needs a newer cic")

// Record is one profile's steps, the oldest first.
type Record struct {
	Steps []*Step
	// Err says why the file could not be read. The record is then empty.
	Err error
	// Scrub, if set, takes what must not be on disk out of the encoded record.
	Scrub func(json.RawMessage) json.RawMessage

	// undone holds the steps that the browser may not have saved the undoing of.
	undone  []*Step
	path    string
	damaged bool
}

type file struct {
	Version int               `json:"version"`
	Steps   []json.RawMessage `json:"steps"`
}

// Load reads a profile's record from the folder, for use in that run of its browser.
func Load(dir, device, run string) *Record {
	r := &Record{path: filepath.Join(dir, url.PathEscape(device)+".json")}
	data, err := os.ReadFile(r.path)
	if errors.Is(err, fs.ErrNotExist) {
		return r
	}
	var steps []*Step
	if err == nil {
		steps, err = decode(data)
		r.damaged = err != nil && !errors.Is(err, errNewer)
	}
	switch {
	case r.damaged:
		r.Err = fmt.Errorf("the undo record %s is damaged (%w); the next change sets it aside", r.path, err)
	case err != nil:
		r.Err = fmt.Errorf("the undo record %s cannot be used: %w", r.path, err)
	}
	for _, step := range steps {
		step.enter(run)
		if step.Undone.IsZero() {
			r.Steps = append(r.Steps, step)
		} else {
			r.undone = append(r.undone, step)
		}
	}
	return r
}

func decode(data []byte) (steps []*Step, err error) {
	var f file
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &f)
	switch {
	case f.Version > version:
		return nil, fmt.Errorf("it has version %d, and %w; upgrade, or move the file away", f.Version, errNewer)
	case err != nil:
		return nil, err
	case f.Version != version:
		return nil, errors.New("it has no version")
	}
	for _, raw := range f.Steps {
		step := new(Step)
		if err := json.Unmarshal(raw, step); err != nil {
			return nil, err
		}
		if len(step.Changed()) == 0 || !IsFiller(step.Filler) {
			return nil, errors.New("a step is incomplete")
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// Expired reports whether the step is too old to keep.
func (s *Step) Expired() bool {
	return time.Since(s.At) > maxAge || !s.Undone.IsZero() && time.Since(s.Undone) > SavingLag
}

// Trim takes out of the file what is no longer needed.
func (r *Record) Trim() error {
	due := slices.ContainsFunc(slices.Concat(r.Steps, r.undone), (*Step).Expired)
	for _, step := range r.Steps {
		if step.Recent && time.Since(step.At) > SavingLag {
			step.setURLs(Match{})
			step.Recent, due = false, true
		}
	}
	if !due {
		return nil
	}
	return r.Save()
}

// Add returns once the step is on disk.
func (r *Record) Add(step *Step) error {
	for _, other := range slices.Concat(r.Steps, r.undone) {
		step.Number = max(step.Number, other.Number+1)
	}
	r.Steps = append(r.Steps, step)
	err := r.Save()
	if err != nil {
		r.drop(step)
	}
	return err
}

func (r *Record) drop(step *Step) {
	r.Steps = slices.DeleteFunc(r.Steps, func(other *Step) bool { return other == step })
}

// Remove forgets a step that has been undone. The others learn the ids under which its tabs have come back.
func (r *Record) Remove(step *Step, m Match) error {
	step.setURLs(m)
	r.Follow(m)
	r.drop(step)
	step.Undone, r.undone = time.Now(), append(r.undone, step)
	return r.Save()
}

// Follow gives the tabs, windows and groups of every step the ids that a match has found for them.
func (r *Record) Follow(m Match) {
	for _, step := range slices.Concat(r.Steps, r.undone) {
		step.renumber(
			func(id int) int { return cmp.Or(m.Tabs[id].ID, id) },
			func(id int) int { return cmp.Or(m.Windows[id], id) },
			func(id int) int { return cmp.Or(m.Groups[id], id) })
	}
}

// Save replaces the file, without the steps that are too old or too many. It never replaces one that it could not read.
func (r *Record) Save() error {
	if r.damaged {
		if err := atomic.ReplaceFile(r.path, r.path+".damaged"); err != nil {
			return err
		}
		r.Err, r.damaged = nil, false
	}
	if r.Err != nil {
		return r.Err
	}
	all := slices.DeleteFunc(slices.Concat(r.Steps, r.undone), (*Step).Expired)
	slices.SortStableFunc(all, func(a, b *Step) int { return a.Number - b.Number })
	kept, f, err := newest(all)
	if err != nil {
		return err
	}
	data, err := json.Marshal(f)
	if err != nil {
		return err
	}
	if r.Scrub != nil {
		data = r.Scrub(data)
	}
	if err := os.MkdirAll(filepath.Dir(r.path), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(r.path, bytes.NewReader(data)); err != nil {
		return err
	}
	r.Steps = slices.DeleteFunc(kept, func(step *Step) bool { return !step.Undone.IsZero() })
	return nil
}

// newest encodes as many steps as there is room for. An adoption is not counted out, since its tab must still go back.
func newest(steps []*Step) (kept []*Step, f file, err error) {
	f.Version = version
	size := 0
	for _, step := range slices.Backward(steps) {
		if lasts := step.Action == Adopt && !step.Released; len(kept) >= mostSteps && !lasts {
			continue
		}
		raw, err := json.Marshal(step)
		if err != nil {
			return nil, f, err
		}
		if size += len(raw); size > mostBytes {
			break
		}
		kept, f.Steps = append(kept, step), append(f.Steps, raw)
	}
	if len(kept) == 0 && len(steps) > 0 {
		return nil, f, fmt.Errorf("the undo record holds %d MB, which is too little for these tabs; take fewer at once", mostBytes>>20)
	}
	slices.Reverse(kept)
	slices.Reverse(f.Steps)
	return kept, f, nil
}

// Tidy removes the files in which all has expired: of profiles that are gone, damaged ones, and those of a write that was cut off.
func Tidy(dir string) {
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) <= maxAge {
			continue
		}
		data, _ := os.ReadFile(path)
		if _, err := decode(data); !errors.Is(err, errNewer) {
			_ = os.Remove(path) // the next host tries again
		}
	}
}
