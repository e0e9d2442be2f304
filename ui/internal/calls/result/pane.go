package result

import (
	"fmt"
	"strings"

	"cic/session"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/pager"
)

// Pane shows one record.
type Pane struct {
	pager.Tree
	Record *history.Record
	Raw    bool
	// Stale is set while the content is still that of an earlier record. It is kept so that the pane keeps its height.
	Stale bool
	// Advice is shown until there is a record.
	Advice string
	// Progress is that of a record which has not ended, or nil.
	Progress *session.Progress

	content Content
	image   int
}

// Set shows prepared content.
func (p *Pane) Set(content Content) {
	p.content, p.image, p.Stale = content, 0, false
	p.Show(content.lines)
}

// Image returns the image on show, or nil.
func (p *Pane) Image() *picture.Image {
	if len(p.content.images) == 0 || p.Stale || !p.Record.Ended {
		return nil
	}
	return p.content.images[p.image]
}

// Picture returns the image on show, if any, and the line at which it starts: below the text, but in the top third.
func (p *Pane) Picture(width, height int) (*picture.Image, int) {
	if p.Image() == nil {
		return nil, 0
	}
	return p.Image(), p.Rows(max(1, width), max(1, height/3))
}

// Height is how many rows the content could fill at a width, up to limit.
func (p *Pane) Height(width, limit int) int {
	if p.Images() > 0 {
		return limit
	}
	return p.Rows(max(1, width), limit)
}

// Images counts the result's images.
func (p *Pane) Images() int { return len(p.content.images) }

// NextImage shows the next image, or the first after the last.
func (p *Pane) NextImage() { p.image = (p.image + 1) % max(1, p.Images()) }

// Fit gives the text the rows that an image leaves.
func (p *Pane) Fit(width, height int) {
	if image, top := p.Picture(width, height); image != nil {
		height = top
	}
	p.Pager.Fit(width, height)
}

// Marked implements view.Marked, while the content is the record's.
func (p *Pane) Marked() (row int, shown bool) {
	row, shown = p.Tree.Marked()
	ended := p.Record != nil && p.Record.Ended
	return row, shown && ended && !p.Stale
}

// Pictures implements view.Pictured.
func (p *Pane) Pictures(width, height int) []picture.Placed {
	image, top := p.Picture(width, height)
	if image == nil {
		return nil
	}
	return []picture.Placed{{Image: image, Space: draw.Rect{Y: top, W: width, H: height - top}}}
}

// View draws the pane.
func (p *Pane) View(f draw.Frame) (title, note string, lines []string) {
	if p.Record == nil {
		return f.Paint(theme.Strong, "Result"), "", f.Paragraph(theme.Muted, p.Advice)
	}
	role, _, word, took := p.Record.Status()
	dot := f.Paint(theme.Muted, " · ")
	title = f.Paint(theme.Strong, f.Safe(p.Record.Name())) + dot + f.Paint(role, word) + dot + f.Paint(theme.Muted, took)
	if !p.Record.Ended && p.Progress != nil {
		return title, "", progressRows(f, *p.Progress)
	}
	if !p.Record.Ended {
		return title, "", f.Paragraph(theme.Muted, draw.Spinner()+" Waiting for the bridge.")
	}
	if p.Stale {
		return title, "", nil
	}
	var notes []string
	text := f
	image, top := p.Picture(f.W, f.H)
	if image != nil {
		text.H = top
		size := image.Pixels
		notes = append(notes, fmt.Sprintf("image %d of %d, %d×%d", p.image+1, p.Images(), size.X, size.Y))
	}
	lines = p.Pager.View(text)
	if image != nil {
		lines = append(lines, image.View(f.H-top)...)
	}
	if p.Raw {
		notes = append(notes, "raw")
	} else if p.content.folded > 0 {
		notes = append(notes, fmt.Sprintf("%d folded", p.content.folded))
	}
	if position := p.Note(f); position != "" {
		notes = append(notes, position)
	}
	return title, strings.Join(notes, " · "), lines
}

func progressRows(f draw.Frame, progress session.Progress) []string {
	bar := f.Paint(theme.Accent, draw.Spinner())
	if progress.Total > 0 {
		width := min(30, f.W/3)
		done := int(float64(width) * max(0, min(1, progress.Done/progress.Total)))
		bar = f.Paint(theme.Accent, strings.Repeat("█", done)) + f.Paint(theme.Muted, strings.Repeat("░", width-done))
	}
	return []string{draw.Cut(bar+" "+f.Safe(progress.String()), f.W)}
}
