package input

import (
	"os"
	"path/filepath"
	"strings"
)

// ExpandPath makes a typed path absolute, with ~ for the home directory.
func ExpandPath(typed string) (string, error) {
	if rest, found := strings.CutPrefix(filepath.ToSlash(typed), "~/"); found {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(typed)
}

// CompletePath lists what a typed path could grow into. Directories end in a slash.
func CompletePath(typed string) []string {
	dir, start := filepath.Split(typed)
	place, err := ExpandPath(dir)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(place) // an unreadable directory offers nothing
	var paths []string
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && name[0] == '.' {
			continue
		}
		if entry.IsDir() {
			name += "/"
		}
		paths = append(paths, dir+name)
	}
	return paths
}
