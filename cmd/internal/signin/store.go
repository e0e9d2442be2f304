package signin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"github.com/zalando/go-keyring"
)

const (
	recordVersion  = 1
	keyringService = "cic"
	// partSize fits the smallest keyring entry, which is Windows' 2,560 bytes.
	partSize = 2000
)

// Keyring is the system's store of secrets.
type Keyring interface {
	Set(service, name, secret string) error
	Get(service, name string) (string, error)
	Delete(service, name string) error
}

// SystemKeyring is nil if the user has turned it off.
func SystemKeyring() Keyring {
	if os.Getenv("CIC_KEYRING") == "off" {
		return nil
	}
	return systemKeyring{}
}

type systemKeyring struct{}

func (systemKeyring) Set(service, name, secret string) error {
	return keyring.Set(service, name, secret)
}
func (systemKeyring) Get(service, name string) (string, error) { return keyring.Get(service, name) }
func (systemKeyring) Delete(service, name string) error        { return keyring.Delete(service, name) }

// record is one server's file.
type record struct {
	Version int `json:"version"`
	// Wanted is what the server has asked for, in refusals and at earlier sign-ins.
	Wanted *challenge `json:"wanted,omitempty"`
	// A grant is either in the file, or in the keyring's entries of these names.
	Grant   *grant   `json:"grant,omitempty"`
	Entries []string `json:"keyring,omitempty"`
}

// store keeps one server's record. Even a reader holds the lock, since Windows cannot replace a file that is open.
type store struct {
	dir, name string
	keyring   Keyring
}

func (s store) file() string { return filepath.Join(s.dir, s.name+".json") }

func (s store) exists() bool {
	_, err := os.Stat(s.file())
	return !errors.Is(err, fs.ErrNotExist)
}

func (s store) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, s.name+".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot wait for another cic to renew the sign-in: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

var errDamaged = errors.New("is damaged")

func (s store) read() (r record, err error) {
	text, err := os.ReadFile(s.file())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r, nil
	case err != nil:
		return r, err
	case json.Unmarshal(text, &r) != nil || r.Version < 1:
		return record{}, fmt.Errorf("%s %w", s.file(), errDamaged)
	case r.Version > recordVersion:
		return record{}, fmt.Errorf("%s was written by a newer cic", s.file())
	}
	return r, nil
}

func (s store) write(r record) error {
	r.Version = recordVersion
	text, _ := json.Marshal(r) // strings and times always encode
	return atomic.WriteFile(s.file(), bytes.NewReader(text))
}

// grantOf is nil if the user is not signed in.
func (s store) grantOf(r record) (*grant, error) {
	if r.Entries == nil {
		return r.Grant, nil
	}
	if s.keyring == nil {
		return nil, errors.New("the sign-in is in the keyring, and CIC_KEYRING is off")
	}
	var text []byte
	for _, name := range r.Entries {
		part, err := s.keyring.Get(keyringService, name)
		if errors.Is(err, keyring.ErrNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the sign-in from the keyring: %w", err)
		}
		text = append(text, part...)
	}
	var g grant
	if json.Unmarshal(text, &g) != nil {
		return nil, fmt.Errorf("the sign-in in the keyring %w", errDamaged)
	}
	return &g, nil
}

// keep puts a grant, or nil, in place of the record's. New entries have new names, so the change is whole or not at all.
func (s store) keep(r record, g *grant) (record, error) {
	old := r.Entries
	r.Grant, r.Entries = g, s.intoKeyring(g)
	if r.Entries != nil {
		r.Grant = nil
	}
	if err := s.write(r); err != nil {
		_ = s.erase(r.Entries) // the first error says more
		return r, fmt.Errorf("cannot keep the sign-in: %w", err)
	}
	_ = s.erase(old) // what is left holds only tokens that have been replaced
	return r, nil
}

// intoKeyring returns nil if there is no keyring that takes the grant.
func (s store) intoKeyring(g *grant) (entries []string) {
	if g == nil || s.keyring == nil {
		return nil
	}
	text, _ := json.Marshal(g) // strings and times always encode
	stamp := time.Now().UnixNano()
	for part := range slices.Chunk(text, partSize) {
		name := fmt.Sprintf("%s-%x-%d", s.name, stamp, len(entries))
		if s.keyring.Set(keyringService, name, string(part)) != nil {
			_ = s.erase(entries) // a part alone is of no use
			return nil
		}
		entries = append(entries, name)
	}
	return entries
}

func (s store) erase(entries []string) error {
	for _, name := range entries {
		if s.keyring == nil {
			return errors.New("the sign-in is in the keyring, and CIC_KEYRING is off")
		}
		if err := s.keyring.Delete(keyringService, name); err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return fmt.Errorf("cannot take the sign-in out of the keyring: %w", err)
		}
	}
	return nil
}
