package tabs

import (
	"context"
	"errors"
	"net"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/calls"
	"cic/ui/internal/draw"
	"cic/ui/internal/history"
	"cic/ui/internal/link"
	"cic/ui/internal/overlay"
)

// AskAddress completes from the open tabs, and adds the scheme that people leave out.
// A private address is one that the user chose without seeing all of it, and must stay out of the logs.
func (v *View) AskAddress(title string, load func(url string, private bool)) {
	offered := map[string]bool{}
	private := func(text string) bool { return offered[text] && guard.ShortURL(text) != text }
	v.env.Overlays.Ask("address", &overlay.Prompt{
		Title: title, Verb: "open", Private: private, Placeholder: "a URL, or a word from an open tab",
		Suggest: func(text string) (suggestions []overlay.Suggestion) {
			f := v.env.Display.Frame(v.env.Panes.Width, 1)
			for _, entry := range v.open.Like(text, 30) {
				name, address := v.open.Describe(f, entry)
				if !f.Masked && isWebURL(entry.URL) && entry.URL != text {
					suggestions, offered[entry.URL] = append(suggestions, overlay.Suggestion{Text: entry.URL, Label: name, Note: address}), true
				}
			}
			return suggestions
		},
		Submit: func(text string) error {
			url, err := withScheme(strings.TrimSpace(text))
			if err == nil {
				load(url, private(text))
			}
			return err
		},
	})
}

func isWebURL(url string) bool {
	return strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

func withScheme(address string) (string, error) {
	scheme, _, _ := strings.Cut(address, ":")
	if strings.Contains(address, "://") && !strings.ContainsAny(scheme, "/?#") || scheme == "about" || scheme == "data" {
		return address, nil
	}
	host, _, _ := strings.Cut(address, "/")
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	switch {
	case host == "" || strings.Contains(host, " "):
		return "", errors.New("that is no address; type one such as example.com, or choose an open tab with Tab")
	case host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(strings.Trim(host, "[]")) != nil:
		return "http://" + address, nil
	}
	return "https://" + address, nil
}

func (v *View) askToOpen() {
	v.AskAddress("Open in a new tab", func(url string, private bool) { v.openTab(url, private, "") })
}

func (v *View) openTab(url string, private bool, remark string) {
	l := v.env.Link
	b, adopter, readGroup := l.Browser(), l.Adopter(), l.GroupReader()
	address := draw.Frame{}.Address(url)
	if v.env.Display.Masked() && private {
		address = "the tab"
	}
	l.Do("Opening "+address, func(ctx context.Context) func() {
		var records []*history.Record
		opened := adopter.Disregard()
		id, report, err := b.Open(calls.Purpose{Records: &records}.In(ctx), url, private)
		opened(id)
		showGroup, _ := readGroup(ctx)
		return func() {
			showGroup()
			if id != 0 {
				l.NoteOpened(id)
				l.MakeCurrent(id)
				for i, record := range records {
					record.Replay, record.Preparing = &browser.Replay{Opens: id}, i < len(records)-1
				}
			}
			if private {
				err = link.Without(err, url, guard.ShortURL(url))
			}
			l.Report(err, "Opened "+address+remark)
			if report.Dialog != nil {
				l.Tell(link.Event{Kind: link.DialogOpened, Tab: id, Dialog: report.Dialog})
			}
		}
	})
}

func (v *View) cannotReopen() string {
	switch entry := v.selected(); {
	case entry == nil:
		return "no open tab is selected"
	case entry.URL == "":
		return "Chromium did not save this tab's URL"
	case !isWebURL(entry.URL):
		return "only http and https pages can be reopened"
	}
	return v.env.Link.Needs(browser.NewTab)()
}

func (v *View) reopen() {
	v.openTab(v.selected().URL, true, " afresh: form contents and scroll position are not carried over")
}
