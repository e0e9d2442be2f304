//go:build unix

package e2e

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (s *sandbox) expectRun(exit int, text string, args ...string) {
	s.t.Helper()
	got := s.run(args...)
	if got.exit != exit || !strings.Contains(got.stdout+got.stderr, text) {
		s.t.Fatalf("cic %v: want exit %d and %q, got %+v", args, exit, text, got)
	}
}

func TestBrowserCommands(t *testing.T) {
	s := newSandbox(t)
	s.expectRun(3, "install one, or set CIC_BROWSER", "browser", "start")
	s.withChromium()
	s.expectRun(1, "not running", "browser", "status")

	// A copy starts the browser, so that the test can upgrade it in place.
	program, err := os.ReadFile(filepath.Join(binDir, "cic"))
	s.check(err)
	installed := s.path("installed")
	s.check(os.WriteFile(installed, program, 0o700))
	runInstalled := func(args ...string) string {
		cmd := s.command(args...)
		cmd.Path = installed
		out, err := cmd.Output()
		s.check(err)
		return string(out)
	}
	started := runInstalled("browser", "start")
	s.expectRun(0, started, "browser", "start")
	s.expectRun(0, "headless, pid", "browser", "status")

	runInstalled("call", "tabs_create_mcp")
	host := runInstalled("call", "list_connected_browsers")
	s.check(os.Chtimes(installed, time.Time{}, time.Now().Add(time.Hour)))
	if !eventually(func() bool { return runInstalled("call", "list_connected_browsers") != host }) {
		t.Error("the host outlived its upgrade")
	}
	s.expectRun(0, "availableTabs", "call", "tabs_context_mcp")

	s.expectRun(0, "Stopped", "browser", "stop")
	s.expectRun(0, "not running", "browser", "stop")
	// A group that was open at the end would have been saved to the bookmarks bar.
	if tabs := s.run("tabs").stdout; !strings.Contains(tabs, "its last session had 2 tabs") || strings.Contains(tabs, "[group") {
		t.Errorf("the browser stopped with:\n%s", tabs)
	}
}

func (s *sandbox) browserPath() string {
	at := slices.IndexFunc(s.env, func(pair string) bool { return strings.HasPrefix(pair, "CIC_BROWSER=") })
	return strings.TrimPrefix(s.env[at], "CIC_BROWSER=")
}

// noSuggestionPages shortens the start of a browser, whose address bar would load two pages of its own.
const noSuggestionPages = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"

// quietBrowserFlags keep a browser that cic has not started on loopback. Some of its services ignore every switch, so no other name resolves.
func quietBrowserFlags() []string {
	flags := []string{
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

// withOwnBrowser sets the chrome bridge up as a user does, on a Chromium that cic has not started. It returns the paths
// that the set-up has named.
func (s *sandbox) withOwnBrowser() (manifest, extension string) {
	s.withChromium().setenv("CIC_BRIDGE=")
	chromium := s.browserPath()
	s.check(os.Symlink(chromium, s.path("bin/chromium")))

	setup := s.command("setup")
	stdout, err := setup.StdoutPipe()
	s.check(err)
	s.check(setup.Start())
	said, lines := "", bufio.NewReader(stdout)
	for !strings.Contains(said, "Waiting") {
		line, err := lines.ReadString('\n')
		s.check(err)
		said += line
	}
	paths := regexp.MustCompile(`(?s)Registered with [^:]*: ([^\n]*).*Load unpacked.*?\n\n +([^\n]*)`).FindStringSubmatch(said)
	if paths == nil {
		s.t.Fatal(said)
	}

	// --load-extension stands in for the button. As from a desktop, the browser knows nothing of CIC_HOME.
	manifest, extension = paths[1], paths[2]
	browser := exec.Command(chromium, append(quietBrowserFlags(), noSuggestionPages, "--headless", "--no-first-run", "--screen-info={1920x1080}", "--window-size=1280,860",
		"--user-data-dir="+filepath.Dir(filepath.Dir(manifest)), "--load-extension="+extension, "about:blank")...)
	browser.Env = []string{"HOME=" + s.home, "TMPDIR=" + s.home, "PATH=" + s.path("bin")}
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.check(browser.Start())
	s.t.Cleanup(func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		_ = browser.Wait()
	})
	rest, _ := io.ReadAll(lines)
	if err := setup.Wait(); err != nil || !strings.HasPrefix(string(rest), "Connected to ") {
		s.t.Fatalf("%v: %s", err, rest)
	}
	return manifest, extension
}

func TestSetupWithABrowserThatCicDidNotStart(t *testing.T) {
	s := newSandbox(t)
	s.expectRun(3, "cic setup", "call", "--bridge", "chrome", "tabs_context_mcp")
	manifest, extension := s.withOwnBrowser()
	s.expectRun(0, "Created new tab", "call", "tabs_create_mcp")
	s.expectRun(1, "not running", "browser", "status")

	s.expectRun(0, "Unregistered from", "setup", "--remove")
	for _, path := range []string{manifest, extension} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
	s.expectRun(0, "Nothing was set up", "setup", "--remove")
}
