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

// album keeps the latest screenshots, for upload_image.
type album struct {
	mu          sync.Mutex
	screenshots []screenshot
	// dir holds the uploaded ones, which a page may read long after it was given them.
	dir string
}

func (a *album) add(group string, picture []byte) (id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	id = "ss_" + strings.ToLower(rand.Text()[:9])
	a.screenshots = append(slices.Delete(a.screenshots, 0, max(0, len(a.screenshots)+1-maxScreenshots)), screenshot{id, group, picture})
	return id
}

// file writes one of the group's screenshots out under the given name.
func (a *album) file(group, id, name string) (path string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	i := slices.IndexFunc(a.screenshots, func(s screenshot) bool { return s.id == id && s.group == group })
	if i < 0 {
		return "", fmt.Errorf("there is no image %q; only the last %d screenshots are kept", id, maxScreenshots)
	}
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return "", fmt.Errorf("%q is no plain file name", name)
	}
	if a.dir == "" {
		a.dir, err = os.MkdirTemp("", "cic-upload")
		if err != nil {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(a.dir, "")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	return path, os.WriteFile(path, a.screenshots[i].picture, 0o600)
}

func (a *album) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	_ = os.RemoveAll(a.dir) // does nothing if there is none
}
