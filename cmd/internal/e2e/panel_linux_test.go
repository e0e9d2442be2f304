package e2e

import (
	"encoding/base64"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"cic/session"
	"cic/session/builtin"
)

// desk is a person's own browser, open on some tabs under a window manager. They use a real keyboard and mouse.
type desk struct {
	*sandbox
	url string
}

func newDesk(t testing.TB, flags string) desk {
	s := newSandbox(t).withWindow()
	s.withUsersChromium()
	d := desk{s, s.site("testdata/handover.html")}
	s.write("flags", "--test-type --window-position=0,0 --window-size=1280,900 "+flags)
	d.launch("openbox", "--startup", "mkdir ready")
	eventually(func() bool { return os.Remove(s.path("ready")) == nil })
	return d
}

func (d desk) launch(args ...string) {
	cmd := d.onDisplay(args...)
	d.check(cmd.Start())
	go func() { _ = cmd.Wait() }()
	d.t.Cleanup(func() { _ = cmd.Process.Signal(syscall.SIGTERM) })
}

func (d desk) openBrowser() {
	d.launch(d.path("bin/chromium"), d.url+"/mail", d.url+"/bank", d.url+"/code")
	d.awaitWindow("Mail")
}

// connectedDesk has been set up. --load-extension stands in for the button.
func connectedDesk(t testing.TB) desk {
	d := newDesk(t, "")
	d.run("setup", "--no-wait").expect(t, 0, "Registered", "")
	flags, _ := os.ReadFile(d.path("flags"))
	d.write("flags", string(flags)+"--load-extension="+d.path("cic/chrome/extension"))
	d.openBrowser()
	d.await("the browser connects", func() bool { return strings.Contains(d.run("tabs").stdout, "3 tabs in 1 window, live") })
	return d
}

func (d desk) await(what string, condition func() bool) {
	d.t.Helper()
	if !eventually(condition) {
		d.t.Fatalf("never: %s. The display reads:\n%s", what, d.words(image.Rect(0, 0, 1280, 900)))
	}
}

func (d desk) xdotool(args ...string) string {
	out, _ := d.onDisplay(append([]string{"xdotool"}, args...)...).Output() // a search that finds nothing fails
	return strings.TrimSpace(string(out))
}

func (d desk) keys(names string) { d.xdotool(append([]string{"key"}, strings.Fields(names)...)...) }

func (d desk) click(at image.Point) {
	d.xdotool("mousemove", fmt.Sprint(at.X), fmt.Sprint(at.Y), "click", "1")
}

func (d desk) awaitWindow(title string) {
	d.t.Helper()
	d.await("the keyboard is with "+title, func() bool { return strings.HasPrefix(d.xdotool("getactivewindow", "getwindowname"), title) })
}

// words reads a part of the display.
func (d desk) words(part image.Rectangle) string {
	crop := fmt.Sprintf("crop=%d:%d:%d:%d,scale=2*iw:-1", part.Dx(), part.Dy(), part.Min.X, part.Min.Y)
	d.check(d.onDisplay("ffmpeg", "-y", "-f", "x11grab", "-draw_mouse", "0", "-probesize", "32", "-i", "", "-frames:v", "1", "-vf", crop, "part.png").Run())
	reader := exec.Command("tesseract", d.path("part.png"), "-", "--psm", "11")
	reader.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	out, err := reader.Output()
	d.check(err)
	return strings.Join(strings.Fields(string(out)), " ")
}

func (d desk) read(part image.Rectangle, text string) {
	d.t.Helper()
	d.await("the display shows "+text, func() bool { return strings.Contains(d.words(part), text) })
}

var panelArea = image.Rect(760, 80, 1240, 560)

// inPanel opens it, and presses the keys once it shows the text.
func (d desk) inPanel(text, keys string) {
	d.t.Helper()
	d.keys("alt+shift+k")
	d.read(panelArea, text)
	d.keys(keys)
}

func (d desk) closePanel() {
	d.keys("Escape")
	d.await("the panel closes", func() bool { return !strings.Contains(d.words(panelArea), "Pause every") })
}

func TestEightActionsLeadToOnesOwnTab(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "")
	d.openBrowser()
	term := d.terminal(100, 24)
	term.see("○ not connected", "/mail", "Your tabs are listed, but Chromium is not connected yet. Press I to connect it.")
	d.run("browser", "status").expect(t, 1, "not running", "")

	top := image.Rect(0, 90, 1280, 200)
	actions := [8]func(){
		func() {
			term.press("I")
			term.see("Load unpacked", "click Open")
			d.awaitWindow("Connect cic")
		},
		func() {
			d.click(image.Pt(640, 62)) // Ctrl-L goes to the page first, and so may the letters behind it
			d.xdotool("type", "chrome://extensions\n")
			d.read(top, "Developer mode")
		},
		func() {
			d.click(image.Pt(1248, 115))
			d.read(top, "Pack extension")
		},
		func() {
			d.click(image.Pt(90, 165))
			d.awaitWindow("Select the extension")
			d.read(image.Rect(0, 0, 640, 450), "Home")
		},
		func() {
			copied, err := base64.StdEncoding.DecodeString(firstGroup(`\x1b\]52;c;([\w+/=]+)`, term.written()))
			d.check(err)
			d.keys("ctrl+l")
			// A busy dialog can lose all that is typed. The next step is the check, as a theme may put the field elsewhere.
			inField := image.Rect(246, 57, 746, 81)
			eventually(func() bool {
				d.xdotool("key", "ctrl+a", "type", string(copied))
				return strings.Contains(d.words(inField), "chrome/extension")
			})
		},
		func() {
			d.keys("alt+o") // the key of the button Open
			term.see("● chrome", "Connected. Adopt a tab", "▸ Mail")
		},
		func() {}, // the person goes back to the terminal
		func() { term.press(enter) },
	}
	for _, act := range actions {
		act()
	}
	term.see("# Three letters")
}

func TestThePanelWorksByKeyboard(t *testing.T) {
	t.Parallel()
	d := connectedDesk(t)
	term := d.cockpit(120, 30)
	term.see("· live")
	d.keys("alt+shift+h")
	term.see("# Three letters")
	d.inPanel("with the cockpit", "Return")
	d.seeClientOf("Mail", "")
	term.press("q")
	term.wait()

	d.read(panelArea, "agent named")
	d.xdotool("key", "Down", "type", "helper\n")
	d.seeClientOf("Mail", "helper")
	d.closePanel()

	agent := d.serve("--name", "helper")
	lent := agent.begin("request_tab", `{"reason":"To <b>pay</b>","site":"bank"}`, "ok: ")
	d.read(image.Rect(0, 0, 1280, 900), "asks for one of your tabs") // the desktop's notification
	d.inPanel("<b>pay</b>", "Tab Tab")
	d.read(panelArea, "src=x")
	d.await("the tab is lent", func() bool { // a request takes no answer in its first moment
		d.keys("Return")
		return d.clientOf("Bank") == "helper"
	})
	bank := firstGroup(`ID: (\d+)`, lent())
	onBank := `{"tabId":` + bank + `}`
	agent.call("get_page_text", onBank, "ok: ", "Balance 77")
	agent.call("navigate", `{"tabId":`+bank+`,"url":"chrome-extension://ojakichdhgeepfgklhnfgcikbpmkobkb/panel.html"}`, "error: ")
	d.closePanel()

	// This client has no guard.
	conn, err := builtin.DialChrome(t.Context(), builtin.Config{StateDir: d.path("cic"), RuntimeDir: d.path("cic/run"), Group: "helper"})
	d.check(err)
	bare, err := session.Open(t.Context(), session.Stream(conn), session.Options{})
	d.check(err)
	defer bare.Close()
	refuses := func(tool, arguments, why string) func() bool {
		return func() bool {
			_, err := bare.Call(t.Context(), session.Call{Tool: tool, Args: []byte(arguments)})
			return err != nil && strings.Contains(err.Error(), why)
		}
	}
	paused := refuses("get_page_text", onBank, "paused")
	d.await("the panel is out of reach", refuses("navigate", `{"url":"chrome-extension://ojakichdhgeepfgklhnfgcikbpmkobkb/panel.html"}`, "for a person"))
	d.inPanel("Pause everything", "Up Return")
	d.await("the host refuses", paused)
	d.read(panelArea, "calls are refused")
	d.keys("Return")
	d.await("the pause ends", func() bool { return !paused() })
	d.closePanel()

	d.read(image.Rect(0, 90, 1280, 140), "started debugging")
	d.click(image.Pt(775, 115))
	d.await("Cancel pauses the client", paused)
	agent.call("get_page_text", onBank, "error: ", "paused")
	d.run("call", "tabs_context_mcp").expect(t, 0, "", "")
	d.run("resume", "helper").expect(t, 0, "Resumed helper", "")
	agent.call("get_page_text", onBank, "ok: ", "Balance 77")

	// What is typed in the browser's own window stays hidden too.
	agent.call("navigate", fmt.Sprintf(`{"tabId":%s,"url":%q}`, bank, d.url+"/code?again"), "ok: ")
	done := agent.begin("ask_person", `{"tabId":`+bank+`,"reason":"Give the code"}`, "ok: ")
	d.await("the person has the tab", refuses("get_page_text", onBank, "person has tab"))
	d.inPanel("Give the code", "Return")
	d.awaitWindow("Code")
	d.await("the code is sent", func() bool {
		if strings.HasPrefix(d.xdotool("getactivewindow", "getwindowname"), "Code") {
			d.click(image.Pt(20, 105)) // the label, once the debugging bar has gone
			d.xdotool("key", "ctrl+a", "type", "902210\n")
		}
		return strings.Contains(d.run("tabs").stdout, "/welcome") || strings.HasPrefix(d.xdotool("getactivewindow", "getwindowname"), "Welcome")
	})
	d.inPanel("Give the code", "Down")
	d.await("the tab is given back", func() bool {
		d.keys("Return")
		return !refuses("get_page_text", onBank, "person has tab")()
	})
	done()
	agent.call("get_page_text", onBank, "ok: ", "You gave ?sent=[hidden]")
}

// BenchmarkToOwnTab counts from the start of cic --front, and from the start of the program that presses the shortcut.
func BenchmarkToOwnTab(b *testing.B) {
	d := connectedDesk(b)
	measure := func(b *testing.B, reach func() time.Duration) {
		var times []time.Duration
		for b.Loop() {
			times = append(times, reach())
			d.run("release").expect(b, 0, "Released", "")
			<-time.After(500 * time.Millisecond)
		}
		reportTimes(b, times)
	}
	b.Run("front", func(b *testing.B) {
		measure(b, func() time.Duration {
			term := d.terminal(120, 36, "--front")
			defer term.stop()
			return term.arrivalOf(showing("Three letters")).Sub(term.started)
		})
	})
	b.Run("shortcut", func(b *testing.B) {
		term := d.cockpit(120, 36)
		measure(b, func() time.Duration {
			term.press("1")
			term.see("No tabs in the group", "· live")
			pressed := time.Now()
			d.keys("alt+shift+h")
			return term.arrivalOf(showing("Three letters")).Sub(pressed)
		})
	})
}
