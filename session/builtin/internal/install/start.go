package install

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// A browser that cannot start says so within this time.
const startPatience = time.Second

// HasDisplay reports whether a browser could open a window.
func HasDisplay() bool { return hasDisplay(runtime.GOOS, os.Getenv) }

func hasDisplay(goos string, getenv func(string) string) bool {
	hasServer := getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != ""
	return goos == "darwin" || goos == "windows" || hasServer
}

// Start opens the browser on the user's own profile, as its icon would. With the path of a guide, it shows that, and
// the extensions page if the browser lets another program open it.
func (b Browser) Start(guide string) error {
	executable := b.Executable()
	switch {
	case executable == "":
		return fmt.Errorf("the program of %s was not found, so start it yourself", b.Name)
	case !HasDisplay():
		return fmt.Errorf("this terminal has no display for %s, so start it yourself", b.Name)
	}
	for i, argv := range startCommands(runtime.GOOS, b.Name, executable, guide, os.Geteuid() == 0) {
		if err := startDetached(argv); err != nil && i == 0 {
			return fmt.Errorf("%s did not open: %w", b.Name, err)
		}
	}
	return nil
}

// startCommands gives the command that opens the browser, and then any that may fail without harm.
func startCommands(goos, name, executable, guide string, root bool) [][]string {
	if goos == "darwin" {
		if guide == "" {
			return [][]string{{"open", "-a", name}}
		}
		// The user may refuse the script, which leaves the guide.
		script := fmt.Sprintf("tell application %q to set URL of active tab of (make new window) to %q", name, extensionsPage)
		return [][]string{{"open", "-a", name, guide}, {"osascript", "-e", script}}
	}
	argv := []string{executable}
	if root {
		argv = append(argv, "--no-sandbox")
	}
	if guide != "" {
		argv = append(argv, extensionsPage, guide) // Chromium drops the first
	}
	return [][]string{argv}
}

func startDetached(argv []string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = Detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(startPatience):
		return nil
	}
}
