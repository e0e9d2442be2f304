package outfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// Folder is a series of frames, which replaces that in its folder only once it is complete.
type Folder struct {
	path, temporary string
	count           int
}

// CreateFolder makes the folder if need be.
func CreateFolder(path string) (*Folder, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, Explain(path, err)
	}
	temporary, err := os.MkdirTemp(path, ".cic-")
	return &Folder{path: path, temporary: temporary}, Explain(path, err)
}

func frameName(number int) string { return fmt.Sprintf("frame-%05d.png", number) }

// Add writes the next frame.
func (f *Folder) Add(png []byte) error {
	f.count++
	return os.WriteFile(filepath.Join(f.temporary, frameName(f.count)), png, 0o666)
}

// Commit puts the frames in place of the earlier ones. Other files in the folder stay.
func (f *Folder) Commit() error {
	defer f.Discard()
	// The earlier frames go last, so that a failure leaves no gap.
	made := map[string]bool{}
	for number := 1; number <= f.count; number++ {
		name := frameName(number)
		if err := os.Rename(filepath.Join(f.temporary, name), filepath.Join(f.path, name)); err != nil {
			return Explain(f.path, err)
		}
		made[name] = true
	}
	entries, err := os.ReadDir(f.path)
	ours := regexp.MustCompile(`^frame-\d{5,}\.png$`)
	for _, entry := range entries {
		if ours.MatchString(entry.Name()) && !made[entry.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(f.path, entry.Name())))
		}
	}
	return Explain(f.path, err)
}

// Discard drops the frames, unless they have been committed.
func (f *Folder) Discard() { _ = os.RemoveAll(f.temporary) }
