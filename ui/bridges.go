package ui

import (
	"context"
	"fmt"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/overlay"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// advise tells the empty panes what the user can do next.
func (m *model) advise() {
	l := m.link
	recovery := m.say("\n\n{reconnect} try again · {bridge} switch bridge · {doctor} diagnose")
	var advice string
	switch {
	case l.state == connecting:
		advice = fmt.Sprintf("Connecting to %s…", l.name)
	case l.state == noBrowserBehind:
		advice = "Claude's extension is not connected." + recovery
	case l.state == down:
		advice = sentence(l.err.Error()) + recovery
	case !l.browser.Recognised():
		advice = m.say("This bridge has no browser tools that cic knows. {view-tools} shows what it has.")
	case l.pollErr != nil:
		advice = "The group cannot be read: " + l.pollErr.Error() + recovery
	case l.shownRead == 0:
		advice = "Reading the group…"
	case l.browser.Grouped():
		advice = m.say("No tabs in the group yet.\n\n{open}  open a URL\n{adopt}  adopt an open tab")
	default:
		advice = m.say("No tabs yet.\n\n{open}  open a URL")
	}
	m.group.Advice = guard.Text(guard.ShortURLs(advice))
	if m.tools.Advice = m.group.Advice; l.state == ready {
		m.tools.Advice = "This bridge offers no tools."
	}
}

func (m *model) pickBridge() {
	m.spawn(func() func() {
		bridges := m.options.Bridges(m.ctx)
		return func() {
			var items []overlay.Item
			for _, bridge := range bridges {
				item := overlay.Item{Label: bridge.Name, Note: bridge.Note, Dim: !bridge.Available, Run: func() { m.connect(bridge.Name) }}
				if item.Current = bridge.Name == m.link.name; item.Current {
					item.Key = "in use"
				} else if bridge.Available {
					item.Key = "available"
				}
				items = append(items, item)
			}
			m.push(overlay.NewPicker("Switch bridge", items))
		}
	})
}

func (m *model) pickBrowser() {
	b := m.link.browser
	m.do("Listing browsers", func(ctx context.Context) func() {
		devices, err := b.Devices(ctx)
		return func() {
			if err != nil {
				m.fail(err)
				return
			}
			if len(devices) < 2 {
				m.inform(fmt.Sprintf("The bridge reports %d browser, so there is nothing to choose from.", len(devices)))
				return
			}
			var items []overlay.Item
			for _, device := range devices {
				item := overlay.Item{Label: device.Name, Note: device.ID, Current: device.InUse, Run: func() {
					m.perform(browser.Action{Verb: browser.SelectBrowser, Ref: device.ID}, "Switching browser", "Now driving "+device.Name)
				}}
				if device.InUse {
					item.Key = "in use"
				}
				items = append(items, item)
			}
			m.push(overlay.NewPicker("Choose a browser", items))
		}
	})
}

// perform runs one action as a job, and says so when it is done.
func (m *model) perform(action browser.Action, doing, done string) {
	b := m.link.browser
	m.do(doing, func(ctx context.Context) func() {
		_, err := b.Do(ctx, action)
		return func() { m.report(err, done) }
	})
}

func (m *model) diagnose() {
	report, name := overlay.NewText("Doctor", viewer.Lines(theme.Muted, "Checking…", true)), m.link.name
	m.push(report)
	m.spawn(func() func() {
		lines := viewer.Lines(theme.Plain, strings.TrimSpace(m.options.Doctor(m.ctx, name)), false)
		for i, line := range lines {
			for symbol, role := range map[string]theme.Role{"✓": theme.Good, "✗": theme.Bad, "⚠": theme.Warning, "!": theme.Warning} {
				if strings.HasPrefix(strings.TrimSpace(line.Text), symbol) {
					lines[i].Head, lines[i].HeadRole = strings.Index(line.Text, symbol)+len(symbol), role
				}
			}
		}
		return func() { report.Show(lines) }
	})
}
