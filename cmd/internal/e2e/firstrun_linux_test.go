package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// withUsersChromium installs real Chromium as the sandbox's own browser, and returns a way to quit it. It takes more
// flags from the file "flags".
func (s *sandbox) withUsersChromium() (quit func()) {
	s.withChromium().setenv("CIC_BRIDGE=")
	const script = `#!/bin/sh
exec "$CIC_BROWSER" --no-sandbox --no-first-run --disable-background-networking --disable-component-update --disable-sync --password-store=basic \
	'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --user-data-dir="$HOME/.config/chromium" ` + noSuggestionPages + ` $(cat "$HOME/flags") "$@"`
	s.check(os.Chmod(s.write("bin/chromium", script), 0o700))
	quit = func() {
		owner, _ := os.Readlink(s.path(".config/chromium/SingletonLock"))
		if pid, _ := strconv.Atoi(firstGroup(`-(\d+)$`, owner)); pid > 0 && syscall.Kill(pid, syscall.SIGTERM) == nil {
			eventually(func() bool { return syscall.Kill(pid, 0) != nil })
		}
	}
	s.t.Cleanup(quit)
	return quit
}

func TestTheCockpitSetsUpAndStartsTheUsersBrowser(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withWindow()
	s.setenv("CIC_HEADLESS=1")
	quitBrowser := s.withUsersChromium()
	manifest := s.path(".config/chromium/NativeMessagingHosts/cic.chrome.json")

	term := s.terminal(100, 24)
	term.see("● private", "Chromium is not connected yet. Press I to connect it.")
	if _, err := os.Stat(manifest); err == nil {
		t.Error("the host was registered before the user had agreed")
	}
	term.press("I")
	term.see("✓ Registered cic with Chromium", "✓ Opened these steps in Chromium", "Load unpacked", "waiting for the extension")
	if !eventually(func() bool { return strings.Contains(s.run("tabs").stdout, "setup.html") }) {
		t.Errorf("the browser does not show the steps:\n%s", s.run("tabs").stdout)
	}

	// A restart with the copied path in --load-extension stands in for the button.
	copied, err := base64.StdEncoding.DecodeString(firstGroup(`\x1b\]52;c;([\w+/=]+)`, term.written()))
	s.check(err)
	s.write("flags", fmt.Sprintf("--load-extension=%s", copied))
	quitBrowser()
	startByHand := func() {
		browser := exec.Command(s.path("bin/chromium"))
		browser.Env = s.env
		s.check(browser.Start())
		go func() { _ = browser.Wait() }()
	}
	startByHand()
	term.see("● chrome", "✓ Connected to Chromium", "No tabs in the group yet")
	term.seeGone("waiting for the extension")

	quitBrowser()
	term.see("Chromium is closed. Press I to start it.")
	// A cockpit that has had no browser yet takes the first that comes.
	second := s.terminal(100, 24)
	second.see("✗ chrome", "Chromium is closed.")
	s.run("read").expect(t, 3, "", "no browser is connected: start yours")
	term.press("I")
	term.see("● chrome", "✓ Connected to Chromium")
	second.see("● chrome", "✓ Connected to Chromium")
}

func TestASandboxedBrowserIsExplained(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.check(os.Chmod(s.write("bin/org.chromium.Chromium", "#!/bin/sh\nexec flatpak run org.chromium.Chromium"), 0o700))
	const why = "a Flatpak cannot start a program outside"
	s.expectRun(3, "Chromium (Flatpak) is left out: "+why, "setup")
	s.expectRun(3, why, "browser", "start")
	s.expectRun(1, why, "doctor")
	term := s.terminal(120, 24, "--bridge", "chrome")
	term.see("✗ chrome")
	term.press("I")
	term.see("cic cannot drive Chromium (Flatpak): " + why)
}
