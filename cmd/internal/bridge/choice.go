// Package bridge chooses a bridge and connects to it. Every call that cic makes goes through its Conn.
package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"cic/cmd/internal/config"
)

// The bridges that need no configuration.
const (
	Claude  = "claude"
	Socket  = "socket"
	Chrome  = "chrome"
	Private = "private"
)

// Choice is a bridge, not yet connected.
type Choice struct {
	Name string
	// Argv and Env start the bridge, if it is a child process.
	Argv, Env []string
	// Custom is set for a server from the config or the command line, whose tools are unknown until listed.
	Custom bool
	// FellThrough is set when nobody asked for the private bridge and there was no other.
	FellThrough bool
}

// Choose applies the order of choice. name and command are the values of --bridge and --bridge-cmd.
func Choose(cfg config.Config, name, command string) (Choice, error) {
	switch {
	case name != "" && command != "":
		return Choice{}, errors.New("--bridge and --bridge-cmd cannot be used together")
	case command != "":
		argv, err := shlex.Split(command)
		if err != nil || len(argv) == 0 {
			return Choice{}, fmt.Errorf("--bridge-cmd is not a command: %w", cmp.Or(err, errors.New("it is empty")))
		}
		return Choice{Name: filepath.Base(argv[0]), Argv: argv, Custom: true}, nil
	}
	name = cmp.Or(name, os.Getenv("CIC_BRIDGE"))
	if name == "" && os.Getenv("CIC_CLAUDE_BIN") != "" {
		name = Claude
	}
	name = cmp.Or(name, cfg.Bridge)
	if name != "" {
		return Named(cfg, name)
	}
	if chromeRunning(cfg) {
		return Named(cfg, Chrome)
	}
	if _, err := exec.LookPath("claude"); err == nil {
		return Named(cfg, Claude)
	}
	return Choice{Name: Private, FellThrough: true}, nil
}

// Names lists every bridge that Named knows.
func Names(cfg config.Config) []string {
	names := []string{Chrome, Private, Claude, Socket}
	for _, name := range slices.Sorted(maps.Keys(cfg.Bridges)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Named looks a bridge up by name. The config's own names come first.
func Named(cfg config.Config, name string) (Choice, error) {
	if custom, found := cfg.Bridges[name]; found {
		choice := Choice{Name: name, Argv: custom.Command, Custom: true}
		for key, value := range custom.Env {
			choice.Env = append(choice.Env, key+"="+value)
		}
		return choice, nil
	}
	switch name {
	case Claude:
		args := []string{"--claude-in-chrome-mcp"}
		if replacement, set := os.LookupEnv("CIC_CLAUDE_ARGS"); set {
			args = strings.Fields(replacement)
		}
		return Choice{Name: name, Argv: append([]string{cmp.Or(os.Getenv("CIC_CLAUDE_BIN"), "claude")}, args...)}, nil
	case Socket, Chrome, Private:
		return Choice{Name: name}, nil
	}
	return Choice{}, fmt.Errorf("there is no bridge named %q; there are %s", name, strings.Join(Names(cfg), ", "))
}
