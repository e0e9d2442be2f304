//go:build unix

package install

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func link(t *testing.T, target, path string) string {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnInstalledBrowserComesBeforeASnap(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	for name, script := range map[string]string{
		"snap": "", "chromium-browser": `exec /snap/bin/chromium "$@"`, "com.google.Chrome": "exec /usr/bin/flatpak run com.google.Chrome", "vivaldi": "",
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	link(t, "snap", filepath.Join(bin, "brave"))
	found := ""
	for _, b := range known("linux", environment) {
		if b.Executable() != "" {
			found += b.Name + "; "
		}
	}
	if found != "Vivaldi; Chromium (snap); Brave (snap); Google Chrome (Flatpak); " {
		t.Error(found)
	}
}

func TestABrowserRunsWhileItsLockHasAProcess(t *testing.T) {
	for owner, want := range map[string]bool{fmt.Sprint("my-host-", os.Getpid()): true, "host-2000000000": false, "host-0": false, "host": false} {
		b := Browser{UserData: t.TempDir()}
		link(t, owner, filepath.Join(b.UserData, "SingletonLock"))
		if b.Running() != want {
			t.Errorf("with the lock %s, running is not %v", owner, want)
		}
	}
}

func TestTheLauncherKeepsToTheLinkThatStartedCic(t *testing.T) {
	self, _ := os.Executable()
	linked := link(t, self, filepath.Join(t.TempDir(), "cic"))
	t.Setenv("PATH", filepath.Dir(linked))
	for startedAs, want := range map[string]string{"cic": linked, linked: linked, "/bin/sh": self, "gone": self} {
		if got, err := lastingPath(startedAs); got != want || err != nil {
			t.Errorf("started as %s: %s, %v", startedAs, got, err)
		}
	}
}
