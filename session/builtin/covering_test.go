//go:build unix

package builtin

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/gif"
	"image/png"
	"os"
	"os/exec"
	"strings"
	"testing"

	"cic/session"
	"cic/session/guard"
)

// The secret is made of words that Tesseract reads without fail, and that are nowhere else.
const (
	pictured     = "walrus-quartz-meadow"
	largeLetters = `<style>body{margin:4px}*{font:24px sans-serif}h1{font:bold 44px sans-serif;margin:24px 0}p{margin:2px}iframe{border:0;height:44px;width:400px;display:block}input,textarea{width:400px}</style>`
)

// readPicture needs Tesseract, which `make test` installs.
func readPicture(t testing.TB, picture []byte) string {
	t.Helper()
	reader := exec.Command("tesseract", "stdin", "stdout", "--psm", "11")
	reader.Stdin, reader.Env = bytes.NewReader(picture), append(os.Environ(), "OMP_THREAD_LIMIT=1")
	text, err := reader.Output()
	check(t, err)
	return strings.ToLower(string(text))
}

func (a agent) picture(ctx context.Context, name string, arguments args) (picture []byte, text string) {
	a.Helper()
	arguments["tabId"] = a.tab
	call := session.Call{Tool: name}
	if strings.HasPrefix(name, "cic/") {
		call = session.Call{Method: name}
	}
	call.Args, _ = json.Marshal(arguments)
	result, err := a.guard.Call(ctx, call)
	if result == nil {
		a.Fatal(err)
	}
	for _, part := range result.Content {
		if part.Type == "image" {
			picture, err = base64.StdEncoding.DecodeString(part.Data)
			check(a, err)
		}
	}
	return picture, result.Text()
}

// covers takes a picture, in which the control must be legible and no word of the secret.
func (a agent) covers(name string, arguments args, control string) {
	a.Helper()
	picture, text := a.picture(a.Context(), name, arguments)
	if picture == nil {
		a.Fatalf("%s %v gave no picture: %s", name, arguments, text)
	}
	if animation, err := gif.DecodeAll(bytes.NewReader(picture)); err == nil {
		var first bytes.Buffer
		check(a, png.Encode(&first, animation.Image[0]))
		picture = first.Bytes()
	}
	read := readPicture(a, picture)
	a.holds(read, control)
	a.lacks(read, strings.Split(pictured, "-")...)
}

func TestASecretIsCoveredWhereverAPageShowsIt(t *testing.T) {
	t.Parallel()
	const places = 16
	a := showGuarded(t, map[string]string{
		"/inner": largeLetters + `<p id=p></p><script>onmessage = (event) => p.textContent = event.data</script>`,
		"/": largeLetters + `<style>#made::after{content:attr(data-v)}</style><body style="width:1000px;margin:auto">
			<h1>Harbour</h1><p><input aria-label=Licence id=licence> <input type=password id=password></p><p id=plain></p><p id=split></p><p id=boxes style="display:flex"></p>
			<p id=made></p><div id=opened></div><section id=sealed></section><textarea id=area rows=1></textarea><select id=list></select>
			<iframe src=/inner></iframe><iframe src=OTHER/inner style="transform:scale(1.2);margin-left:90px"></iframe>
			<svg height=34 width=400><text y=26 id=drawn></text></svg><canvas id=canvas width=400 height=34></canvas>
			<img id=inked><p id=loud style="text-transform:uppercase"></p>
			<div style="overflow-x:clip;height:1px"><p id=spilt style="padding-top:8px"></p></div><div style="height:100vh"></div><p id=below></p><h1>Lantern</h1><script>
			async function spread() {
				const v = licence.value
				password.value = plain.textContent = made.dataset.v = area.value = drawn.textContent = loud.textContent = below.textContent = spilt.textContent = v
				password.type = "text"
				split.innerHTML = "<b>" + v.slice(0, 3) + "</b>" + v.slice(3, 9) + "<i>" + v.slice(9) + "</i>"
				boxes.innerHTML = [...v].map((letter) => "<div>" + letter + "</div>").join("")
				opened.attachShadow({mode: "open"}).append(v)
				sealed.attachShadow({mode: "closed"}).append(v)
				inked.src = "data:image/svg+xml," + encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="300" height="34"><text y="26" font-size="24">' + v + "</text></svg>")
				list.append(new Option(v))
				Object.assign(canvas.getContext("2d"), {font: "24px sans-serif"}).fillText(v, 0, 26)
				for (let i = 0; i < 2; i++) frames[i].postMessage(v, "*")
				await new Promise((shown) => setTimeout(shown, 100))
			}</script>`,
	}, nil, "KEY="+pictured)
	a.on("form_input", args{"target": "Licence", "value": "{{secret:KEY}}"}, "Set text")
	a.js("spread()")
	a.lacks(a.do("read_page", nil)+a.do("get_page_text", nil)+string(a.call("cic/document", args{"tabId": a.tab}).Raw), "wal", "quartz", "meadow", `"q"`, "\nq\n")

	// A person's live view is the same picture with the covering turned off, and shows that Tesseract would tell.
	a.guard.Agent = false
	live, _ := a.picture(guard.LiveView(t.Context()), "cic/frame", args{})
	if read := readPicture(t, live); strings.Count(read, "quartz") < places-1 {
		t.Errorf("uncovered, the secret is not legible in all its places:\n%s", read)
	}
	a.covers("cic/frame", args{}, "harbour")
	a.guard.Agent = true
	a.on("gif_creator", args{"action": "start_recording"})
	a.covers("gif_creator", args{"action": "export", "options": args{"quality": 1}}, "harbour")
	a.on("gif_creator", args{"action": "clear"})
	a.covers("computer", args{"action": "screenshot"}, "harbour")
	a.covers("computer", args{"action": "zoom", "region": []int{100, 0, 900, 300}}, "harbour")
	a.covers("screenshot", args{"format": "png"}, "lantern")
	a.covers("computer", args{"action": "scroll", "scroll_direction": "down", "scroll_amount": 10}, "lantern")
	a.on("save_pdf", args{}, "PDF is left out")
}

func TestAnAgentsPictureCoversWhatItsTextMasks(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": largeLetters + `<p>Harbour 4111 1111 1111 1111</p><p><input value=ghp_walrus0quartz0meadow0></p>
		<p>https://a.example/back?code=meadow&state=lantern</p><p><label>Password <input value=walrus></label></p>`}, nil)
	picture, _ := a.picture(t.Context(), "computer", args{"action": "screenshot"})
	read := readPicture(t, picture)
	a.holds(read, "harbour", "lantern")
	a.lacks(read, "1111", "walrus", "meadow")

	a.do("gif_creator", args{"action": "start_recording"})
	a.on("gif_creator", args{"action": "export"}, "No frame is left", "Left out: 1 frame")
}

func TestAPictureOfASecretInMotionIsLeftOut(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": largeLetters + `<h1>Harbour</h1><p><input aria-label=Licence id=licence> <span id=clock></span></p>
		<p id=shown style="position:relative"></p><script>let step = () => {}, n = 0
		function tick() { clock.textContent = n++; step(); requestAnimationFrame(tick) } tick()</script>`}, nil, "KEY="+pictured)
	a.on("form_input", args{"target": "Licence", "value": "{{secret:KEY}}"}, "Set text")
	a.js("void (shown.textContent = licence.value)")
	a.covers("computer", args{"action": "screenshot"}, "harbour")
	for _, motion := range []string{
		`shown.style.left = n % 50 * 10 + "px"`,
		`shown.textContent = n % 2 ? "" : licence.value`,
		`shown.textContent = licence.value, shown.hidden = n % 2`,
	} {
		a.js("void (step = () => {" + motion + "})")
		for name, arguments := range map[string]args{"computer": {"action": "screenshot"}, "cic/frame": {}} {
			if picture, text := a.picture(t.Context(), name, arguments); picture != nil || !strings.Contains(text, "left out: something that must be hidden is moving") {
				t.Errorf("with %s, %s gave %d bytes and %q", motion, name, len(picture), text)
			}
		}
	}
}

func TestAPasswordIsHiddenFromEveryClientByItsValue(t *testing.T) {
	t.Parallel()
	site := serve(t, map[string]string{"/in": "<title>In</title>", "/": `<form action=/in onsubmit="fetch('/log', {method: 'POST', body: JSON.stringify({q: p.value})})">
		<input name=u aria-label=User autofocus><input type=password name=p aria-label=Word><button>Go</button></form>`})
	for way, enter := range map[string]func(c *client, password string){
		"filled": func(c *client, password string) {
			c.do("form_input", args{"target": "Word", "value": password, "submit": true})
		},
		"tabbed": func(c *client, password string) {
			c.do("computer", args{"action": "focus", "target": "User"})
			c.do("computer", args{"action": "type", "text": "ann\t" + password + "\n"})
		},
		"keyed": func(c *client, password string) {
			c.do("computer", args{"action": "focus", "target": "Word"})
			for _, key := range password + "x" {
				c.do("computer", args{"action": "type", "text": string(key), "quick": true})
			}
			c.do("computer", args{"action": "key", "text": "Backspace Enter"})
		},
	} {
		t.Run(way, func(t *testing.T) {
			c, password := open(t, site.url), "zq "+way+"&7"
			enter(c, password)
			c.do("wait_for", args{"url": "/in"})
			seen := c.do("tabs_context_mcp", nil, "p=[hidden]") + c.do("read_network_requests", nil) + c.js("location.href + decodeURIComponent(location.search)")
			path := t.TempDir() + "/all.har"
			c.do("export_har", args{"path": path, "reveal": true})
			har, err := os.ReadFile(path)
			check(t, err)
			c.lacks(strings.ReplaceAll(seen+string(har), t.Name(), ""), way)
			c.holds(c.js(`"zq `+way[:2]+`"`), "zq "+way[:2]) // its start is no password
		})
	}
}

func TestAPasswordThatWasTypedBeforeAnAdoptionIsHidden(t *testing.T) {
	t.Parallel()
	c := show(t, `<input type=password id=p><script>p.value = "zq-early-7"</script>`)
	c.do("read_page", nil)
	c.is("p.value", "[hidden]")
}

// session/internal/password tests the rule in Go against the same file.
func TestThePageAgentTellsPasswordsByTheSameTable(t *testing.T) {
	t.Parallel()
	var fields []struct {
		Type, Autocomplete, Name, ID, Label, Placeholder string
		Password                                         bool
	}
	data, err := os.ReadFile("../internal/password/testdata/fields.json")
	check(t, err)
	check(t, json.Unmarshal(data, &fields))
	var html strings.Builder
	for i, f := range fields {
		fmt.Fprintf(&html, `<label>%s <input class=f%d type=%q autocomplete=%q name=%q id=%q placeholder=%q></label>`, f.Label, i, f.Type, f.Autocomplete, f.Name, f.ID, f.Placeholder)
	}
	c := show(t, html.String())
	for i, f := range fields {
		if told := c.method("cic/field", args{"tabId": c.tab, "target": fmt.Sprint(".f", i)}); told.IsError || strings.Contains(told.text(), `"type":"password"`) != f.Password {
			t.Errorf("of %+v the agent says %s", f, told.text())
		}
	}
}

func TestAnImageOfADeniedSiteIsNotLoadedForTheAsking(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": `<img alt=Late width=99 height=99 src="data:," data-src=OTHER/late.png>`}, denyOther())
	a.on("cic/image", args{"ref": a.ref("Late")}, blocked)
	a.lacks(a.do("read_network_requests", nil), "late.png")
}
