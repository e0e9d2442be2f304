package tabs

import (
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/calls"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/display/draw"
)

func isWebURL(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}

// interpret tells an address from words to search for, as a browser's address bar does.
func (v *View) interpret(text string) (browser.Action, error) {
	address, isAddress := withScheme(text)
	switch {
	case text == "":
		return browser.Action{}, errors.New("type an address such as example.com, or words to search for")
	case isAddress:
	case v.options.SearchURL != "":
		address = strings.Replace(v.options.SearchURL, "%s", url.QueryEscape(text), 1)
	case v.env.Link.Browser().Lacks(browser.Search) == "" || v.env.Link.Idle():
		return browser.Action{Verb: browser.Search, Text: text}, nil
	case strings.Contains(text, " "):
		return browser.Action{}, errors.New("this bridge cannot ask the browser's search engine; name one as search in the config")
	}
	return browser.Action{Verb: browser.Navigate, Text: address}, nil
}

// IsAddress reports whether a text can only be one.
func IsAddress(text string) bool {
	_, certain := withScheme(text)
	return certain
}

// withScheme adds the scheme that people leave out, and reports whether the text can only be an address.
func withScheme(text string) (address string, certain bool) {
	scheme, _, _ := strings.Cut(text, ":")
	hasScheme := strings.Contains(text, "://") && !strings.ContainsAny(scheme, "/?# ")
	if hasScheme || scheme == "about" || scheme == "data" {
		return text, true
	}
	host, _, hasPath := strings.Cut(text, "/")
	host, _, _ = strings.Cut(strings.ReplaceAll(host, "#", "?"), "?")
	name, port, err := net.SplitHostPort(host)
	hasPort := err == nil && port != "" && strings.Trim(port, "0123456789") == ""
	if hasPort {
		host = name
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(strings.Trim(host, "[]")) != nil {
		return "http://" + text, true
	}
	dotted := strings.Contains(strings.Trim(host, "."), ".")
	isHost := host != "" && !strings.ContainsAny(host, " :()")
	moreThanAWord := dotted || hasPort || hasPath
	return "https://" + text, isHost && moreThanAWord
}

func (v *View) askToOpen() {
	if v.env.Link.Idle() {
		v.AskAddress("Open in a private browser, without your sign-ins", v.arrivals.open)
		return
	}
	v.AskAddress("Open in a new tab", func(action browser.Action) { v.arrivals.openTab(action, false, "") })
}

// OpenBehind opens a page's link in a new tab, and leaves the current one current.
func (v *View) OpenBehind(address string) {
	if !isWebURL(address) {
		v.env.Status.Warn(v.env.Say("only http and https links open in a new tab; {act} follows any link here"))
		return
	}
	v.arrivals.openTab(browser.Action{Verb: browser.Navigate, Text: address, Private: guard.ShortURL(address) != address}, true, v.env.Say(" in a new tab, which {next-tab} reaches"))
}

// openTab makes a tab for a Navigate or a Search.
func (a *arrivals) openTab(action browser.Action, behind bool, remark string) {
	l := a.env.Link
	b, adopter, readGroup := l.Browser(), l.Adopter(), l.GroupReader()
	first, shown := action.Text, draw.Frame{}.Address(action.Text)
	if action.Verb == browser.Search {
		first, shown = "about:blank", "a search for “"+action.Text+"”"
	} else if a.env.Display.Masked() && action.Private {
		shown = "the tab"
	}
	l.Jobs().Do("Opening "+shown, func(ctx context.Context) func() {
		var records []*history.Record
		opened := adopter.IgnoreNextTab()
		id, report, err := b.Open(calls.Purpose{Records: &records}.In(ctx), first, action.Private)
		opened(id)
		if err == nil && action.Verb == browser.Search {
			action.Tab = id
			report, err = b.Do(ctx, action)
		}
		showGroup, _ := readGroup(ctx)
		return func() {
			showGroup()
			if id != 0 {
				a.opened(id, behind, records)
				noteOpening(records, action, id, report)
			}
			if action.Private {
				err = link.Without(err, first, guard.ShortURL(first))
			}
			l.Report(err, "Opened "+shown+remark)
			if report.Dialog != nil {
				l.Tell(link.Event{Kind: link.DialogOpened, Tab: id, Dialog: report.Dialog})
			}
		}
	})
}

// opened takes note of a new tab, and of the calls that made it.
func (a *arrivals) opened(id int64, behind bool, records []*history.Record) {
	l := a.env.Link
	l.NoteOpened(id)
	if a.showOpened {
		a.tab, a.showOpened = id, false
	}
	if behind {
		l.NoteNewTab(id)
	} else {
		l.MakeCurrent(id)
	}
	for i, record := range records {
		record.Replay, record.Preparing = &browser.Replay{Opens: id}, i < len(records)-1
	}
}

// noteOpening tells a script how to open the tab again. For a search, that is by where it led.
func noteOpening(records []*history.Record, action browser.Action, id int64, report browser.Report) {
	if action.Verb == browser.Search {
		action.Text = report.URL
	}
	step := script.NewStep(browser.Action{Verb: browser.Navigate, Tab: id, Text: action.Text, Private: action.Private}, nil, "")
	step.Opens = true
	if len(records) > 0 {
		records[len(records)-1].Step = step
	}
}

func (v *View) cannotReopen() string {
	entries := v.open.Chosen()
	switch {
	case len(entries) == 0:
		return "no open tab is selected"
	case slices.ContainsFunc(entries, func(entry *tabEntry) bool { return entry.URL == "" }):
		return "Chromium did not save this tab's URL"
	case slices.ContainsFunc(entries, func(entry *tabEntry) bool { return !isWebURL(entry.URL) }):
		return "only http and https pages can be reopened"
	}
	return v.env.Link.Needs(browser.NewTab)()
}

func (v *View) reopen() {
	entries := v.open.Chosen()
	reopen := func() {
		clear(v.open.marked)
		for _, entry := range entries {
			v.arrivals.openTab(browser.Action{Verb: browser.Navigate, Text: entry.URL, Private: true}, false, " afresh: form contents and scroll position are not carried over")
		}
	}
	if len(entries) == 1 {
		v.onceSeen("Reopen %s in the group", entries, reopen)
		return
	}
	v.env.Overlays.Push(v.review("Reopen "+draw.Count(len(entries), "tab")+" in the group?", "", entries, "Yes, reopen", reopen))
}
