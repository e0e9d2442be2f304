//go:build unix

package builtin

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/install"
	"cic/session/builtin/internal/supervisor"
)

// ownBrowser is a private browser for one test, in a place whose name is long and needs quoting.
func ownBrowser(t *testing.T) Config {
	needsBrowser(t)
	home := filepath.Join(t.TempDir(), "it's $long "+strings.Repeat("x", 100))
	cfg := Config{StateDir: home, RuntimeDir: filepath.Join(home, "run"), Browser: shared.Browser, Headless: true}
	t.Cleanup(func() { _, _ = StopPrivate(cfg) })
	return cfg
}

func hostOf(t *testing.T, cfg Config, socket string) (pid int) {
	t.Helper()
	eventually(t, "a host answers", func() bool {
		for _, welcome := range cfg.dir().Describe(t.Context(), socket) {
			pid = welcome.PID
		}
		return pid != 0
	})
	return pid
}

// awaitHangUp returns when the host has closed the client's connection.
func (c *client) awaitHangUp() {
	c.Helper()
	check(c, c.conn.SetDeadline(time.Now().Add(patience)))
	if _, err := c.replies.ReadByte(); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		c.Fatalf("the connection stayed open: %v", err)
	}
}

func TestLifeOfThePrivateBrowser(t *testing.T) {
	t.Parallel()
	cfg, s := ownBrowser(t), serve(t, map[string]string{"/": "<button>Go</button>"})
	var together sync.WaitGroup
	for range 3 {
		together.Go(func() {
			if conn, err := DialPrivate(t.Context(), cfg); err != nil {
				t.Error(err)
			} else {
				conn.Close()
			}
		})
	}
	together.Wait()
	for path, want := range map[string]os.FileMode{cfg.dir().Path(endpoint.Private): 0o600, filepath.Dir(cfg.dir().Path(endpoint.Private)): 0o700} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	c := connect(t, DialPrivate, cfg)
	tab, old := c.newTab(s.url), c.ref("Go")
	first, _ := PrivateStatus(t.Context(), cfg)
	reconnect := func() {
		t.Helper()
		c.awaitHangUp()
		c = connect(t, DialPrivate, cfg)
		c.tab = tab
	}

	// A killed host leaves its socket behind.
	check(t, syscall.Kill(hostOf(t, cfg, endpoint.Private), syscall.SIGKILL))
	reconnect()
	if c.ref("Go") == old {
		t.Error("the new host gave out an old ref")
	}

	site := cfg.site("private")
	ageExtension(t, site)
	conn, _, err := supervisor.Request(cfg.dir(), supervisor.Reload)
	check(t, err)
	conn.Close()
	reconnect()
	c.click("Go")
	expectCurrentExtension(t, site)
	if now, _ := PrivateStatus(t.Context(), cfg); now.PID != first.PID || now.Clients != 1 || !now.Headless {
		t.Errorf("the browser was %+v and is %+v", first, now)
	}

	check(t, syscall.Kill(first.PID, syscall.SIGKILL))
	reconnect()
	c.newTab(s.url)
	second, _ := PrivateStatus(t.Context(), cfg)
	if stopped, err := StopPrivate(cfg); !stopped || err != nil || syscall.Kill(second.PID, 0) == nil {
		t.Errorf("stopping: %v, %v", stopped, err)
	}
	if _, running := PrivateStatus(t.Context(), cfg); running {
		t.Error("it still runs")
	}
}

// ageExtension turns the extension on disk into that of another version.
func ageExtension(t *testing.T, site install.Site) {
	for _, name := range []string{"manifest.json", "worker-" + extension.Build() + ".js"} {
		path := filepath.Join(site.ExtensionDir(), name)
		content, err := os.ReadFile(path)
		check(t, errors.Join(err, os.Remove(path)))
		aged := strings.NewReplacer(extension.Build(), "old")
		check(t, os.WriteFile(aged.Replace(path), []byte(aged.Replace(string(content))), 0o600))
	}
}

func expectCurrentExtension(t *testing.T, site install.Site) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(site.ExtensionDir(), "worker-old.js")); err == nil {
		t.Error("the old extension is still there")
	}
}

func TestAHeadlessBrowserIdlesOut(t *testing.T) {
	t.Parallel()
	cfg := ownBrowser(t)
	check(t, cfg.dir().Prepare())
	const idle = time.Second
	ended, err := supervisor.Spawn(supervisor.Spec{Site: cfg.site("private"), Browser: cfg.Browser, Headless: true, Idle: idle})
	check(t, err)
	// This stands in for a client while the browser starts.
	var hold net.Conn
	eventually(t, "the supervisor answers", func() bool {
		hold, _, err = supervisor.Request(cfg.dir(), supervisor.Hold)
		return err == nil
	})
	hostOf(t, cfg, endpoint.Private)
	c := connect(t, DialPrivate, cfg)
	c.newTab("about:blank")
	hold.Close()
	c.do("computer", args{"action": "wait", "duration": 2 * idle.Seconds()})
	c.is("1", "1")
	c.conn.Close()
	select {
	case err := <-ended:
		check(t, err)
	case <-time.After(patience):
		t.Error("the browser is still running")
	}
}

func TestABrowserThatCannotStart(t *testing.T) {
	cfg := ownBrowser(t)
	cfg.Browser = filepath.Join(t.TempDir(), "browser")
	if _, err := DialPrivate(t.Context(), cfg); !errors.Is(err, errNoBrowser) {
		t.Errorf("with no browser: %v", err)
	}
	check(t, os.WriteFile(cfg.Browser, []byte("#!/bin/sh\necho 'no display here' >&2; exit 4"), 0o700))
	if _, err := DialPrivate(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "(exit status 4): no display here") {
		t.Errorf("with a broken one: %v", err)
	}
}

func TestTheHostServesOnlyOurExtension(t *testing.T) {
	dir := t.TempDir()
	out, err := exec.Command(os.Args[0], install.HostCommand, dir, dir, "chrome", "chrome-extension://"+strings.Repeat("a", 32)+"/").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "only its own extension") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestSocketsAreNotPutBehindALink(t *testing.T) {
	cfg := Config{StateDir: t.TempDir(), RuntimeDir: filepath.Join(shared.StateDir, "link")}
	check(t, os.Symlink(cfg.StateDir, cfg.RuntimeDir))
	defer os.Remove(cfg.RuntimeDir)
	if _, err := DialPrivate(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "a directory that you own") {
		t.Error(err)
	}
}
