package picture

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/sixel"

	"cic/session/browser"
	"cic/ui/internal/display/probe"
)

func redOverBlue() *Image {
	picture := image.NewRGBA(image.Rect(0, 0, 400, 200))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(color.RGBA{B: 255, A: 255}), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, 400, 100), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	return FromPicture(browser.Picture{Image: picture, Data: []byte("as sent")})
}

func TestBlocksKeepShapeAndMapBackToPixels(t *testing.T) {
	i := redOverBlue()
	i.Rendering = Terminal{Colours: 1 << 24}.Render(i.Source, Request{Size: Size{40, 30}})
	if rows := i.Rendering.Rows; i.Rendering.Cells != (Size{40, 10}) || !strings.Contains(rows[0], "38;2;255;0;0") || !strings.Contains(rows[9], "48;2;0;0;255") {
		t.Errorf("got %+v", i.Rendering)
	}
	if at, inside := i.Point(39, 9, i.Pixels); at != image.Pt(395, 190) || !inside {
		t.Errorf("the last cell is at %v", at)
	}
	if _, inside := i.Point(0, 10, i.Pixels); inside {
		t.Error("a cell below the picture counts as inside it")
	}
}

func TestEachProtocolCarriesThePicture(t *testing.T) {
	render := func(terminal Terminal) Rendering {
		terminal.cell = image.Pt(6, 12)
		return terminal.Render(redOverBlue().Source, Request{Size: Size{40, 30}})
	}
	if got := render(Terminal{Protocol: ITerm2}).Graphic.Draw; !strings.Contains(got, "width=40;height=10") || !strings.Contains(got, ":YXMgc2VudA==") {
		t.Errorf("iTerm2: %q", got)
	}
	for _, inTmux := range []bool{false, true} {
		encoded, rendering := "", render(Terminal{Protocol: Kitty, InTmux: inTmux})
		for _, chunk := range regexp.MustCompile(`_G[^;]*;([^\x1b]*)`).FindAllStringSubmatch(rendering.Graphic.Draw, -1) {
			encoded += chunk[1]
		}
		if decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))); err != nil || decoded.Bounds().Dx() != 400 {
			t.Errorf("kitty: %v", err)
		}
		if inTmux && (len(rendering.Rows) != 10 || ansi.StringWidth(rendering.Rows[9]) != 40) {
			t.Errorf("the placeholders: %q", rendering.Rows)
		}
	}
	decoded := decodeSixel(t, render(Terminal{Protocol: Sixel}).Graphic.Draw)
	red, _, _, _ := decoded.At(239, 0).RGBA()
	_, _, blue, _ := decoded.At(0, 119).RGBA()
	if decoded.Bounds().Size() != image.Pt(240, 120) || red != 0xffff || blue != 0xffff {
		t.Errorf("sixel: %v, with %v over %v", decoded.Bounds(), decoded.At(239, 0), decoded.At(0, 119))
	}
}

func decodeSixel(t *testing.T, sequence string) image.Image {
	_, payload, _ := strings.Cut(strings.TrimSuffix(sequence, "\x1b\\"), "q")
	decoded, err := new(sixel.Decoder).Decode(bytes.NewBufferString(payload))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestAPictureKeepsItsShapeWhateverTheCellIs(t *testing.T) {
	for _, cell := range []image.Point{{9, 21}, {10, 20}, {6, 13}, {12, 20}} {
		cells := Terminal{Protocol: Kitty, cell: cell}.Render(redOverBlue().Source, Request{Size: Size{100, 60}}).Cells
		if shape := float64(cells.W*cell.X) / float64(cells.H*cell.Y); shape < 1.95 || shape > 2.05 {
			t.Errorf("with cells of %v it is %.2f times as wide as high", cell, shape)
		}
	}
}

func TestASixelKeepsToTheTerminalsLimits(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 1200, 600))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	source, wanted := Source{Pixels: noise.Rect.Size(), Decoded: noise}, Request{Size: Size{120, 30}}
	small := Terminal{Protocol: Sixel, sixelColours: 16, sixelSize: image.Pt(300, 300)}.Render(source, wanted).Graphic.Draw
	if size := decodeSixel(t, small).Bounds().Size(); size.X != 300 || strings.Contains(small, "#16") {
		t.Errorf("got %v, or too many colours", size)
	}
	if length := len(Terminal{Protocol: Sixel, InTmux: true}.Render(source, wanted).Graphic.Draw); length == 0 || length > 1<<20 {
		t.Errorf("tmux is sent %d bytes", length)
	}
}

func TestALargePictureFitsITerm2sLimit(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 1400, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for _, size := range []int{largestITerm2File, largestITerm2File + 1} {
		source := Source{Data: make([]byte, size), Pixels: noise.Rect.Size(), Decoded: noise}
		sequence := Terminal{Protocol: ITerm2}.graphic(source, source.decode, fit{cells: Size{140, 50}}).Draw
		_, encoded, _ := strings.Cut(sequence, ":")
		sent, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if shrunk := err == nil && sent.Width > 500; len(sequence) > 1<<20 || shrunk != (size > largestITerm2File) {
			t.Errorf("a file of %d bytes makes a sequence of %d, which is %d wide: %v", size, len(sequence), sent.Width, err)
		}
	}
}

func TestTheWayToDrawFollowsWhatWasTold(t *testing.T) {
	cell := image.Pt(10, 20)
	inTmux := func(sixel bool, tmux *probe.Tmux) probe.Facts {
		return probe.Facts{Answered: true, Name: "tmux 3.6a", Sixel: sixel, Tmux: tmux, AskedTmux: true}
	}
	for name, c := range map[string]struct {
		facts                    probe.Facts
		chosen, protocol, advice string
	}{
		"silent":              {probe.Facts{}, "", Blocks, ""},
		"silent, but named":   {probe.Facts{}, "kitty", Kitty, ""},
		"xterm":               {probe.Facts{Answered: true, Sixel: true, Cell: cell}, "", Sixel, ""},
		"kitty":               {probe.Facts{Answered: true, Kitty: true}, "", Kitty, ""},
		"WezTerm":             {probe.Facts{Answered: true, Name: "WezTerm 2024", Kitty: true, Sixel: true}, "", ITerm2, ""},
		"tmux in kitty":       {inTmux(true, &probe.Tmux{Outer: "kitty(0.35.2)", Passthrough: true}), "", Kitty, ""},
		"tmux, closed":        {inTmux(true, &probe.Tmux{Outer: "ghostty 1.1"}), "", Blocks, "allow-passthrough on"},
		"tmux in an old one":  {inTmux(true, &probe.Tmux{Outer: "kitty(0.26.5)", Passthrough: true}), "kitty", Blocks, "0.28"},
		"tmux with sixel":     {inTmux(true, &probe.Tmux{Outer: "foot", Sixel: true, Cell: cell}), "", Sixel, ""},
		"only tmux has sixel": {inTmux(true, &probe.Tmux{Outer: "alacritty", Cell: cell}), "", Blocks, ""},
		"tmux lacks sixel":    {inTmux(false, &probe.Tmux{Outer: "foot", Sixel: true, Cell: cell}), "", Blocks, "3.4"},
		"tmux beyond ssh":     {inTmux(true, nil), "", Blocks, "CIC_IMAGES"},
		"the same, named":     {inTmux(true, nil), "kitty", Kitty, ""},
	} {
		got := Choose(c.facts, func(name string) string {
			return map[string]string{"CIC_IMAGES": c.chosen, "TERM": "xterm-kitty"}[name]
		})
		if got.Protocol != c.protocol || !strings.Contains(got.Advice, c.advice) || (got.Advice == "") != (c.advice == "") {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
