//go:build unix && apps

package e2e

import (
	"archive/zip"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"cic/cmd/internal/fixtures/apps"
)

// journey is work done in a real application, from the keyboard alone. It counts the keys.
type journey struct {
	*terminal
	name string
	// commands counts the keys that find and do things, and typed those of the text that the work itself needs.
	commands, typed int
}

func (s *sandbox) journey(name, url string) *journey {
	j := &journey{terminal: s.cockpit(120, 40), name: name}
	j.press("o" + url + enter)
	j.see("✓ Opened")
	j.press("2")
	return j
}

// keys presses keys, and waits for what they should bring.
func (j *journey) keys(keys string, texts ...string) {
	j.t.Helper()
	j.commands += utf8.RuneCountInString(regexp.MustCompile(`\x1b\[[\d;]*.`).ReplaceAllString(keys, "."))
	j.press(keys)
	j.see(texts...)
}

// find searches, waits for the footer to name what Enter will do, and presses it.
func (j *journey) find(words, does string, texts ...string) {
	j.t.Helper()
	j.keys("/"+words, "/ "+words, "Enter "+does)
	j.keys(enter, texts...)
}

func (j *journey) write(text string) {
	j.typed += utf8.RuneCountInString(text)
	j.press(text)
}

func (j *journey) signIn() {
	j.t.Helper()
	j.see("Enter edit “Username")
	j.keys(enter)
	j.write(apps.User)
	j.keys(tab)
	j.write(apps.Password)
	j.keys(ctrlO, "Dashboard - Gitea", "Repositories")
}

// end holds the docs to the count.
func (j *journey) end() {
	j.t.Helper()
	docs, err := os.ReadFile("../../../docs/performance.md")
	j.check(err)
	if row := fmt.Sprintf("| %s | %d | %d |", j.name, j.commands, j.typed); !strings.Contains(string(docs), row) {
		j.t.Errorf("docs/performance.md lacks the row %s", row)
	}
}

func TestAppsJourneyEditsAFileInGitea(t *testing.T) {
	s := newSandbox(t).withChromium()
	j := s.journey("Gitea: sign in, create a repository, edit a file in Monaco, commit, read the diff", s.gitea().URL+"/user/login")
	j.signIn()
	j.find("new r", "follow “New Repository”", "Enter edit “Repository Name *”")
	j.keys(enter)
	j.write("teapot")
	j.keys(enter, "✓ Set")
	j.find("init", "tick", "[x] Initialize")
	j.find("create r", "click “Create Repository”", "Initial commit", "Edit File")
	j.find("edit f", "follow “Edit File”", "Editor content", "# teapot")
	j.find("editor", "type in", "goes to “Editor content”")
	j.keys("\x1b[1;5F")
	j.write("Brews (green) tea.")
	j.see("3   Brews (green) tea.")
	j.keys(esc)
	j.seeGone("KEYS")
	j.find("commit c", "click “Commit Changes”", "Update README.md", "Permalink")
	j.find("upd", "follow “Update README.md”", "1 changed files")
	if !eventually(func() bool { return regexp.MustCompile(`\+ +Brews \(green\) tea\.`).MatchString(j.screen()) }) {
		t.Errorf("the diff lacks the added line:\n%s", j.screen())
	}
	j.end()
}

func TestAppsJourneyFilesAnIssueInGitea(t *testing.T) {
	s := newSandbox(t).withChromium()
	s.write("notes.txt", "It drips.")
	j := s.journey("Gitea: file an issue with a label and an attachment, comment, download the archive", s.gitea().URL+"/user/login")
	j.signIn()
	j.commands, j.typed = 0, 0
	j.find("demo/kettle", "follow “demo/kettle”", "Go to file")
	j.find("issues 3", "follow “Issues", "New Issue")
	j.find("new i", "follow “New Issue”", "Enter edit “Title”")
	j.keys(enter)
	j.write("The spout drips")
	j.keys(enter, "✓ Set")
	j.find("labels", "click", "Clear labels")
	j.find("bug", "follow “bug”", "✓ Clicked")
	j.find("drop", "click “Drop files", "File for the page")
	j.write("no")
	j.keys(tab+enter, "Remove file")
	j.find("create i", "click “Create Issue”", "The spout drips #4", "notes.txt", "added the", "bug")
	j.find("leave", "edit “Leave a comment”", "EDIT")
	j.write("Only when full.")
	j.keys(enter, "✓ Set")
	j.find("comment", "click “Comment”", "✓ Clicked", "Only when full.")
	j.seeGone("Close with Comment")
	j.find("code", "follow “Code”", "Go to file")
	j.find("code b", "click “Code”", "Download ZIP")
	j.find("zip", "follow “Download ZIP”", "✓ Downloaded ")
	archive, err := zip.OpenReader(s.path("Downloads/kettle-main.zip"))
	s.check(err)
	defer archive.Close()
	if _, err := archive.Open("kettle/README.md"); err != nil {
		t.Error(err)
	}
	j.end()
}

func TestAppsJourneyCopiesAnExampleFromPythonsManual(t *testing.T) {
	s := newSandbox(t).withChromium()
	j := s.journey("Python's manual: search, follow a result to its anchor, copy an example, go back", s.staticApps()+"/python/")
	j.see("Quick search")
	j.find("quick", "edit “Quick search”")
	j.write("namedtuple")
	j.keys(ctrlO, "Search finished")
	j.keys("/coll", "Enter follow “collections.namedtuple”")
	row := j.seeCursorAt("Python function")
	j.keys(enter)
	j.seeCursorAt("namedtuple(typename, field_names")
	j.find("basic ex", "go there")
	j.keys("C", "the code")
	if copied := j.copied(); !strings.HasPrefix(copied, ">>> # Basic example\n>>> Point = namedtuple('Point', ['x', 'y'])\n") || !strings.HasSuffix(copied, "Point(x=11, y=22)") {
		t.Errorf("the clipboard has %q", copied)
	}
	j.keys("H", "Search finished", "Enter follow “collections.namedtuple”")
	same(t, "the row after going back", j.seeCursorAt("Python function"), row)
	j.end()
}

// Each editor's page has a function, content, that gives what the editor itself holds.
func TestAppsEditorsTakeKeysAndKeepTheRest(t *testing.T) {
	s := newSandbox(t).withChromium()
	s.setenv("EDITOR=" + `sh -c 'sed -i "s/QQ/ZZ (/" "$0"'`)
	url := s.staticApps()
	term := s.cockpit(120, 40)
	for _, editor := range []struct {
		name string
		rich bool
	}{{"quill", true}, {"prosemirror", true}, {"codemirror", false}, {"monaco", false}} {
		term.press("1o" + url + "/" + editor.name + enter)
		term.see("✓ Opened")
		term.press("2")
		term.see("┌")
		tab := firstGroup(`"tabId":(\d+)`, s.run("call", "tabs_context_mcp").stdout)
		content := func() string {
			return s.run("call", "javascript_tool", strings.Replace(script("content()"), "TAB", tab, 1)).stdout
		}
		before, _, _ := strings.Cut(content(), "\n\nTab Context")
		term.press("/textbox")
		term.see("Enter type in")
		term.press(enter + "QQ")
		// The caret is a reversed cell, and stands just after what was typed.
		if !eventually(func() bool { return regexp.MustCompile(`QQ(\x1b\[m)?[^\x1b]{0,2}\x1b\[7`).MatchString(term.written()) }) {
			t.Errorf("%s: no caret follows the typing:\n%s", editor.name, term.screen())
		}
		term.escape("KEYS")
		added := "QQ"
		if !editor.rich {
			term.press("\x07")
			term.see("✓ Changed", "ZZ (")
			added = "ZZ ("
		}
		if after, _, _ := strings.Cut(content(), "\n\nTab Context"); after == before || strings.Replace(after, added, "", 1) != before {
			t.Errorf("%s held\n%s\nand now holds\n%s", editor.name, before, after)
		}
		term.press("x")
		term.see("Closed")
		term.forget()
	}
}
