package glyph

import (
	"fmt"
	"image"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"cic/demo/internal/infile"
)

// Font is one of the user's own.
type Font struct {
	// File is the whole file, for an SVG to carry.
	File   []byte
	parsed *opentype.Font
}

// LoadFont reads a TrueType or OpenType file. Of a collection it takes the first font.
func LoadFont(path string) (*Font, error) {
	file, err := infile.Read(path, "font file")
	if err != nil {
		return nil, err
	}
	f := &Font{File: file}
	collection, err := opentype.ParseCollection(file)
	if err == nil {
		f.parsed, err = collection.Font(0)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no TrueType or OpenType font: %w", path, err)
	}
	return f, nil
}

func (f *Font) face(size float64) font.Face {
	return must(opentype.NewFace(f.parsed, &opentype.FaceOptions{Size: size, DPI: 72}))
}

// ownCharacter reports whether the user's font has the character. A symbol that is wider than its cell is drawn smaller.
func (s *Set) ownCharacter(mask *image.Alpha, text string, first rune, bold bool) bool {
	if s.own == nil {
		return false
	}
	face := s.own.face(s.fontSize)
	bounds, advance, has := face.GlyphBounds(first)
	if !has {
		return false
	}
	width, room := bounds.Max.X-bounds.Min.X, fixed.I(mask.Rect.Dx())
	if width > room+fixed.I(1) || bounds.Max.X > advance+fixed.I(1) {
		face = s.own.face(s.fontSize * min(1, float64(room)/float64(width)))
		bounds, _, _ = face.GlyphBounds(first)
		corner := fixed.P(mask.Rect.Dx(), mask.Rect.Dy()).Sub(bounds.Min).Sub(bounds.Max).Div(fixed.I(2))
		(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: corner}).DrawString(string(first))
		return true
	}
	s.outline(mask, face, text)
	if bold { // one file has one weight, so drawing twice must do
		s.outline(mask, face, text)
	}
	return true
}
