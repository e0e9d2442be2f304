package session

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// exitGrace is how long a child may take to leave by itself once its input has ended.
	exitGrace = 150 * time.Millisecond
	// termGrace is how long it may take after SIGTERM.
	termGrace = 1500 * time.Millisecond
	// drainGrace bounds the wait on a pipe that a grandchild may hold open for ever.
	drainGrace = 300 * time.Millisecond
)

// Start runs a stdio MCP server in dir, with env added to our environment and its stderr copied to stderr.
// Closing the transport ends and reaps it.
func Start(dir string, argv, env []string, stderr io.Writer) (Transport, error) {
	if len(argv) == 0 {
		return nil, NotSent.Errorf("the bridge's command is empty")
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	cmd.WaitDelay = exitGrace
	if stderr != nil {
		// Hiding the *os.File keeps our own stderr out of a lingering grandchild's hands.
		cmd.Stderr = struct{ io.Writer }{stderr}
	}
	isolate(cmd)
	c, err := launch(cmd)
	if err != nil {
		return nil, NotSent.Errorf("cannot start the bridge: %w", err)
	}
	return Stream(c), nil
}

func launch(cmd *exec.Cmd) (*child, error) {
	// StdoutPipe would be closed by Wait, and take a last reply with it.
	stdout, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childsEnd.Close()
	cmd.Stdout = childsEnd
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, errors.Join(err, stdout.Close())
	}
	c := &child{WriteCloser: stdin, cmd: cmd, stdout: stdout, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait()         // the status is read from ProcessState
		terminate(cmd.Process) // whatever it leaves behind in its process group
		close(c.exited)
		time.AfterFunc(drainGrace, func() { _ = stdout.Close() })
	}()
	return c, nil
}

type child struct {
	io.WriteCloser
	cmd    *exec.Cmd
	stdout *os.File
	exited chan struct{}
	stop   sync.Once
}

func (c *child) Read(p []byte) (int, error) {
	n, err := c.stdout.Read(p)
	return n, c.explain(err)
}

func (c *child) Write(p []byte) (int, error) {
	n, err := c.WriteCloser.Write(p)
	return n, c.explain(err)
}

// explain puts the child's exit in place of the broken pipe that it caused.
func (c *child) explain(err error) error {
	if err != nil && c.exitsWithin(drainGrace) {
		return fmt.Errorf("the bridge exited (%s)", c.cmd.ProcessState)
	}
	return err
}

func (c *child) Close() error {
	c.stop.Do(func() {
		_ = c.WriteCloser.Close()
		if !c.exitsWithin(exitGrace) {
			terminate(c.cmd.Process)
			if !c.exitsWithin(termGrace) {
				kill(c.cmd.Process)
			}
		}
		<-c.exited
		_ = c.stdout.Close()
	})
	return nil
}

func (c *child) exitsWithin(limit time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(limit):
		return false
	}
}
