package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/sixel"

	"cic/ui/internal/terminal"
)

// The ways to draw, as CIC_IMAGES names them.
const (
	Blocks = "blocks"
	Kitty  = "kitty"
	ITerm2 = "iterm2"
	Sixel  = "sixel"
)

// Terminal is what a terminal can show.
type Terminal struct {
	Protocol string
	// Colours is 0, 256 or 1<<24.
	Colours int
	// CellPixels is zero if the terminal does not tell.
	CellPixels image.Point
	// windowsTerminal scales a sixel as if its cells had one fixed size. Before 1.22 it draws none.
	windowsTerminal bool
}

const (
	windowsCellWidth, windowsCellHeight = 10, 20
	// iTerm2 drops a sequence of over 1 MiB. This is what fits in one as base64, with room for its options.
	largestITerm2File = (1<<20 - 256) / 4 * 3
)

// SetCell takes the size of a cell, as the terminal tells it.
func (t *Terminal) SetCell(pixels image.Point) {
	t.CellPixels = pixels
	if t.windowsTerminal {
		t.CellPixels = image.Pt(windowsCellWidth, windowsCellHeight)
	}
}

// Detect goes by the environment alone, because asking a terminal means waiting for it.
func Detect(getenv func(string) string) Terminal {
	t := Terminal{Protocol: Blocks, Colours: 256}
	term, program := getenv("TERM"), getenv("TERM_PROGRAM")
	// A terminal that was started from Windows Terminal inherits the variable, and names itself.
	t.windowsTerminal = getenv("WT_SESSION") != "" && program == ""
	switch chosen := getenv("CIC_IMAGES"); {
	case slices.Contains([]string{Blocks, Kitty, ITerm2, Sixel}, chosen):
		t.Protocol = chosen
	case getenv("TMUX") != "" || strings.HasPrefix(term, "screen") || strings.HasPrefix(term, "tmux"):
	case term == "xterm-kitty" || term == "xterm-ghostty":
		t.Protocol = Kitty
	case program == "iTerm.app" || program == "WezTerm" || getenv("LC_TERMINAL") == "iTerm2":
		t.Protocol = ITerm2
	case strings.HasPrefix(term, "foot") || term == "mlterm" || term == "contour" || strings.Contains(term, "sixel") || t.windowsTerminal:
		t.Protocol = Sixel
	}
	if depth := getenv("COLORTERM"); depth == "truecolor" || depth == "24bit" || t.windowsTerminal {
		t.Colours = 1 << 24
	}
	if getenv("NO_COLOR") != "" {
		t.Colours = 0
	}
	return t
}

// graphic is empty if the image cannot be encoded, which leaves the half-blocks.
func (t Terminal) graphic(source Source, decoded func() image.Image, cells Size) terminal.Graphic {
	g := terminal.Graphic{ID: source.slot, Version: nextNumber(), Rows: cells.H}
	var encoded bytes.Buffer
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
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, decoded()) // a buffer takes everything
			data = encoded.Bytes()
		}
		id := fmt.Sprint("i=", g.ID)
		placement := []string{id, "p=1", "C=1", fmt.Sprint("c=", cells.W), fmt.Sprint("r=", cells.H)}
		g.Draw = kitty(data, append([]string{"a=T", "f=100"}, placement...))
		g.Place = ansi.KittyGraphics(nil, append([]string{"a=p", "q=2"}, placement...)...)
		g.Hide = ansi.KittyGraphics(nil, "a=d", "d=I", id, "q=2")
	case Sixel:
		// A sixel is six pixels high, and a part of one would spill into the next row.
		width, height := cells.W*t.CellPixels.X, cells.H*t.CellPixels.Y/6*6
		if width > 0 && height > 0 && new(sixel.Encoder).Encode(&encoded, scaled(decoded(), width, height)) == nil {
			g.Draw = ansi.SixelGraphics(0, 1, 0, encoded.Bytes())
		}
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

func kitty(pngData []byte, options []string) string {
	var out strings.Builder
	for data := base64.StdEncoding.AppendEncode(nil, pngData); len(data) > 0; options = nil {
		chunk, more := data[:min(len(data), 4096)], "m=1"
		data = data[len(chunk):]
		if len(data) == 0 {
			more = "m=0"
		}
		out.WriteString(ansi.KittyGraphics(chunk, append(options, "q=2", more)...))
	}
	return out.String()
}
