package reader

import (
	"fmt"
	"slices"
	"strings"

	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// View implements view.Pane.
func (p *Pane) View(f draw.Frame) (title, note string, lines []string) {
	title = p.Title(f)
	if p.content == nil || p.length() == 0 {
		return title, p.Remark, f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(p.Advice)))
	}
	paint := painter{
		viewport: &p.viewport, frame: f, typing: p.Typing, needle: p.search.needle, selection: p.selection,
		suggestion: p.Suggestions().Active, labels: &p.labels, labelled: map[*dom.Node]bool{},
	}
	for row := p.top; row < min(p.top+f.H, p.length()); row++ {
		line := paint.drawRow(row)
		lines = append(lines, cut(line, 0, f.W).Paint(f.Theme, f.Links))
	}
	p.drawImages(lines, p.Images)
	return title, p.note(f), lines
}

// Marked implements view.Marked.
func (p *Pane) Marked() (line int, shown bool) {
	if p.content == nil || p.length() == 0 {
		return 0, false
	}
	return p.row(p.cursor.spot) - p.top, true
}

func (p *Pane) note(f draw.Frame) string {
	position := ""
	if length := p.length(); length > p.height {
		position = fmt.Sprintf("%d%%", min(p.top+p.height, length)*100/length)
	}
	notes := slices.DeleteFunc([]string{p.search.note(f), p.Remark, position}, func(note string) bool { return note == "" })
	if n := p.cursor.control; n != nil && n.URL != "" {
		room := f.W - draw.Width(strings.Join(notes, " · ")) - 5
		notes = append([]string{draw.Cut("→ "+p.content.target(f, n.URL), room)}, notes...)
	}
	return strings.Join(notes, " · ")
}

// target tells where a link leads.
func (c *Content) target(f draw.Frame, url string) string {
	here, _, _ := strings.Cut(c.Doc.Tab.URL, "#")
	if there, fragment, found := strings.Cut(url, "#"); found && there == here && !strings.Contains(fragment, "=") {
		return guard.Line("#" + fragment)
	}
	return f.Address(url)
}

// FieldPlace is the cells, within the pane, of the field under the cursor. They are empty if it is out of sight, and
// otherwise widened to leastWidth.
func (v *viewport) FieldPlace(id int64, leastWidth int) (place draw.Rect) {
	for row := v.top; v.content != nil && row < v.top+v.height; row++ {
		for _, s := range v.stops(row) {
			isField, inField := s.Node != nil && s.Node.ID == id, s.Control != nil && s.Control.ID == id
			beforeFrame := place.W == 0 && !s.Decoration
			if !isField || !inField || beforeFrame {
				continue
			}
			if place.W == 0 {
				place = draw.Rect{X: s.x, Y: row - v.top}
			}
			place.W, place.H = max(place.W, s.x+s.Width-place.X), row-v.top-place.Y+1
		}
	}
	if place.W > 0 {
		place.W = min(max(place.W, leastWidth), v.width)
		place.X = min(place.X, v.width-place.W)
	}
	return place
}
