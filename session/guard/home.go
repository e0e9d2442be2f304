package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Home is the directories through which cic's processes share the pause, the audit log and questions.
type Home struct {
	StateDir, RuntimeDir string
	// ForAgent keeps this process from ending a pause and from answering questions.
	ForAgent bool
}

func (h Home) pauseFile() string { return filepath.Join(h.StateDir, "paused") }

func (h Home) auditDir() string { return filepath.Join(h.StateDir, "audit") }

// Paused reports whether all control is stopped.
func (h Home) Paused() bool {
	_, err := os.Lstat(h.pauseFile())
	return err == nil
}

// SetPaused stops or restarts all control, for every client's next call. A pause outlasts a restart.
func (h Home) SetPaused(paused bool) error {
	if !paused && h.ForAgent {
		return refuse("only a person may end a pause, and this is an agent's shell")
	}
	if !paused {
		if err := os.Remove(h.pauseFile()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(h.StateDir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(h.pauseFile(), nil, 0o600)
}
