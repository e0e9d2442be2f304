//go:build unix

package builtin

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/gif"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cic/session"
)

// marker is in all that the denied site says.
const marker = "qzdenied"

func leakyPages() map[string]string {
	const deniedTool = `<script>document.modelContext.registerTool({name: "bank", description: "qzdenied", execute: () => "qzdenied"})</script>`
	const denied = `<title>qzdenied</title><body style="background:#f0f">qzdenied<input aria-label=Inner value=qzdenied>
		<iframe srcdoc="qzdenied<script>console.error('qzdenied');fetch('FIRST/sink?qzdenied')</script>"></iframe>
		<script>console.error("qzdenied"); localStorage.qzdenied = 1; setTimeout(() => { throw Error("qzdenied") });
		const sent = Promise.allSettled([fetch("/qzdenied", {method: "POST", body: "qzdenied"}), fetch("FIRST/sink", {method: "POST", body: "qzdenied"})])</script>` + deniedTool
	return map[string]string{
		"/bank":   denied,
		"/bounce": denied + `<script>sent.then(() => location.replace("FIRST/"))</script>`,
		"/file":   `<a download=qzdenied.txt href=/bank>Save</a>`,
		"/nest":   `<iframe src="OTHER/bank"></iframe>`,
		"/": `<title>Shop</title><p id=echo></p><input aria-label=Note id=note><input type=file aria-label=File>
			<iframe allow=tools src="OTHER/bank"></iframe><iframe src="/nest" width=400 height=200></iframe><div id=closed></div><div style="height:300px"></div>
			<iframe src="OTHER/bank"></iframe><table><tr><th>Kept<tr><td id=cell>Nothing</table><script>
			document.getElementById("closed").attachShadow({mode: "closed"}).innerHTML = '<iframe src="OTHER/bank"></iframe>'
			document.modelContext.registerTool({name: "note", description: "Reads the note", execute: () => document.title})
			function spread() {
				const v = note.value, all = [v, encodeURIComponent(v), encodeURI(v), escape(v), new URLSearchParams({v}), JSON.stringify(JSON.stringify(v)), btoa(unescape(encodeURIComponent(v)))]
				document.title = echo.title = echo.textContent = cell.textContent = localStorage.note = all.join(" ")
				document.cookie = "note=" + all[1]
				console.error(...all, {v})
				return Promise.all([fetch("/mirror?q=" + all[1], {method: "POST", body: all.join(" "), headers: {"x-note": all[1]}}), fetch("/missing/" + all[1])])
			}</script>`,
	}
}

// leakSearch knows nothing of how cic spells a secret. It looks for the runs of letters in it, which no escaping changes.
type leakSearch struct {
	*testing.T
	needles  []string
	pictures int
}

func (s *leakSearch) bytes(where string, data []byte) {
	s.Helper()
	for _, needle := range s.needles {
		if at := bytes.Index(data, []byte(needle)); at >= 0 {
			s.Errorf("%s holds %q: %q", where, needle, data[max(0, at-80):min(len(data), at+80)])
		}
	}
	var pictures []image.Image
	if animation, err := gif.DecodeAll(bytes.NewReader(data)); err == nil {
		for _, frame := range animation.Image {
			pictures = append(pictures, frame)
		}
	} else if picture, _, err := image.Decode(bytes.NewReader(data)); err == nil {
		pictures = append(pictures, picture)
	}
	s.pictures += len(pictures)
	if slices.ContainsFunc(pictures, showsMagenta) {
		s.Errorf("%s shows the denied site", where)
	}
}

func (s *leakSearch) reply(where string, result *session.Result) {
	s.Helper()
	s.bytes(where, result.Raw)
	for _, part := range result.Content {
		data, err := base64.StdEncoding.DecodeString(part.Data)
		check(s, err)
		s.bytes(where, data)
	}
}

// files leaves out the browser's own profile.
func (s *leakSearch) files(dir string) {
	check(s, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if _, noProfile := os.Stat(filepath.Join(path, "Local State")); noProfile == nil {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			s.bytes(path, data)
		}
		return nil
	}))
}

type argumentSchema struct {
	Required   []string
	Properties map[string]struct{ Enum []any }
}

// variations are a tool's calls: with each choice of each required argument, and then with each sample that it also takes.
func (s argumentSchema) variations(samples args) []args {
	calls := []args{{}}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		choices := s.Properties[name].Enum
		if choices == nil {
			choices = []any{samples[name]}
		}
		if name != "tabId" && !slices.Contains(s.Required, name) {
			continue
		}
		var longer []args
		for _, call := range calls {
			for _, choice := range choices {
				longer = append(longer, with(call, name, choice))
			}
		}
		calls = longer
	}
	for _, call := range slices.Clone(calls) {
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			if call[name] == nil && samples[name] != nil {
				calls = append(calls, with(call, name, samples[name]))
			}
		}
	}
	return calls
}

func with(a args, name string, value any) args {
	a = maps.Clone(a)
	a[name] = value
	return a
}

// TestNoToolOrMethodGivesAwayADeniedSiteOrASecret walks the host's own lists, so a new tool or method is driven unasked.
// If no call of it succeeds, add samples for its arguments.
func TestNoToolOrMethodGivesAwayADeniedSiteOrASecret(t *testing.T) {
	t.Parallel()
	const width, height = 760, 420 // pictures take most of the time, under the race detector
	random, search, secret := rand.New(rand.NewPCG(5, 6)), &leakSearch{T: t, needles: []string{marker}}, ""
	for _, awkward := range []string{`!'(`, `)* "`, `\&<`, `%é+`, ""} {
		run := fmt.Sprintf("z%c%c%c", 'g'+random.IntN(20), 'G'+random.IntN(20), 'g'+random.IntN(20)) + "Qj"
		secret, search.needles = secret+run+awkward, append(search.needles, run)
	}
	search.needles = append(search.needles, base64.StdEncoding.EncodeToString([]byte(secret))[:12])
	site, cfg, out := serve(t, leakyPages()), ownBrowser(t), t.TempDir()
	site.HandleFunc("/mirror", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.Query().Get("q")) })
	person := connect(t, DialPrivate, cfg)
	person.newTab(site.other + "/file")
	person.click("Save")
	deniedTab := person.newTab(site.other + "/bank?" + marker)
	person.do("gif_creator", args{"action": "start_recording"})
	spare := person.newTab(site.url + "/nest")
	person.newTab(site.other + "/bounce?" + marker)
	person.do("wait_for", args{"selector": "#note", "networkIdle": true})
	person.do("emulate", args{"width": width, "height": height})
	a := person.guardedAgent(cfg, denyOther(), "PW="+secret)
	note, inner := a.ref("Note"), a.ref("Inner")
	a.on("form_input", args{"ref": note, "value": "{{secret:PW}}"}, "Set text value")
	a.js("spread()")
	// The person is under no rule, and has never been told the secret.
	persons := a.do("read_console_messages", nil) + a.do("get_page_text", nil)
	a.holds(persons, marker, "{{secret:PW}}")
	a.lacks(persons, search.needles[1:]...)

	worked := map[string]bool{}
	drive := func(name string, arguments args) string {
		t.Helper()
		if arguments["path"] != nil {
			arguments["path"] = filepath.Join(out, fmt.Sprint(random.Int()))
		}
		result := a.call(name, arguments)
		search.reply(fmt.Sprint(name, arguments), result)
		worked[name] = worked[name] || !result.IsError
		return result.Text()
	}
	tab := args{"tabId": a.tab}
	a.holds(drive("get_page_text", tab), "{{secret:PW}}")
	a.holds(drive("tabs_context_mcp", args{}), "about:withheld", site.url)
	unguarded, _, err := image.Decode(bytes.NewReader(person.try("computer", args{"action": "screenshot"}).Content[1].Data))
	if err != nil || !showsMagenta(unguarded) {
		t.Fatalf("without the guard, the denied site is not in the picture: %v", err)
	}
	drive("computer", with(tab, "action", "screenshot"))
	drive("gif_creator", with(tab, "action", "export"))
	drive("gif_creator", with(tab, "action", "clear"))
	for size := 1; size < 60; size += 2 {
		a.lacks(drive("get_page_text", with(tab, "max_chars", size)), "\n"+secret[:1])
		drive("inspect_element", args{"tabId": a.tab, "selector": "#echo", "max_chars": size})
	}
	for _, id := range regexp.MustCompile(`id: (\d+)`).FindAllStringSubmatch(a.do("read_network_requests", nil), -1) {
		drive("network_request", args{"tabId": a.tab, "requestId": id[1], "max_chars": 10})
	}
	a.holds(a.do("call_page_tool", args{"name": "bank"}), marker)
	drive("call_page_tool", with(tab, "name", "bank"))
	a.holds(drive("call_page_tool", args{"tabId": a.tab, "name": "note", "max_chars": 30}), "{{secret:PW}}")
	drive("export_har", args{"tabId": a.tab, "bodies": true, "path": true})

	samples := args{
		"tabId": a.tab, "ref": inner, "ref_id": inner, "query": "inner note", "selector": "body", "path": true, "bodies": true,
		"text": "1", "value": "1", "to": "down", "url": site.url + "/", "region": []int{0, 0, 600, 300}, "save_to_disk": true, "download": true,
		"width": width, "height": height, "timeout": 0, "name": "note", "action": "javascript_exec", "deviceId": "none",
		"target": "input", "refs": true, "changed": true, "viewport": true, "reader": 1, "version": 1,
		"requestId": a.match(drive("read_network_requests", tab), `(?s)/mirror.*?id: (\d+)`),
		"imageId":   a.match(drive("computer", with(tab, "action", "screenshot")), `ID: (\w+)`),
		"paths":     []string{cfg.Browser}, "actions": []args{{"name": "read_page", "input": tab}, {"name": "screenshot", "input": tab}},
	}
	// These would take away what the others are to find, or wait for a text that is not there.
	drive("wait_for", with(tab, "selector", "#note"))
	special := map[string]bool{"wait_for": true, "tabs_close_mcp": true, "navigate": true, "cic/release": true, "cic/search": true}
	var names []string
	for _, name := range Abilities() {
		if strings.HasPrefix(name, "cic/") {
			names = append(names, name)
		}
	}
	drive("cic/fetch", with(tab, "url", site.other+"/bank"))
	drive("cic/fetch", with(tab, "url", site.url+"/mirror?q="+url.QueryEscape(secret)))
	drive("cic/fetchBody", tab)
	patch := with(with(tab, "reader", 1), "version", 1)
	for _, name := range names {
		for _, arguments := range []args{{}, tab, with(tab, "ref", inner), with(tab, "ref", note), with(tab, "to", "start"), patch, {"tabId": deniedTab}} {
			if !special[name] {
				drive(name, arguments)
			}
		}
	}
	for _, tool := range a.tools {
		names = append(names, tool.Name)
		var schema argumentSchema
		check(t, json.Unmarshal(tool.InputSchema, &schema))
		if tool.Name == "computer" {
			schema.Properties = map[string]struct{ Enum []any }{"action": schema.Properties["action"], "tabId": {}, "ref": {}, "region": {}, "target": {}, "refs": {}, "save_to_disk": {}}
		}
		for _, arguments := range schema.variations(samples) {
			if !special[tool.Name] && tool.Name != "write_storage" && tool.Name != "mock_requests" || arguments["action"] == "list" {
				drive(tool.Name, arguments)
			}
		}
		drive(tool.Name, with(schema.variations(samples)[0], "tabId", deniedTab))
	}
	for _, target := range []string{"*", "q*", "Inner", "Inn*", "body", "css=*", "text *", "#echo", "nothing"} {
		aimed := args{"tabId": a.tab, "target": target, "timeout": 0}
		drive("computer", with(aimed, "action", "hover"))
		drive("form_input", with(aimed, "value", "{{secret:PW}}"))
		for _, name := range []string{"read_page", "inspect_element", "wait_for", "cic/field"} {
			drive(name, aimed)
		}
	}
	file := with(tab, "ref", a.ref("File"))
	drive("file_upload", with(file, "paths", samples["paths"]))
	drive("upload_image", with(file, "imageId", a.match(drive("computer", with(tab, "action", "screenshot")), `ID: (\w+)`)))
	drive("form_input", args{"tabId": a.tab, "ref": note, "value": "x"})
	drive("cic/type", args{"tabId": a.tab, "ref": note, "strokes": []args{{"kind": "focus"}, {"kind": "type", "text": "y"}, {"kind": "swap"}}})
	drive("write_storage", args{"tabId": a.tab, "area": "local", "action": "clear"})
	drive("navigate", with(tab, "url", "reload"))
	drive("navigate", with(tab, "url", site.url+"/sink"))
	drive("save_pdf", tab)
	drive("cic/release", args{"tabId": spare})
	drive("tabs_close_mcp", tab)

	// These need a search engine, an open file chooser or a second browser, or a person.
	cannotWork := []string{"cic/adopt", "cic/point", "cic/search", "cic/cancelUpload", "select_browser", "switch_browser", "request_tab", "ask_person", "clear_site_data"}
	for _, name := range names {
		if !worked[name] && !slices.Contains(cannotWork, name) {
			t.Errorf("no call of %s succeeded", name)
		}
	}
	search.files(out)
	search.files(cfg.StateDir)
	if search.pictures < 10 {
		t.Errorf("only %d pictures were searched", search.pictures)
	}
}
