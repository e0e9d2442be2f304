package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/kitty"

	"cic/ui/internal/display/terminal"
)

const (
	// iTerm2 and tmux drop a sequence of over 1 MiB.
	longestSequence = 1<<20 - 256
	// largestITerm2File is what fits in one as base64.
	largestITerm2File = longestSequence / 4 * 3
	// mostPlaceholders is how many rows or columns kitty has marks for.
	mostPlaceholders = 297
)

// usesPlaceholders reports whether a picture is shown by text that stands for it, which tmux can move and cover.
func (t Terminal) usesPlaceholders() bool { return t.Protocol == Kitty && t.InTmux }

// graphic is empty if the image cannot be encoded, which leaves the half-blocks.
func (t Terminal) graphic(source Source, decoded func() image.Image, place fit) terminal.Graphic {
	cells := place.cells
	g := terminal.Graphic{ID: source.slot, Version: nextNumber(), Rows: cells.H}
	switch t.Protocol {
	case ITerm2:
		data := source.Data
		if len(data) > largestITerm2File {
			data = shrunk(decoded(), largestITerm2File)
		}
		g.Draw = ansi.ITerm2(fmt.Sprintf("File=inline=1;size=%d;width=%d;height=%d;preserveAspectRatio=0:%s",
			len(data), cells.W, cells.H, base64.StdEncoding.EncodeToString(data)))
	case Kitty:
		data := source.Data
		if !bytes.HasPrefix(data, []byte("\x89PNG")) { // the only compressed format that it takes
			var encoded bytes.Buffer
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, decoded()) // a buffer takes everything
			data = encoded.Bytes()
		}
		t.kittyGraphic(&g, data, cells)
	case Sixel:
		g.Draw = t.sixel(decoded(), place)
	}
	return g
}

// shrunk is the picture as a JPEG of at most limit bytes, with as many of its pixels as fit.
func shrunk(picture image.Image, limit int) []byte {
	for {
		var encoded bytes.Buffer
		if jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85}) == nil && encoded.Len() <= limit {
			return encoded.Bytes()
		}
		size := picture.Bounds().Size().Mul(2).Div(3)
		picture = scaled(picture, max(1, size.X), max(1, size.Y))
	}
}

// kittyID gives a slot the two bytes of an id that a placeholder can carry without true colour, which tmux may not pass on.
func kittyID(slot int) (colour, mark int) { return 16 + slot%240, 1 + slot/240%255 }

func (t Terminal) kittyGraphic(g *terminal.Graphic, pngData []byte, cells Size) {
	command := func(payload []byte, options ...string) string {
		sequence := ansi.KittyGraphics(payload, append(options, "q=2")...)
		if t.InTmux {
			return ansi.TmuxPassthrough(sequence)
		}
		return sequence
	}
	colour, mark := kittyID(g.ID)
	id := fmt.Sprint("i=", mark<<24|colour)
	placement := []string{id, "p=1", "C=1", fmt.Sprint("c=", cells.W), fmt.Sprint("r=", cells.H)}
	g.Hide, g.Virtual = command(nil, "a=d", "d=I", id), t.usesPlaceholders()
	if g.Virtual {
		placement = append(placement, "U=1")
	} else {
		g.Place = command(nil, append([]string{"a=p"}, placement...)...)
	}
	var out strings.Builder
	options := append([]string{"a=T", "f=100"}, placement...)
	for data := base64.StdEncoding.AppendEncode(nil, pngData); len(data) > 0; options = nil {
		chunk, more := data[:min(len(data), kitty.MaxChunkSize)], "m=1"
		data = data[len(chunk):]
		if len(data) == 0 {
			more = "m=0"
		}
		out.WriteString(command(chunk, append(options, more)...))
	}
	g.Draw = out.String()
}

// placeholders gives each cell its own row and column, so that any part of them may be covered or cut off.
func placeholders(slot int, cells Size) (rows []string) {
	colour, mark := kittyID(slot)
	for y := range cells.H {
		var row []rune
		for x := range cells.W {
			row = append(row, kitty.Placeholder, kitty.Diacritic(y), kitty.Diacritic(x), kitty.Diacritic(mark))
		}
		rows = append(rows, fmt.Sprintf("\x1b[38;5;%dm%s%s", colour, string(row), ansi.ResetStyle))
	}
	return rows
}
