package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/session/guard"
)

type logFlags struct {
	client, tool, site string
	since              time.Duration
	last               wholeNumber
	failed, follow     bool
	json               bool
	// agent is the guard of an agent that reads the log.
	agent *guard.Guard
}

func logCommand() *cobra.Command {
	var flags logFlags
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show the audit log of every client's calls",
		Long: `Show the audit log: one line for each call of each cic client, in the order in which they ended.
A call with the outcome "unfinished" is still running, or its process died before it ended.`,
		Example: `  cic log --last 20
  cic log --client agent --site '*.shop.example' --since 2h
  cic log --follow --failed`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			for _, glob := range []string{flags.client, flags.tool, flags.site} {
				if _, err := path.Match(glob, ""); err != nil {
					return fmt.Errorf("%q: %w", glob, err)
				}
			}
			paths, err := config.Locate()
			if err == nil && paths.GuardHome().ForAgent {
				flags.agent, err = listingGuard("cli")
			}
			if err == nil {
				err = flags.print(paths.GuardHome().ReadAudit(false))
			}
			if err != nil {
				return exitError{1, err}
			}
			return nil
		},
	}
	cmd.Flags().Var(word{&flags.client}, "client", "only the calls of clients that match `GLOB`")
	cmd.Flags().Var(word{&flags.tool}, "tool", "only the calls of tools that match `GLOB`")
	cmd.Flags().Var(word{&flags.site}, "site", "only the calls on sites that match `GLOB`")
	cmd.Flags().DurationVar(&flags.since, "since", 0, "only the calls of the last `TIME`, such as 90m")
	cmd.Flags().Var(&flags.last, "last", "only the last `N` calls")
	cmd.Flags().BoolVar(&flags.failed, "failed", false, "only the calls that were refused or did not end well")
	cmd.Flags().BoolVarP(&flags.follow, "follow", "f", false, "go on showing calls as they end")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print one line of JSON for each call")
	return cmd
}

func (f logFlags) wants(entry guard.Entry) bool {
	matches := func(glob, name string) bool {
		matched, _ := path.Match(glob, name)
		return glob == "" || matched || glob == "*."+name
	}
	onSite := slices.ContainsFunc(strings.Split(entry.Site, " "), func(site string) bool { return matches(f.site, site) })
	named := matches(f.client, entry.Client) && matches(f.tool, entry.Tool) && onSite
	recent := f.since == 0 || time.Since(entry.Time) <= f.since
	outcomeFits := !f.failed || entry.Outcome != "ok"
	return named && recent && outcomeFits
}

func (f logFlags) print(reader *guard.AuditReader) error {
	ctx, stop := context.WithCancel(untilSignal(os.Interrupt))
	defer stop()
	out := console.Stdout()
	var tail []guard.Entry
	show := func(entry guard.Entry) {
		f.printEntry(out, entry)
		if out.Closed() {
			stop()
		}
	}
	take := func(entry guard.Entry) {
		if f.agent != nil {
			entry = f.agent.Shown(entry)
		}
		switch {
		case !f.wants(entry):
		case f.last > 0:
			tail = append(tail[max(0, len(tail)+1-int(f.last)):], entry)
		default:
			show(entry)
		}
	}
	unfinished := map[string]guard.Entry{}
	err := reader.Read(func(entry guard.Entry) {
		unfinished[entry.ID] = entry
		if entry.Outcome != "" {
			delete(unfinished, entry.ID)
			take(entry)
		}
	})
	for _, entry := range slices.SortedFunc(maps.Values(unfinished), func(a, b guard.Entry) int { return a.Time.Compare(b.Time) }) {
		take(entry)
	}
	for _, entry := range tail {
		show(entry)
	}
	f.last = 0
	if err == nil && f.follow {
		err = reader.Follow(ctx, func(entry guard.Entry) {
			if entry.Outcome != "" {
				take(entry)
			}
		}, func() {})
	}
	return cmp.Or(err, out.Err())
}

func (f logFlags) printEntry(out *console.Output, entry guard.Entry) {
	if f.json {
		console.JSON(out, entry)
		return
	}
	outcome := cmp.Or(entry.Outcome, "unfinished")
	if entry.Reason != "" {
		outcome = "blocked"
	}
	if entry.Agent != "" && entry.Agent != entry.Client {
		entry.Client += " (agent)"
	}
	out.Line(guard.Line(strings.TrimSpace(fmt.Sprintf("%s  %-8s %-10s %6.0f ms  %s  %s  %s  %s",
		entry.Time.Local().Format(time.DateTime), entry.Client, outcome, entry.DurationMS, entry.Tool, cmp.Or(entry.Site, "-"), entry.Arguments, entry.Reason))))
}
