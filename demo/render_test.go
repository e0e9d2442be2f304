package demo

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"cic/demo/internal/look"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const header = `{"version":2,"width":24,"height":4}` + "\n"

func event(at float64, kind, data string) string {
	line, _ := json.Marshal([]any{at, kind, data})
	return string(line) + "\n"
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// render writes the cast to in.cast in a new working directory, and renders it to out.FORMAT.
func render(t *testing.T, cast string, o Options, formats ...string) error {
	t.Helper()
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("in.cast", []byte(cast), 0o600))
	for _, format := range formats {
		o.Outputs = append(o.Outputs, "out."+format)
	}
	return Render(t.Context(), "in.cast", o)
}

func TestAReplacedFileStaysAsPrivateAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("in.cast", []byte(header+event(0, "o", "text")), 0o600))
	before, err := os.Stat("in.cast")
	check(t, err)
	check(t, Render(t.Context(), "in.cast", Options{Outputs: []string{"in.cast"}}))
	after, err := os.Stat("in.cast")
	check(t, err)
	if after.Mode() != before.Mode() {
		t.Errorf("its mode went from %v to %v", before.Mode(), after.Mode())
	}
}

func pictures(t *testing.T) (still image.Image, lastFrame *image.NRGBA, delays []int) {
	t.Helper()
	still, err := png.Decode(strings.NewReader(read(t, "out.png")))
	check(t, err)
	animation, err := gif.DecodeAll(strings.NewReader(read(t, "out.gif")))
	check(t, err)
	lastFrame = image.NewNRGBA(animation.Image[0].Rect)
	for _, frame := range animation.Image {
		draw.Draw(lastFrame, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	return still, lastFrame, animation.Delay
}

// farthest is the largest difference in any channel, away from the window's corners.
func farthest(a, b image.Image) (most int) {
	area := a.Bounds().Inset(4)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			r1, g1, b1, _ := a.At(x, y).RGBA()
			r2, g2, b2, _ := b.At(x, y).RGBA()
			for _, off := range []int{int(r1) - int(r2), int(g1) - int(g2), int(b1) - int(b2)} {
				most = max(most, off/257, -off/257)
			}
		}
	}
	return most
}

func TestColoursAreExactAndTheGIFEndsLikeThePNG(t *testing.T) {
	cast := header + event(0, "o", "some 日本 text\r\nto go") + event(1, "o", "\x1b[H\x1b[41m \x1b[48;5;202m \x1b[38;2;1;2;3;48;2;4;5;6m▀\x1b[0;7m \x1b[0m x\r\n\x1b[K")
	check(t, render(t, cast, Options{}, "png", "gif"))
	still, lastFrame, _ := pictures(t)
	l := look.Standard()
	for i, want := range []color.NRGBA{l.Theme.Palette[1], l.Theme.Palette[1], {255, 95, 0, 255}, {255, 95, 0, 255}, {1, 2, 3, 255}, {4, 5, 6, 255}, l.Theme.Foreground} {
		if got := color.NRGBAModel.Convert(still.At(l.Padding+i/2*l.Cell().X, l.Bar()+l.Padding+i%2*l.Cell().Y/2)); got != want {
			t.Errorf("half %d of cell %d is %v, not %v", i%2, i/2, got, want)
		}
	}
	if off := farthest(still, lastFrame); off > 0 {
		t.Errorf("the GIF is off by %d", off)
	}
}

func TestAGIFStaysCloseToMoreColoursThanItCanHold(t *testing.T) {
	var gradient strings.Builder
	for i := range 60 * 10 {
		fmt.Fprintf(&gradient, "\x1b[38;2;%d;%d;90;48;2;%[1]d;%[3]d;90m▀", i%60*4, i/60*24, i/60*24+12)
	}
	check(t, render(t, `{"version":2,"width":60,"height":10}`+"\n"+event(0, "o", gradient.String()), Options{}, "png", "gif"))
	still, lastFrame, _ := pictures(t)
	if off := farthest(still, lastFrame); off > 40 {
		t.Errorf("the GIF is off by %d", off)
	}
}

func TestSpeedAndIdleLimitInBothVersions(t *testing.T) {
	for _, cast := range []string{
		header + event(0, "o", "a") + event(1, "o", "b") + event(61, "r", "30x5") + event(61, "o", "c"),
		"\ufeff" + `{"version":3,"term":{"cols":24,"rows":4},"timestamp":1.5}` + "\r\n# note\r\n\r\n" + event(0, "o", "a") + event(0.5, "i", "key") +
			event(0.5, "o", "b") + event(60, "r", "30x5") + event(0, "o", "c") + `[0,"x",0]`,
	} {
		check(t, render(t, cast, Options{Speed: 2, IdleLimit: 3 * time.Second}, "png", "gif", "txt", "cast"))
		if _, _, delays := pictures(t); !slices.Equal(delays, []int{50, 150, 100}) || read(t, "out.txt") != "abc\n" {
			t.Errorf("delays %v, text %q", delays, read(t, "out.txt"))
		}
		if out := read(t, "out.cast"); !strings.HasPrefix(out, `{"version":2,"width":24,"height":4`) || !strings.Contains(out, `[2.000000,"r","30x5"]`) {
			t.Errorf("got %s", out)
		}
	}
}

func TestSVGKeepsAnyTextAsText(t *testing.T) {
	const hostile = `</text><script>&"]]>'`
	cast := header + event(0, "o", "first\ufffe") + event(0, "m", "<b>\x01") + event(1, "o", "\r"+hostile)
	check(t, render(t, cast, Options{Look: []Setting{{"Title", "<i>"}}}, "svg"))
	var texts, times []string
	for decoder, inText := xml.NewDecoder(strings.NewReader(read(t, "out.svg"))), false; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		check(t, err)
		if text, ok := token.(xml.CharData); ok && inText {
			texts = append(texts, string(text))
		}
		element, _ := token.(xml.StartElement)
		inText = element.Name.Local == "text"
		if element.Name.Local == "animate" {
			times = append(times, element.Attr[len(element.Attr)-1].Value)
		}
	}
	if !slices.Equal(texts, []string{"first", hostile, "<i>", "<b>"}) || !slices.Equal(times, []string{"0;0.000000;0.500000", "0;0.500000"}) {
		t.Errorf("texts %q at %q", texts, times)
	}
}

func TestRenderRedactsAForeignCastInEveryOutput(t *testing.T) {
	cast := `{"version":2,"width":24,"height":4,"title":"zq-1111","command":"zq-2222"}` + "\n" + event(0, "o", "\x1b]0;zq-3333\a> zq-") +
		event(0.5, "i", "zq-4444") + event(1, "o", "\x1b[1m5555") + event(2, "m", "see zq-6666")
	check(t, render(t, cast, Options{Redact: []*regexp.Regexp{regexp.MustCompile(`zq-\d{4}`)}}, "cast", "svg", "txt"))
	for _, path := range []string{"out.cast", "out.svg", "out.txt"} {
		if out := read(t, path); strings.Contains(out, "zq") || path != "out.svg" && !strings.Contains(out, "▒▒▒") {
			t.Errorf("%s: %s", path, out)
		}
	}
}

func TestBadCastsAreRefusedByLine(t *testing.T) {
	for cast, want := range map[string]string{
		"":                                     "the file is empty",
		"Type \"x\"":                           "line 1: this is no asciicast header",
		`{"version":4,"width":8,"height":2}`:   "this is version 4",
		`{"version":2,"width":9e0,"height":2}`: "line 1",
		`{"version":2,"width":99999}`:          "line 1: the size 99999×24",
		header + "[1,\n" + event(2, "o", "a"):  "line 2: an event must be",
		header + "\n[1,\"o\"]":                 "line 3: an event must be",
		header + event(-1, "o", "a"):           "line 2: the time",
		header + event(1, "r", "-1x3"):         "line 2: the size",
	} {
		err := render(t, cast, Options{}, "gif")
		if _, isInput := errors.AsType[InputError](err); !isInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", cast, err)
		}
	}
	if err := render(t, header, Options{}, "avi"); err == nil || !strings.Contains(err.Error(), "must end in one of") {
		t.Errorf("got %v", err)
	}
}

func TestACastThatIsEmptyOrCutShortRenders(t *testing.T) {
	check(t, render(t, header, Options{}, "gif", "png", "svg"))
	pictures(t)
	var warning string
	check(t, render(t, header+event(0, "o", "kept")+`[1,"o","lo`, Options{Warn: func(text string) { warning = text }}, "txt"))
	if read(t, "out.txt") != "kept\n" || !strings.Contains(warning, "middle of a line") {
		t.Errorf("got %q and %q", read(t, "out.txt"), warning)
	}
}

func TestAnInterruptedRenderLeavesTheOldFile(t *testing.T) {
	check(t, render(t, header+event(0, "o", "a")+event(1, "o", "b")+event(2, "o", "c"), Options{}, "gif"))
	old := read(t, "out.gif")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := Render(ctx, "in.cast", Options{Outputs: []string{"out.gif"}, Look: []Setting{{"Theme", "light"}}, Progress: func(share float64) {
		if share > 0.5 {
			cancel()
		}
	}})
	if files, _ := os.ReadDir("."); !errors.Is(err, context.Canceled) || read(t, "out.gif") != old || len(files) != 2 {
		t.Errorf("got %v, and the files %v", err, files)
	}
}

func TestRecorderHidesASecretFromItsFirstLetterOn(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SHOP_PASSWORD", "ZQXJ-9")
	r, err := NewOwnRecording("live.cast", 20, 2, Colours{}, Options{SecretVariables: []string{"SHOP_PASSWORD"}})
	check(t, err)
	for _, output := range []string{"> Z", "QX", "J-9"} {
		_, err := r.Write([]byte(output))
		check(t, errors.Join(err, r.Resize(20, 2))) // which saves a frame
	}
	check(t, r.Close())
	if cast := read(t, "live.cast"); strings.ContainsAny(cast, "ZQX") || !strings.Contains(cast, "▒") {
		t.Errorf("got %s", cast)
	}
}
