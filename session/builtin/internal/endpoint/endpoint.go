// Package endpoint places the bridge's Unix sockets, and opens a connection to a host.
package endpoint

import (
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// The names of the private browser's two sockets.
const (
	Private = "private"
	Keeper  = "keeper"
)

const (
	chromePrefix = "chrome-"
	// A socket's path holds 104 bytes on macOS, and the longest name takes 21.
	longestDir = 80
)

// Chrome names the socket of one of the user's browser profiles.
func Chrome(deviceID string) string { return chromePrefix + deviceID }

// Dir is cic's runtime directory.
type Dir string

// sockets is the runtime directory itself, unless that leaves no room for a socket's name.
func (d Dir) sockets() string {
	if len(d) <= longestDir {
		return string(d)
	}
	sum := sha256.Sum256([]byte(d))
	return filepath.Join(shortTempDir(), fmt.Sprintf("cic-%d-%x", os.Getuid(), sum[:8]))
}

// Path is where the named socket is.
func (d Dir) Path(name string) string { return filepath.Join(d.sockets(), name+".sock") }

// Lock is the file whose lock entitles a process to listen on the named socket.
func (d Dir) Lock(name string) string { return filepath.Join(string(d), name+".lock") }

// Prepare makes the directories, which only their owner may enter.
func (d Dir) Prepare() error {
	for _, dir := range []string{string(d), d.sockets()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	return secure(d.sockets())
}

// Listen replaces a socket that a dead process left behind. The caller holds the socket's lock.
func (d Dir) Listen(name string) (net.Listener, error) {
	_ = os.Remove(d.Path(name)) // if it stays, listening says so
	listener, err := net.Listen("unix", d.Path(name))
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(d.Path(name), 0o600); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// Dial connects to the named socket, unless another user could have put it there.
func (d Dir) Dial(name string) (net.Conn, error) {
	if err := secure(d.sockets()); err != nil {
		return nil, err
	}
	return net.Dial("unix", d.Path(name))
}

// Answers reports whether something listens on the named socket.
func (d Dir) Answers(name string) bool {
	conn, err := d.Dial(name)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// Chromes names the sockets of the user's browsers, stale ones included.
func (d Dir) Chromes() []string {
	var names []string
	entries, _ := os.ReadDir(d.sockets()) // no directory, no sockets
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".sock"); ok && strings.HasPrefix(name, chromePrefix) {
			names = append(names, name)
		}
	}
	return names
}

// Tidy removes the stand-in for an overlong directory, if it is empty.
func (d Dir) Tidy() {
	if d.sockets() != string(d) {
		_ = os.Remove(d.sockets())
	}
}

func (d Dir) choiceFile(group string) string {
	return filepath.Join(string(d), fmt.Sprintf("browser-%.8x", sha256.Sum256([]byte(group))))
}

// Choice is the device id of the browser that a group's clients last selected, or empty.
func (d Dir) Choice(group string) string {
	id, _ := os.ReadFile(d.choiceFile(group))
	return string(id)
}

// Choose records the browser for a group's later clients.
func (d Dir) Choose(group, deviceID string) error {
	return os.WriteFile(d.choiceFile(group), []byte(deviceID), 0o600)
}
