package endpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"time"
)

const handshakeLimit = 5 * time.Second

// Purposes of a connection to a host.
const (
	// Work is followed by MCP.
	Work = "work"
	// Visit is followed by MCP too, with the methods that reach every tab and none that drives a page.
	Visit = "visit"
	// Ask only wants the Welcome.
	Ask = "ask"
	// Ungroup makes the host undo its clients' groups before it answers. A browser that quits saves every open group.
	Ungroup = "ungroup"
	// Retire makes the host exit, so that the browser starts a newer one.
	Retire = "retire"
)

// Hello is a client's first line. Hosts and clients of different versions meet, so members are only ever added.
type Hello struct {
	Purpose string `json:"purpose"`
	Group   string `json:"group,omitempty"`
	// Client is the same for all connections of one reader of pages. Without one, the connection stands alone.
	Client string `json:"client,omitempty"`
	// Name is what a person is told when the client asks for something, and Owner the process with which it ends.
	Name  string `json:"name,omitempty"`
	Owner int    `json:"owner,omitempty"`
	// Cockpit says that a person is at it.
	Cockpit bool `json:"cockpit,omitempty"`
	// Undecided says that it is not clear which browser the client means, so it must select one first.
	Undecided bool    `json:"undecided,omitempty"`
	Version   Version `json:"version"`
}

// Version tells one cic from another.
type Version struct {
	// Build changes with the tools and the extension.
	Build string `json:"build"`
	// Installed is the executable's modification time, in nanoseconds.
	Installed int64 `json:"installed"`
}

// Installed is the modification time of the file that this process was started from, or 0 if it is gone.
func Installed() int64 {
	path, _ := os.Executable() // without a path, Stat fails
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.ModTime().UnixNano()
}

// Welcome is the host's answer.
type Welcome struct {
	DeviceID    string `json:"deviceId"`
	Product     string `json:"product"`
	ConnectedAt int64  `json:"connectedAt"`
	PID         int    `json:"pid"`
	Clients     int    `json:"clients"`
	// Outdated asks the client to install itself and retire the host.
	Outdated bool `json:"outdated,omitempty"`
}

// Connect connects to the named host.
func (d Dir) Connect(ctx context.Context, name string, hello Hello) (net.Conn, Welcome, error) {
	var welcome Welcome
	conn, err := d.Dial(name)
	if err != nil {
		return nil, welcome, err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	err = json.NewEncoder(conn).Encode(hello)
	if err == nil {
		err = readLine(conn, &welcome)
	}
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, welcome, fmt.Errorf("the browser's host did not answer: %w", err)
	}
	return conn, welcome, nil
}

// readLine decodes one line. The host says nothing more until it is asked, so no later byte is taken.
func readLine(conn net.Conn, value any) error {
	var line []byte
	for chunk := make([]byte, 1024); len(line) == 0 || line[len(line)-1] != '\n'; {
		n, err := conn.Read(chunk)
		if err != nil {
			return err
		}
		line = append(line, chunk[:n]...)
	}
	return json.Unmarshal(line, value)
}

// Describe returns the Welcome of each named host that answers.
func (d Dir) Describe(ctx context.Context, names ...string) []Welcome {
	var hosts []Welcome
	for _, name := range names {
		if conn, welcome, err := d.Connect(ctx, name, Hello{Purpose: Ask}); err == nil {
			conn.Close()
			hosts = append(hosts, welcome)
		}
	}
	return hosts
}
