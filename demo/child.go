package demo

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// parting is how long a program gets to end after a hang-up, and its output to arrive after its end.
const parting = 3 * time.Second

// environment is the surroundings of a recorded program.
type environment struct {
	// dir holds a link named cic to the running program.
	dir     string
	mailbox Mailbox
	env     []string
}

// newEnvironment adds the variables to this process's environment, and puts this program first on the PATH.
func newEnvironment(filming bool, variables ...string) (*environment, error) {
	if !hasPty {
		return nil, errNoPty
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	s := &environment{env: append(os.Environ(), variables...)}
	s.dir, err = os.MkdirTemp("", "cic-demo")
	if err != nil {
		return nil, err
	}
	s.env = append(s.env, Variable+"=1", "PATH="+s.dir+string(os.PathListSeparator)+s.path())
	s.mailbox = Mailbox(filepath.Join(s.dir, "mailbox"))
	s.env = append(s.env, mailboxVariable+"="+string(s.mailbox), browserVariable+"="+map[bool]string{true: "1"}[filming])
	if err := errors.Join(os.Symlink(self, filepath.Join(s.dir, "cic")), os.Mkdir(string(s.mailbox), 0o700)); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *environment) remove() { _ = os.RemoveAll(s.dir) }

func (s *environment) path() string {
	for _, pair := range slices.Backward(s.env) {
		if value, found := strings.CutPrefix(pair, "PATH="); found {
			return value
		}
	}
	return ""
}

// find looks for a program on the environment's PATH.
func (s *environment) find(name string) (string, error) {
	if strings.ContainsRune(name, os.PathSeparator) {
		return exec.LookPath(name)
	}
	for _, dir := range filepath.SplitList(s.path()) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && dir != "" {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH", name)
}

func (s *environment) command(words ...string) (*exec.Cmd, error) {
	path, err := s.find(words[0])
	return &exec.Cmd{Path: path, Args: words, Env: s.env}, err
}

// child is a program under a pty.
type child struct {
	cmd *exec.Cmd
	pty *os.File
	// ended is closed once the program has exited and its output has been passed on.
	ended chan struct{}
}

// watch passes the output on. A write that fails does not stop it, or the program would block.
func (c *child) watch(output io.Writer) {
	c.ended = make(chan struct{})
	copied := make(chan struct{})
	go func() {
		defer close(copied)
		buffer := make([]byte, 64<<10)
		for {
			n, err := c.pty.Read(buffer)
			if n > 0 {
				_, _ = output.Write(buffer[:n])
			}
			if err != nil {
				return
			}
		}
	}()
	go func() {
		defer close(c.ended)
		_ = c.cmd.Wait()
		// Something that the program started may hold the pty open for ever.
		if !errors.Is(c.pty.SetReadDeadline(time.Now().Add(parting)), os.ErrNoDeadline) {
			<-copied
			return
		}
		select {
		case <-copied:
		case <-time.After(parting):
		}
	}()
}
