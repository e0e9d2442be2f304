//go:build unix

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/charmbracelet/x/ansi"
)

// site serves each template of a file as the page of its name, and returns the server's URL.
func (s *sandbox) site(file string) string {
	s.t.Helper()
	pages, err := template.New("").Funcs(template.FuncMap{"rows": func(n int) []int { return make([]int, n) }}).ParseFiles(file)
	s.check(err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write([]byte("<!doctype html>"))
		_ = pages.ExecuteTemplate(w, r.URL.Path[1:], nil) // an unknown page is an empty one
	}))
	s.t.Cleanup(server.Close)
	return server.URL
}

// browsing is a cockpit in the Page view, on the pages in testdata/byhand.
type browsing struct {
	*terminal
	url string
}

func (s *sandbox) browsing(columns, rows int) browsing {
	s.t.Helper()
	b := browsing{url: s.site("testdata/byhand/pages.html"), terminal: s.terminal(columns, rows)}
	b.see("No tabs in the group")
	b.openPage(b.url+"/table", "Prices")
	b.press("2")
	b.see("Sencha")
	return b
}

func (b browsing) visit(page, text string) {
	b.t.Helper()
	b.press("e" + b.url + "/" + page + enter)
	b.see("✓ Loaded", text)
}

// cursorRow is the row that the cursor's mark is on, and its number.
func (t *terminal) cursorRow() (row string, y int) {
	rows := strings.Split(t.screen(), "\n")
	y = slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(row, "│▸") })
	return rows[max(0, y)], y
}

// seeCursorAt waits until the cursor is on the line that has the text, and returns the number of its row.
func (t *terminal) seeCursorAt(text string) (y int) {
	t.t.Helper()
	if !eventually(func() bool {
		var row string
		row, y = t.cursorRow()
		return y >= 0 && strings.Contains(row, text)
	}) {
		t.t.Fatalf("the cursor never came to %q:\n%s", text, t.screen())
	}
	return y
}

// copied is the last text that was offered to the terminal's clipboard.
func (t *terminal) copied() string {
	offers := regexp.MustCompile(`\x1b\]52;c;([^\a]*)\a`).FindAllStringSubmatch(t.written(), -1)
	if offers == nil {
		return ""
	}
	text, _ := base64.StdEncoding.DecodeString(offers[len(offers)-1][1])
	return string(text)
}

func (t *terminal) seeCopied(want string) {
	t.t.Helper()
	if !eventually(func() bool { return t.copied() == want }) {
		t.t.Fatalf("the clipboard has %q, want %q:\n%s", t.copied(), want, t.screen())
	}
}

// cellOf finds where a text starts on the screen, counting from 1 as the mouse does.
func (t *terminal) cellOf(text string) (x, y int) {
	t.t.Helper()
	t.see(text)
	for i, row := range strings.Split(t.screen(), "\n") {
		if before, _, found := strings.Cut(row, text); found {
			return ansi.StringWidth(before) + 1, i + 1
		}
	}
	t.t.Fatalf("%q has gone from the screen", text)
	return 0, 0
}

// drag presses the mouse's button in one cell and lets it go in another, which may be the same.
func (t *terminal) drag(x, y, toX, toY int) {
	t.press(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<32;%d;%dM\x1b[<0;%[3]d;%[4]dm", x, y, toX, toY))
}

// labelOf reads the label that stands before a text.
func (t *terminal) labelOf(text string) string {
	t.t.Helper()
	t.see("LABELS")
	pattern, label := regexp.MustCompile(`([a-z]+)`+regexp.QuoteMeta(text)), ""
	if !eventually(func() bool {
		label = append(pattern.FindStringSubmatch(t.screen()), "", "")[1]
		return label != ""
	}) {
		t.t.Fatalf("%q has no label:\n%s", text, t.screen())
	}
	return label
}

func TestThePageIsLiveAndKeepsItsPlaceInChromium(t *testing.T) {
	t.Parallel()
	b := browserSandbox(t).browsing(100, 24)

	b.visit("live", "filler")
	b.press("/paragraph 58" + tab)
	row := b.seeCursorAt("Paragraph 58")
	tick := func() int {
		var n int
		_, after, _ := strings.Cut(b.screen(), "tick ")
		_, _ = fmt.Sscan(after, &n)
		return n
	}
	b.see("tick")
	first := tick()
	if !eventually(func() bool { return tick() > first+4 }) || b.seeCursorAt("Paragraph 58") != row {
		t.Errorf("from tick %d, with the cursor on row %d:\n%s", first, row, b.screen())
	}
	b.press("P")
	b.see("stale: paused")
	b.press("P")
	b.seeGone("stale")

	b.visit("anchors", "Contents")
	b.seeCursorAt("Contents")
	b.press("/jump" + tab)
	b.see("→ #end", "Enter follow “Jump to the end”")
	row = b.seeCursorAt("Jump to the end")
	b.press(enter)
	b.seeCursorAt("Last part")
	b.press("H")
	same(t, "the row after going back to an anchor's link", b.seeCursorAt("Jump to the end"), row)
	b.press("w" + enter)
	b.see("Sencha")
	b.press("H")
	b.see("Enter follow “leave”")
	same(t, "the row after going back to another document", b.seeCursorAt("leave"), row)
	b.press("}")
	b.seeCursorAt("Middle part")
	b.press("#last" + enter)
	b.seeCursorAt("Last part")
	b.press("{{")
	b.seeCursorAt("Contents")

	b.press("/paragraph 7 of" + enter + "n")
	b.see("2 found")
	b.press("o" + b.url + "/table" + enter)
	b.see("Sencha")
	b.press("^")
	b.seeCursorAt("Paragraph 7 of")
	b.press("{")
	b.seeCursorAt("Middle part")

	b.visit("lazy", "Entry 1.")
	b.press("G")
	b.seeCursorAt("Entry 60.")
	b.seeGone("100%")
	b.press("j")
	b.seeCursorAt("Entry 61.")

	b.visit("virtual", "Row 0.")
	farDown := regexp.MustCompile(`Row ([6-9]\d|1\d\d)\.`)
	if !eventually(func() bool {
		b.press("j")
		return farDown.MatchString(b.screen())
	}) {
		t.Errorf("the list never filled in:\n%s", b.screen())
	}
}

func TestTheCursorNeverFallsOnAnotherButtonInChromium(t *testing.T) {
	t.Parallel()
	b := browserSandbox(t).browsing(100, 24)
	b.visit("menus", "Pick a tea")
	b.actOn("pick")
	b.see("[Assam]")
	b.actOn("assam")
	b.see("Picked Assam", "Enter click “Pick a tea”")

	b.actOn("sort")
	b.see("Weight", "Enter click “Price”")
	b.press("j" + enter)
	b.see("Sorted by Weight", "Enter click “Sort”")

	// The page ignores Escape, so the second one puts the menu aside.
	b.press(enter)
	b.see("Enter click “Price”")
	b.press(esc)
	b.see("Pressed Escape")
	b.press(esc)
	b.see("page's end", "Sorted by Weight")

	b.actOn("dismiss")
	b.see("✓ Clicked “Dismiss”")
	b.press(enter)
	b.see("that is only text")

	b.actOn("open the box")
	b.see("Really order?", "Paragraph 79")
	b.press("/erase")
	b.see("not found")
	b.escape("not found")
	b.press("w" + enter)
	b.seeGone("Really order?")
	b.see("Enter click “Open the box”")
	same(t, "a wrong button was pressed", strings.Contains(b.written(), "DELETED"), false)
}

func TestKeysGoToTheElementUnderTheCursorInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.setenv("EDITOR=" + `sh -c 'sed -i s/hello/goodbye/ "$0"'`)
	b := s.browsing(100, 30)
	b.visit("keys", "File name")
	b.press("/body" + tab + "ihello")
	b.see("goes to “Body”", "│ hello", "[README.md_")
	// Each key must have arrived before the next is sent, or Esc and the one after it would be read as one with Alt.
	for _, key := range [][2]string{{"\x1bx", "A-x"}, {ctrlC, "C-c"}, {"\x12", "C-r"}, {"\x16" + esc, "C-r Escape"}, {"\x16\x16", "Escape C-v"}} {
		b.press(key[0])
		b.see("KEYS", key[1])
	}
	b.see("keys: A-x C-c C-r Escape C-v")
	b.escape("KEYS")
	b.press("\x07")
	b.see("✓ Changed “Body”", "│ goodbye")

	b.actOn("plan")
	b.see("goes to “Plan”")
	b.press(" Soon")
	b.see(`<p>Ship <b>Friday</b>, see <a href="/table">spec</a>. Soon</p>`)
	b.escape("KEYS")
	b.press("\x07")
	b.see("formatted text")

	// The field turns into a password field after the page was last read.
	b.visit("late-password", "User")
	b.press("/user" + tab + "i" + enter + "hunter2")
	b.see("length 7")
	b.escape("KEYS")
	b.press("4x" + ctrlU + "calls.jsonl" + enter)
	b.see("Saved calls.jsonl")
	for _, part := range []string{"hun", "ter2", `"text":"h"`} {
		if strings.Contains(b.written()+s.read("calls.jsonl"), part) {
			t.Errorf("%q of the password was kept:\n%s", part, s.read("calls.jsonl"))
		}
	}
}

func TestEachFieldHasAFittingInputInChromium(t *testing.T) {
	t.Parallel()

	b := browserSandbox(t).browsing(100, 30)
	b.visit("fields", "Strength")
	b.actOn("strength")
	b.press(right + right)
	b.see("1 ━━━━━━━━━━━━━━━━━━●────── 9")
	b.press(enter + ")" + enter + up)
	b.see("Thursday 1 February 2024")
	b.press("x" + enter)
	b.see("that is no date")
	b.press("\x7f" + enter + ")" + enter + "milk " + "lemon " + "honey " + enter)
	b.see("✓ Chose 2")
	b.press(")" + enter + "Ada")
	b.see("First name [Ada_", "EDIT")
	b.press(tab + "King" + ctrlO)
	b.see("sent strength=7 day=2024-02-01 extras=milk extras=honey first=Ada last=King")

	// Of two controls called Save, the one in the form wins.
	b.press("g/save")
	b.see("Enter click “Save”")
}

func TestFilesTabsAndCopyingInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	searches := s.site("testdata/byhand/pages.html")
	s.write("cic/config.toml", fmt.Sprintf("search = %q\n", searches+"/search?q=%s"))
	s.write("notes.txt", "green")
	b := s.browsing(100, 30)

	b.press("/sencha" + tab + "C")
	b.seeCopied("Tea\tChange\tNote\nSencha\t-5\t'=cmd()\nAssam\t\t'\"+x\n")
	b.see("Offered the table (3 rows)")
	b.press("/leaves" + tab + "C")
	b.seeCopied("def brew(leaves):\n    if leaves:\n\n        return \"tea\"")
	b.press("/of the story" + tab + "vj$y")
	b.seeCopied("of the story.\n\nSecond of the story.")
	x, y := b.cellOf("Aside one")
	b.drag(x+6, y, x+8, y)
	b.seeCopied("one")
	b.press("/column0" + tab + ">>>>>>>>>")
	b.see("column29")
	b.press("/column1" + tab)
	b.see("column1 ")

	b.visit("files", "no file")
	x, y = b.cellOf("Attach")
	b.drag(x, y, x, y)
	b.see("File for the page")
	b.press("no" + tab + enter)
	b.see("got notes.txt")
	b.actOn("get the")
	b.see("✓ Downloaded " + s.path("Downloads/prices.html"))
	b.press("Y")
	b.press(b.labelOf("A plain link"))
	b.seeCopied(b.url + "/anchors?from=files")
	b.press("F")
	b.press(b.labelOf("A plain link"))
	b.see("in a new tab, which ] reaches", "got notes.txt")
	b.actOn("apart")
	b.see("it opened a new tab")
	b.press("]")
	b.see("Sencha")
	b.press("egreen tea & milk" + enter)
	b.see("Results for green tea & milk")
}

func TestThePictureTakesTheMouseAndImagesShowInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.setenv("CIC_IMAGES=kitty")
	b := s.browsing(140, 30)
	b.visit("pointer", "A red field")
	b.see("▀▀▀▀")
	images := func() int { return strings.Count(b.written(), "\x1b_Ga=T,f=100") }
	same(t, "the image's pixels were sent", eventually(func() bool { return images() == 1 }), true)

	b.press("|")
	b.see("a click here clicks the page")
	same(t, "the first frame was sent", eventually(func() bool { return images() > 1 }), true)
	x, y := b.cellOf("Picture")
	b.drag(x+5, y+5, x+5, y+5)
	b.see("│▸clicked")
	// A still page may draw only once, so another frame is certain only after a change.
	same(t, "a frame was sent", eventually(func() bool { return images() > 2 }), true)
	b.drag(x+5, y+5, x+30, y+5)
	b.see("dragged right")
	before := images()
	b.press(fmt.Sprintf("\x1b[<65;%d;%dM", x+5, y+5))
	b.see("wheeled")
	same(t, "the picture followed", eventually(func() bool { return images() > before }), true)
}

// The cockpit talks to `cic serve` here, since that is where its requests can be counted.
func TestAClickCostsTwoCallsInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	tee, err := exec.LookPath("tee")
	s.check(err)
	shop := s.shop()
	term := s.terminal(100, 30, "--bridge-cmd", fmt.Sprintf("sh -c '%s requests | cic serve'", tee))
	term.see("No tabs in the group")
	term.openPage(shop.url("/order"), "Order form")
	term.press("2")
	term.see("Gift wrap")
	requests := func() int {
		written, _ := os.ReadFile(s.path("requests"))
		return strings.Count(string(written), "\n")
	}
	// A page may report a change late, and is then read once more, so the cheapest of several clicks counts.
	var costs []int
	term.press("/gift" + tab)
	before := requests()
	for _, box := range slices.Repeat([]string{"[x] Gift", "[ ] Gift"}, 5) {
		term.press(enter)
		term.see(box)
		now := requests()
		costs, before = append(costs, now-before), now
	}
	if slices.Min(costs) != 2 {
		t.Errorf("the clicks took %v calls", costs)
	}
}
