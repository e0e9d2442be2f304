package guard

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// SharedGroup is the title of the tab group of the cockpit and the commands.
const SharedGroup = "cic"

// Home is the directories through which cic's processes share the pause, the audit log and questions.
type Home struct {
	StateDir, RuntimeDir string
	// Group is the title of the client's tab group, and empty for the shared one.
	Group string
	// ForAgent keeps this process from ending a pause and from answering questions.
	ForAgent bool
}

func (h Home) pauseFile() string { return filepath.Join(h.StateDir, "paused") }

func (h Home) auditDir() string { return filepath.Join(h.StateDir, "audit") }

func (h Home) pausedGroupsDir() string { return filepath.Join(h.StateDir, "paused-groups") }

// groupPauseFile holds the group's title, which need not be fit for a file's name.
func (h Home) groupPauseFile(group string) string {
	return filepath.Join(h.pausedGroupsDir(), shortHash(cmp.Or(group, SharedGroup)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// AllPaused reports whether all control is stopped.
func (h Home) AllPaused() bool { return exists(h.pauseFile()) }

// Paused reports whether the clients of the Group are stopped, alone or with all others.
func (h Home) Paused() bool { return h.AllPaused() || exists(h.groupPauseFile(h.Group)) }

// PausedGroups lists those that are stopped alone.
func (h Home) PausedGroups() (groups []string) {
	entries, _ := os.ReadDir(h.pausedGroupsDir()) // there is none until a group has been
	for _, entry := range entries {
		if title, err := os.ReadFile(filepath.Join(h.pausedGroupsDir(), entry.Name())); err == nil && len(title) > 0 {
			groups = append(groups, string(title))
		}
	}
	return groups
}

// Pause stops all control, for every client's next call. A pause outlasts a restart.
func (h Home) Pause() error { return writeMark(h.pauseFile(), "") }

// PauseGroup stops the clients of the Group alone.
func (h Home) PauseGroup() error {
	return writeMark(h.groupPauseFile(h.Group), cmp.Or(h.Group, SharedGroup))
}

func writeMark(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Resume ends the pause of one group or, with no name, that of all clients. A group that was stopped alone then stays so.
func (h Home) Resume(group string) error {
	if h.ForAgent {
		return refuse("only a person may end a pause, and this is an agent's shell")
	}
	path := h.pauseFile()
	if group != "" {
		path = h.groupPauseFile(group)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
