package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/currenttab"
	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

// tabShot is a oneShot on the current tab, or on the one that --tab names.
type tabShot struct {
	oneShot
	tab string
	// front is set for the tab in front in the browser, which is read where it is.
	front bool
	// acts is set for a command that changes the page, and closes for one that ends its tab.
	acts, closes bool
	// borrowed is the site on which it acted, if the caller had neither opened nor named the tab.
	borrowed string
}

func (t *tabShot) register(cmd *cobra.Command) {
	t.oneShot.register(cmd)
	cmd.Flags().Var(word{&t.tab}, "tab", "use the `TAB` with this id, or with this in its title or URL (default: $CIC_TAB, or the current tab)")
}

func (t *tabShot) registerFront(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&t.front, "front", false, "use the tab in front in your browser, and leave it unadopted; a caller without a terminal has to ask you")
}

// runOnTab is run, with a connection that reaches the command's tab.
func (t *tabShot) runOnTab(ctx context.Context, attempt func(*bridge.Conn) error) error {
	if !t.front {
		return t.run(ctx, attempt)
	}
	if t.tab != "" {
		return errors.New("--front and --tab cannot be used together")
	}
	return t.runOnOwnTabs(ctx, func(own ownTabs) error {
		return own.readFront(ctx, func(conn *bridge.Conn, tab int64) error {
			t.tab = strconv.FormatInt(tab, 10)
			return attempt(conn)
		})
	})
}

func currentTabs(cfg config.Config, choice bridge.Choice) currenttab.Store {
	return currenttab.Open(cfg.StateDir, string(fmt.Append(nil, choice.Name, choice.Argv, choice.Summary)))
}

// toRemember is the tab as a later command can find it.
func toRemember(ctx context.Context, b *browser.Browser, id int64) currenttab.Tab {
	if !b.Grouped() {
		group, _ := b.Group(ctx) // without it, no later command takes the tab for this one
		if tab, found := group.Find(id); found {
			return currenttab.Describe(tab, group)
		}
	}
	return currenttab.Tab{ID: id}
}

// onTab runs work on the command's tab. With an id in hand it asks the bridge nothing first, unless ids cannot be trusted
// or the site must be named.
func (t *tabShot) onTab(ctx context.Context, b *browser.Browser, work func(id int64) (browser.Report, error)) (browser.Report, error) {
	named, store := cmp.Or(t.tab, os.Getenv("CIC_TAB")), currentTabs(t.cfg, t.choice)
	current := store.Current()
	id, err := strconv.ParseInt(named, 10, 32)
	if named == "" {
		id, err = current.ID, nil
	}
	namesSite := t.acts && named == "" && !current.Own
	isID := err == nil && id > 0
	if !isID || !b.Grouped() || namesSite {
		var tab browser.Tab
		tab, err = findTab(ctx, b, named, current.Tab)
		id = tab.ID
		if namesSite && err == nil {
			t.borrowed = siteOf(tab)
		}
	}
	if err != nil {
		return browser.Report{}, err
	}
	report, err := work(id)
	if session.OutcomeOf(err) == session.ToolError {
		if group, unread := b.Group(ctx); unread == nil && !slices.ContainsFunc(group, func(tab browser.Tab) bool { return tab.ID == id }) {
			err = noTab(named, id, group)
		}
	}
	if (named == "" || id == current.ID) && session.OutcomeOf(err) != session.Unknown {
		var now currenttab.Tab
		if !t.closes || err != nil {
			now = toRemember(ctx, b, id)
		}
		_ = store.Used(current, now) // if its new address cannot be noted, the next command may refuse the tab
	}
	return report, err
}

func siteOf(tab browser.Tab) string {
	if address, err := url.Parse(guard.ShortURL(tab.URL)); err == nil && address.Host != "" {
		return guard.Line(address.Host)
	}
	return guard.Line(guard.ShortURL(tab.URL))
}

func findTab(ctx context.Context, b *browser.Browser, named string, saved currenttab.Tab) (browser.Tab, error) {
	group, err := b.Group(ctx)
	if session.OutcomeOf(err) == session.Unknown {
		err = session.NotSent.Errorf("cannot list the tabs: %w", err)
	}
	if err != nil {
		return browser.Tab{}, err
	}
	id, notID := strconv.ParseInt(named, 10, 32)
	if named == "" && b.Grouped() {
		id, notID = saved.ID, nil
	} else if named == "" {
		id, notID = saved.IDAmong(group), nil
	}
	matches := slices.DeleteFunc(slices.Clone(group), func(tab browser.Tab) bool {
		if notID == nil {
			return tab.ID != id
		}
		return !strings.Contains(strings.ToLower(tab.Title+"\n"+tab.URL), strings.ToLower(named))
	})
	if whole := slices.DeleteFunc(slices.Clone(matches), func(tab browser.Tab) bool { return tab.Title != named && tab.URL != named }); len(whole) > 0 {
		matches = whole
	}
	switch len(matches) {
	case 0:
		return browser.Tab{}, noTab(named, saved.ID, group)
	case 1:
		return matches[0], nil
	}
	return browser.Tab{}, session.ToolError.Errorf("%d tabs match %q, so nothing was done. Name one by its id:%s", len(matches), named, listTabs(matches))
}

func noTab(named string, current int64, group browser.Group) error {
	reason := "there is no current tab"
	if named != "" {
		reason = fmt.Sprintf("no tab of the group matches %q", named)
	} else if current != 0 {
		reason = fmt.Sprintf("the current tab, %d, has been closed or has left the group", current)
	}
	if len(group) == 0 {
		return session.ToolError.Errorf("%s; `cic open URL` opens one", reason)
	}
	return session.ToolError.Errorf("%s; `cic open URL` opens one, and --tab names one of these:%s", reason, listTabs(group))
}

func listTabs(tabs browser.Group) (text string) {
	for _, tab := range tabs {
		text += fmt.Sprintf("\n  %d %q %s", tab.ID, guard.ShortURLs(tab.Title), guard.Line(guard.ShortURL(tab.URL)))
	}
	return text
}
