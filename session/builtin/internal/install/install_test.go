package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func environment(name string) string {
	return map[string]string{"HOME": "/me", "LOCALAPPDATA": "/me/Local"}[name]
}

func named(t *testing.T, goos, name string) Browser {
	browsers := known(goos, environment)
	i := slices.IndexFunc(browsers, func(b Browser) bool { return b.Name == name })
	if i < 0 {
		t.Fatalf("%s knows no %s", goos, name)
	}
	return browsers[i]
}

func TestWhereEachBrowserLooksForTheHost(t *testing.T) {
	const support, file = "/me/Library/Application Support/", "/NativeMessagingHosts/cic.chrome.json"
	site := Site{StateDir: "/state", Bridge: "chrome"}
	for _, c := range []struct {
		browser       Browser
		manifest, key string
	}{
		{named(t, "linux", "Brave"), "/me/.config/BraveSoftware/Brave-Browser" + file, ""},
		{named(t, "linux", "Chromium (snap)"), "/me/snap/chromium/common/chromium" + file, ""},
		{named(t, "darwin", "Microsoft Edge"), support + "Microsoft Edge" + file, ""},
		{named(t, "darwin", "Brave Browser"), support + "Google/Chrome" + file, ""},
		{named(t, "windows", "Brave"), "/state/chrome/cic.chrome.json", `Software\Google\Chrome`},
		{named(t, "windows", "Vivaldi"), "/state/chrome/cic.chrome.json", `Software\Google\Chrome`},
		{named(t, "windows", "Microsoft Edge"), "/state/chrome/cic.chrome.json", `Software\Microsoft\Edge`},
		{onProfile("linux", environment, "/usr/bin/brave", "/own"), "/own" + file, ""},
		{onProfile("darwin", environment, "/Applications/Google Chrome", "/own"), "/own" + file, ""},
		{onProfile("darwin", environment, "/Applications/Brave Browser", "/own"), support + "Google/Chrome" + file, ""},
		{onProfile("windows", environment, "brave.exe", "/own"), "/state/chrome/cic.chrome.json", `Software\Google\Chrome`},
	} {
		if got := filepath.ToSlash(site.Manifest(c.browser)); got != c.manifest || c.browser.registryKey != c.key {
			t.Errorf("%+v looks at %s", c.browser, got)
		}
	}
}

// Wine's chcp leaves its input alone, so only the script's text can show that Windows' own would.
func TestOnlyTheHostGetsTheLaunchersInput(t *testing.T) {
	lines := strings.Split(launcher("windows", `C:\100% tea\cic.exe`, "host"), "\r\n")
	want := []string{"@echo off", "setlocal DisableDelayedExpansion", "chcp 65001 <nul >nul", `"C:\100%% tea\cic.exe" "host" %*`, ""}
	if !slices.Equal(lines, want) {
		t.Errorf("%q", lines)
	}
}

func TestASandboxSaysWhatIsInTheWay(t *testing.T) {
	for _, c := range []struct {
		sandbox     Sandbox
		needs, want string
	}{
		{"", "/me/.local/state/cic", ""},
		{Snap, "/me/cic/.run", ""},
		{Snap, "/me/.local/state/cic", "needs /me/.local/state/cic"},
		{Snap, "/usr/bin/cic", "needs /usr/bin/cic"},
		{Flatpak, "/me/cic", "outside its sandbox"},
	} {
		if got := obstacle(c.sandbox, "/me", "/me/bin/cic", c.needs); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: %q", c, got)
		}
	}
}

func TestEachSystemStartsABrowserItsOwnWay(t *testing.T) {
	for _, c := range []struct{ goos, guide, want string }{
		{"linux", "", "/bin/edge"},
		{"windows", "guide.html", "/bin/edge chrome://extensions guide.html"},
		{"darwin", "", "open -a Microsoft Edge"},
		{"darwin", "guide.html", `open -a Microsoft Edge guide.html; osascript -e tell application "Microsoft Edge" to set URL of active tab of (make new window) to "chrome://extensions"`},
	} {
		var got []string
		for _, argv := range startCommands(c.goos, "Microsoft Edge", "/bin/edge", c.guide, false) {
			got = append(got, strings.Join(argv, " "))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: %q", c.goos, got)
		}
		if hasDisplay(c.goos, environment) != (c.goos != "linux") || strings.Contains(steps(c.goos, ""), "Cmd-Shift-G") != (c.goos == "darwin") {
			t.Errorf("%s has the wrong display, or the wrong steps", c.goos)
		}
	}
}

func TestAFoldersNameStaysTextInTheGuide(t *testing.T) {
	path, err := Site{StateDir: filepath.Join(t.TempDir(), "a&amp;%s"), Bridge: "chrome"}.WriteGuide()
	page, _ := os.ReadFile(path)
	if err != nil || !strings.Contains(string(page), "a&amp;amp;%s") || strings.Contains(string(page), "%!") {
		t.Errorf("%v\n%s", err, page)
	}
}
