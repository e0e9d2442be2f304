package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"cic/session/guard"
)

// Paths says where cic keeps things. All are absolute.
type Paths struct {
	ConfigFile string
	StateDir   string
	// RuntimeDir holds sockets. It is not under XDG_RUNTIME_DIR, which a browser and an ssh login may not share.
	RuntimeDir string
}

// GuardHome is where cic's processes share the pause, the audit log and questions.
func (p Paths) GuardHome() guard.Home {
	_, isAgent := guard.FindShellAgent(os.Getenv)
	return guard.Home{StateDir: p.StateDir, RuntimeDir: p.RuntimeDir, ForAgent: isAgent}
}

// Locate puts everything under CIC_HOME if that is set, and otherwise where the platform expects it.
func Locate() (Paths, error) {
	paths, err := locate(runtime.GOOS, os.Getenv)
	if err != nil {
		return Paths{}, fmt.Errorf("cannot tell where to keep cic's files (set CIC_HOME): %w", err)
	}
	return paths, nil
}

func locate(goos string, getenv func(string) string) (Paths, error) {
	in := func(configDir, stateDir string) Paths {
		return Paths{filepath.Join(configDir, "config.toml"), stateDir, filepath.Join(stateDir, "run")}
	}
	if home := getenv("CIC_HOME"); home != "" {
		home, err := filepath.Abs(home)
		return in(home, home), err
	}
	var missing error
	under := func(variable string, below ...string) string {
		if getenv(variable) == "" {
			missing = fmt.Errorf("$%s is not defined", variable)
		}
		return filepath.Join(getenv(variable), filepath.Join(below...))
	}
	var paths Paths
	switch goos {
	case "windows":
		paths = in(under("AppData", "cic"), under("LocalAppData", "cic"))
		paths.RuntimeDir = under("UserProfile", ".cic", "run") // on some machines, no socket works under AppData
	case "darwin":
		support := under("HOME", "Library", "Application Support", "cic")
		paths = in(support, support)
	default:
		xdg := func(variable, usual string) string {
			if filepath.IsAbs(getenv(variable)) {
				return under(variable, "cic")
			}
			return under("HOME", usual, "cic")
		}
		paths = in(xdg("XDG_CONFIG_HOME", ".config"), xdg("XDG_STATE_HOME", ".local/state"))
	}
	return paths, missing
}
