package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/cmd/internal/currenttab"
	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/session/handover"
)

func adoptCommand() *cobra.Command {
	var run oneShot
	reason := "It wants to work in one of your tabs."
	cmd := &cobra.Command{
		Use: "adopt [WORDS or ID]", GroupID: pageGroup, Short: "Hand one of your open tabs to cic, and make it the current tab",
		Long: `Adopt the tab with that id, or with these words in its title or URL. Without any, adopt the tab in front.
If several match, they are listed and none is taken. A caller without a terminal, and any agent, takes nothing:
it asks you for a tab, in the cockpit or the browser, and waits as long as --timeout says.`,
		Example: "  cic adopt\n  cic adopt mail inbox", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, words []string) error {
			ctx := untilSignal(os.Interrupt)
			return run.runOnOwnTabs(ctx, func(own ownTabs) error {
				tab, _, err := own.adopt(ctx, strings.TrimSpace(strings.Join(words, " ")), reason)
				if err != nil {
					return exitWith(err)
				}
				if err := currentTabs(run.cfg, run.choice).Opened(currenttab.Tab{ID: tab.ID}); err != nil {
					return fmt.Errorf("tab %d is adopted, but cannot be noted as the current one: %w", tab.ID, err)
				}
				return run.printTab(tab, fmt.Sprintf("Adopted %s. It is the current tab, %d, until `cic release`.", nameTab(tab), tab.ID))
			})
		},
	}
	run.register(cmd)
	cmd.Flags().Lookup("json").Usage = tabAsJSON
	cmd.Flags().Var(word{&reason}, "reason", "the `TEXT` that you are shown, if the caller has to ask")
	return cmd
}

const tabAsJSON = "print one line of JSON: the tab's id, title and URL, or an error object"

func (o *oneShot) runOnOwnTabs(ctx context.Context, attempt func(ownTabs) error) error {
	if err := o.chooseBuiltin(); err != nil {
		return err
	}
	return o.run(ctx, func(conn *bridge.Conn) error { return attempt(ownTabs{&o.link, conn}) })
}

func nameTab(tab browser.Tab) string {
	return fmt.Sprintf("“%s” on %s", guard.Line(guard.ShortURLs(tab.Title)), siteOf(tab))
}

func (o *oneShot) printTab(tab browser.Tab, done string) error {
	return console.Report(o.json, struct {
		ID    int64  `json:"tabId"`
		Title string `json:"title"`
		URL   string `json:"url"`
	}{tab.ID, tab.Title, tab.URL}, done+"\n")
}

func releaseCommand() *cobra.Command {
	var run oneShot
	cmd := &cobra.Command{
		Use: "release [WORDS or ID]", GroupID: pageGroup, Short: "Put an adopted tab back where it was",
		Long:    "Release the tab of the group with that id or text. Without one, release the current tab if it is adopted, or else the only one that is.",
		Example: "  cic release\n  cic release inbox", ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, words []string) error {
			ctx := untilSignal(os.Interrupt)
			return run.runOnOwnTabs(ctx, func(own ownTabs) error {
				b := browser.New(own.conn, nil)
				tab, err := findAdopted(ctx, b, cmp.Or(strings.Join(words, " "), os.Getenv("CIC_TAB")), currentTabs(run.cfg, run.choice).Current().ID)
				if err == nil {
					_, err = b.Do(ctx, browser.Action{Verb: browser.Release, Tab: tab.ID})
				}
				if err != nil {
					return exitWith(err)
				}
				return run.printTab(tab, "Released "+nameTab(tab)+".")
			})
		},
	}
	run.register(cmd)
	cmd.Flags().Lookup("json").Usage = tabAsJSON
	return cmd
}

func findAdopted(ctx context.Context, b *browser.Browser, named string, current int64) (browser.Tab, error) {
	group, err := b.Group(ctx)
	if err != nil {
		return browser.Tab{}, err
	}
	matches := slices.DeleteFunc(slices.Clone(group), func(tab browser.Tab) bool {
		if named == "" {
			return !tab.Adopted
		}
		return fmt.Sprint(tab.ID) != named && !handover.Matches(named, tab.Title, tab.URL)
	})
	if tab, found := matches.Find(current); found && named == "" {
		return tab, nil
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return browser.Tab{}, session.ToolError.Errorf("that could mean %d tabs, so none was released. Name one by its id:%s", len(matches), listTabs(matches))
	case named == "":
		return browser.Tab{}, session.ToolError.Errorf("no tab is adopted")
	}
	return browser.Tab{}, session.ToolError.Errorf("no tab of the group matches %q%s", named, listTabs(group))
}

func cleanupCommand() *cobra.Command {
	var run link
	var asJSON bool
	cmd := &cobra.Command{
		Use: "cleanup [CLIENT]", Short: "Close the tabs that agents have left behind",
		Long: `Close the tabs that a client of cic serve opened, once it has ended. Without a name, do so for all such clients.
Tabs that you had handed to them are put back, and a tab with unsaved work stays. U in the cockpit undoes the closing.`,
		Example: "  cic cleanup\n  cic cleanup claude", Args: cobra.MaximumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, named []string) error {
			if err := run.chooseBuiltin(); err != nil {
				return err
			}
			cleaned, err := run.cleanUp(untilSignal(os.Interrupt), strings.Join(named, ""))
			if err != nil {
				return exitWith(err)
			}
			return console.Report(asJSON, cleaned, cleaned.String()+".\n")
		},
	}
	run.register(cmd, usualTimeout)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON: the counts of tabs, or an error object")
	return cmd
}

func (l *link) cleanUp(ctx context.Context, client string) (total handover.Cleaned, err error) {
	reached := false
	for _, host := range l.hosts() {
		conn, gone := l.visit(ctx, host)
		if gone != nil {
			continue
		}
		cleaned, failure := handover.CleanUp(ctx, conn, client)
		conn.Close()
		total, err, reached = total.Plus(cleaned), errors.Join(err, failure), true
	}
	if !reached {
		return total, session.NotSent.Errorf("no browser is connected")
	}
	return total, err
}
