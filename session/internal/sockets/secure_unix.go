//go:build unix

package sockets

import (
	"fmt"
	"os"
	"syscall"
)

// shortTempDir ignores TMPDIR, which the browser and a client need not share.
func shortTempDir() string { return "/tmp" }

// secure refuses a directory that is not the user's own, and closes one that is open to others.
func secure(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s holds cic's sockets, so it must be a directory that you own, and no link", dir)
	}
	if info.Mode().Perm() != 0o700 {
		return os.Chmod(dir, 0o700)
	}
	return nil
}
