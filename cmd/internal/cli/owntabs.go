package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
	"cic/session/handover"
	"cic/session/opentabs"
)

// ownTabs reaches the person's tabs outside the group, for one command. Only a person at a terminal takes one. Any other
// caller asks for it.
type ownTabs struct {
	*link
	conn *bridge.Conn
}

// ownTab is one of them, and the host that has it.
type ownTab struct {
	browser.Tab
	host, device string
}

// chooseBuiltin is choose for a command that has no use for a browser which is not running yet.
func (l *link) chooseBuiltin() (err error) {
	if l.cfg, l.choice, err = l.flags.choose(); err != nil {
		return err
	}
	return l.needBuiltin()
}

func (l *link) needBuiltin() (err error) {
	switch hasHost := len(l.hosts()) > 0; {
	case l.choice.FellThrough && !hasHost:
		err = errors.New("your browser is not connected to cic yet: run `cic` and press I, or run `cic setup`")
	case !l.choice.Builtin():
		err = fmt.Errorf("only the chrome and private bridges can reach a tab outside their group, and this is %s", l.choice.Name)
	case l.choice.Name == bridge.Private && !hasHost:
		err = errors.New("the private browser is not running, so it has no tab")
	default:
		return nil
	}
	return exitWith(session.NotSent.Errorf("%w", err))
}

// hosts names those of the chosen bridge.
func (l *link) hosts() []string {
	return slices.DeleteFunc(bridge.Hosts(l.cfg.Paths), func(host string) bool {
		return !l.choice.Builtin() || (host == bridge.Private) != (l.choice.Name == bridge.Private)
	})
}

func (l *link) visit(ctx context.Context, host string) (*bridge.Conn, error) {
	return bridge.Visit(ctx, l.cfg, host, bridge.Options{Options: session.Options{Version: buildVersion(), Timeout: time.Duration(l.timeout)}, Client: "cli"})
}

func (o ownTabs) mayTake() bool {
	return !o.cfg.GuardHome().ForAgent && slices.ContainsFunc([]*os.File{os.Stdin, os.Stderr, os.Stdout}, console.IsTerminal)
}

// find takes an id or some words, and without any the tab in front.
func (o ownTabs) find(ctx context.Context, words string) (ownTab, error) {
	var all []ownTab
	var front ownTab
	var frontAt time.Time
	for _, host := range o.hosts() {
		conn, err := o.visit(ctx, host)
		if err != nil {
			continue // a browser that was killed leaves its socket
		}
		live, err := opentabs.Read(ctx, conn)
		conn.Close()
		if err != nil {
			return ownTab{}, err
		}
		for _, window := range live.Windows {
			for _, tab := range window.Tabs {
				all = append(all, ownTab{browser.Tab{ID: tab.ID, Title: tab.Title, URL: tab.URL}, host, live.Device})
				if tab.ID == live.Front && live.FrontAt.After(frontAt) {
					front, frontAt = all[len(all)-1], live.FrontAt
				}
			}
		}
	}
	switch {
	case words != "":
		return onlyMatch(all, words)
	case front.ID == 0:
		return front, session.ToolError.Errorf("no tab is in front: the browser has no window open, or the last used is incognito")
	case front.Internal():
		return front, session.ToolError.Errorf("the tab in front shows one of the browser's own pages, which no extension may read")
	}
	return front, nil
}

func onlyMatch(all []ownTab, words string) (ownTab, error) {
	matches := slices.DeleteFunc(slices.Clone(all), func(tab ownTab) bool { return strconv.FormatInt(tab.ID, 10) != words })
	if len(matches) == 0 {
		matches = slices.DeleteFunc(all, func(tab ownTab) bool { return !handover.Matches(words, tab.Title, tab.URL) })
	}
	matches = slices.DeleteFunc(matches, func(tab ownTab) bool { return tab.Internal() })
	var listed browser.Group
	for _, tab := range matches {
		listed = append(listed, tab.Tab)
	}
	switch len(matches) {
	case 0:
		return ownTab{}, session.ToolError.Errorf("no open web page matches %q; `cic tabs` lists them", words)
	case 1:
		return matches[0], nil
	}
	return ownTab{}, session.ToolError.Errorf("%d tabs match %q, so none was adopted. Name one by its id:%s", len(matches), words, listTabs(listed))
}

// adopt brings a tab into the group. isNew is false for one that was there already.
func (o ownTabs) adopt(ctx context.Context, words, reason string) (tab browser.Tab, isNew bool, err error) {
	b := browser.New(o.conn, nil)
	before, unreadable := b.Group(ctx) // among several browsers, none may be selected yet
	var id int64
	if o.mayTake() {
		id, err = o.take(ctx, b, words, unreadable != nil)
	} else {
		id, err = o.ask(ctx, words, reason)
	}
	if err != nil {
		return tab, false, err
	}
	now, err := b.Group(ctx)
	tab, _ = now.Find(id)
	tab.ID = id
	_, wasThere := before.Find(id)
	return tab, !wasThere, err
}

// take first selects the tab's browser if there are several, or if the group cannot be read because its own is closed.
func (o ownTabs) take(ctx context.Context, b *browser.Browser, words string, groupUnreadable bool) (int64, error) {
	tab, err := o.find(ctx, words)
	mustSelect := o.choice.Name == bridge.Chrome && (groupUnreadable || len(o.hosts()) != 1)
	if err == nil && mustSelect {
		_, err = b.Do(ctx, browser.Action{Verb: browser.SelectBrowser, Ref: tab.device})
	}
	if err == nil {
		_, err = b.Do(ctx, browser.Action{Verb: browser.Take, Tab: tab.ID})
	}
	return tab.ID, err
}

func (o ownTabs) ask(ctx context.Context, words, reason string) (int64, error) {
	limit := min(max(time.Duration(o.timeout), time.Second), handover.LongestWait)
	arguments, _ := json.Marshal(struct { // they are plain values
		Reason  string  `json:"reason"`
		Words   string  `json:"words"`
		Timeout float64 `json:"timeout"`
	}{reason, words, limit.Seconds()})
	result, err := o.conn.Call(ctx, session.Call{Tool: handover.RequestTab, Args: arguments, Timeout: limit + usualTimeout})
	if err != nil {
		return 0, session.OutcomeOf(err).Errorf("only a person at a terminal may take a tab, so cic asked for one with %s: %w", handover.RequestTab, err)
	}
	var effects struct{ NewTabs [1]int64 }
	err = json.Unmarshal(result.Meta["cic/effects"], &effects)
	return effects.NewTabs[0], err
}

// readFront runs read with a connection that can read the tab in front, and leaves that tab as it was.
func (o ownTabs) readFront(ctx context.Context, read func(conn *bridge.Conn, tab int64) error) error {
	if !o.mayTake() {
		tab, isNew, err := o.adopt(ctx, "", "It wants to read the tab that you are looking at, once.")
		if err != nil {
			return exitWith(err)
		}
		err = read(o.conn, tab.ID)
		if isNew {
			_, _ = browser.New(o.conn, nil).Do(context.WithoutCancel(ctx), browser.Action{Verb: browser.Release, Tab: tab.ID}) // or else it goes back when the caller ends
		}
		return err
	}
	tab, err := o.find(ctx, "")
	if err != nil {
		return exitWith(err)
	}
	conn, err := o.visit(ctx, tab.host)
	if err != nil {
		return exitWith(err)
	}
	defer conn.Close()
	if err := handover.Peek(ctx, conn, tab.ID); err != nil {
		return exitWith(err)
	}
	return read(conn, tab.ID)
}
