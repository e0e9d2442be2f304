package snss

import (
	"os"
	"path/filepath"
)

// findBrowser relies on Windows deleting the lock file with the browser's handle.
func findBrowser(userDataDir string) process {
	info, err := os.Stat(filepath.Join(userDataDir, "lockfile"))
	if err != nil {
		return process{}
	}
	return process{started: info.ModTime()}
}
