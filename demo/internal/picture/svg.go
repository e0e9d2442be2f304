package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cic/demo/internal/glyph"
	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

// SVG writes an animation as its frames come. Each version of a row is written once, with the time that it shows.
// A viewer that does not animate shows the last frame.
type SVG struct {
	to     io.Writer
	window *Window
	length time.Duration
	shown  []textRow
	since  []time.Duration
	out    bytes.Buffer
	svgPhotos
}

// NewSVG starts an animation of a known length, which loops.
func NewSVG(to io.Writer, w *Window, length time.Duration) *SVG {
	s := &SVG{to: to, window: w, length: length, svgPhotos: svgPhotos{ids: map[*screen.Picture]int{}}}
	size, frame := w.size(), w.frame()
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="%d" `+
		`font-family="own,'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace" xml:space="preserve">`+"\n", size.X, size.Y, w.FontSize)
	// Crisp edges leave no seams between blocks, but would lose thin lines when the picture is scaled down.
	s.printf("<style>text{white-space:pre;font-variant-ligatures:none}.block{shape-rendering:crispEdges}")
	if w.Font != nil {
		s.printf("@font-face{font-family:own;src:url(data:font/ttf;base64,%s)}", base64.StdEncoding.EncodeToString(w.Font.File))
	}
	s.printf("</style>\n")
	if w.Margin > 0 {
		s.fill(w.marginColour(), image.Rectangle{Max: size})
	}
	if w.Margin > 0 && w.MarginPicture != nil {
		s.printf(`<image width="%d" height="%d" preserveAspectRatio="xMidYMid slice" href="%s"/>`, size.X, size.Y, dataURI(w.MarginPicture))
	}
	outline := fmt.Sprintf(`x="%d.5" y="%[1]d.5" width="%d" height="%d" rx="%d"`, w.Margin, frame.Dx()-1, frame.Dy()-1, w.radius())
	s.printf(`<clipPath id="window"><rect %s/></clipPath><g clip-path="url(#window)">`, outline)
	s.fill(w.Theme.Background, frame)
	s.fill(w.barColour(), w.bars()...)
	s.printf(`</g><rect %s fill="none" stroke="%s"/>`, outline, look.Hex(w.edgeColour()))
	if box := w.addressBox(); !box.Empty() {
		s.printf(`<rect x="%d" y="%d" width="%d" height="%d" rx="6" fill="%s"/>`, box.Min.X, box.Min.Y, box.Dx(), box.Dy(), look.Hex(w.Theme.Background))
	}
	for _, b := range w.buttons() {
		s.printf(`<circle cx="%d" cy="%d" r="%d" fill="%s"/>`, b.centre.X, b.centre.Y, b.radius, look.Hex(b.colour))
	}
	return s
}

func (s *SVG) printf(format string, args ...any) { fmt.Fprintf(&s.out, format, args...) }

// Add shows a frame from a time on.
func (s *SVG) Add(at time.Duration, frame *screen.Frame) error {
	textRows := s.window.textRows(frame)
	s.addPhotos(at, frame, s.window.inlays(frame, textRows, screen.Blank))
	if s.shown == nil {
		s.shown, s.since = textRows, make([]time.Duration, len(textRows))
	}
	for i, old := range s.shown {
		if !slices.Equal(old.cells, textRows[i].cells) {
			s.row(old, s.since[i], at)
			s.since[i] = at
		}
	}
	s.shown = textRows
	_, err := s.out.WriteTo(s.to)
	return err
}

// Finish ends the animation, at the length that it was started with.
func (s *SVG) Finish(time.Duration) error {
	for i, last := range s.shown {
		s.row(last, s.since[i], s.length)
	}
	s.finishPhotos()
	s.printf("\n</svg>\n")
	_, err := s.out.WriteTo(s.to)
	return err
}

// during ends the start tag of a group, so that it shows only between two times.
func (s *SVG) during(from, to time.Duration) string {
	const animate = `<animate attributeName="display" calcMode="discrete" repeatCount="indefinite" dur="%.3fs" `
	start, end := from.Seconds()/s.length.Seconds(), to.Seconds()/s.length.Seconds()
	switch {
	case to < s.length:
		return fmt.Sprintf(` display="none">`+animate+`values="none;inline;none" keyTimes="0;%.6f;%.6f"/>`, s.length.Seconds(), start, end)
	case from > 0:
		return fmt.Sprintf(`>`+animate+`values="none;inline" keyTimes="0;%.6f"/>`, s.length.Seconds(), start)
	}
	return ">"
}

func (s *SVG) row(row textRow, from, to time.Duration) {
	if from == to || !slices.ContainsFunc(row.cells, func(c screen.Cell) bool { return c != screen.Blank }) {
		return
	}
	s.printf("\n"+`<g transform="translate(%d %d)"%s`, row.corner.X, row.corner.Y, s.during(from, to))
	cell := s.window.Cell()
	area := func(x, length int) image.Rectangle { return image.Rect(x*cell.X, 0, (x+length)*cell.X, cell.Y) }
	groundOf := func(c screen.Cell) color.NRGBA { _, ground := row.theme.Colours(c.Style); return ground }
	eachStretch(row.cells, func(a, b screen.Cell) bool { return groundOf(a) == groundOf(b) }, func(x int, cells []screen.Cell) {
		if ground := groundOf(cells[0]); ground != row.theme.Background {
			s.fill(ground, area(x, len(cells)))
		}
	})
	eachStretch(row.cells, drawnTogether, func(x int, cells []screen.Cell) {
		ink, _ := row.theme.Colours(cells[0].Style)
		s.stretch(cells, area(x, len(cells)), ink)
	})
	s.printf("</g>")
}

func eachStretch(cells []screen.Cell, together func(first, next screen.Cell) bool, visit func(x int, cells []screen.Cell)) {
	for x := 0; x < len(cells); {
		end := x + 1
		for end < len(cells) && (cells[end].Width == 0 || together(cells[x], cells[end])) {
			end++
		}
		visit(x, cells[x:end])
		x = end
	}
}

// drawnTogether keeps apart the characters that a viewer may take from a font of another width.
func drawnTogether(first, next screen.Cell) bool {
	plain := func(c screen.Cell) bool { r, _ := utf8.DecodeRuneInString(c.Text); return r < 0x590 || r == '…' }
	stretches := first.Text == next.Text && strings.Contains("─━═▀▄█░▒▓", first.Text)
	bothPlain := plain(first) && plain(next)
	bothWide := first.Width == 2 && next.Width == 2
	joins := stretches || bothPlain || bothWide
	return first.Style == next.Style && joins
}

func (s *SVG) stretch(cells []screen.Cell, area image.Rectangle, ink color.NRGBA) {
	style := cells[0].Style
	for _, rule := range glyph.Rules(style, area.Dx(), s.window.Cell()) {
		s.fill(ink, rule.Add(area.Min))
	}
	cell := s.window.Cell()
	first, _ := utf8.DecodeRuneInString(cells[0].Text)
	if glyph.IsArc(first) {
		a := glyph.ArcOf(first, cell)
		x := a.X + float64(area.Min.X)
		s.printf(`<path fill="none" stroke="%s" stroke-width="%d" d="M%g %dV%gQ%[3]g %[6]g %[7]g %[6]gH%[8]d"/>`, look.Hex(ink), glyph.Stroke(cell),
			x, max(0, int(a.DY)*cell.Y), a.Y+a.DY*a.Radius, a.Y, x+a.DX*a.Radius, area.Min.X+max(0, int(a.DX)*cell.X))
		return
	}
	if mask := glyph.Shape(first, cell); mask != nil {
		ink.A = slices.Max(mask.Pix)
		s.fill(ink, rectangles(mask, area.Min.X, len(cells))...)
		return
	}
	text := screen.Join(cells)
	trimmed := strings.Trim(text, " ")
	if trimmed == "" {
		return
	}
	before := strings.Index(text, trimmed)
	s.printf(`<text x="%d" y="%d" textLength="%d" fill="%s"`, area.Min.X+before*cell.X, glyph.Baseline(cell), area.Dx()-(len(text)-len(trimmed))*cell.X, look.Hex(ink))
	if style.Has(screen.Bold) {
		s.printf(` font-weight="bold"`)
	}
	if style.Has(screen.Italic) {
		s.printf(` font-style="italic"`)
	}
	s.printf(">%s</text>", html.EscapeString(trimmed))
}

// rectangles traces a shape, stretched over a number of cells from left on.
func rectangles(mask *image.Alpha, left, cells int) (all []image.Rectangle) {
	row := func(y int) []uint8 { return mask.Pix[y*mask.Stride:][:mask.Rect.Dx()] }
	for top, bottom := 0, 0; top < mask.Rect.Dy(); top = bottom {
		for bottom < mask.Rect.Dy() && bytes.Equal(row(top), row(bottom)) {
			bottom++
		}
		for x, pixels := 0, row(top); x < len(pixels); x++ {
			start := x
			for x < len(pixels) && pixels[x] > 0 {
				x++
			}
			if x > start {
				all = append(all, image.Rect(left+start*cells, top, left+x*cells, bottom))
			}
		}
	}
	return all
}

func (s *SVG) fill(colour color.NRGBA, areas ...image.Rectangle) {
	s.printf(`<path fill="%s" `, look.Hex(colour))
	if thick := s.window.Cell().Y / 4; !slices.ContainsFunc(areas, func(a image.Rectangle) bool { return !a.Empty() && min(a.Dx(), a.Dy()) < thick }) {
		s.printf(`class="block" `)
	}
	if colour.A < 255 {
		s.printf(`opacity="%.2f" `, float64(colour.A)/255)
	}
	s.printf(`d="%s"/>`, pathOf(areas))
}

func pathOf(areas []image.Rectangle) (path []byte) {
	for _, a := range areas {
		path = fmt.Appendf(path, "M%d %dH%dV%dH%[1]dz", a.Min.X, a.Min.Y, a.Max.X, a.Max.Y)
	}
	return path
}
