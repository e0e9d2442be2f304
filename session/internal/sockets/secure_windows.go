package sockets

import "os"

func shortTempDir() string { return os.TempDir() }

// secure relies on the access list that the directory inherits from the user's profile.
func secure(dir string) error {
	_, err := os.Stat(dir)
	return err
}
