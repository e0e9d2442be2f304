package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/history"
	"cic/ui/internal/theme"
)

// notice is what the status line says until the next key.
type notice struct {
	role theme.Role
	text string
}

func (m *model) inform(text string) { m.notice = notice{theme.Plain, text} }

func (m *model) succeed(text string) { m.notice = notice{theme.Good, "✓ " + text} }

func (m *model) warn(text string) {
	if text != "" {
		m.notice = notice{theme.Warning, "⚠ " + sentence(text)}
	}
}

func (m *model) fail(err error) {
	// A link in trouble has a message of its own, with the way out.
	if m.link.state == ready || session.OutcomeOf(err) == session.NotSent {
		m.notice = notice{theme.Bad, strings.TrimSpace("✗ " + sentence(err.Error()) + " " + browser.Hint(err))}
	}
}

func (m *model) report(err error, done string) {
	if err != nil {
		m.fail(err)
	} else {
		m.succeed(done)
	}
}

func sentence(text string) string {
	text = strings.TrimSpace(text[:min(len(text), 2000)])
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size > 0 && !strings.ContainsAny(word, "_./:") && word != "cic" {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".!?…", last) {
		text += "."
	}
	return text
}

// say fills in the key of each {action-id}, so that advice follows the user's bindings.
func (m *model) say(text string) string {
	for _, a := range m.actions {
		if strings.Contains(text, a.ID) {
			text = strings.ReplaceAll(text, "{"+a.ID+"}", a.KeyName())
		}
	}
	return text
}

const statusRows = 3

// status gives at least one row. Rows beyond the first cover the bottom of the panes.
func (m *model) status(f draw.Frame) []string {
	n, l := m.notice, m.link
	switch running := m.jobs.running; {
	case running != nil && (n.text == "" || time.Since(running.started) > 300*time.Millisecond):
		n = notice{theme.Accent, history.Spinner() + " " + running.label + "…"}
		if took := time.Since(running.started); took > time.Second {
			n.text += m.say(fmt.Sprintf(" %.0f s · {cancel} abandons it", took.Seconds()))
		}
	case n.text != "":
	case l.state == held:
		n = notice{theme.Warning, "? " + l.err.Error() + m.say(". Check the browser, then press {reconnect} to reconnect.")}
	case l.state == noBrowserBehind:
		n = notice{theme.Bad, "✗ " + browser.Hint(l.err) + m.say(" {reconnect} tries again; {bridge} switches bridge.")}
	case l.state == down && (len(m.group.Tabs()) > 0 || !m.onScreen(groupPane)):
		n = notice{theme.Bad, "✗ " + sentence(l.err.Error()) + m.say(" {reconnect} reconnects; {bridge} switches bridge; {doctor} diagnoses.")}
	case m.adoption != nil && (m.view != tabsView || !m.onScreen(resultPane)):
		n = notice{theme.Accent, m.adoption.progress()}
	}
	rows := f.Paragraph(n.role, f.Safe(n.text))
	return rows[:min(len(rows), statusRows)]
}
