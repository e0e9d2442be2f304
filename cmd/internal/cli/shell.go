package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/shell"
	"cic/session"
	"cic/session/browser"
)

func shellCommand() *cobra.Command {
	var l link
	cmd := &cobra.Command{
		Use:   "shell",
		Short: "Call tools at a prompt",
		Long: `Call tools on one connection, a line at a time, from a terminal or a pipe.

` + shell.Help + `

On a terminal, Tab completes tools and their arguments, and the arrow keys recall earlier lines.
An unknown outcome ends the shell with exit 2.`,
		Example: `  cic shell
  echo 'tabs_context_mcp {"createIfEmpty":true}' | cic shell`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return runShell(&l) },
	}
	l.register(cmd, usualTimeout)
	return cmd
}

// adoptInterval is the pause between adoption polls that the environment asks for, or zero.
func adoptInterval() (time.Duration, error) {
	var millis wholeNumber
	if text := os.Getenv("CIC_ADOPT_POLL_MS"); text != "" {
		if err := millis.Set(text); err != nil {
			return 0, fmt.Errorf("CIC_ADOPT_POLL_MS is %q: %w", text, err)
		}
	}
	return time.Duration(millis) * time.Millisecond, nil
}

func runShell(l *link) error {
	interval, err := adoptInterval()
	if err != nil {
		return err
	}
	if err := l.choose(); err != nil {
		return err
	}
	ctx := untilSignal()
	sh, err := shell.Open(ctx)
	if err != nil {
		return err
	}
	defer sh.Close()

	connecting, done := sh.Interruptible()
	conn, err := l.connect(connecting, sh.Stderr(), sh.ForgetTools)
	done()
	if err != nil {
		return exitWith(err)
	}
	defer conn.Close()
	err = sh.Run(shell.Bridge{
		Name: l.choice.Name, Conn: conn, AdoptInterval: interval,
		Browser: func(ctx context.Context) (*browser.Browser, error) { return l.browser(ctx, conn) },
	})
	if ended, ok := errors.AsType[shell.Ended](err); ok {
		return exitError{int(session.Outcome(ended)), ended}
	}
	if err != nil && ctx.Err() == nil {
		return err
	}
	return signalExit(ctx)
}
