package ui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
	"cic/ui/internal/page"
)

// passKeys sends every key but Esc to the page.
func (m *model) passKeys() {
	tab := m.currentTab().ID
	// The focus can move into a password field at any key, so on a page with one, all typing is private.
	hasPassword := func() bool { return slices.ContainsFunc(m.outline.Page.Elements, page.Secret) }
	m.recording.secret = hasPassword()
	mode := &overlay.Mode{Name: "KEYS", Message: "What you type goes to the page.", Hints: []draw.Hint{{Key: "Esc", Does: "stop"}}}
	mode.Handle = func(key tea.KeyMsg) bool {
		switch {
		case key.Type == tea.KeyEsc:
			m.recording.secret = false
			return true
		case m.currentTab().ID != tab || m.needsBridge() != "":
			// Leaving the mode by itself would turn the rest of the typing into commands.
			mode.Message = "The tab or the bridge has gone, so keys go nowhere."
			return false
		}
		m.recording.secret = m.recording.secret || hasPassword()
		action := browser.Action{Verb: browser.Press, Tab: tab, Text: pageKey(key)}
		if (key.Type == tea.KeyRunes || key.Type == tea.KeySpace) && !key.Alt {
			action.Verb, action.Text, action.Private = browser.Type, string(key.Runes), m.recording.secret
		}
		m.passKey(action)
		return false
	}
	m.push(mode)
}

// passKey reads the page again only when no other key is waiting, so that typing keeps up.
func (m *model) passKey(action browser.Action) {
	b, step := m.link.browser, m.step(nil)
	m.do("Typing", func(ctx context.Context) func() {
		report, err := b.Do(step.in(ctx), action)
		return func() {
			if m.answerDialog(action.Tab, report.Dialog); err != nil {
				m.jobs.waiting = nil
				m.fail(err)
			}
			if report.Dialog == nil {
				m.browsing.asked = wanted{}
			}
		}
	})
}

// pageKey spells a key as browsers do.
func pageKey(key tea.KeyMsg) string {
	name := key.String()
	start := strings.LastIndex(name[:len(name)-1], "+") + 1
	modifiers, bare := name[:start], name[start:]
	if known, differs := map[string]string{
		"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight", "pgup": "PageUp", "pgdown": "PageDown", " ": "Space",
	}[bare]; differs {
		return modifiers + known
	}
	if len(bare) > 1 && bare[0] < 0x80 {
		bare = strings.ToUpper(bare[:1]) + bare[1:]
	}
	return modifiers + bare
}
