// Package bridges holds the actions for the connection itself: reconnecting, switching and diagnosing.
package bridges

import (
	"context"
	"fmt"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
	"cic/ui/internal/widgets/pager"
)

// Bridge is one entry of the picker. One without a name only tells of a config that cannot be read.
type Bridge struct {
	Name string
	// Note says what the bridge drives, or why it is not available.
	Note      string
	Available bool
	// Disclosure, if set, is what the bridge would run. The user must agree to it first.
	Disclosure string
}

// Menu offers the bridges. Its functions are called in the background.
type Menu struct {
	Env  view.Env
	List func(context.Context) []Bridge
	// Doctor itself is called in Update, and what it returns in the background.
	Doctor  func(bridge string) func(context.Context) string
	Approve func(disclosure string) error
}

// Actions are the keys for the connection.
func (m Menu) Actions() []action.Action {
	l := m.Env.Link
	return action.Section(action.Everywhere,
		action.Action{ID: "reconnect", Keys: action.Keys("R"), Label: "Reconnect", Scope: view.NotTyping, Run: func() { l.Connect(l.Name()) }},
		action.Action{ID: "bridge", Keys: action.Keys("B"), Label: "Switch bridge", Scope: view.NotTyping, Run: m.pickBridge},
		action.Action{ID: "browser", Keys: action.Keys("W"), Label: "Choose among the bridge's browsers", Scope: view.NotTyping,
			Disabled: l.Needs(browser.ListBrowsers), Run: m.pickBrowser},
		action.Action{ID: "doctor", Keys: action.Keys("D"), Label: "Diagnose the set-up", Scope: view.NotTyping, Run: m.diagnose},
	)
}

func (m Menu) pickBridge() {
	l := m.Env.Link
	m.Env.Loop.Spawn(func() func() {
		bridges := m.List(m.Env.Loop.Context())
		return func() {
			var items []overlay.Item
			for _, bridge := range bridges {
				item := overlay.Item{
					Label: bridge.Name, Note: bridge.Note, Dim: !bridge.Available, Current: bridge.Name == l.Name(),
					Run: func() { m.use(bridge) },
				}
				switch {
				case item.Current:
					item.Key = "in use"
				case bridge.Name == "":
					item.Label = "(unreadable)"
				case bridge.Available && bridge.Disclosure != "":
					item.Key = "asks first"
				case bridge.Available:
					item.Key = "available"
				}
				items = append(items, item)
			}
			m.Env.Overlays.Push(overlay.NewPicker("Switch bridge", items))
		}
	})
}

// use connects to a bridge, once the user has agreed to one that a project's folder defines.
func (m Menu) use(bridge Bridge) {
	switch {
	case bridge.Name == "":
		m.Env.Status.Warn(bridge.Note)
	case bridge.Disclosure == "":
		m.Env.Link.Connect(bridge.Name)
	default:
		const preface = "Someone else may have written this project's config. It will be used as below, now and until it changes.\n\n"
		text := overlay.NewText("Use the bridge "+bridge.Name+"?", pager.Lines(theme.Plain, preface+bridge.Disclosure, true))
		m.Env.Overlays.Push(text.Agreeing("use it", func() { m.approve(bridge) }))
	}
}

func (m Menu) approve(bridge Bridge) {
	m.Env.Loop.Spawn(func() func() {
		if err := m.Approve(bridge.Disclosure); err != nil {
			return func() { m.Env.Status.Warn(err.Error()) }
		}
		return func() { m.Env.Link.Connect(bridge.Name) }
	})
}

func (m Menu) pickBrowser() {
	l, b := m.Env.Link, m.Env.Link.Browser()
	l.Jobs().Do("Listing browsers", func(ctx context.Context) func() {
		devices, err := b.Devices(ctx)
		if err != nil {
			return func() { l.Fail(err) }
		}
		return func() { m.offer(devices) }
	})
}

func (m Menu) offer(devices []browser.Device) {
	if len(devices) < 2 {
		m.Env.Status.Inform(fmt.Sprintf("The bridge reports %d browser, so there is nothing to choose from.", len(devices)))
		return
	}
	var items []overlay.Item
	for _, device := range devices {
		item := overlay.Item{Label: device.Name, Note: device.ID, Current: device.InUse, Run: func() {
			m.Env.Link.Perform(browser.Action{Verb: browser.SelectBrowser, Ref: device.ID}, "Switching browser", "Now driving "+device.Name)
		}}
		if device.InUse {
			item.Key = "in use"
		}
		items = append(items, item)
	}
	m.Env.Overlays.Push(overlay.NewPicker("Choose a browser", items))
}

func (m Menu) diagnose() {
	report, check := overlay.NewText("Doctor", pager.Lines(theme.Muted, "Checking…", true)), m.Doctor(m.Env.Link.Name())
	m.Env.Overlays.Push(report)
	m.Env.Loop.Spawn(func() func() {
		lines := pager.Lines(theme.Plain, strings.TrimSpace(check(m.Env.Loop.Context())), false)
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
