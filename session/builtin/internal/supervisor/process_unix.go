//go:build unix

package supervisor

import (
	"os"
	"os/exec"
	"syscall"
)

func passPipes(cmd *exec.Cmd, input, output *os.File) error {
	cmd.ExtraFiles = []*os.File{input, output}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

// kill ends the browser's process group, so that no helper of it stays to write to the profile.
func kill(browser *os.Process) { _ = syscall.Kill(-browser.Pid, syscall.SIGKILL) }
