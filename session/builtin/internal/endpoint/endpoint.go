// Package endpoint places the bridge's Unix sockets, and opens a connection to a host.
package endpoint

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"cic/session/internal/sockets"
)

// The names of the private browser's two sockets.
const (
	Private    = "private"
	Supervisor = "keeper" // the socket's name stays, so that a running one is found
)

const chromePrefix = "chrome-"

// Chrome names the socket of one of the user's browser profiles.
func Chrome(deviceID string) string { return chromePrefix + deviceID }

// Dir is cic's runtime directory.
type Dir struct{ sockets.Dir }

// In returns the runtime directory at that path.
func In(path string) Dir { return Dir{sockets.Dir(path)} }

// Lock is the file whose lock entitles a process to listen on the named socket.
func (d Dir) Lock(name string) string { return filepath.Join(string(d.Dir), name+".lock") }

// Answers reports whether something listens on the named socket.
func (d Dir) Answers(name string) bool {
	conn, err := d.Dial(name)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// Chromes names the sockets of the user's browsers, stale ones included.
func (d Dir) Chromes() []string { return d.Names(chromePrefix) }

func (d Dir) choiceFile(group string) string {
	return filepath.Join(string(d.Dir), fmt.Sprintf("browser-%.8x", sha256.Sum256([]byte(group))))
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
