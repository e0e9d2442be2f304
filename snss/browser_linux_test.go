package snss

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestRunningMeansHoldingTheSessionFile(t *testing.T) {
	root := tree{
		"Default/Sessions/Session_2":   oneTab("open"),
		"Default/Sessions/Apps_1":      oneTab("app of the last run"),
		"Profile 1/Sessions/Session_2": oneTab("closed"),
	}.writeTo(t, filepath.Join(t.TempDir(), ".var", "app", "sandboxed"))
	plain := filepath.Join(t.TempDir(), "plain")
	must(t, os.Symlink(root, plain))
	must(t, os.Symlink(fmt.Sprint("my-host-", os.Getpid()), filepath.Join(root, "SingletonLock")))
	if readDirs(plain)[0].Running {
		t.Error("a stale lock whose pid was reused counts as a browser")
	}
	file, err := os.Open(filepath.Join(root, "Default/Sessions/Session_2"))
	must(t, err)
	defer file.Close()
	for _, dir := range []string{plain, root} {
		if got := readDirs(dir); !got[0].Running || got[1].Running || !showing("*open *closed")(got) {
			t.Errorf("%s: %+v", dir, got)
		}
	}
}

func TestWatchFollowsARealBrowser(t *testing.T) {
	if testing.Short() {
		t.Skip("`make quick` runs nothing that needs a browser")
	}
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "page") }))
	defer site.Close()
	home := t.TempDir()
	root := filepath.Join(home, "user data")
	await := watching(t, root, recheck/10)

	args := []string{
		"--headless", "--user-data-dir=" + root, "--remote-debugging-port=0", "--no-first-run", "--password-store=basic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--disable-gpu",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
	}
	if os.Getuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	browser := exec.Command("chromium", append(args, site.URL+"/first")...)
	browser.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin"}
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, browser.Start())
	kill := func() { _ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL) }
	defer func() { kill(); _ = browser.Wait() }()

	has := func(path string, running bool) func([]Profile) bool {
		return func(profiles []Profile) bool {
			return slices.ContainsFunc(tabsOf(profiles...), func(tab Tab) bool { return tab.URL == site.URL+path }) &&
				profiles[0].Running == running
		}
	}
	await("the browser start", has("/first", true))

	endpoint, err := os.ReadFile(filepath.Join(root, "DevToolsActivePort"))
	must(t, err)
	port, _, _ := strings.Cut(string(endpoint), "\n")
	request, err := http.NewRequest(http.MethodPut, "http://127.0.0.1:"+port+"/json/new?"+site.URL+"/second", nil)
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	response.Body.Close()
	await("the new tab", has("/second", true))

	kill()
	await("the browser killed", has("/second", false))
}
