// Package sockets keeps cic's Unix sockets where only their owner can reach them.
package sockets

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A socket's path holds 104 bytes on macOS, and the longest name takes 21.
const longestDir = 80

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

// Prepare makes the directories, which only their owner may enter.
func (d Dir) Prepare() error {
	for _, dir := range []string{string(d), d.sockets()} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	return secure(d.sockets())
}

// Listen replaces a socket that a dead process left behind. The caller must be the name's only user.
func (d Dir) Listen(name string) (net.Listener, error) {
	_ = os.Remove(d.Path(name)) // if it stays, listening says so
	listener, err := listen(d.Path(name))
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
	return dial(d.Path(name))
}

// Tidy removes the stand-in for an overlong directory, if it is empty.
func (d Dir) Tidy() {
	if d.sockets() != string(d) {
		_ = os.Remove(d.sockets())
	}
}

// Names lists the sockets whose names start with prefix, stale ones included.
func (d Dir) Names(prefix string) []string {
	var names []string
	entries, _ := os.ReadDir(d.sockets()) // no directory, no sockets
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".sock"); ok && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names
}

// acceptPause is how long to wait after a failed Accept, as when the process has run out of files.
const acceptPause = 50 * time.Millisecond

// AcceptAll hands each connection to take, until the listener is closed. No other failure ends it.
func AcceptAll(listener net.Listener, take func(net.Conn)) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		default:
			take(conn)
		}
	}
}
