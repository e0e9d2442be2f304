package page

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/element"
	"cic/ui/internal/overlay"
)

// passKeys sends every key but Esc to the page.
func (v *View) passKeys() {
	tab := v.env.Link.Current().ID
	// The focus can move into a password field at any key, so on a page with one, all typing is private.
	hasPassword := func() bool { return slices.ContainsFunc(v.outline.Page.Elements, element.Secret) }
	mode := &overlay.Mode{Name: "KEYS", Private: hasPassword(), Message: "What you type goes to the page.", Hints: []draw.Hint{{Key: "Esc", Does: "stop"}}}
	mode.Handle = func(key tea.KeyMsg) bool {
		switch {
		case key.Type == tea.KeyEsc:
			return true
		case v.env.Link.Current().ID != tab || v.env.Link.NeedsBridge() != "":
			// Leaving the mode by itself would turn the rest of the typing into commands.
			mode.Message = "The tab or the bridge has gone, so keys go nowhere."
			return false
		}
		mode.Private = mode.Private || hasPassword()
		action := browser.Action{Verb: browser.Press, Tab: tab, Text: pageKey(key)}
		if (key.Type == tea.KeyRunes || key.Type == tea.KeySpace) && !key.Alt {
			action.Verb, action.Text, action.Private = browser.Type, string(key.Runes), mode.Private
		}
		v.passKey(action)
		return false
	}
	v.env.Overlays.Push(mode)
}

// passKey reads the page again only when no other key is waiting, so that typing keeps up.
func (v *View) passKey(action browser.Action) {
	b, step := v.env.Link.Browser(), v.step(nil)
	v.stopBackground()
	v.env.Link.Do("Typing", func(ctx context.Context) func() {
		report, err := b.Do(step.In(ctx), action)
		return func() {
			if v.answerDialog(action.Tab, report.Dialog); err != nil {
				v.env.Link.DropWaiting()
				v.env.Link.Fail(err)
			}
			if report.Dialog == nil {
				v.asked = wanted{}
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
