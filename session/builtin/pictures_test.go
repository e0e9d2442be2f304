//go:build unix

package builtin

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const swatches = `<meta name=viewport content="width=device-width"><body style="margin:0;height:3000px"><style>div { position: absolute; width: 100px; height: 60px }</style>
	<div id=a style="left:200px;top:100px;background:#f00" onclick="this.style.background = '#00f'"></div><div id=b style="top:2500px;background:#0f0"></div>`

// picture expects a reply with an image of that size, whose pixel at x, y is of that colour.
func (c *client) picture(tool string, a args, size string, x, y int, color string) string {
	c.Helper()
	r := c.try(tool, a)
	if r.IsError {
		c.Fatal(r.text())
	}
	picture, _, err := image.Decode(bytes.NewReader(r.Content[1].Data))
	check(c, err)
	red, green, blue, _ := picture.At(x, y).RGBA()
	got := fmt.Sprintf("%dx%d #%x%x%x", picture.Bounds().Dx(), picture.Bounds().Dy(), red>>15*15, green>>15*15, blue>>15*15)
	if got != size+" "+color {
		c.Errorf("%s %v gave %s, want %s %s", tool, a, got, size, color)
	}
	c.holds(r.text(), "("+size)
	return r.text()
}

func TestScreenshotsOfABackgroundTab(t *testing.T) {
	c := show(t, swatches)
	shot := args{"action": "screenshot"}
	c.picture("computer", shot, c.js("`${innerWidth}x${innerHeight}`"), 250, 130, "#f00")
	c.do("computer", args{"action": "left_click", "coordinate": []int{250, 130}})
	c.picture("computer", shot, c.js("`${innerWidth}x${innerHeight}`"), 250, 130, "#00f")

	c.do("emulate", args{"width": 800, "height": 600, "pixelRatio": 2})
	c.picture("computer", shot, "800x600", 295, 155, "#00f")
	c.holds(c.picture("computer", args{"action": "screenshot", "scale": 0.5}, "400x300", 125, 65, "#00f"), "0.5-scale view; coordinate frame: 800x600.")
	c.picture("computer", args{"action": "zoom", "region": []int{200, 100, 400, 250}}, "800x600", 390, 230, "#00f")
	c.picture("screenshot", args{"format": "png"}, c.js("document.documentElement.scrollWidth")+"x3000", 50, 2530, "#0f0")
	c.picture("screenshot", args{"selector": "#b"}, "100x60", 95, 55, "#0f0")
	c.fails("computer", args{"action": "zoom", "region": []int{5, 5, 1, 1}}, "no rectangle")

	c.js("scrollTo(0, 0)")
	c.do("emulate", args{"device": "iphone"})
	c.picture("computer", shot, "393x852", 295, 155, "#00f")

	saved, err := os.ReadFile(c.match(c.do("computer", args{"action": "screenshot", "save_to_disk": true}), `Saved to (.*)`))
	if err != nil || !bytes.HasPrefix(saved, []byte("\xff\xd8")) {
		t.Errorf("saved %.8q, %v", saved, err)
	}
}

func TestPDF(t *testing.T) {
	c := show(t, "<h1>Invoice</h1>")
	if r := c.try("save_pdf", nil); r.IsError || !bytes.HasPrefix(r.Content[1].Resource.Blob, []byte("%PDF")) {
		t.Errorf("no PDF with: %s", r.text())
	}
	path := filepath.Join(t.TempDir(), "page.pdf")
	c.do("save_pdf", args{"path": path, "paper": "letter", "landscape": true}, path)
	pdf, err := os.ReadFile(path)
	check(t, err)
	c.holds(string(pdf), "/MediaBox [0 0 792 612]")
	c.fails("save_pdf", args{"path": path}, "file exists")
	c.fails("save_pdf", args{"path": "page.pdf"}, "no absolute path")
}

func TestGIF(t *testing.T) {
	c := show(t, swatches)
	c.do("emulate", args{"width": 400, "height": 300})
	c.fails("gif_creator", args{"action": "export"}, "Nothing has been recorded")
	c.do("gif_creator", args{"action": "start_recording"})
	c.do("computer", args{"action": "left_click", "coordinate": []int{250, 130}})
	c.do("gif_creator", args{"action": "stop_recording"}, "2 frames")
	c.do("computer", args{"action": "screenshot"})
	for ring, options := range map[string]args{"{255 51 0 255}": nil, "{0 0 255 255}": {"showClickIndicators": false}} {
		animation, err := gif.DecodeAll(bytes.NewReader(c.try("gif_creator", args{"action": "export", "options": options}).Content[1].Data))
		check(t, err)
		last := animation.Image[len(animation.Image)-1]
		got := fmt.Sprint(len(animation.Image), animation.Image[0].At(250, 130), last.At(250, 130), last.At(264, 130))
		if want := "2 {255 0 0 255} {0 0 255 255} " + ring; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	_, err := os.Stat(c.match(c.do("gif_creator", args{"action": "export", "download": true, "filename": "demo.gif"}), ` to (.*demo\.gif)$`))
	check(t, err)
	c.do("gif_creator", args{"action": "clear"})
	c.fails("gif_creator", args{"action": "export"})
}

func TestAScreenshotWaitsForAPageThatIsSlowToDraw(t *testing.T) {
	c := show(t, `<div id=a style="height:100px"></div>`+strings.Repeat(`<a href="/">link here</a> `, 2000))
	c.do("emulate", args{"width": 1280, "height": 720})
	// A picture at full size is taken in another way.
	for i, size := range []string{"1280x720", "640x360"} {
		color := []string{"#f00", "#00f"}[i]
		c.js(fmt.Sprintf("a.style.background = '%s'; document.body.style.textShadow = '0 0 %dpx green'", color, 3+i))
		c.picture("computer", args{"action": "screenshot", "scale": 1 / float64(1+i)}, size, 25, 25, color)
	}
}

func TestResizeWindow(t *testing.T) {
	c := show(t, "")
	defer c.do("resize_window", args{"width": 1280, "height": 860})
	c.do("resize_window", args{"width": 900, "height": 700}, "900x700")
	c.do("wait_for", args{"expression": "innerWidth == 900", "timeout": 5})
}
