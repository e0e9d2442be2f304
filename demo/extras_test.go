package demo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
)

func TestCastsAsOtherRecordersWriteThem(t *testing.T) {
	for cast, want := range map[string]string{
		"{\r\n \"stdout\": [[0.2, \"old \"],\r\n [0.3, \"tape\"]],\r\n \"version\": 1, \"width\": 20, \"height\": 4\r\n}\r\n": "old tape\n",
		`{"version":1,"width":20,"height":4,"env":{"TERM":null},"stdout":[[1,"one line"]]}`:                                   "one line\n",
		`{"version":2,"width":0,"height":0}` + "\n" + event(0.1, "r", "0x0") + event(0.2, "o", strings.Repeat("x", 81)):       strings.Repeat("x", 80) + "\nx\n",
		header + event(0.1, "o", "\x1bkda") + event(0.2, "o", "te\x1b\\Mon\x1bktitle\aday"):                                   "Monday\n",
	} {
		check(t, render(t, cast, Options{}, "txt"))
		if got := read(t, "out.txt"); got != want {
			t.Errorf("%q is drawn as %q", cast, got)
		}
	}
}

var captioned = header + event(0, "o", "one") + event(1, "m", "Sign in") + event(1, "o", "\rtwo") + event(2, "o", "\rhid") +
	event(3, "m", "Sign in again...") + event(3, "o", "\rfor") + event(5, "m", "") + event(5, "o", "\rend") + event(6, "o", "")

func TestCuts(t *testing.T) {
	for _, c := range []struct {
		o    Options
		want string
	}{
		{Options{}, "one two hid for end 6.0"},
		{Options{From: "1.5", To: "0:04"}, "two hid for 2.5"},
		{Options{From: "again", Speed: 2}, "for end 1.5"},
		{Options{To: "sign in"}, "one 1.0"},
		{Options{Cuts: []string{"Sign in"}}, "one for end 4.0"},
		{Options{Cuts: []string{"2..3s", "again..."}}, "one two end 3.0"},
		{Options{Cuts: []string{"..2", "4.."}, IdleLimit: 500e6}, "hid for 1.0"},
		{Options{From: "Sign"}, "2 captions hold"},
		{Options{From: "9"}, "past the end"},
		{Options{From: "3", To: "2"}, "does not come after"},
		{Options{Cuts: []string{"4"}}, "needs both ends"},
		{Options{Cuts: []string{"0.."}}, "nothing of the recording"},
		{Options{To: "lunch"}, "no caption holds it"},
	} {
		if err := render(t, captioned, c.o, "cast", "ascii"); err != nil {
			if !strings.Contains(err.Error(), c.want) {
				t.Errorf("%+v: %v", c.o, err)
			}
			continue
		}
		cast := read(t, "out.cast")
		got := strings.Join(strings.Fields(strings.ReplaceAll(read(t, "out.ascii"), "─", "")), " ") + " " + regexp.MustCompile(`\[(\d\.\d)\d*,"o",""\]`).FindStringSubmatch(cast)[1]
		if got != c.want || strings.Contains(cast, "hid") != strings.Contains(c.want, "hid") {
			t.Errorf("%+v gives %s in\n%s", c.o, got, cast)
		}
	}
}

// gradient is a picture with far more colours than a GIF has.
func gradient(t *testing.T, blue uint8) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 256, 256))
	for i := range 256 * 256 {
		picture.SetRGBA(i%256, i/256, color.RGBA{uint8(i % 256), uint8(i / 256), blue, 255})
	}
	var encoded bytes.Buffer
	check(t, png.Encode(&encoded, picture))
	return encoded.Bytes()
}

// renderFilmed is render, with lines in the file beside the cast.
func renderFilmed(t *testing.T, cast, pictures string, o Options, formats ...string) (warnings string) {
	t.Helper()
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("in.cast", []byte(cast), 0o600))
	check(t, os.WriteFile("in.pictures.jsonl", []byte(pictures), 0o600))
	for _, format := range formats {
		o.Outputs = append(o.Outputs, "out."+format)
	}
	o.Warn = func(warning string) { warnings += warning }
	check(t, Render(t.Context(), "in.cast", o))
	return warnings
}

func quoted(data []byte) []byte {
	encoded, _ := json.Marshal(data)
	return encoded
}

func count(picture image.Image, matches func(color.NRGBA) bool) (n int) {
	for size, i := picture.Bounds().Size(), 0; i < size.X*size.Y; i++ {
		if matches(color.NRGBAModel.Convert(picture.At(i%size.X, i/size.X)).(color.NRGBA)) {
			n++
		}
	}
	return n
}

func withBlue(blue uint8) func(color.NRGBA) bool {
	return func(c color.NRGBA) bool { return c.B == blue && c.A == 255 }
}

const tall = `{"version":2,"width":24,"height":14}` + "\n"

func TestTheBrowserIsDrawnBesideTheTerminalWithoutBands(t *testing.T) {
	filmed := fmt.Sprintf(`{"version":1,"browser":"right","covered":true}
{"t":0,"page":{"address":"first.example","picture":%s}}
{"t":2,"click":[0.5,0.5]}
{"t":2,"page":{"address":"shop.example/<b>tok3n\u001b[2J","picture":%s}}
{"t":0.5,"key":"t"}
{"t":0.6,"key":"ok3n"}
`, quoted(gradient(t, 1)), quoted(gradient(t, 201)))
	cast := tall + event(0, "o", "text") + event(4, "o", "")
	t.Setenv("TEST_SECRET", "tok3n")
	warnings := renderFilmed(t, cast, filmed, Options{SecretVariables: []string{"TEST_SECRET"}}, "png", "gif", "svg", "cast")
	still, last, delays := pictures(t)
	if count(still, withBlue(201)) < 50_000 || count(still, withBlue(1)) > 100 || len(delays) < 10 || warnings != "" {
		t.Errorf("the last page is missing, or the pointer does not move: %d frames, %q", len(delays), warnings)
	}
	// The eye takes in the mean of a few pixels. Where one colour of the palette stands for a band, that is far off.
	var off, samples float64
	for y := 90; y < 180; y += 4 {
		for x := 270; x < 490; x += 4 {
			sum := 0.0
			for i := range 16 {
				wanted, _, _, _ := still.At(x+i%4, y+i/4).RGBA()
				sum += float64(last.NRGBAAt(x+i%4, y+i/4).R) - float64(wanted>>8)
			}
			off, samples = off+max(sum, -sum)/16, samples+1
		}
	}
	if off/samples > 2.5 {
		t.Errorf("the gradient is off by %.1f on average", off/samples)
	}
	drawing, kept := read(t, "out.svg"), read(t, "out.pictures.jsonl")
	if strings.Count(drawing, "<image") != 2 || !strings.Contains(drawing, "<polygon") || !strings.Contains(drawing, "&lt;b&gt;") || strings.Contains(drawing+kept, "ok3n") {
		t.Errorf("%.3000s", regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(drawing, ""))
	}
	check(t, Render(t.Context(), "out.cast", Options{Outputs: []string{"again.png"}, Look: []Setting{{"Browser", "below"}}}))
	if again, err := png.Decode(strings.NewReader(read(t, "again.png"))); err != nil || again.Bounds().Dx() >= still.Bounds().Dx() || count(again, withBlue(201)) < 40_000 {
		t.Errorf("a converted cast has lost its pictures: %v", err)
	}

	renderFilmed(t, cast, filmed, Options{From: "3"}, "cast")
	if kept := read(t, "out.pictures.jsonl"); strings.Contains(kept, "first.example") || strings.Contains(kept, `"click"`) || strings.Contains(kept, `"key"`) {
		t.Errorf("what was cut is kept: %.300s", kept)
	}
	for pictures, want := range map[string]string{
		`{"version":2}`: "needs a newer cic", `{"version":1,"timestamp":7}`: "another recording", "": "no header", strings.Replace(filmed, `"click"`, "click", 1): "line 3",
		"\uFEFF" + strings.ReplaceAll(filmed, "\n", "\r\n\r\n") + `{"t":3,"pa`: "", `{"version":1,"browser":"right"}` + "\n" + `{"t":0,"page":{"picture":"AAAA"}}`: "",
	} {
		if warnings := renderFilmed(t, cast, pictures, Options{}, "gif", "svg"); !strings.Contains(warnings, want) || want == "" && warnings != "" {
			t.Errorf("%.50q: %q", pictures, warnings)
		}
	}
}

func TestARealPictureStandsOnlyWhereItsHalfBlocksShow(t *testing.T) {
	blocks := strings.Repeat(strings.Repeat("▀", 20)+"\r\n", 9)
	filmed := fmt.Sprintf(`{"version":1}`+"\n"+`{"t":0,"inlays":[{"cells":[0,0,20,9],"picture":%s}]}`, quoted(gradient(t, 201)))
	for covering, want := range map[string]int{"": 180 * 180, "\x1b[Ha menu": 180*180 - 54*20, "\x1b[2Jgone": 0} {
		renderFilmed(t, tall+event(0, "o", blocks)+event(1, "o", covering), filmed, Options{}, "png", "gif")
		// A dithered pixel may be a few entries of the palette away. A stale one would be much further.
		if still, last, _ := pictures(t); count(still, withBlue(201)) != want || farthest(still, last) > 64 {
			t.Errorf("under %q, %d pixels are the picture's, and the GIF is off by %d", covering, count(still, withBlue(201)), farthest(still, last))
		}
	}
}

func TestACutDoesNotUncoverTheStartOfAMatch(t *testing.T) {
	cast := header + event(0, "o", "> ") + event(1, "o", "tok") + event(2, "o", "3n") + event(3, "o", "\r\x1b[Kdone") + event(5, "o", "")
	keys := `{"version":1}` + "\n"
	for i, key := range "tok3n" {
		keys += fmt.Sprintf(`{"t":%g,"key":"%c"}`+"\n", 1+float64(i)/4, key)
	}
	for _, o := range []Options{{To: "1.6"}, {Cuts: []string{"1.6..4"}}} {
		o.Redact = []*regexp.Regexp{regexp.MustCompile("tok3n")}
		renderFilmed(t, cast, keys, o, "cast")
		if text := read(t, "out.cast"); strings.Contains(text, "tok") || !strings.Contains(text, "▒▒▒") {
			t.Errorf("%+v gives\n%s", o, text)
		}
		if kept, err := os.ReadFile("out.pictures.jsonl"); err == nil {
			t.Errorf("%+v keeps the keys\n%s", o, kept)
		}
	}
}

func TestPicturesAreLeftOutIfTheyWereTakenWithoutWhatIsToBeHidden(t *testing.T) {
	t.Setenv("TEST_SECRET", "tok3n")
	for covered, o := range map[bool]Options{true: {Redact: []*regexp.Regexp{regexp.MustCompile("tok3n")}}, false: {SecretVariables: []string{"TEST_SECRET"}}} {
		filmed := fmt.Sprintf(`{"version":1,"browser":"right","covered":%t}`+"\n"+`{"t":0,"page":{"address":"a.example","picture":%s}}`+"\n", covered, quoted(gradient(t, 201)))
		warnings := renderFilmed(t, tall+event(0, "o", "text"), filmed, o, "svg", "cast")
		if kept := read(t, "out.svg") + read(t, "out.pictures.jsonl"); strings.Contains(kept, "<image") || strings.Contains(kept, `"picture"`) ||
			!strings.Contains(kept, "left out") || !strings.Contains(warnings, "left out") {
			t.Errorf("with %+v the warnings are %q, and the outputs %.500s", o, warnings, kept)
		}
	}
}

func TestVideosAndAFolderOfFrames(t *testing.T) {
	check(t, render(t, captioned, Options{}, "mp4", "webm"))
	for _, video := range []string{"out.mp4", "out.webm"} {
		out, err := exec.Command("ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames,width", "-of", "csv=p=0", video).CombinedOutput()
		if err != nil || strings.TrimSpace(string(out)) != "244,175" {
			t.Errorf("%s: %s %v", video, out, err)
		}
	}
	check(t, os.MkdirAll("frames", 0o700))
	for _, name := range []string{"frames/frame-00999.png", "frames/notes.txt"} {
		check(t, os.WriteFile(name, nil, 0o600))
	}
	check(t, Render(t.Context(), "in.cast", Options{Outputs: []string{"frames/"}, To: "2"}))
	if names, _ := filepath.Glob("frames/*"); len(names) != 76 || read(t, names[0]) != read(t, names[24]) || read(t, names[24]) == read(t, names[25]) {
		t.Errorf("the frames are %q", names)
	}
	t.Setenv("PATH", "")
	if err := Render(t.Context(), "in.cast", Options{Outputs: []string{"first.gif", "out.mp4"}}); !strings.Contains(fmt.Sprint(err), "needs ffmpeg") {
		t.Error(err)
	}
}

func TestThemesAndAFontOfOnesOwn(t *testing.T) {
	font := filepath.Join(t.TempDir(), "own.ttf")
	check(t, os.WriteFile(font, gomono.TTF, 0o600))
	var drawn []string
	options := []Options{{Look: []Setting{{"FontFile", font}}}}
	for _, theme := range Themes() {
		options = append(options, Options{Look: []Setting{{"Theme", strings.ReplaceAll(strings.ToUpper(theme), " ", "-")}}})
	}
	for _, o := range options {
		check(t, render(t, header+event(0, "o", "text \x1b[97m✓"), o, "png"))
		if slices.Contains(drawn, read(t, "out.png")) {
			t.Errorf("%+v changes nothing", o)
		}
		drawn = append(drawn, read(t, "out.png"))
	}
	if err := render(t, header, Options{Look: []Setting{{"FontFile", "in.cast"}}}, "png"); !strings.Contains(fmt.Sprint(err), "no TrueType or OpenType font") {
		t.Error(err)
	}
}

func TestALoopOffsetAndAMargin(t *testing.T) {
	check(t, render(t, captioned, Options{}, "gif"))
	f, err := openCast(t.Context(), "in.cast", Options{})
	check(t, err)
	f.window.LoopOffset, f.window.Margin, f.window.MarginColour = 0.25, 10, color.NRGBA{1, 2, 3, 255}
	check(t, f.render(t.Context(), Options{Outputs: []string{"out.gif"}}))
	animation, err := gif.DecodeAll(strings.NewReader(read(t, "out.gif")))
	check(t, err)
	if first := animation.Image[0]; !slices.Equal(animation.Delay, []int{50, 100, 200, 200, 100, 50}) || first.Rect.Dx() != 264 || first.At(0, 0) != (color.RGBA{1, 2, 3, 255}) {
		t.Errorf("delays %v, size %v", animation.Delay, first.Rect)
	}
}
