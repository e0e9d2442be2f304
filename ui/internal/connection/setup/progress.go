package setup

import (
	tea "github.com/charmbracelet/bubbletea"

	"cic/session/guard"
	"cic/ui/internal/core/status"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
)

const progressWidth = 72

// progress is the overlay that shows what has been done, and what is left to the user, until the extension connects.
type progress struct {
	done   []status.Line
	advice string
	// setsUp is false where a browser is only being started.
	setsUp bool
	keys   []overlay.Choice
}

func (p *progress) report(done string, err error) {
	var line status.Line
	if err != nil {
		line.Warn(err.Error())
	} else {
		line.Succeed(done)
	}
	p.done = append(p.done, line)
}

// Key implements overlay.Overlay.
func (p *progress) Key(key tea.KeyMsg) (done bool) {
	for _, choice := range p.keys {
		if key.String() == choice.Key {
			choice.Run()
		}
	}
	return key.Type == tea.KeyEsc || key.String() == "q"
}

// View implements overlay.Overlay.
func (p *progress) View(f draw.Frame) overlay.View {
	outer := f
	outer.W, outer.Focused = min(f.W, progressWidth), true
	f.W = max(1, outer.W-4)
	var rows []string
	for _, line := range p.done {
		rows = append(rows, f.Paragraph(line.Role, guard.Line(line.Text))...)
	}
	if len(rows) > 0 {
		rows = append(rows, "")
	}
	rows = append(rows, f.Paragraph(theme.Plain, guard.Text(p.advice))...)
	// A low terminal keeps what is left to do.
	rows = rows[max(0, len(rows)-max(1, f.H-2)):]
	outer.H = len(rows) + 2

	var hints []draw.Hint
	for _, choice := range p.keys {
		hints = append(hints, draw.Hint{Key: choice.Key, Does: choice.Label})
	}
	return overlay.View{
		Box:   draw.Box(outer, f.Paint(theme.Strong, title), f.Paint(theme.Accent, "waiting for the extension…"), rows),
		Hints: append(hints, draw.Hint{Key: "Esc", Does: "stop waiting"}),
	}
}
