package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
)

// link is how a script command reaches its bridge.
type link struct {
	flags   bridgeFlags
	timeout seconds
	// timeoutFlag tells whether that was given.
	timeoutFlag *pflag.Flag
	options     bridge.Options
	cfg         config.Config
	choice      bridge.Choice
}

func (l *link) register(cmd *cobra.Command, timeout time.Duration) {
	l.timeout = seconds(timeout)
	l.options = bridge.Options{Client: "cli"}
	l.flags.register(cmd)
	cmd.Flags().Var(&l.timeout, "timeout", "wait at most `SECONDS` for each reply")
	l.timeoutFlag = cmd.Flags().Lookup("timeout")
}

const usualTimeout = 30 * time.Second

// choose picks the bridge, and starts nothing.
func (l *link) choose() (err error) {
	l.cfg, l.choice, err = l.flags.choose()
	if err == nil && l.choice.FellThrough && l.choice.Name == bridge.Private {
		console.Note("no other bridge was found, so this uses the private browser, which has its own profile and sign-ins")
	}
	return err
}

func (l *link) connect(ctx context.Context, stderr io.Writer, toolsChanged func()) (*bridge.Conn, error) {
	options := l.options
	options.Stderr, options.Impatient = stderr, l.timeoutFlag != nil && l.timeoutFlag.Changed
	if options.Client == "cli" {
		options.Snapshots = bridge.RecordedSnapshots()
	}
	options.Options = session.Options{Version: buildVersion(), Timeout: time.Duration(l.timeout), ToolsChanged: toolsChanged}
	ctx, cancel := context.WithTimeoutCause(ctx, options.Timeout, fmt.Errorf("timed out after %s", options.Timeout))
	defer cancel()
	return bridge.Connect(ctx, l.cfg, l.choice, options)
}

// browser spares the built-in bridge and Claude's, whose tools are known, the listing that any other needs.
func (l *link) browser(ctx context.Context, conn *bridge.Conn) (*browser.Browser, error) {
	isClaudes := !l.choice.Custom && (l.choice.Name == bridge.Claude || l.choice.Name == bridge.Socket)
	if l.choice.Builtin() || isClaudes {
		return browser.New(conn, nil), nil
	}
	tools, err := toolsBeforeCall(ctx, conn)
	if err != nil {
		return nil, err
	}
	if recognised := browser.New(conn, tools); recognised.Recognised() {
		return recognised, nil
	}
	return browser.New(conn, nil), nil
}

// toolsBeforeCall lists tools on the way to a call, which a failure here leaves unsent.
func toolsBeforeCall(ctx context.Context, conn *bridge.Conn) ([]session.Tool, error) {
	tools, err := conn.Tools(ctx)
	if err != nil {
		return nil, session.NotSent.Errorf("cannot list the bridge's tools: %w", err)
	}
	return tools, nil
}

// openTab loads a page in a tab of its own. On Claude's bridge an empty group begins with one blank tab, which commands
// that start at once would all take for theirs, so there they take turns.
func (l *link) openTab(ctx context.Context, b *browser.Browser, url string) (int64, browser.Report, error) {
	if b.Grouped() && !l.choice.Builtin() {
		lock := flock.New(filepath.Join(l.cfg.StateDir, "open-tab.lock"))
		err := os.MkdirAll(l.cfg.StateDir, 0o700)
		if err == nil {
			_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
		}
		if err != nil {
			return 0, browser.Report{}, session.NotSent.Errorf("cannot wait for another command to open its tab: %w", err)
		}
		defer lock.Close()
	}
	return b.Open(ctx, url, false)
}
