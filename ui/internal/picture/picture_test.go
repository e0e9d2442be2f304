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

	"github.com/charmbracelet/x/ansi/sixel"

	"cic/session/browser"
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
	render := func(env map[string]string) string {
		terminal := Detect(func(name string) string { return env[name] })
		terminal.CellPixels = image.Pt(6, 12)
		return terminal.Render(redOverBlue().Source, Request{Size: Size{40, 30}}).Graphic.Draw
	}
	if got := render(map[string]string{"TERM": "xterm-kitty", "TMUX": "1"}); got != "" {
		t.Errorf("inside tmux: %.40q", got)
	}
	if got := render(map[string]string{"TERM_PROGRAM": "iTerm.app"}); !strings.Contains(got, "width=40;height=10") || !strings.Contains(got, ":YXMgc2VudA==") {
		t.Errorf("iTerm2: %q", got)
	}
	encoded := ""
	for _, chunk := range regexp.MustCompile(`;([^\x1b]*)`).FindAllStringSubmatch(render(map[string]string{"TERM": "xterm-kitty"}), -1) {
		encoded += chunk[1]
	}
	if decoded, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))); err != nil || decoded.Bounds().Dx() != 400 {
		t.Errorf("kitty: %v", err)
	}
	_, payload, _ := strings.Cut(strings.TrimSuffix(render(map[string]string{"TERM": "foot"}), "\x1b\\"), "q")
	if decoded, err := new(sixel.Decoder).Decode(bytes.NewBufferString(payload)); err != nil || decoded.Bounds().Size() != image.Pt(240, 120) {
		t.Errorf("sixel: %v", err)
	}
}

func TestALargePictureFitsITerm2sLimit(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 1400, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for _, size := range []int{largestITerm2File, largestITerm2File + 1} {
		source := Source{Data: make([]byte, size), Pixels: noise.Rect.Size(), Decoded: noise}
		sequence := Terminal{Protocol: ITerm2}.graphic(source, source.decode, Size{140, 50}).Draw
		_, encoded, _ := strings.Cut(sequence, ":")
		sent, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if shrunk := err == nil && sent.Width > 500; len(sequence) > 1<<20 || shrunk != (size > largestITerm2File) {
			t.Errorf("a file of %d bytes makes a sequence of %d, which is %d wide: %v", size, len(sequence), sent.Width, err)
		}
	}
}

func TestWindowsTerminalGetsSixelsForItsFixedCell(t *testing.T) {
	env := map[string]string{"WT_SESSION": "1"}
	terminal := Detect(func(name string) string { return env[name] })
	terminal.SetCell(image.Point{})
	rendering := terminal.Render(redOverBlue().Source, Request{Size: Size{30, 30}})
	_, payload, _ := strings.Cut(strings.TrimSuffix(rendering.Graphic.Draw, "\x1b\\"), "q")
	if decoded, err := new(sixel.Decoder).Decode(bytes.NewBufferString(payload)); err != nil || decoded.Bounds().Size() != image.Pt(300, 138) {
		t.Errorf("the sixel: %v", err)
	}
	if len(rendering.Rows) != 7 || !strings.Contains(rendering.Rows[0], "38;2;255;0;0") {
		t.Errorf("under it, for a version without sixels: %q", rendering.Rows)
	}
	env["TERM_PROGRAM"] = "vscode"
	if got := Detect(func(name string) string { return env[name] }); got.Protocol != Blocks {
		t.Errorf("in an editor that it started: %s", got.Protocol)
	}
}
