// Package draw fits text into cells: rows, boxes and wrapped paragraphs.
package draw

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/display/theme"
)

// Rect is a part of the screen, in cells.
type Rect struct{ X, Y, W, H int }

// Contains reports whether a cell lies in the rectangle.
func (r Rect) Contains(x, y int) bool {
	return image.Pt(x-r.X, y-r.Y).In(image.Rectangle{Max: image.Pt(r.W, r.H)})
}

// Overlaps reports whether the rectangles share a cell.
func (r Rect) Overlaps(other Rect) bool {
	return max(r.X, other.X) < min(r.X+r.W, other.X+other.W) && max(r.Y, other.Y) < min(r.Y+r.H, other.Y+other.H)
}

// Beside parts the rectangle into a left one of that width, and the rest.
func (r Rect) Beside(width int) (left, right Rect) {
	return Rect{r.X, r.Y, width, r.H}, Rect{r.X + width, r.Y, r.W - width, r.H}
}

// Above parts the rectangle into a lower one of that height, and the rest above it.
func (r Rect) Above(height int) (top, bottom Rect) {
	return Rect{r.X, r.Y, r.W, r.H - height}, Rect{r.X, r.Y + r.H - height, r.W, height}
}

// Inner is what a box of this size leaves for content, inside its border and one cell of padding.
func (r Rect) Inner() Rect { return Rect{r.X + 2, r.Y + 1, max(0, r.W-4), max(0, r.H-2)} }

// Frame is what a pane needs to know to draw itself.
type Frame struct {
	*theme.Theme
	W, H    int
	Focused bool
	// FullURLs shows queries and fragments.
	FullURLs bool
	// Masked hides the titles and paths of tabs outside the group.
	Masked bool
	// Links allows hyperlinks, which a recording must not get.
	Links bool
}

// Safe makes one line of a page's or a bridge's text fit to show.
func (f Frame) Safe(text string) string {
	if !f.FullURLs {
		text = guard.ShortURLs(text)
	}
	return guard.Line(text)
}

// Address shows a URL the way an address bar does.
func (f Frame) Address(url string) string {
	if f.FullURLs {
		return guard.Line(url)
	}
	short := guard.ShortURL(url)
	if scheme, rest, _ := strings.Cut(short, "://"); scheme == "https" || scheme == "http" {
		short = strings.TrimSuffix(rest, "/")
	}
	return guard.Line(short)
}

// TabName is a tab's title, or its host where it has none.
func (f Frame) TabName(title, url string) string {
	if url != "" && (browser.Tab{URL: url}).Blank() {
		return "New Tab"
	}
	// Chromium calls an untitled page by its address, query and all.
	if end := strings.IndexAny(title, "?#"); end > 0 && strings.Contains(url, title[:end+1]) {
		title = ""
	}
	return cmp.Or(strings.TrimSpace(f.Safe(title)), f.Safe(Host(url)), "(untitled)")
}

// Host is the start of an address, up to its path.
func Host(url string) string {
	address := Frame{}.Address(url)
	if strings.Contains(address, "://") {
		return address
	}
	name, _, _ := strings.Cut(address, "/")
	return name
}

// Spinner is the frame of the spinner for this moment.
func Spinner() string {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	return string(frames[time.Now().UnixMilli()/100%int64(len(frames))])
}

// Row lays a list's row out behind a marker for the selection, which a focused pane also highlights.
func (f Frame) Row(text string, selected bool) string {
	switch {
	case selected && f.Focused:
		return f.Paint(theme.Selected, Fit("▸ "+ansi.Strip(text), f.W))
	case selected:
		return f.Paint(theme.Accent, "▸ ") + text
	}
	return "  " + text
}

// Paragraph wraps and paints text that is already safe.
func (f Frame) Paragraph(role theme.Role, text string) []string {
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		for _, span := range Wrap(line, f.W, 0) {
			rows = append(rows, f.Paint(role, line[span.From:span.To]))
		}
	}
	return rows
}

// Hint is a key and what it does.
type Hint struct {
	Key, Does string
	// Kept has it stay in sight before the others do.
	Kept bool
}

// Hints lays out as many whole hints as fit on one line. Room goes first to those that are kept, and to the way out.
func (f Frame) Hints(hints []Hint) string {
	const gap = 2
	room, shown := f.W+gap, make([]string, len(hints))
	for _, first := range []bool{true, false} {
		for i, hint := range hints {
			if (hint.Kept || hint.Key == "Esc") != first {
				continue
			}
			for _, does := range shorterForms(hint.Does) {
				if width := Width(hint.Key+" "+does) + gap; width <= room {
					shown[i], room = f.Paint(theme.Key, hint.Key)+" "+f.Paint(theme.Muted, does), room-width
					break
				}
			}
		}
	}
	return strings.Join(slices.DeleteFunc(shown, func(hint string) bool { return hint == "" }), strings.Repeat(" ", gap))
}

// shorterForms gives `click “Save” in “Drafts”`, then that without its place, and then without its thing.
func shorterForms(does string) []string {
	thing, _, placed := strings.Cut(does, "” in “")
	verb, _, named := strings.Cut(does, " “")
	switch {
	case placed:
		return []string{does, thing + "”", verb + " it"}
	case named && strings.HasSuffix(does, "”"):
		return []string{does, verb + " it"}
	}
	return []string{does}
}

// Width measures styled text in cells.
func Width(text string) int { return ansi.StringWidth(text) }

// Cut shortens styled text to a width, with an ellipsis.
func Cut(text string, width int) string {
	if width <= 0 {
		return ""
	}
	return ansi.Truncate(text, width, "…")
}

// Fit cuts or pads styled text to exactly a width.
func Fit(text string, width int) string {
	have := Width(text)
	if have > width {
		text = Cut(text, width)
		have = Width(text)
	}
	return text + strings.Repeat(" ", max(0, width-have))
}

// Spread puts one text at each end of a line. The left one gives way.
func Spread(left, right string, width int) string {
	if right == "" || Width(right)+1 >= width {
		return Fit(left, width)
	}
	return Fit(left, width-Width(right)-1) + " " + right
}

// Box draws a border of exactly f.W by f.H cells around content, with a title at the top and a note at the bottom.
func Box(f Frame, title, note string, content []string) []string {
	rows := make([]string, max(0, f.H))
	if f.W < 6 || f.H < 2 {
		for i := range rows {
			rows[i] = Fit("", f.W)
		}
		return rows
	}
	border, role := lipgloss.RoundedBorder(), theme.Border
	if f.Focused {
		role = theme.FocusedBorder
	}
	label := func(text string) (string, string) {
		if text != "" {
			text = " " + Cut(text, f.W-4) + " "
		}
		return text, strings.Repeat(border.Top, f.W-2-Width(text))
	}
	title, rule := label(title)
	rows[0] = f.Paint(role, border.TopLeft) + title + f.Paint(role, rule+border.TopRight)
	note, rule = label(note)
	rows[f.H-1] = f.Paint(role, border.BottomLeft+rule) + note + f.Paint(role, border.BottomRight)
	side := f.Paint(role, border.Left)
	for i := range f.H - 2 {
		text := ""
		if i < len(content) {
			text = content[i]
		}
		rows[i+1] = side + " " + Fit(text, f.W-4) + " " + side
	}
	return rows
}

// Over draws a block of equally wide rows over the screen, with its corner at x and y.
func Over(screen, block []string, x, y int) {
	for i, row := range block {
		if y+i < 0 || y+i >= len(screen) {
			continue
		}
		under, end := screen[y+i], x+Width(row)
		right, room := ansi.TruncateLeft(under, end, ""), Width(under)-end
		if Width(right) > max(0, room) { // the edge fell inside a wide character
			right = " " + ansi.TruncateLeft(under, end+1, "")
		}
		screen[y+i] = Fit(ansi.Truncate(under, x, ""), x) + ansi.ResetStyle + row + right
	}
}

// Count writes "1 tab" or "2 tabs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
