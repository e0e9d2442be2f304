//go:build unix

package builtin

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"

	"cic/session/browser"
)

func TestAClickLandsOnItsElementOrOnNone(t *testing.T) {
	t.Parallel()
	const card = `<style>.card { position: relative; width: 200px; margin: 40px } .card > :first-child { width: 200px; height: 60px }
.bin { display: none; position: absolute; left: 70px; top: 15px; width: 60px; height: 30px } .card:hover .bin { display: block }</style>
<div class=card><button>Open</button><button class=bin>Delete</button></div>
<div class=card><button>Hidden</button><button class=bin style="inset: 0; width: auto; height: auto">Cover</button></div>
<label for=far style="display: block; margin-bottom: 150vh">City</label><input id=far>
<script>var got = []; for (const type of ['pointerdown', 'click']) addEventListener(type, e => got.push(e.target.textContent || e.target.id))</script>`
	c := show(t, card)
	c.click("Open")
	c.fails("computer", args{"action": "left_click", "ref": c.ref("Hidden")}, "Cover")
	c.do("computer", args{"action": "left_click", "ref": c.byID("far")})
	c.is("got.join()", "Open,Open,far,far")
}

func TestAClickLandsInAFrameHoweverThatIsTurned(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{
		"/": `<div id=around><iframe id=frame src=OTHER/frame width=300 height=200 style="margin: 100px"></iframe></div><script>var got = []; onmessage = e => got.push(e.data)</script>`,
		"/frame": `<style>body { margin: 0; display: grid; grid: 100px 100px / 150px 150px }</style><button>Keep</button><button>Edit</button><button>Share</button><button>Remove</button>
<script>onclick = e => top.postMessage(e.target.textContent, '*')</script>`,
	})
	c := open(t, s.url)
	for _, turn := range []string{"frame.style.transform = 'rotate(180deg)'", "frame.style.rotate = '30deg'", "around.style.scale = '-1 0.8'", "frame.style.zoom = 0.7"} {
		c.js("got = []; " + turn)
		c.click("Keep")
		c.do("wait_for", args{"expression": "got.length > 0"})
		c.is("got.join()", "Keep")
	}
}

func TestADragGoesAllTheWayAndTakesRefs(t *testing.T) {
	t.Parallel()
	k := show(t, `<div id=note style="position: absolute; left: 0; top: 0; width: 100px; height: 100px"></div>
<p id=card draggable=true style="margin: 150px 0 200vh">Card<p id=bin ondragover="event.preventDefault()" ondrop="dropped = true">Bin
<script>var down, start, dropped = false; note.onmousedown = e => down = e.x; onmouseup = () => down = start = null
onmousemove = e => { if (down != null && Math.abs(e.x - down) > 4) start ??= e.x; if (start != null) note.style.left = e.x - start + 'px' }</script>`).cockpit()
	k.act(browser.Action{Verb: browser.Drag, X: 50, Y: 50, DX: 500})
	k.is("note.offsetLeft >= 490", "true")
	k.do("computer", args{"action": "left_click_drag", "start_ref": k.byID("card"), "ref": k.byID("bin")})
	k.is("dropped", "true")
}

func TestAPictureOfAnElementSaysWhatABoxAroundItHides(t *testing.T) {
	t.Parallel()
	k := open(t, serve(t, map[string]string{"/": `<div id=list style="height: 100px; width: 300px; overflow: auto; scrollbar-width: none">
<p id=tall style="height: 400px; margin: 0">Tall</p><p id=toast style="position: fixed; top: 200px; width: 50px; height: 150px">Toast</p></div>
<div id=wide style="width: 100px; overflow: auto"><p style="width: 500px">Wide</div>
<iframe id=frame style="height: 80px" srcdoc="<button style='height: 300px'>Framed</button>"></iframe>`}).url).cockpit()
	k.do("screenshot", args{"ref": k.byID("tall")}, "300x100", "cut from 300x400: element "+k.byID("list"))
	k.lacks(k.do("screenshot", args{"ref": k.byID("toast")}, "50x150"), "cut")
	k.do("screenshot", args{"ref": k.byID("wide")}, "400 pixels of it are not shown")
	k.do("screenshot", args{"ref": k.ref("Framed")}, "x300: element "+k.byID("frame"))
}

func TestScrollingThePageOrTheBoxThatScrollsInItsStead(t *testing.T) {
	t.Parallel()
	k := show(t, `<body style="margin: 0; height: 100vh; overflow: hidden"><main id=main style="height: 100%; overflow: auto">
<div id=side style="height: 50px; overflow: auto"><p id=inner style="height: 500px">Side</div><div style="height: 5000px"></div><p id=last>Last</main>`).cockpit()
	k.do("screenshot", nil, "cut: element "+k.byID("main")+" scrolls by itself")
	k.act(browser.Action{Verb: browser.ScrollOn, Ref: k.byID("inner"), Text: "down"})
	k.is("[side.scrollTop, main.scrollTop].join()", "45,0")
	k.act(browser.Action{Verb: browser.ScrollOn, Text: "end"})
	k.holds(k.act(browser.Action{Verb: browser.ScrollOn, Text: "down"}).Text, "no further")
	k.act(browser.Action{Verb: browser.ScrollOn, Text: "start"})
	k.is("main.scrollTop", "0")
	turns := 0
	eventually(t, "the wheel scrolls", func() bool { // on a busy machine, the page may hear of one turn only with the next
		turns++
		if report := k.act(browser.Action{Verb: browser.Wheel, X: 300, Y: 300, DY: 37}); len(report.Result.Content) > 2 {
			t.Errorf("the wheel answered with %d parts", len(report.Result.Content))
		}
		return !k.try("wait_for", args{"expression": "main.scrollTop >= 37 && main.scrollTop % 37 == 0", "timeout": 2}).IsError
	})
	if top := k.number(k.js("main.scrollTop"), `^(\d+)$`); top > 37*turns || top%37 != 0 {
		t.Errorf("%d turns of 37 pixels scrolled by %d", turns, top)
	}
	k.act(browser.Action{Verb: browser.Reveal, Ref: k.byID("last")})
	k.is("last.getBoundingClientRect().top < innerHeight", "true")
}

// hue names the strongest part of the colour in the middle of a picture.
func hue(t testing.TB, data []byte) string {
	picture, _, err := image.Decode(bytes.NewReader(data))
	check(t, err)
	r, g, b, _ := picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2).RGBA()
	switch {
	case r > g+b:
		return "red"
	case b > r+g:
		return "blue"
	}
	return "other"
}

func TestAWatchedTabStreamsItsFrames(t *testing.T) {
	t.Parallel()
	k := show(t, `<body style="background: red">`).cockpit().watch()
	for _, options := range []browser.ImageOptions{{MaxWidth: 400, MaxHeight: 400}, {PNG: true, MaxWidth: 200, MaxHeight: 400}} {
		frame, err := k.Frame(t.Context(), k.id(), options)
		check(t, err)
		if isPNG(frame.Data) != options.PNG || frame.Width != options.MaxWidth || k.js("innerWidth") != fmt.Sprint(frame.PageWidth) {
			t.Errorf("asked for %+v, and got %dx%d of %dx%d", options, frame.Width, frame.Height, frame.PageWidth, frame.PageHeight)
		}
		for _, colour := range []string{"blue", "red", "blue", "red", "blue", "red"} { // more than the browser sends unacknowledged
			k.silently("document.body.style.background = '" + colour + "'")
			for hue(t, frame.Data) != colour {
				k.await(browser.FrameChanged)
				frame, err = k.Frame(t.Context(), k.id(), options)
				check(t, err)
			}
		}
		if shot := k.try("computer", args{"action": "screenshot", "scale": 0.5}); hue(t, shot.Content[1].Data) != "red" || !strings.Contains(shot.text(), "0.5-scale") {
			t.Errorf("beside the stream, a screenshot says %s", shot.text())
		}
	}
}

func TestAnElementsPixelsAreReadWithoutScrolling(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<svg id=drawn width=80 height=40><rect width=80 height=40 fill=red /></svg><div style="height: 300vh"></div>
<img id=own src=/blue.png><img id=foreign src=OTHER/blue.png><svg id=far width=80 height=40></svg>`})
	s.HandleFunc("/blue.png", func(w http.ResponseWriter, _ *http.Request) {
		_ = png.Encode(w, image.NewPaletted(image.Rect(0, 0, 200, 100), color.Palette{color.RGBA{B: 255, A: 255}}))
	})
	k := open(t, s.url).cockpit()
	k.do("wait_for", args{"expression": "own.complete && foreign.complete"})
	for id, want := range map[string]string{"own": "blue", "foreign": "blue", "drawn": "red"} {
		picture, err := k.ElementImage(t.Context(), k.id(), k.byID(id), browser.ImageOptions{PNG: true, MaxWidth: 40})
		if err != nil || !isPNG(picture.Data) || picture.Width != 40 || picture.Height != 20 || hue(t, picture.Data) != want {
			t.Errorf("%s gave %dx%d (%v)", id, picture.Width, picture.Height, err)
		}
	}
	if _, err := k.ElementImage(t.Context(), k.id(), k.byID("far"), browser.ImageOptions{}); err == nil {
		t.Error("a drawing out of sight was copied")
	}
	k.is("scrollY", "0")
}

func TestWordsGoToTheBrowsersOwnSearchEngine(t *testing.T) {
	t.Parallel()
	k := show(t, "").cockpit()
	// The test's browser resolves no name but loopback's, so the search gets as far as the engine's address.
	if _, err := k.Do(t.Context(), browser.Action{Verb: browser.Search, Tab: k.id(), Text: "green tea"}); err == nil || !strings.Contains(err.Error(), "=green+tea") {
		t.Errorf("got %v", err)
	}
}

func TestAClickIsConfirmedOnAPageThatKeepsItsEventsToItself(t *testing.T) {
	t.Parallel()
	c := show(t, `<button>Go</button><script>var got = []
for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) addEventListener(type, e => { got.push(type); e.stopImmediatePropagation() }, true)</script>`)
	c.click("Go")
	c.is("got.length", "5")
}

func isPNG(data []byte) bool { return http.DetectContentType(data) == "image/png" }
