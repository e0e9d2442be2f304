//go:build unix

package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// hostile would run a command, or end a string, wherever it were quoted badly.
const hostile = `x'; mkdir owned; "$(mkdir owned)` + "`mkdir owned`" + ` \ ${a} */ é`

// exportedSession fills a form by hand, and exports that as form.sh and form.spec.js. It returns a check that the form
// has arrived once more, as it did by hand.
func exportedSession(t *testing.T) (s *sandbox, arrives func()) {
	s = browserSandbox(t)
	posted := make(chan string, 8)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch r.URL.Path {
		case "/done":
			_ = r.ParseForm() // a form that cannot be read fails the comparison
			posted <- r.PostForm.Encode()
			fmt.Fprint(w, "<title>Done</title>Received")
		case "/frame":
			fmt.Fprint(w, `<button onclick="parent.document.forms[0].framed.value = confirm('Sure?')">Inside</button>`)
		default:
			fmt.Fprintf(w, `<title>Form</title><form method=post action=/done><p><label>Note %[1]s <input name=note></label>
				<p><label>PATH <input type=password name=word></label>
				<p><label>Size <select name=size><option>Small<option value="-%[1]s">Large</select></label>
				<p><label><input type=checkbox name=first> Twin</label><p><label><input type=checkbox name=second> Twin</label>
				<input type=hidden name=framed><p><iframe src=/frame></iframe><p><button>Send
				%[1]s</button></form>`, html.EscapeString(hostile))
		}
	}))
	t.Cleanup(site.Close)
	term := s.cockpit(160, 40)
	term.openPage(site.URL, "Form")
	term.press("2")
	term.see("Inside")
	term.actOn("note")
	term.press("-" + hostile + enter)
	term.see("✓ Set “Note")
	term.actOn("path")
	term.press("hunter2 '$x" + enter)
	term.see("✓ Set “PATH")
	term.actOn("size")
	term.press("lar" + enter)
	term.see("✓ Chose")
	term.press(tab + tab + enter)
	term.see("[x] Twin")
	term.actOn("inside")
	term.see("Sure?")
	term.press("y")
	term.see("Accepted the dialog")
	term.actOn("send")
	term.see("Received")
	byHand := <-posted
	if !strings.Contains(byHand, "framed=true") || !strings.Contains(byHand, "second=on") || strings.Contains(byHand, "first") {
		t.Fatalf("by hand, the form was %s", byHand)
	}
	for key, file := range map[string]string{"X": "form.sh", "T": "form.spec.js"} {
		term.press("4" + key + ctrlU + file + enter)
		term.see("Saved " + file)
		script, err := os.ReadFile(s.path(file))
		if err != nil || strings.Contains(string(script), "hunter2") || strings.Contains(string(script), "left out") {
			t.Errorf("%s holds the password, or lacks a step: %s%v", file, script, err)
		}
	}
	return s, func() {
		t.Helper()
		same(t, "the forms that arrived", len(posted), 1)
		if len(posted) > 0 {
			same(t, "the form", <-posted, byHand)
		}
		if _, err := os.Stat(s.path("owned")); err == nil {
			t.Error("the page's text ran as a command")
		}
	}
}

// runProgram runs something other than cic as the sandbox's user.
func (s *sandbox) runProgram(name string, args ...string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Env, cmd.Dir = s.env, s.home
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestAnExportedShellScriptRepeatsTheSession(t *testing.T) {
	t.Parallel()
	s, arrives := exportedSession(t)
	if out, err := s.runProgram("sh", "form.sh"); err == nil || !strings.Contains(out, "PASSWORD") {
		t.Errorf("without its password, the script gave %q, %v", out, err)
	}
	s.setenv("PASSWORD=hunter2 '$x")
	if out, err := s.runProgram("sh", "form.sh"); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	arrives()
}
