package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/sixel"

	"cic/session/browser"
)

// The ways to draw, as CIC_IMAGES names them.
const (
	Blocks = "blocks"
	Kitty  = "kitty"
	ITerm2 = "iterm2"
	Sixel  = "sixel"
)

// kittyImage is the one image id that the cockpit uses, so each picture replaces the last.
const kittyImage = "i=7301"

// Terminal is what a terminal can show.
type Terminal struct {
	Protocol string
	// Colours is 0, 256 or 1<<24.
	Colours int
	// CellPixels is zero if the terminal does not tell.
	CellPixels image.Point
}

// Detect goes by the environment alone, because asking a terminal means waiting for it.
func Detect(getenv func(string) string) Terminal {
	t := Terminal{Protocol: Blocks, Colours: 256}
	term, program := getenv("TERM"), getenv("TERM_PROGRAM")
	switch chosen := getenv("CIC_IMAGES"); {
	case slices.Contains([]string{Blocks, Kitty, ITerm2, Sixel}, chosen):
		t.Protocol = chosen
	case getenv("TMUX") != "" || strings.HasPrefix(term, "screen") || strings.HasPrefix(term, "tmux"):
	case term == "xterm-kitty" || term == "xterm-ghostty":
		t.Protocol = Kitty
	case program == "iTerm.app" || program == "WezTerm" || getenv("LC_TERMINAL") == "iTerm2":
		t.Protocol = ITerm2
	case strings.HasPrefix(term, "foot") || term == "mlterm" || term == "contour" || strings.Contains(term, "sixel"):
		t.Protocol = Sixel
	}
	if depth := getenv("COLORTERM"); depth == "truecolor" || depth == "24bit" {
		t.Colours = 1 << 24
	}
	if getenv("NO_COLOR") != "" {
		t.Colours = 0
	}
	return t
}

// Erase removes a picture that text does not paint over.
func (t Terminal) Erase() string {
	if t.Protocol != Kitty {
		return ""
	}
	return ansi.KittyGraphics(nil, "a=d", "d=I", kittyImage, "q=2")
}

// graphics is empty if the image cannot be encoded, which leaves the half-blocks.
func (t Terminal) graphics(p browser.Picture, cells Size) string {
	var encoded bytes.Buffer
	switch t.Protocol {
	case ITerm2:
		return ansi.ITerm2(fmt.Sprintf("File=inline=1;size=%d;width=%d;height=%d;preserveAspectRatio=0:%s",
			len(p.Data), cells.W, cells.H, base64.StdEncoding.EncodeToString(p.Data)))
	case Kitty:
		if (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, p.Image) == nil {
			return kitty(encoded.Bytes(), cells)
		}
	case Sixel:
		// A sixel is six pixels high, and a part of one would spill into the next row.
		width, height := cells.W*t.CellPixels.X, cells.H*t.CellPixels.Y/6*6
		if width > 0 && height > 0 && new(sixel.Encoder).Encode(&encoded, scaled(p, width, height)) == nil {
			return ansi.SixelGraphics(0, 1, 0, encoded.Bytes())
		}
	}
	return ""
}

func kitty(pngData []byte, cells Size) string {
	var out strings.Builder
	options := []string{"a=T", "f=100", kittyImage, "C=1", fmt.Sprint("c=", cells.W), fmt.Sprint("r=", cells.H)}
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
