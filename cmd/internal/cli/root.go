// Package cli holds cic's commands, one to a file.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/session/guard"
)

const exitUsage = 64

// version is set by the release build.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// exitError ends the program with a code of its own. Any other error is a usage error.
type exitError struct {
	code int
	err  error // nil if everything has been said
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }

// Main runs the command line and returns the exit code.
func Main(args []string) int {
	root := rootCommand()
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		exit = exitError{exitUsage, err}
	}
	if exit.err != nil {
		fmt.Fprintln(os.Stderr, "cic:", guard.Text(exit.err.Error()))
	}
	return exit.code
}

func rootCommand() *cobra.Command {
	root := cockpitCommand()
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	return root
}

// bridgeFlags are the flags of every command that connects to a bridge.
type bridgeFlags struct{ name, command string }

func (f *bridgeFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "bridge", "", "the bridge to use: chrome, private, claude, socket, or a name from the config")
	cmd.Flags().StringVar(&f.command, "bridge-cmd", "", "a stdio MCP server to use as the bridge, as 'COMMAND ARGS'")
}

// choose loads the config and picks the bridge.
func (f *bridgeFlags) choose() (config.Config, bridge.Choice, error) {
	cfg, err := config.Load()
	if err != nil {
		return cfg, bridge.Choice{}, err
	}
	choice, err := bridge.Choose(cfg, f.name, f.command)
	return cfg, choice, err
}
