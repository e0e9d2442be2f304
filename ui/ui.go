// Package ui is the cockpit: the only part of cic that draws a screen.
package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/guard"
	"cic/snss"
	"cic/ui/internal/input"
	"cic/ui/internal/picture"
	"cic/ui/internal/tools"
)

// Conn is an open session, behind whatever layers its calls must pass.
type Conn interface {
	session.Caller
	Tools(context.Context) ([]session.Tool, error)
	Server() session.Server
	Done() <-chan struct{}
	Err() error
	Close() error
}

// Bridge is one entry of the bridge picker.
type Bridge struct {
	Name string
	// Note says what the bridge drives, or why it is not available.
	Note      string
	Available bool
}

// Options are what the cockpit needs from the program around it. The functions are called off the screen's goroutine.
type Options struct {
	// Bridge names the bridge to start with.
	Bridge string
	// Connect opens a bridge by name.
	Connect func(ctx context.Context, bridge string, stderr io.Writer, toolsChanged func()) (Conn, error)
	// Bridges lists those that the user can switch to.
	Bridges func(context.Context) []Bridge
	// BridgeFlags gives the flags with which `cic call` reaches a bridge.
	BridgeFlags func(bridge string) []string
	// Doctor writes the report of `cic doctor` for a bridge.
	Doctor func(ctx context.Context, bridge string) string

	// Tabs says where to look for open tabs.
	Tabs snss.Options
	// Guard is where the pause and the audit log are. The saved calls go into its StateDir too.
	Guard guard.Home
	// Secrets are the names that forms offer.
	Secrets []string
	// SecretVariables name the environment variables whose values a recording must not show.
	SecretVariables []string
	// Keys rebinds actions, by id.
	Keys map[string]string
	// AdoptInterval overrides the pause between an adoption's polls.
	AdoptInterval time.Duration
	// Unmasked shows the tabs outside the group even while the screen is being recorded.
	Unmasked bool
}

// Run shows the cockpit on the process's terminal until the user quits. It leaves no goroutine or child behind.
func Run(options Options) error {
	screen := &output{File: os.Stdout, stale: make(chan struct{}, 1)}
	m, err := newModel(options, screen, os.Getenv)
	if err != nil {
		return err
	}
	program := tea.NewProgram(m, tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(1),
		tea.WithInput(input.Terminal{File: os.Stdin}), tea.WithOutput(screen))
	m.send = program.Send
	m.spawn(func() func() {
		screen.paint(m.ctx)
		return nil
	})

	// Bubble Tea sees to SIGINT and SIGTERM.
	hungUp, stop := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(hungUp, program.Quit)()

	_, err = program.Run()
	for _, note := range m.shutDown() {
		fmt.Fprintln(os.Stderr, "cic:", guard.Line(note))
	}
	if errors.Is(err, tea.ErrInterrupted) || hungUp.Err() != nil {
		return m.crash
	}
	return errors.Join(m.crash, err)
}

// CheckKeys reports what is wrong with the config's key bindings, as Run would.
func CheckKeys(keys map[string]string) error { return new(model).actionTable().Rebind(keys, formPane) }

// ImageProtocol names the way in which the cockpit would draw pictures on this terminal.
func ImageProtocol() string { return picture.Detect(os.Getenv).Protocol }

// DescribeTool is the explorer's account of a tool, as plain text that is safe for a terminal.
func DescribeTool(tool session.Tool) string {
	text := guard.Line(tool.Name) + "\n"
	for _, line := range tools.Describe(tool) {
		text += line.Text + "\n"
	}
	return text
}
