package ui

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/action"
	"cic/ui/internal/input"
	"cic/ui/internal/overlay"
)

func (m *model) push(o overlay.Overlay) { m.overlays = append(m.overlays, o) }

// typingPause is how long the keyboard must have been still before a question appears unasked.
const typingPause = 400 * time.Millisecond

// interject opens an overlay that the user did not ask for. It waits, so that keys already on their way cannot answer it.
func (m *model) interject(o overlay.Overlay) { m.interjections = append(m.interjections, o) }

func (m *model) showInterjections() {
	if time.Since(m.lastKey) >= typingPause {
		m.overlays, m.interjections = append(m.overlays, m.interjections...), nil
	}
}

func (m *model) dismiss(o overlay.Overlay) {
	same := func(other overlay.Overlay) bool { return other == o }
	m.overlays, m.interjections = slices.DeleteFunc(m.overlays, same), slices.DeleteFunc(m.interjections, same)
}

func (m *model) topOverlay() overlay.Overlay {
	if len(m.overlays) == 0 {
		return nil
	}
	return m.overlays[len(m.overlays)-1]
}

func (m *model) keys(message tea.KeyMsg) {
	for _, key := range input.Split(message, m.meansAlt) {
		m.key(key)
		m.reconcile()
	}
}

// meansAlt tells an Alt chord from an Esc and a key that came together.
func (m *model) meansAlt(name string) bool {
	_, bound := m.actions.Find(name, m.focused())
	return bound || strings.Contains(" alt+backspace alt+left alt+right alt+delete ", " "+name+" ")
}

// key goes to the top overlay, else to an action of the focused pane, else to the form's text.
func (m *model) key(key tea.KeyMsg) {
	m.notice, m.lastKey = notice{}, time.Now()
	a, bound := m.actions.Find(key.String(), m.focused())
	top := m.topOverlay()
	switch {
	case slices.Contains(m.interjections, m.browsing.dialog): // the key was meant for a page that is now blocked
	case top != nil && (a.ID != "record" || key.Type == tea.KeyRunes):
		if key.Type == tea.KeyCtrlC {
			key = tea.KeyMsg{Type: tea.KeyEsc}
		}
		if top.Key(key) {
			m.dismiss(top)
		}
	case bound && !key.Paste:
		m.run(a)
	case m.focused() == formPane:
		m.form.Key(key)
	}
}

func (m *model) run(a action.Action) {
	if reason := a.Reason(); reason != "" {
		m.warn(a.Label + ": " + reason)
		return
	}
	a.Run()
}

// activate does what Enter does in the focused pane.
func (m *model) activate() {
	for _, id := range []string{"browse", "tab-menu", "act", "entry", "compose", "edit-call"} {
		if a := m.actions.Get(id); a.Scope&m.focused() != 0 && m.focused()&(entryPane|resultPane|detailPane) == 0 {
			m.run(a)
			return
		}
	}
}

func (m *model) filterable() overlay.Filterable {
	pane, _ := m.pane(m.focused()).(overlay.Filterable)
	return pane
}

func (m *model) filter() {
	if m.focused() == shotPane {
		m.showOutline()
	}
	if pane := m.filterable(); pane != nil {
		m.push(overlay.NewFilter(pane, m.activate))
	}
}

func (m *model) move(rows int) func() { return func() { m.pane(m.focused()).Move(rows) } }

func (m *model) turnPage(direction int) func() {
	return func() {
		shown := m.arrangement().shown()
		m.move(direction * max(1, shown[indexOf(shown, m.focused())].Inner().H-1))()
	}
}

// back closes the innermost thing.
func (m *model) back() {
	switch pane := m.filterable(); {
	case pane != nil && pane.Filter() != "":
		pane.SetFilter("")
	case m.zoomed:
		m.zoomed = false
	case m.view == pageView && m.browsing.showResult:
		m.browsing.showResult = false
	case m.view == pageView && m.drawer.Open:
		m.drawer.Open = false
	case m.view == pageView && m.browsing.mode >= textMode:
		m.showOutline()
	case m.focused() == formPane:
		m.closeForm()
	case m.adoption != nil:
		m.cancelAdoption()
	case m.focused()&(resultPanes|detailPane|stderrPane) != 0:
		m.focus[m.view] = m.arrangement().panes()[0].id
	}
}

// interrupt cancels the innermost running thing, and quits only when there is none.
func (m *model) interrupt() {
	switch {
	case m.jobs.running != nil:
		m.jobs.abandon()
	case m.adoption != nil:
		m.cancelAdoption()
	case m.focused() == formPane:
		m.closeForm()
	case m.recording.recorder != nil:
		m.toggleRecording()
	default:
		m.quit()
	}
}
