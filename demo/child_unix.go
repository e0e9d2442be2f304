//go:build unix

package demo

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

const hasPty = true

func startChild(cmd *exec.Cmd, columns, rows int) (*child, error) {
	blocking, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
	if err != nil {
		return nil, err
	}
	// Only a file that does not block has deadlines, and a Close that ends a Read.
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return &child{cmd: cmd, pty: blocking}, nil //nolint:nilerr // it works, if less promptly
	}
	_ = blocking.Close()
	_ = unix.SetNonblock(fd, true)
	return &child{cmd: cmd, pty: os.NewFile(uintptr(fd), "pty")}, nil
}

// control is for requests to the pty. Its Fd method would make it block again.
func (c *child) control(request func(fd int)) {
	if raw, err := c.pty.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { request(int(fd)) })
	}
}

func (c *child) resize(columns, rows int) {
	c.control(func(fd int) {
		_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)})
	})
}

// readsPassword reports whether the pty takes whole lines without showing them.
func (c *child) readsPassword() (hidden bool) {
	c.control(func(fd int) {
		state, err := unix.IoctlGetTermios(fd, getTermios)
		hidden = err == nil && state.Lflag&(unix.ECHO|unix.ICANON) == unix.ICANON
	})
	return hidden
}

// stop hangs up, as closing a terminal's window does, and kills what has not ended after a while.
func (c *child) stop() {
	defer c.pty.Close()
	var foreground int
	c.control(func(fd int) { foreground, _ = unix.IoctlGetInt(fd, unix.TIOCGPGRP) })
	for _, s := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		select {
		case <-c.ended:
			return
		default:
		}
		_ = syscall.Kill(-c.cmd.Process.Pid, s)
		if foreground > 1 && foreground != c.cmd.Process.Pid {
			_ = syscall.Kill(-foreground, s)
		}
		select {
		case <-c.ended:
		case <-time.After(parting):
		}
	}
	<-c.ended
}

// exitCode is as a shell gives it.
func (c *child) exitCode() int {
	status, _ := c.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

func notifyOfResize(resized chan<- os.Signal) { signal.Notify(resized, syscall.SIGWINCH) }
