package sockets

import (
	"os"
	"path/filepath"
)

// shortTempDir is not the system's, which is under AppData: on some machines, no socket works there.
func shortTempDir() string { return filepath.Join(os.Getenv("UserProfile"), ".cic") }

// secure relies on the access list that the directory inherits from the user's profile.
func secure(dir string) error {
	_, err := os.Stat(dir)
	return err
}
