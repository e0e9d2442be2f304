//go:build unix

package builtin

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session/browser"
)

func TestAnyButtonsFileChooserIsAnswered(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "notes.txt")
	check(t, os.WriteFile(path, []byte("tea"), 0o600))
	const chooser = `<button id=now onclick="choose()">Now</button><button id=late onclick="setTimeout(choose, 100)">Late</button><button id=idle>Idle</button>
<div id=wrapper>Drop<span hidden><input type=file onchange="top.postMessage('wrapped', '*')"></span></div>
<script>function choose() { const i = document.createElement('input'); i.type = 'file'
i.onchange = async () => top.postMessage(await i.files[0].text(), '*'); i.oncancel = () => top.postMessage('cancelled', '*'); i.click() }</script>`
	s := serve(t, map[string]string{
		"/":      chooser + `<iframe src=OTHER/frame></iframe><script>var got = []; onmessage = e => got.push(e.data)</script>`,
		"/frame": `<button id=framed onclick="choose()">Framed</button>` + chooser,
	})
	k := open(t, s.url).cockpit().watch()
	for _, id := range []string{"now", "framed"} {
		if !k.act(browser.Action{Verb: browser.Click, Ref: k.byID(id)}).WantsFile {
			t.Fatalf("the click on %s reported no chooser", id)
		}
		k.act(browser.Action{Verb: browser.Upload, Text: path})
	}
	k.fails("file_upload", args{"paths": []string{path}}, "No file chooser is open")
	k.act(browser.Action{Verb: browser.Click, Ref: k.byID("late")})
	eventually(t, "the late chooser is told of", func() bool {
		k.await(browser.DialogChanged)
		report, _ := k.Prompt(t.Context(), k.id())
		return report.WantsFile
	})
	k.do("wait_for", args{"expression": "got.length == 2"})
	k.act(browser.Action{Verb: browser.CancelUpload})
	k.do("file_upload", args{"ref": k.byID("wrapper"), "paths": []string{path}})
	k.do("file_upload", args{"ref": k.byID("late"), "paths": []string{path}})
	k.do("wait_for", args{"expression": "got.join() == 'tea,tea,cancelled,wrapped,tea'"})
}

func TestDownloadsAreListedWithTheirPathsForTheirGroupAlone(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<a href=/terms download=terms.html>Save</a> <a href=/beside target=_blank>Beside</a>`, "/terms": "Terms"})
	finish := make(chan struct{})
	s.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=slow.bin")
		w.Header().Set("Content-Length", "8192")
		_, _ = w.Write(make([]byte, 4096))
		w.(http.Flusher).Flush()
		select {
		case <-finish:
			_, _ = w.Write(make([]byte, 4096))
		case <-r.Context().Done():
		}
	})
	s.HandleFunc("/beside", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=beside.txt")
		_, _ = w.Write([]byte("tea"))
	})
	k := open(t, s.url).cockpit().watch()
	replies := k.click("Save")
	eventually(t, "a reply gives the path", func() bool {
		replies += "\n" + k.js("1")
		return strings.Contains(replies, `" to /`)
	})
	path := k.match(replies, `Download\w+ "terms[^"]*" to (.+)`)
	awaitLast := func(what string, holds func(browser.Download) bool) {
		eventually(t, what, func() bool {
			k.await(browser.DownloadsChanged)
			list, err := k.Downloads(t.Context())
			check(t, err)
			return len(list) > 0 && holds(list[len(list)-1])
		})
	}
	awaitLast("the first is complete", func(d browser.Download) bool { return d.State == "complete" && d.Path == path })
	if content, err := os.ReadFile(path); err != nil || string(content) != "<!doctype html>Terms" {
		t.Errorf("%s holds %q (%v)", path, content, err)
	}
	if report := k.act(browser.Action{Verb: browser.Navigate, Text: s.url + "/slow"}); report.Download != "slow.bin" {
		t.Errorf("%+v", report)
	}
	awaitLast("half has come", func(d browser.Download) bool {
		return d.State == "in_progress" && d.Received == 4096 && d.Total == 8192
	})
	close(finish)
	awaitLast("all has come", func(d browser.Download) bool { return d.State == "complete" && d.Received == 8192 })
	k.click("Beside")
	awaitLast("one from a new tab has come", func(d browser.Download) bool { return d.State == "complete" && strings.HasPrefix(d.Name, "beside") })
	if others := join(t, " other").method("cic/downloads", nil).text(); others != "[]" {
		t.Errorf("another group sees %s", others)
	}
}
