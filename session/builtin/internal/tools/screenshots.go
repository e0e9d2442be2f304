package tools

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

const maxScreenshots = 20

type screenshot struct {
	id, group string
	picture   []byte
}

// screenshotStore keeps the latest screenshots, for upload_image.
type screenshotStore struct {
	mu          sync.Mutex
	screenshots []screenshot
	// dir holds the uploaded ones, which a page may read long after it was given them.
	dir string
}

func (store *screenshotStore) add(group string, picture []byte) (id string) {
	store.mu.Lock()
	defer store.mu.Unlock()
	id = "ss_" + strings.ToLower(rand.Text()[:9])
	store.screenshots = append(slices.Delete(store.screenshots, 0, max(0, len(store.screenshots)+1-maxScreenshots)), screenshot{id, group, picture})
	return id
}

// file writes one of the group's screenshots out under the given name.
func (store *screenshotStore) file(group, id, name string) (path string, err error) {
	store.mu.Lock()
	defer store.mu.Unlock()
	i := slices.IndexFunc(store.screenshots, func(s screenshot) bool { return s.id == id && s.group == group })
	if i < 0 {
		return "", fmt.Errorf("there is no image %q; only the last %d screenshots are kept", id, maxScreenshots)
	}
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return "", fmt.Errorf("%q is no plain file name", name)
	}
	if store.dir == "" {
		store.dir, err = os.MkdirTemp("", "cic-upload")
		if err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(store.dir, "")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	return path, os.WriteFile(path, store.screenshots[i].picture, 0o600)
}

func (store *screenshotStore) close() {
	store.mu.Lock()
	defer store.mu.Unlock()
	_ = os.RemoveAll(store.dir) // does nothing if there is none
}
