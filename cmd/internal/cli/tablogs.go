package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
)

const followStep = 200 * time.Millisecond

// tabLog prints a tab's console or its requests.
type tabLog struct {
	tabShot
	verb           browser.Verb
	follow, errors bool
	out            *console.Output
}

func consoleCommand() *cobra.Command {
	return (&tabLog{verb: browser.ReadConsole}).command(&cobra.Command{
		Use:   "console",
		Short: "Print a tab's console messages",
		Long:  "Print the console messages and uncaught exceptions of the current tab and its frames, oldest first.",
		Example: `  cic console --errors
  cic console -f --json | jq -r .text`,
	})
}

func networkCommand() *cobra.Command {
	return (&tabLog{verb: browser.ReadNetwork}).command(&cobra.Command{
		Use:   "network",
		Short: "Print a tab's requests",
		Long: `Print the requests of the current tab and its frames, oldest first. With -f, each is printed when it has ended.
The number at the start of a line is the requestId of the tool network_request.`,
		Example: `  cic network -f --errors
  cic network --json | jq -r 'select(.type == "fetch").url'`,
	})
}

func (l *tabLog) command(cmd *cobra.Command) *cobra.Command {
	cmd.GroupID, cmd.Args, cmd.ValidArgsFunction = pageGroup, noWords, cobra.NoFileCompletions
	cmd.Long += "\n\nThe log begins when cic first uses the tab, and keeps the last 1000 entries. Exit codes are those of cic call."
	cmd.RunE = func(*cobra.Command, []string) error {
		ctx := untilSignal(os.Interrupt)
		return l.runOnTab(ctx, func(conn *bridge.Conn) error { return l.attempt(ctx, conn) })
	}
	l.register(cmd)
	l.registerFront(cmd)
	cmd.Flags().Lookup("json").Usage = "print a line of JSON for each entry, or an error object"
	cmd.Flags().BoolVarP(&l.follow, "follow", "f", false, "go on printing entries as they come, until Ctrl-C")
	cmd.Flags().BoolVar(&l.errors, "errors", false, "print only what has failed")
	return cmd
}

func (l *tabLog) attempt(ctx context.Context, conn *bridge.Conn) error {
	b, err := l.browser(ctx, conn)
	if err != nil {
		return exitWith(err)
	}
	l.out = console.Stdout()
	reader := browser.LogReader{Browser: b}
	_, err = l.onTab(ctx, b, func(id int64) (browser.Report, error) {
		if reader.Tab = id; !b.HasLogReader() {
			return browser.Report{}, l.printPlain(ctx, b, id)
		}
		return browser.Report{}, l.printNew(ctx, &reader)
	})
	if err != nil {
		return exitWith(err)
	}
	if l.front && !l.follow && l.verb == browser.ReadNetwork {
		console.Note("requests are known only from when cic begins to watch a tab; -f prints those to come")
	}
	for l.follow && !l.out.Closed() {
		select {
		case <-ctx.Done():
		case <-time.After(followStep):
			err = l.printNew(ctx, &reader)
		}
		if ctx.Err() != nil {
			return signalExit(ctx)
		}
		if err != nil {
			l.retries = 0 // beginning again would print all once more
			return exitWith(err)
		}
	}
	return l.out.Err()
}

func (l *tabLog) printNew(ctx context.Context, reader *browser.LogReader) (err error) {
	var messages []browser.Message
	var requests []browser.Request
	if l.verb == browser.ReadConsole {
		messages, err = reader.Messages(ctx)
	} else {
		requests, err = reader.Requests(ctx, l.follow)
	}
	if err == nil && reader.Missed > 0 {
		console.Note("entries that the log no longer has: %d", reader.Missed)
	}
	for _, m := range messages {
		printEntry(l, m, m.Failed || m.Gap, messageLine(m))
	}
	for _, r := range requests {
		printEntry(l, r, r.Failed, requestLine(r))
	}
	return err
}

func printEntry[T any](l *tabLog, entry T, failed bool, line string) {
	switch {
	case l.errors && !failed:
	case l.json:
		console.JSON(l.out, entry)
	default:
		// The indent keeps a page from passing a line off as the next entry.
		l.out.Line(strings.NewReplacer("\r\n", "\n    ", "\r", "\n    ", "\n", "\n    ").Replace(line))
	}
}

func messageLine(m browser.Message) string {
	line := fmt.Sprintf("%s  %-7s  %s", m.Time.Local().Format(time.TimeOnly), m.Level, m.Text)
	if m.Place != "" {
		line += "  (" + m.Place + ")"
	}
	return line
}

func requestLine(r browser.Request) string {
	status, end := "---", cmp.Or(r.Failure, "pending")
	if r.Status != 0 {
		status = strconv.Itoa(r.Status)
	}
	if r.Done && r.Failure == "" {
		end = fmt.Sprintf("%d B, %d ms", r.Bytes, r.Milliseconds)
	}
	return fmt.Sprintf("%-4d %s  %s  %-4s %s  (%s)", r.ID, r.Time.Local().Format(time.TimeOnly), status, r.Method, r.URL, end)
}

// printPlain prints the log of a bridge that tells it only as text.
func (l *tabLog) printPlain(ctx context.Context, b *browser.Browser, id int64) error {
	if lack := b.Lacks(l.verb); lack != "" {
		return session.ToolError.Errorf("%s", lack)
	}
	if l.follow {
		return session.ToolError.Errorf("only the built-in bridge can follow a log")
	}
	entries, err := b.Entries(ctx, l.verb, id)
	for _, e := range entries {
		printEntry(l, struct {
			Text   string `json:"text"`
			Failed bool   `json:"failed"`
		}{e.Text, e.Failed}, e.Failed, e.Text)
	}
	return err
}
