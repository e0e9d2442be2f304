package page

import (
	"fmt"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/draw"
	"cic/ui/internal/list"
	"cic/ui/internal/picture"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// Text shows a page's plain text.
type Text struct {
	viewer.Viewer
	Tab browser.Tab
}

// View draws the pane.
func (t *Text) View(f draw.Frame) (title, note string, lines []string) {
	lines = t.Viewer.View(f)
	return Heading(f, t.Tab), strings.TrimSuffix("text · "+t.Note(f), " · "), lines
}

// Shot shows a page's picture.
type Shot struct {
	// Tab is the tab as it was when the picture was taken.
	Tab   browser.Tab
	Image *picture.Image
	// Advice stands in for the picture when there is none.
	Advice string
	// Scroll moves the page itself, since a picture has nothing more to show.
	Scroll func(rows int)
	Point  func(tea.MouseMsg)
}

// Move scrolls the page.
func (s *Shot) Move(rows int) { s.Scroll(rows) }

// Fit implements view.Pane. The image is drawn to size in the background.
func (*Shot) Fit(_, _ int) {}

// Mouse implements view.Pointed.
func (s *Shot) Mouse(event tea.MouseMsg) { s.Point(event) }

// Pictures implements view.Pictured.
func (s *Shot) Pictures(width, height int) []picture.Placed {
	if s.Image == nil {
		return nil
	}
	return []picture.Placed{{Image: s.Image, Space: draw.Rect{W: width, H: height}}}
}

// View draws the pane.
func (s *Shot) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, "Picture")
	if s.Image == nil {
		return title, "", f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(s.Advice)))
	}
	return title + f.Paint(theme.Muted, " · "+f.Address(s.Tab.URL)), "a click here clicks the page", s.Image.View(f.H)
}

// Drawer shows a tab's console messages or its network requests.
type Drawer struct {
	list.List[browser.Entry]
	// Verb is ReadConsole or ReadNetwork while the drawer is open.
	Verb  browser.Verb
	Open  bool
	count int
}

// Set replaces the entries, and follows the newest unless an older one is selected.
func (d *Drawer) Set(entries []browser.Entry) {
	following := d.count == 0 || d.SelectedKey() == strconv.Itoa(d.count-1)
	rows := make([]list.Row[browser.Entry], len(entries))
	for i, entry := range entries {
		rows[i] = list.Row[browser.Entry]{Key: strconv.Itoa(i), Search: strings.ToLower(entry.Text), Value: entry}
	}
	d.count = len(entries)
	d.SetRows(rows)
	if following {
		d.Select(strconv.Itoa(d.count - 1))
	}
}

// View draws the pane.
func (d *Drawer) View(f draw.Frame) (title, note string, lines []string) {
	name := "Console"
	if d.Verb == browser.ReadNetwork {
		name = "Network"
	}
	title = f.Paint(theme.Strong, fmt.Sprintf("%s (%d)", name, d.count))
	if d.count == 0 {
		return title, "", f.Paragraph(theme.Muted, "Nothing yet. A bridge may start listening only when first asked: reload the page to see it all.")
	}
	return title, d.Note(f, f.H), d.Draw(f, func(entry browser.Entry) string {
		if entry.Failed {
			return f.Paint(theme.Bad, "✗ "+f.Safe(entry.Text))
		}
		return "  " + f.Safe(entry.Text)
	})
}
