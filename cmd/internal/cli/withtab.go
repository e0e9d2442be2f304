package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/session"
	"cic/session/browser"
	"cic/session/schema"
)

type tabRun struct {
	oneShot
	keep    bool
	url     string
	request toolRequest
}

func withTabCommand() *cobra.Command {
	var run tabRun
	cmd := &cobra.Command{
		Use:   "with-tab URL TOOL [JSON | KEY=VALUE... | -]",
		Short: "Open a page in a new tab, call one tool on it, and close it",
		Long: `Make a tab, load URL in it, call TOOL with tabId filled in, and close the tab.

The tab stays, and its id is printed, after an unknown outcome, when the group cannot be read, and on
Claude's bridge when it is the first of several in the group. Arguments and exit codes are those of cic call.`,
		Example: `  cic with-tab https://example.com get_page_text
  cic with-tab https://example.com computer action=screenshot --output page.jpg
  cic with-tab https://example.com read_page '{"filter":"interactive"}' --keep-tab`,
		ValidArgsFunction: completeCall(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if len(args) < 2 || args[0] == "" {
				return errors.New("with-tab needs a URL and the name of a tool")
			}
			ctx := untilSignal(os.Interrupt)
			run.url = args[0]
			run.request, err = readToolRequest(ctx, args[1:])
			if err != nil {
				return err
			}
			if err := run.refuseKey("tabId"); err != nil {
				return err
			}
			return run.run(ctx, func(conn *bridge.Conn) error { return run.attempt(ctx, conn) })
		},
	}
	run.register(cmd)
	run.registerOutput(cmd)
	cmd.Flags().BoolVar(&run.keep, "keep-tab", false, "leave the tab open, and print its id")
	return cmd
}

func (r *tabRun) refuseKey(key string) error {
	members, _ := schema.Members(r.request.object)
	if key != "" && slices.ContainsFunc(members, func(m schema.Member) bool { return m.Key == key }) {
		return fmt.Errorf("with-tab fills in %s itself; to use a tab of your own, use `cic call`", key)
	}
	return nil
}

func (r *tabRun) attempt(ctx context.Context, conn *bridge.Conn) error {
	call, err := r.request.typed(ctx, conn)
	if err != nil {
		return err
	}
	b, err := r.browser(ctx, conn)
	if err != nil {
		return exitWith(err)
	}
	if err := r.refuseKey(b.TabKey()); err != nil {
		return err
	}
	id, report, err := r.openTab(ctx, b, r.url)
	result := report.Result
	if id == 0 && err != nil {
		return r.finish(refusal(result), err, "")
	}
	if err != nil {
		result = refusal(result)
	} else {
		if key := b.TabKey(); key != "" {
			members, _ := schema.Members(call.Args)
			call.Args = schema.Object(append(members, schema.Member{Key: key, Value: strconv.AppendInt(nil, id, 10)}))
		}
		result, err = conn.Call(ctx, call)
	}
	err = afterOpening(err)
	if r.keep || session.OutcomeOf(err) == session.Unknown {
		return r.finish(result, err, fmt.Sprintf("tab %d was left open", id))
	}
	return r.finish(result, err, closeOwnTab(ctx, b, id))
}

// afterOpening keeps a command that has changed the browser by making a tab from looking safe to repeat.
func afterOpening(err error) error { return afterActing("a tab was made", err) }

func afterActing(action string, err error) error {
	if session.OutcomeOf(err) == session.NotSent {
		return session.Unknown.Errorf("%s, and then: %w", action, err)
	}
	return err
}

// refusal keeps a step's result for printing only if it is the bridge's own no.
func refusal(result *session.Result) *session.Result {
	if result != nil && result.IsError {
		return result
	}
	return nil
}

// closeOwnTab says what happened if the tab may have stayed.
func closeOwnTab(ctx context.Context, b *browser.Browser, id int64) string {
	group, err := b.Group(ctx)
	if err != nil {
		return fmt.Sprintf("tab %d may still be open: the group could not be read (%v)", id, err)
	}
	if b.CloseHazard(group, id) != "" {
		return fmt.Sprintf("tab %d was left open: it is the first of several in the group, and closing it could lose the others", id)
	}
	if _, err := b.Do(ctx, browser.Action{Verb: browser.CloseTab, Tab: id}); err != nil {
		return fmt.Sprintf("tab %d may still be open: %v", id, err)
	}
	return ""
}
