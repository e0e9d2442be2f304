package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"cic/session/guard"
)

// FollowPolicy returns a function that gives the policy as the file has it at that moment. It compares the file's
// bytes, because two edits can have the same size and time.
func (c Config) FollowPolicy() func() (*guard.Policy, error) {
	var mu sync.Mutex
	var last []byte
	var policy *guard.Policy
	return func() (*guard.Policy, error) {
		mu.Lock()
		defer mu.Unlock()
		text, err := readFile(c.ConfigFile)
		if err != nil {
			return nil, err
		}
		if policy == nil || !bytes.Equal(text, last) {
			var fresh Config
			if err := fresh.read(bytes.NewReader(text)); err != nil {
				return nil, fmt.Errorf("%s: %w", c.ConfigFile, err)
			}
			last, policy = text, &fresh.Policy
		}
		return policy, nil
	}
}

// readFile takes a missing file for an empty one. It reads enough to tell one that is too long, even in UTF-16.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 2*maxSize+4))
}
