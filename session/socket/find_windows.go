package socket

import (
	"context"
	"io"
	"os"
	"syscall"
)

// Candidate is the path of a pipe that a host may be listening on.
type Candidate string

// Find names the one pipe that the host is reported to use.
func Find() []Candidate {
	return []Candidate{Candidate(`\\.\pipe\claude-mcp-browser-bridge-` + os.Getenv("USERNAME"))}
}

// Connect opens the pipe so that reading and writing do not wait for each other.
func (c Candidate) Connect(context.Context) (io.ReadWriteCloser, error) {
	return os.OpenFile(string(c), os.O_RDWR|syscall.FILE_FLAG_OVERLAPPED, 0)
}
