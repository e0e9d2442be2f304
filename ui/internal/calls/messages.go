package calls

import (
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session/schema"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/pager"
)

const (
	longestMessage = 64 << 10
	maxMessages    = 1000
	// maxMessageBytes bounds them all together.
	maxMessageBytes = 2 << 20
	// messagePace keeps a bridge that never rests from redrawing the screen for each message.
	messagePace = 100 * time.Millisecond
)

// Messages shows the raw messages to the bridge and from it.
type Messages struct {
	pager.Pager
	fullURLs bool

	mu   sync.Mutex
	kept []*message
	size int
	// fresh is set while kept has changed since the pane was last brought up to date, and watched while that shows.
	fresh, watched bool
}

type message struct {
	sent bool
	at   time.Time
	// text is at most the start of the message, and is empty for a private one.
	text string
	size schema.Size
	// lines are made when first shown, by Update.
	lines []pager.Line
}

// Trace keeps a message. It is for background work.
func (c *Calls) Trace(sent bool, raw []byte) {
	text := strings.ToValidUTF8(string(raw[:min(len(raw), longestMessage)]), "")
	m := &c.Messages
	m.mu.Lock()
	defer m.mu.Unlock()
	added := &message{sent: sent, at: time.Now(), text: c.passwords.Known().Replace(strings.TrimSpace(text)), size: schema.Size(len(raw))}
	m.kept, m.size = append(m.kept, added), m.size+len(added.text)
	for len(m.kept) > maxMessages || m.size > maxMessageBytes {
		m.size -= len(m.kept[0].text)
		m.kept = slices.Delete(m.kept, 0, 1)
	}
	if m.watched && !m.fresh {
		time.AfterFunc(messagePace, func() { c.loop.Post(func() {}) })
	}
	m.fresh = true
}

// forget is for when a message has turned out to hold a password.
func (m *Messages) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.kept, m.size, m.fresh = nil, 0, true
}

// Update brings the pane up to date, if it is showing.
func (m *Messages) Update(showing, fullURLs bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.watched = showing
	if !showing || !m.fresh && m.fullURLs == fullURLs {
		return
	}
	var lines []pager.Line
	for _, kept := range m.kept {
		if kept.lines == nil || m.fullURLs != fullURLs {
			kept.lines = kept.layOut(fullURLs)
		}
		lines = append(lines, kept.lines...)
	}
	m.fresh, m.fullURLs = false, fullURLs
	m.Follow(lines)
}

func (m *message) layOut(fullURLs bool) []pager.Line {
	head := pager.Line{Text: "← received", Role: theme.Muted, HeadRole: theme.Good}
	if m.sent {
		head.Text, head.HeadRole = "→ sent", theme.Accent
	}
	head.Head = len(head.Text)
	head.Text += " " + m.at.Format("15:04:05.000")
	if m.text == "" {
		head.Text += " · not kept, since the call holds a password or a private URL"
		return []pager.Line{head}
	}
	head.Text += " · " + m.size.String()
	if m.size > longestMessage {
		head.Text += ", of which this is the start"
	}
	return append([]pager.Line{head}, pager.Lines(theme.Plain, m.text, fullURLs)...)
}

// View draws the pane.
func (m *Messages) View(f draw.Frame) (title, note string, lines []string) {
	lines = m.Pager.View(f)
	if lines == nil {
		lines = f.Paragraph(theme.Muted, "No messages yet.")
	}
	return f.Paint(theme.Strong, "Raw messages") + f.Paint(theme.Muted, " · without background reads"), m.Note(f), lines
}
