package session

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate keeps the console's Ctrl-C from reaching the child.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// terminate does nothing: Windows has no polite signal, and the child's input is closed already.
func terminate(*os.Process) {}

func kill(p *os.Process) { _ = p.Kill() }
