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
	return guard.Home{StateDir: p.StateDir, RuntimeDir: p.RuntimeDir}
}

// Locate puts everything under CIC_HOME if that is set, and otherwise where the platform expects it.
func Locate() (Paths, error) {
	configDir, stateDir, err := directories()
	if err != nil {
		return Paths{}, fmt.Errorf("cannot tell where to keep cic's files (set CIC_HOME): %w", err)
	}
	return Paths{filepath.Join(configDir, "config.toml"), stateDir, filepath.Join(stateDir, "run")}, nil
}

func directories() (configDir, stateDir string, err error) {
	if home := os.Getenv("CIC_HOME"); home != "" {
		home, err = filepath.Abs(home)
		return home, home, err
	}
	configDir, err = os.UserConfigDir()
	if err != nil {
		return "", "", err
	}
	stateDir = os.Getenv("XDG_STATE_HOME")
	switch {
	case runtime.GOOS == "windows":
		stateDir, err = os.UserCacheDir()
	case runtime.GOOS == "darwin":
		stateDir = configDir
	case !filepath.IsAbs(stateDir):
		stateDir, err = os.UserHomeDir()
		stateDir = filepath.Join(stateDir, ".local", "state")
	}
	return filepath.Join(configDir, "cic"), filepath.Join(stateDir, "cic"), err
}
