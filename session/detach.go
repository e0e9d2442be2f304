package session

import "os/exec"

// Detach keeps a command from the terminal's signals, and has the end of its context end all that it has started.
func Detach(cmd *exec.Cmd) {
	isolate(cmd)
	cmd.Cancel = func() error {
		kill(cmd.Process)
		return nil
	}
}
