//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	"image/png"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Tesseract reads these words without fail, and they are nowhere else. The page shows harbour, to prove that it was read.
const (
	leakSecret   = "walrus quartz&meadow"
	leakPassword = "falcon/timber"
	leakCode     = "lantern"
	leakPage     = `<!doctype html><title>Desk</title><style>*{font:28px sans-serif}input{width:420px}p{margin:6px}</style><form action=/><p>Harbour</p>
<p><input aria-label=Licence id=key></p><p><input type=password aria-label=Word name=p id=word></p>
<button type=button onclick="word.type = 'text'; spread()">Show</button><input type=checkbox aria-label=Box><input type=file aria-label=File>
<select aria-label=List><option>One</select></form><p id=echo></p><p>Ask pelican@mail.example</p><script>
function spread() {
	const both = key.value + " " + word.value
	document.title = both
	echo.innerHTML = "<b>" + key.value.slice(0, 4) + "</b>" + key.value.slice(4).replace("&", "&amp;") + "<div>" + word.value.toUpperCase() + "</div>"
	history.replaceState(null, "", "/?" + new URLSearchParams({k: key.value, p: word.value, code: "lan" + "tern", tab: 2}))
	console.error(both, btoa(both))
	fetch("/" + encodeURIComponent(both), {method: "POST", body: JSON.stringify({both})})
}</script>`
)

// leakySandbox has a tab that shows a secret which one process has typed, and a password which another has.
func leakySandbox(t testing.TB) (s *sandbox, url string) {
	s = newSandbox(t).withChromium()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, leakPage) }))
	t.Cleanup(server.Close)
	store := filepath.Join(t.TempDir(), "store")
	s.check(os.WriteFile(store, []byte(leakSecret), 0o600))
	s.setenv("STORE=" + store)
	s.write("cic/config.toml", fmt.Sprintf("record_browser = 'right'\n[secrets.KEY]\ncommand = ['cat', %q]\nsites = ['127.0.0.1']\n", store))
	s.does("current tab", "open", server.URL)
	s.does("Set text", "fill", "Licence", "--secret", "KEY")
	s.runWithInput(leakPassword, "fill", "Word", "-").expect(t, 0, "Entered", "")
	s.does("Clicked", "click", "Show")
	return s, server.URL
}

// asAgent is the same user, in the shell of a coding agent.
func (s *sandbox) asAgent(variable string) *sandbox {
	return &sandbox{s.t, s.home, append(slices.Clone(s.env), variable)}
}

func (s *sandbox) keepsOut(where, text string, more ...string) {
	s.t.Helper()
	for _, word := range append(more, "walrus", "quartz", "meadow", "falcon", "timber") {
		if at := strings.Index(strings.ToLower(text), word); at >= 0 {
			s.t.Errorf("%s holds %q: %q", where, word, text[max(0, at-60):min(len(text), at+60)])
		}
	}
}

// readPicture needs Tesseract, which `make test` installs.
func (s *sandbox) readPicture(picture []byte) string {
	s.t.Helper()
	reader := exec.Command("tesseract", "-", "-", "--psm", "11")
	reader.Stdin, reader.Env = bytes.NewReader(picture), append(os.Environ(), "OMP_THREAD_LIMIT=1")
	text, err := reader.Output()
	s.check(err)
	return strings.ToLower(string(text))
}

// covers reads pictures, of which one at least must show the page.
func (s *sandbox) covers(where string, pictures [][]byte, more ...string) {
	s.t.Helper()
	var read string
	for _, picture := range pictures {
		read += s.readPicture(picture)
	}
	s.keepsOut(where, read, more...)
	if !strings.Contains(read, "harbour") {
		s.t.Errorf("none of the %d pictures of %s shows the page:\n%s", len(pictures), where, read)
	}
}

// picturesBeside returns each of the pictures that go with a cast, once.
func (s *sandbox) picturesBeside(name string) (pictures [][]byte) {
	text, _ := os.ReadFile(s.path(name + ".pictures.jsonl")) // it may not have begun
	for _, found := range regexp.MustCompile(`"picture":("[^"]*")`).FindAllSubmatch(text, -1) {
		var picture []byte
		s.check(json.Unmarshal(found[1], &picture))
		if !slices.ContainsFunc(pictures, func(other []byte) bool { return bytes.Equal(other, picture) }) {
			pictures = append(pictures, picture)
		}
	}
	return pictures
}

// TestNoCommandGivesAwayASecret walks the help's list, so a new command fails it until it has a sample here.
func TestNoCommandGivesAwayASecret(t *testing.T) {
	t.Parallel()
	s, url := leakySandbox(t)
	tab := firstGroup(`"tabId":(\d+)`, s.run("eval", "1", "--json").stdout)
	const everything = "[key.value, word.value, location.href, echo.innerHTML, btoa(word.value), [...word.value]]"
	s.write("note.txt", "x")
	looking := map[string][]string{
		"read": {"", "--markdown", "--article"}, "outline": {"--urls", "-i"}, "eval": {everything, "throw Error(word.value)"}, "wait": {"Harbour", "none|--timeout|0.2"},
		"console": {"", "--errors"}, "network": {""}, "fetch": {"/?q=walrus+quartz%26meadow|-i", "#"},
		"table": {"--list", "--pick|1", "--pick|Licence"},
		"click": {"Show", "Show|--tab|none", "css=*"}, "hover": {"Licence"}, "mouse": {"move|Licence"}, "drag": {"Harbour|Box"}, "focus": {"Box"}, "check": {"Box"}, "uncheck": {"Box"}, "select": {"List|One"},
		"upload": {"File|note.txt"}, "scroll": {"down"}, "press": {"Shift"}, "dialog": {"accept"}, "tabs": {"--full-urls", "--full-urls|--disk"},
		"screenshot": {"shot.jpg|--refs"}, "log": {""}, "doctor": {""}, "list": {""}, "schema": {"navigate"}, "open": {"--tab|" + tab},
		"adopt": {"licence"}, "release": {"", "none"}, "cleanup": {""}, "info": {""}, "login": {""}, "logout": {""}, "resources": {"", url}, "prompts": {"", "page"}, "task": {"1", "1|--cancel"},
		"call": {
			"tabs_context_mcp", "get_page_text|tabId=" + tab, "read_console_messages|tabId=" + tab, "read_network_requests|tabId=" + tab,
			"export_har|tabId=" + tab + "|bodies=true", "inspect_element|tabId=" + tab + "|selector=body", "find|tabId=" + tab + "|query=licence word",
			"list_open_tabs|full_urls=true|--bridge-cmd|cic serve",
		},
	}
	lines := map[string]string{"session": `{"tool":"get_page_text","arguments":{"tabId":` + tab + `}}`, "shell": "get_page_text tabId=" + tab}
	// These change what the others are to find, so they come last. The rest have tests below, or print nothing of a page.
	leaving := [][]string{
		{"with-tab", url + "/?q=walrus+quartz%26meadow", "get_page_text"}, {"focus", "Licence"}, {"type", "!"}, {"fill", "Licence", "x"},
		{"reload"}, {"goto", url + "/next"}, {"back"}, {"forward"}, {"clear-data"}, {"close"},
	}
	tried := slices.Concat(slices.Collect(maps.Keys(looking)), slices.Collect(maps.Keys(lines)), strings.Fields("demo serve browser setup completion help pause resume"))
	for _, args := range leaving {
		tried = append(tried, args[0])
	}
	for _, found := range regexp.MustCompile(`(?m)^  ([a-z-]+)  +[A-Z]`).FindAllStringSubmatch(s.run("--help").stdout, -1) {
		if !slices.Contains(tried, found[1]) {
			t.Errorf("cic %s has no sample", found[1])
		}
	}

	agent, all := s.asAgent("CLAUDECODE=1"), ""
	try := func(who *sandbox, input string, args ...string) {
		out := who.runWithInput(input, args...)
		if out.exit == 64 {
			t.Errorf("%q is no sample: %s", args, out.stderr)
		}
		var masked []string
		if who == agent && !slices.Contains(args, everything) {
			masked = []string{leakCode}
		}
		s.keepsOut(fmt.Sprintf("%q", args), out.stdout+out.stderr, masked...)
		all += out.stdout
	}
	for name, samples := range looking {
		for _, sample := range samples {
			args := append([]string{name}, strings.FieldsFunc(sample, func(r rune) bool { return r == '|' })...)
			try(s, "", args...)
			try(agent, "", append(args, "--json")...)
		}
	}
	for _, who := range []*sandbox{s, agent} {
		try(who, lines["session"]+"\n", "session", "--jsonl")
		try(who, lines["shell"]+"\n", "shell")
	}
	s.does("Wrote", "screenshot", "full.png", "--full")
	s.run("call", "computer", "tabId="+tab, "action=screenshot", "--output", "call.jpg")
	for _, name := range []string{"shot.jpg", "full.png", "call.jpg"} {
		s.covers(name, [][]byte{[]byte(s.read(name))})
	}
	s.run("call", "save_pdf", "tabId="+tab).expect(t, 1, "left out", "")
	s.run("call", "export_har", "tabId="+tab, "reveal=true", "path="+s.path("all.har")).expect(t, 0, "", "")
	for _, args := range leaving {
		try(s, "", args...)
	}
	for _, want := range []string{"k={{secret:KEY}}&p=[hidden]&code=lantern&tab=2", "k={{secret:KEY}}&p=[hidden]&code=[masked]&tab=2"} {
		if !strings.Contains(all, want) {
			t.Errorf("no command printed %s", want)
		}
	}
	for _, word := range []string{"quartz", "timber"} {
		s.searchFiles(word)
	}
}

func TestNoRecordingShowsASecretOrAMatch(t *testing.T) {
	t.Parallel()
	s, url := leakySandbox(t)
	s.person("other").openTab(url+"/private-path", `document.title = "Private title"`)
	s.demo("run", "-o", "out.cast", "-o", "out.gif", "-o", "out.png", "-o", "out.ascii", s.write("film.tape", `Set Browser below Set ShowKeys true
Set Columns 160 Set Rows 20 Set TypingSpeed 0 Set WaitTimeout 40s
Redact /pelican@\S+/
Hide Type "filmed() { until grep -qs picture out.pictures.jsonl; do sleep .05; done; }" Enter Wait Show
Type "cat $STORE; echo; cic tabs --full-urls" Enter Wait
Type "cic fill Word falcon/timber; filmed; cic screenshot taken.png" Enter Wait
`))
	text := s.everyScreen("out.cast") + s.read("out.ascii") + s.filmed("out.pictures.jsonl").keys
	s.keepsOut("the cast", text, "pelican", "private-path", "private title")
	if !strings.Contains(text, "░░░░ hidden") || !strings.Contains(text, "k={{secret:KEY}}") {
		t.Errorf("cic tabs does not show the group's tab and mask the other:\n%s", text)
	}
	s.covers("the film", s.picturesBeside("out"), "pelican")
	s.covers("a screenshot in the tape", [][]byte{[]byte(s.read("taken.png"))}, "pelican")
	s.covers("the outputs", [][]byte{[]byte(s.read("out.png")), lastFrameOf(s, "out.gif")}, "pelican")
}

func lastFrameOf(s *sandbox, name string) []byte {
	animation, err := gif.DecodeAll(strings.NewReader(s.read(name)))
	s.check(err)
	whole := image.NewRGBA(animation.Image[0].Rect)
	for _, frame := range animation.Image {
		draw.Draw(whole, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	var encoded bytes.Buffer
	s.check(png.Encode(&encoded, whole))
	return encoded.Bytes()
}

// The live view is the picture with the covering turned off, and so also shows that Tesseract would find a leak.
func TestALiveViewIsUncoveredUntilItIsRecorded(t *testing.T) {
	t.Parallel()
	s, _ := leakySandbox(t)
	s.setenv("CIC_IMAGES=iterm2")
	term := s.terminal(120, 36)
	term.see("▸ {{secret:KEY}}")
	term.press("2")
	term.see("Harbour")
	term.press("p")
	var live []byte
	if !eventually(func() bool {
		return json.Unmarshal([]byte(`"`+firstGroup(`1337;File=[^:]*:([\w+/=]+)\a`, term.written())+`"`), &live) == nil && len(live) > 0
	}) {
		t.Fatalf("the terminal was sent no picture:\n%s", term.screen())
	}
	if read := s.readPicture(live); !strings.Contains(read, "quartz") || !strings.Contains(read, "timber") {
		t.Errorf("the live view is covered:\n%s", read)
	}
	term.press("\x12")
	term.see("● REC")
	casts, _ := filepath.Glob(s.path("cic-*.cast"))
	name := strings.TrimSuffix(filepath.Base(casts[0]), ".cast")
	eventually(func() bool { f := s.filmed(name + ".pictures.jsonl"); return f.inlaysOf > 1000 && f.widest > 1000 })
	term.press("\x12")
	term.see("Recorded.")
	s.covers("the recording", s.picturesBeside(name))
	s.keepsOut("the cast", s.everyScreen(name+".cast"))
}

func TestAnotherBridgeHidesASecretAndGivesNoPictureOnceItIsTyped(t *testing.T) {
	s, bridge := scriptedSandbox(t)
	s.write("cic/config.toml", "[secrets.KEY]\ncommand = ['sh', '-c', 'echo $VALUE']\nsites = ['shop.example']\n")
	s.setenv("VALUE=" + leakSecret)
	bridge.setTabs(scriptedTab{1, "Shop", "https://shop.example/"}, scriptedTab{2, "News", "https://news.example/"})
	var dot bytes.Buffer
	s.check(png.Encode(&dot, image.NewGray(image.Rect(0, 0, 1, 1))))
	data, _ := json.Marshal(dot.Bytes())
	bridge.on("computer", func(r *request) {
		r.result(`{"content":[{"type":"text","text":"Done"},{"type":"image","mimeType":"image/png","data":` + string(data) + `}]}`)
	})
	bridge.on("read_page", func(r *request) { r.text(`textbox "Licence" [ref_1]`) })
	s.does("Wrote", "screenshot", "a.png", "--tab", "1")
	s.does("{{secret:KEY}}", "fill", "Licence", "--secret", "KEY", "--tab", "1")

	bridge.on("get_page_text", func(r *request) { r.text("Key " + leakSecret + ", card 4111 1111 1111 1111") })
	s.run("call", "get_page_text", "tabId=1").expect(t, 0, "Key {{secret:KEY}}", "")
	s.run("screenshot", "b.png", "--tab", "1").expect(t, 1, "", "left out: secret KEY was typed on shop.example")
	s.run("call", "computer", `{"tabId":1,"action":"scroll"}`).expect(t, 0, "Done\nNote: the picture is left out", "")
	s.searchFiles("quartz")

	bridge.setTabs(scriptedTab{2, "News", "https://news.example/"})
	s.does("Wrote", "screenshot", "c.png", "--tab", "2")
	s.asAgent("CIC_AGENT=1").run("screenshot", "d.png", "--tab", "2").expect(t, 1, "", "the page holds something that must be hidden")
}
