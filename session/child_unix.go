//go:build unix

package session

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the child a process group of its own: the terminal's Ctrl-C must not reach it,
// and our signals must reach whatever a wrapper such as npx starts.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func terminate(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGTERM) }

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
