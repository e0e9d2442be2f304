package supervisor

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"

	"cic/session/builtin/internal/install"
)

// Spawn starts a supervisor that outlives this process. The channel delivers its end: nil if it had no failure to report.
func Spawn(spec Spec) (<-chan error, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	encoded, _ := json.Marshal(spec)
	var complaint strings.Builder
	cmd := exec.Command(self, Command, string(encoded))
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = spec.Site.RuntimeDir, &complaint, install.Detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		if err != nil && complaint.Len() > 0 {
			err = errors.New(strings.TrimSpace(complaint.String()))
		}
		ended <- err
	}()
	return ended, nil
}
