//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func pointing(t *testing.T) (*sandbox, browsing) {
	s := browserSandbox(t)
	b := browsing{url: s.site("testdata/byhand/pointing.html"), terminal: s.terminal(100, 36)}
	b.see("No tabs in the group")
	b.openPage(b.url+"/table", "Prices")
	b.press("2")
	b.see("Sencha")
	return s, b
}

// choose rests on some words, and takes an entry of the menu.
func (b browsing) choose(words, entry string) { b.press("/" + words + tab + "m" + entry + enter) }

func TestTheCursorIsAPointerInChromium(t *testing.T) {
	t.Parallel()
	s, b := pointing(t)
	b.visit("files", "b.txt")
	for _, step := range [][3]string{
		{"b.txt", "click", "click on b.txt"}, {"node one", "double", "dblclick on node one"}, {"a.txt", "right", "contextmenu on a.txt"},
		{"right", "click", "at letter 12"}, {"products", "hover", "Kettles"},
	} {
		b.choose(step[0], step[1])
		b.see(step[2])
	}
	b.choose("card", "pick")
	b.choose("bin", "drop")
	b.see("dropped", "✓ Dragged “Card” to “Bin”")
	b.choose("card", "pick")
	b.see("┄ empty ┄")
	b.choose("empty", "drop")
	b.see("in the empty column")
	b.choose("left", "pick")
	b.choose("canvas", "drop")
	b.press("\x1b[C\x1b[A" + enter)
	b.see("released at 120,30")
	b.choose("bin", "send")
	b.press("Shift-Enter" + enter)
	b.see("Enter, shift true")

	s.run("drag", "Card", "Bin").expect(t, 0, "Dragged", "")
	b.see("dropped")
}

func TestFormsTakeWhatAPersonMeansInChromium(t *testing.T) {
	t.Parallel()
	s, b := pointing(t)
	b.visit("form", "› Can view orders")
	b.press("/live v" + enter + "2" + enter + "/apply")
	b.see("click “Apply” in “Production”")
	b.press(enter)
	b.see("applied to production")

	b.press("/filter" + enter + "add" + tab)
	b.see(" FORM ")
	b.seeGone("view orders")
	b.press("top-secret 9" + enter + enter)
	b.press("add" + tab + "\x1b[B" + tab + enter)
	b.see("✓ Can add users", "✓ Can add lines", " FORM ")
	b.press(tab + enter + "2" + enter)
	b.see("2 guests")
	b.press(tab + tab)
	b.escape(" EDIT ")
	if strings.Contains(b.written(), "secret") {
		t.Error("what was typed on a list was shown")
	}

	b.press("f")
	b.see("LABELS")
	if pager := regexp.MustCompile(`Page [a-z]1 [a-z]2 [a-z]3`); !eventually(func() bool { return pager.MatchString(b.screen()) }) {
		t.Errorf("labels hide the pages' numbers:\n%s", b.screen())
	}
	b.escape("LABELS")
	b.actOn("open kettle")
	b.see("✓ Clicked “Open kettle”")

	s.run("select", "Guests", "1").expect(t, 0, `"1"`, "")
	b.see("1 guests")
	s.run("select", "Plan", "Paid").expect(t, 1, "", `the page kept "Free"`)
}

func TestAnEditorIsEnteredAtTheMatchInChromium(t *testing.T) {
	t.Parallel()
	_, b := pointing(t)
	b.visit("editor", "Tusday")
	b.actOn("usday")
	b.press("X")
	b.see("We deploy on TXusday mornings only.", "[Bold]")
	b.press("\x1b[1;2C\x1b[1;2C\x1b[1;2C")
	x, y := b.cellOf("usday")
	if !eventually(func() bool {
		return b.standsOut(x, y) && b.standsOut(x+1, y) && b.standsOut(x+2, y) && !b.standsOut(x-1, y)
	}) {
		t.Errorf("the selection is not shown:\n%s", b.screen())
	}
}

func TestChordsReachThePageAndTheTerminalIsRestoredInChromium(t *testing.T) {
	t.Parallel()
	_, b := pointing(t)
	b.visit("chords", "Keys:")
	b.press("\x1b[13;2u")
	b.see("Shift-Enter does nothing here")
	b.actOn("cell")
	b.see(" KEYS ")
	b.press("\x1b[13;2u\x1b[13;5u\x1b[27;2;13~\x1b[112;6u")
	b.see("Keys: Shift-Enter Ctrl-Enter Shift-Enter Ctrl-Shift-P")
	b.check(b.cmd.Process.Signal(syscall.SIGTERM))
	b.wait()
	asked, restored := strings.LastIndex(b.written(), "\x1b[>4;2m\x1b[>5u"), strings.LastIndex(b.written(), "\x1b[<1u\x1b[>4m")
	if asked < 0 || restored < asked {
		t.Errorf("the terminal was asked for chords at byte %d, and restored at %d", asked, restored)
	}
}

func TestTheMouseAndADiagramAreWorkedAndExportedInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	said := make(chan string, 32)
	pages := s.site("testdata/byhand/pointing.html")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if words, _ := url.PathUnescape(r.URL.RawQuery); words != "" {
			said <- words
		}
		address, _ := url.Parse(pages)
		httputil.NewSingleHostReverseProxy(address).ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	b := browsing{url: site.URL, terminal: s.cockpit(100, 44)}
	b.openPage(b.url+"/board", "Board")
	b.press("2")

	x, y := b.cellOf("Plain words")
	b.drag(x, y, x+4, y)
	b.seeCopied("Plain")
	b.drag(x+6, y, x+6, y)
	b.see("plain at 6")
	x, y = b.cellOf("Shaded text")
	b.press(fmt.Sprintf("\x1b[<2;%d;%dM\x1b[<2;%[1]d;%[2]dm", x, y))
	b.see("shaded")
	x, y = b.cellOf("Inner text")
	b.press(strings.Repeat(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x, y), 2)) // in one write, so that no pause parts the clicks
	b.see("framed")
	x, y = b.cellOf("Card")
	toX, toY := b.cellOf("▣ canvas")
	b.drag(x, y, toX+62, toY+1)
	b.see("dropped at right")

	b.see("Timer", "]●", "●[")
	b.choose("right port of timer", "pick")
	b.choose("left port of lamp", "drop")
	b.see("wired", "●──", "─╮", "╰─")

	want := []string{"plain at 6", "shaded", "framed", "dropped at right", "wired"}
	arrives := func(how string) {
		t.Helper()
		var got []string
		eventually(func() bool { return len(said) >= len(want) })
		for len(said) > 0 {
			got = append(got, <-said)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s, the page was told %q", how, got)
		}
	}
	arrives("by hand")
	if out, err := s.runProgram("sh", s.write("again.sh", b.exported(s, "X", "steps.sh"))); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	arrives("by the script")
	s.runWithInput(b.exported(s, "x", "steps.jsonl"), "session", "--jsonl")
	arrives("by JSON Lines")
	for _, locator := range []string{`.locator("#host").locator(":scope > section > p")`, `iframe").contentFrame().locator("body > p").dblclick(`} {
		if script := b.exported(s, "T", fmt.Sprint(len(locator), ".spec.js")); !strings.Contains(script, locator) {
			t.Errorf("the Playwright test lacks %s:\n%s", locator, script)
		}
	}
}
