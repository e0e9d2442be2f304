package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

const currentTabVersion = 1

// currentTab is what `cic open` leaves for later commands, in a file for each bridge.
type currentTab struct {
	Version int   `json:"version"`
	ID      int64 `json:"tabId"`
	// A bridge without a group numbers its tabs afresh at each start. There the tab is also known by its host, a hash of
	// its address, how many tabs were open, and whether it alone had that address.
	Host    string `json:"host,omitempty"`
	Address string `json:"address,omitempty"`
	Tabs    int    `json:"tabs,omitempty"`
	Unique  bool   `json:"unique,omitempty"`
}

func describeTab(tab browser.Tab, among browser.Group) currentTab {
	address, _ := url.Parse(tab.URL)
	return currentTab{
		Version: currentTabVersion, ID: tab.ID, Host: cmp.Or(address, &url.URL{}).Host,
		Address: fmt.Sprintf("%.8x", sha256.Sum256([]byte(tab.URL))), Tabs: len(among),
		Unique: !slices.ContainsFunc(among, func(other browser.Tab) bool { return other.ID != tab.ID && other.URL == tab.URL }),
	}
}

// idAmong returns the tab's id in a fresh list, which may be in another order, or 0 if it cannot be told from the rest.
func (saved currentTab) idAmong(group browser.Group) (id int64) {
	for _, tab := range group {
		now := describeTab(tab, group)
		sameID, sameAddress, sameCount := now.ID == saved.ID, now.Address == saved.Address, now.Tabs == saved.Tabs
		if sameAddress && (sameID || sameCount && saved.Unique && now.Unique) {
			return tab.ID
		}
		if sameID && sameCount && now.Host == saved.Host {
			id = tab.ID
		}
	}
	return id
}

// tabShot is a oneShot on the current tab, or on the one that --tab names.
type tabShot struct {
	oneShot
	tab string
}

func (t *tabShot) register(cmd *cobra.Command) {
	t.oneShot.register(cmd)
	cmd.Flags().Var(word{&t.tab}, "tab", "use the `TAB` with this id, or with this in its title or URL (default: $CIC_TAB, or the current tab)")
}

func (t *tabShot) currentFile() string {
	return filepath.Join(t.cfg.StateDir, "current-tab", fmt.Sprintf("%.8x.json", sha256.Sum256(fmt.Append(nil, t.choice.Name, t.choice.Argv, t.choice.Summary))))
}

func (t *tabShot) current() (saved currentTab, found bool) {
	data, err := os.ReadFile(t.currentFile())
	return saved, err == nil && json.Unmarshal(data, &saved) == nil && saved.Version == currentTabVersion
}

// makeCurrent replaces the file in one step, since other commands may be reading it.
func (t *tabShot) makeCurrent(ctx context.Context, b *browser.Browser, id int64) error {
	saved := currentTab{Version: currentTabVersion, ID: id}
	if !b.Grouped() {
		group, _ := b.Group(ctx) // without it, no later command takes the tab for this one
		if tab, found := group.Find(id); found {
			saved = describeTab(tab, group)
		}
	}
	data, _ := json.Marshal(saved) // strings and numbers always encode
	if err := os.MkdirAll(filepath.Dir(t.currentFile()), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(t.currentFile(), bytes.NewReader(data))
}

// onTab runs work on the command's tab. With an id in hand it asks the bridge nothing first, unless ids cannot be trusted.
func (t *tabShot) onTab(ctx context.Context, b *browser.Browser, work func(id int64) (browser.Report, error)) (browser.Report, error) {
	named := cmp.Or(t.tab, os.Getenv("CIC_TAB"))
	saved, hasCurrent := t.current()
	id, err := strconv.ParseInt(named, 10, 32)
	if named == "" {
		id, err = saved.ID, nil
	}
	if err != nil || id <= 0 || !b.Grouped() {
		id, err = findTab(ctx, b, named, saved)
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
	if hasCurrent && (named == "" || id == saved.ID) && !b.Grouped() && session.OutcomeOf(err) != session.Unknown {
		_ = t.makeCurrent(ctx, b, id) // if its new address cannot be noted, the next command may refuse the tab
	}
	return report, err
}

func findTab(ctx context.Context, b *browser.Browser, named string, saved currentTab) (int64, error) {
	group, err := b.Group(ctx)
	if session.OutcomeOf(err) == session.Unknown {
		err = session.NotSent.Errorf("cannot list the tabs: %w", err)
	}
	if err != nil {
		return 0, err
	}
	id, notID := strconv.ParseInt(named, 10, 32)
	if named == "" {
		id, notID = saved.idAmong(group), nil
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
		return 0, noTab(named, saved.ID, group)
	case 1:
		return matches[0].ID, nil
	}
	return 0, session.ToolError.Errorf("%d tabs match %q, so nothing was done. Name one by its id:%s", len(matches), named, listTabs(matches))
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
