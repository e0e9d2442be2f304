// Package glyph draws one cell's character. The fonts' licences are in NOTICES.md.
package glyph

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/hex"
	"fmt"
	"image"
	"io"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"cic/demo/internal/screen"
)

var (
	//go:embed fonts/DejaVuSansMono.ttf
	regularFont []byte
	//go:embed fonts/DejaVuSansMono-Bold.ttf
	boldFont []byte
	//go:embed fonts/unifont_upper.otf
	emojiFont []byte
	//go:embed fonts/unifont.hex.gz
	packedBitmaps []byte
)

// bitmaps has a line "CODE:ROWS", in hexadecimal, for nearly every character up to U+FFFF. Few pictures need it.
var bitmaps = sync.OnceValue(func() []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packedBitmaps)))))
})

// must is for reading what is built into the program.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// levels is the number of steps between ground and ink. More would hardly show, and would swell a GIF.
const levels = 7

// Set draws characters at one size, and remembers them.
type Set struct {
	cell                 image.Point
	regular, bold, emoji font.Face
	own                  *Font
	fontSize             float64
	drawn                map[screen.Cell]*image.Alpha
}

// NewSet returns a set for a size of font and the cell that goes with it. own may be nil.
func NewSet(fontSize int, cell image.Point, own *Font) *Set {
	face := func(file []byte, size int) font.Face {
		return must(opentype.NewFace(must(opentype.Parse(file)), &opentype.FaceOptions{Size: float64(size), DPI: 72}))
	}
	return &Set{
		cell: cell, own: own, fontSize: float64(fontSize), drawn: map[screen.Cell]*image.Alpha{},
		regular: face(regularFont, fontSize), bold: face(boldFont, fontSize), emoji: face(emojiFont, fontSize*16/15),
	}
}

// Baseline returns the distance from a cell's top to the line that text stands on.
func Baseline(cell image.Point) int {
	text := min(cell.Y, cell.X*5/2) // a taller cell has more room both above and below
	return (cell.Y-text)/2 + (text*3+2)/4
}

// Mask returns where a cell is inked. It is two cells wide for a wide character.
func (s *Set) Mask(cell screen.Cell) *image.Alpha {
	cell.Style = screen.Style{Attributes: cell.Attributes &^ (screen.Faint | screen.Reverse)}
	if mask := s.drawn[cell]; mask != nil {
		return mask
	}
	size := image.Pt(s.cell.X*int(cell.Width), s.cell.Y)
	first, _ := utf8.DecodeRuneInString(cell.Text)
	mask := Shape(first, size)
	if mask == nil {
		mask = image.NewAlpha(image.Rectangle{Max: size})
		s.character(mask, cell, first)
		for i, opacity := range mask.Pix {
			mask.Pix[i] = uint8((int(opacity)*levels + 160) / 255 * 255 / levels)
		}
	}
	for _, rule := range Rules(cell.Style, size.X, s.cell) {
		fill(mask, rule, 255)
	}
	s.drawn[cell] = mask
	return mask
}

// Rules returns the lines under and through text of a width.
func Rules(style screen.Style, width int, cell image.Point) (rules []image.Rectangle) {
	size := image.Pt(width, cell.Y)
	add := func(attribute screen.Attributes, y int) {
		if style.Has(attribute) {
			rules = append(rules, image.Rect(0, y, size.X, y+max(1, size.Y/18)))
		}
	}
	add(screen.Underline, Baseline(cell)+size.Y/10)
	add(screen.Strike, size.Y/2)
	return rules
}

func (s *Set) character(mask *image.Alpha, cell screen.Cell, first rune) {
	faces := []font.Face{s.regular, s.emoji}
	if cell.Has(screen.Bold) {
		faces = []font.Face{s.bold, s.regular, s.emoji}
	}
	has := slices.IndexFunc(faces, func(face font.Face) bool { _, ok := face.GlyphAdvance(first); return ok })
	switch {
	case isBraille(first):
		braille(mask, first)
	case s.ownCharacter(mask, cell.Text, first, cell.Has(screen.Bold)):
	case has >= 0:
		s.outline(mask, faces[has], cell.Text)
	case !bitmap(mask, first):
		box := mask.Rect.Inset(1 + s.cell.X/9)
		fill(mask, box, 160)
		fill(mask, box.Inset(Stroke(s.cell)), 0)
	}
	if cell.Has(screen.Italic) {
		slant(mask)
	}
}

func (s *Set) outline(mask *image.Alpha, face font.Face, text string) {
	for i, r := range text {
		isMark := unicode.Is(unicode.Mn, r) && !unicode.Is(unicode.Variation_Selector, r)
		if advance, ok := face.GlyphAdvance(r); ok && (i == 0 || isMark) {
			dot := fixed.Point26_6{X: (fixed.I(mask.Rect.Dx()) - advance) / 2, Y: fixed.I(Baseline(s.cell))}
			(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: dot}).DrawString(string(r))
		}
	}
}

// bitmap reports whether it could draw r.
func bitmap(mask *image.Alpha, r rune) bool {
	const rows = 16
	_, rest, found := bytes.Cut(bitmaps(), fmt.Appendf(nil, "\n%04X:", r))
	if !found {
		return false
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	bits := must(hex.DecodeString(string(line)))
	source := image.NewAlpha(image.Rect(0, 0, len(bits)*8/rows, rows))
	for i := range source.Pix {
		source.Pix[i] = bits[i/8] >> (7 - i%8) & 1 * 255
	}
	room, size := mask.Rect.Max, source.Rect.Max
	scale := min(float64(room.X)/float64(size.X), float64(room.Y)/rows)
	if whole := float64(int(scale)); scale-whole < 0.3 {
		scale = whole // which stays sharp
	}
	size = image.Pt(int(float64(size.X)*scale), int(rows*scale))
	corner := room.Sub(size).Div(2)
	draw.BiLinear.Scale(mask, image.Rectangle{corner, corner.Add(size)}, source, source.Rect, draw.Src, nil)
	return true
}

func slant(mask *image.Alpha) {
	upright := *mask
	upright.Pix = slices.Clone(mask.Pix)
	for y := range mask.Rect.Dy() {
		shift := (y-mask.Rect.Dy()/2)*40 + 256*mask.Rect.Dy() // in 256ths of a pixel, kept positive
		for x := range mask.Rect.Dx() {
			from, part := x+shift/256-mask.Rect.Dy(), shift%256
			mask.Pix[mask.PixOffset(x, y)] = uint8((int(upright.AlphaAt(from, y).A)*(256-part) + int(upright.AlphaAt(from+1, y).A)*part) / 256)
		}
	}
}
