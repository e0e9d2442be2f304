package page

import (
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/pager"
)

// textPane shows a page's plain text.
type textPane struct {
	pager.Pager
	Tab browser.Tab
	// Advice stands in for the text of a page that cannot be read, and Remark says what is true of one that can.
	Advice, Remark string
}

// View draws the pane.
func (t *textPane) View(f draw.Frame) (title, note string, lines []string) {
	lines = t.Pager.View(f)
	if t.Empty() && t.Advice != nothingToShow {
		lines = f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(t.Advice)))
	}
	return heading(f, t.Tab), notes("text", t.Remark, t.Note(f)), lines
}

// notes joins those that are not empty.
func notes(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(note string) bool { return note == "" }), " · ")
}
