//go:build unix

package socket

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const prefix = "claude-mcp-browser-bridge-"

// Candidate is the path of a socket that a host may be listening on.
type Candidate string

// Find lists the sockets of both layouts, newest first: one for each host in a directory, or a single file.
func Find() []Candidate {
	account := ""
	if me, err := user.Current(); err == nil {
		account = me.Username
	}
	name := os.Getenv("USER")
	if name == "" {
		name = account
	}
	made := map[Candidate]time.Time{}
	var found []Candidate
	// Newer hosts go by $USER and ignore TMPDIR; older ones do the opposite.
	for _, place := range []string{"/tmp/" + prefix + name, filepath.Join(os.TempDir(), prefix+name), filepath.Join(os.TempDir(), prefix+account)} {
		paths := []string{place}
		entries, _ := os.ReadDir(place) // fails for the single file
		for _, entry := range entries {
			paths = append(paths, filepath.Join(place, entry.Name()))
		}
		for _, path := range paths {
			if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 && !slices.Contains(found, Candidate(path)) {
				found, made[Candidate(path)] = append(found, Candidate(path)), info.ModTime()
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return made[b].Compare(made[a]) })
	return found
}

// Connect refuses a socket that someone else could have put there.
func (c Candidate) Connect(ctx context.Context) (io.ReadWriteCloser, error) {
	path := string(c)
	socket, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	directory, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	// The older layout lies in the temporary directory itself, where the sticky bit keeps others from replacing it.
	shielded := filepath.Dir(path) == filepath.Clean(os.TempDir()) && directory.Mode()&fs.ModeSticky != 0 && socket.Mode().Perm()&0o077 == 0
	switch {
	case !own(socket):
		return nil, fmt.Errorf("%s is refused: it belongs to another user", path)
	case !shielded && (!own(directory) || directory.Mode().Perm()&0o077 != 0):
		return nil, fmt.Errorf("%s is refused: its directory is open to others", path)
	}
	return new(net.Dialer).DialContext(ctx, "unix", path)
}

func own(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
