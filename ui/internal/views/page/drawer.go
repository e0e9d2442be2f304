package page

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"cic/session/browser"
	"cic/ui/internal/calls"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/list"
	"cic/ui/internal/widgets/overlay"
	"cic/ui/internal/widgets/pager"
)

// drawer shows a tab's console messages or its network requests.
type drawer struct {
	list.List[browser.Entry]
	env   view.Env
	panes *panes
	// verb is ReadConsole or ReadNetwork while the drawer is open.
	verb  browser.Verb
	open  bool
	count int
	// logged is set once the entries have been read by a call in the log.
	logged, reading bool
	throttle        throttle
}

// toggle closes the drawer if it is in sight and shows what the verb reads, and otherwise opens it on that.
func (d *drawer) toggle(verb browser.Verb, covered bool) {
	d.open = !d.open || d.verb != verb || covered
	d.verb, d.logged = verb, false
	d.SetFilter("")
	d.set(nil)
	if d.open {
		d.throttle.reset()
		d.env.Link.Notices().Add(browser.LogsChanged)
		d.env.Panes.Show(view.Page, view.DrawerPane)
	}
}

func (d *drawer) update() {
	l := d.env.Link
	due := d.open && !d.reading && l.Notices().Pending(browser.LogsChanged)
	if !due || !l.CanPollPage() || !d.throttle.allows(d.env.Loop) {
		return
	}
	b, notices, verb, tab, started := l.Browser(), l.Notices(), d.verb, l.Current().ID, time.Now()
	purpose := d.panes.step(nil)
	purpose.Incidental, purpose.HidePasswords, purpose.Poll = true, true, d.logged
	d.reading, d.logged = true, true
	l.Spawn(func(ctx context.Context) func() {
		notices.Clear(browser.LogsChanged)
		entries, err := b.Entries(purpose.In(ctx), verb, tab)
		return func() {
			d.reading = false
			d.throttle.spend(time.Since(started))
			if err == nil && verb == d.verb && tab == l.Current().ID {
				d.set(entries)
			} else if err != nil && !purpose.Poll {
				l.Fail(err)
			}
		}
	})
}

// set replaces the entries, and follows the newest unless an older one is selected.
func (d *drawer) set(entries []browser.Entry) {
	following := d.count == 0 || d.SelectedKey() == strconv.Itoa(d.count-1)
	rows := make([]list.Row[browser.Entry], len(entries))
	for i, entry := range entries {
		rows[i] = list.Row[browser.Entry]{Key: strconv.Itoa(i), Search: strings.ToLower(entry.Text), Value: entry}
	}
	d.count = len(entries)
	d.SetRows(rows)
	if following && d.Filter() == "" {
		d.Select(strconv.Itoa(d.count - 1))
	}
}

func (d *drawer) View(f draw.Frame) (title, note string, lines []string) {
	name := "Console"
	if d.verb == browser.ReadNetwork {
		name = "Network"
	}
	title = f.Paint(theme.Strong, fmt.Sprintf("%s (%d)", name, d.count))
	if d.count == 0 {
		return title, "", f.Paragraph(theme.Muted, "Nothing yet. A bridge may start listening only when first asked: reload the page to see it all.")
	}
	return title, d.Note(f, f.H), d.Draw(f, func(entry browser.Entry) string {
		if entry.Failed {
			return f.Paint(theme.Bad, "✗ "+f.Safe(entry.Text))
		}
		return "  " + f.Safe(entry.Text)
	})
}

func (d *drawer) cannotOpenEntry() string {
	if _, selected := d.Selected(); !selected || d.verb == browser.ReadConsole {
		return action.Unless(selected, "nothing is selected")
	}
	return d.env.Link.NeedsTab(browser.ReadRequest)()
}

func (d *drawer) openEntry() {
	env := d.env
	entry, _ := d.Selected()
	b, tab, fullURLs := env.Link.Browser(), env.Link.Current().ID, env.Display.FullURLs
	if d.verb == browser.ReadConsole {
		env.Overlays.Push(overlay.NewText("Console message", pager.Lines(theme.Plain, entry.Text, fullURLs)))
		return
	}
	env.Link.Jobs().Do("Reading the request", func(ctx context.Context) func() {
		report, err := b.Do(calls.Purpose{HidePasswords: true}.In(ctx), browser.Action{Verb: browser.ReadRequest, Tab: tab, Ref: entry.ID})
		if err != nil {
			return func() { env.Link.Fail(err) }
		}
		lines := pager.Pretty(theme.Plain, report.Text, fullURLs)
		return func() { env.Overlays.Push(overlay.NewText("Request", lines)) }
	})
}
