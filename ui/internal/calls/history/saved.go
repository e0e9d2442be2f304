package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const savedVersion = 1

// Saved is a call kept under a name.
type Saved struct {
	Name      string          `json:"name"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

type savedFile struct {
	Version int     `json:"version"`
	Calls   []Saved `json:"calls"`
}

// Store is the path of the file of saved calls.
type Store string

// Load reads the saved calls. A missing file holds none.
func (s Store) Load() ([]Saved, error) {
	data, err := os.ReadFile(string(s))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var file savedFile
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &file); err != nil {
		return nil, fmt.Errorf("%s is damaged, and was left as it is: %w", s, err)
	}
	if file.Version != savedVersion {
		return nil, fmt.Errorf("%s has format version %d, and this cic reads version %d", s, file.Version, savedVersion)
	}
	return file.Calls, nil
}

// Save adds a call, in place of any with the same name.
func (s Store) Save(call Saved) error { return s.replace(call.Name, call) }

// Delete removes the call with that name.
func (s Store) Delete(name string) error { return s.replace(name) }

func (s Store) replace(name string, with ...Saved) error {
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o700); err != nil {
		return err
	}
	// Another cockpit may be saving too.
	lock := flock.New(string(s) + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	calls, err := s.Load()
	if err != nil {
		return err
	}
	calls = append(slices.DeleteFunc(calls, func(c Saved) bool { return c.Name == name }), with...)
	data, err := json.MarshalIndent(savedFile{savedVersion, calls}, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(string(s), bytes.NewReader(append(data, '\n')))
}
