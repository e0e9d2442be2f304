package install

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"runtime"
	"time"

	"cic/session/builtin/internal/extension"
)

const (
	extensionsPage = "chrome://extensions"
	// A browser that cannot start says so within this time.
	startPatience = time.Second
)

// HasDisplay reports whether a browser could open a window.
func HasDisplay() bool { return hasDisplay(runtime.GOOS, os.Getenv) }

func hasDisplay(goos string, getenv func(string) string) bool {
	return goos == "darwin" || goos == "windows" || getenv("DISPLAY") != "" || getenv("WAYLAND_DISPLAY") != ""
}

// Steps tells a person how to load the site's extension.
func (s Site) Steps() string { return steps(runtime.GOOS, s.ExtensionDir()) }

func steps(goos, folder string) string {
	// The dialog does not list the hidden folder that holds the extension.
	pathKey := "Ctrl-L"
	if goos == "darwin" {
		pathKey = "Cmd-Shift-G"
	}
	return "1. Go to " + extensionsPage + ".\n2. Turn on Developer mode, and leave it on.\n3. Press Load unpacked and choose\n\n    " + folder +
		"\n\n" + pathKey + " in that dialog takes the path. Pin the extension to see when it is in control."
}

const guidePage = `<!doctype html>
<meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>Connect cic</title>
<body style="font: 18px/1.6 system-ui; max-width: 42em; margin: 4em auto">
<h1>Connect cic to this browser</h1>
<p>A browser lets no link lead to its extensions page, so type the address.</p>
<p style="white-space: pre-wrap">%s</p>
<p>cic notices the connection by itself. You can then close this tab.</p>
`

// WriteGuide writes the Steps as a web page, and returns its path.
func (s Site) WriteGuide() (string, error) {
	path := s.Path("setup.html")
	return path, extension.Replace(path, fmt.Appendf(nil, guidePage, html.EscapeString(s.Steps())), 0o600)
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
	for _, argv := range startCommands(runtime.GOOS, b.Name, executable, guide, os.Geteuid() == 0) {
		if err := startDetached(argv); err != nil {
			return fmt.Errorf("%s did not open: %w", b.Name, err)
		}
	}
	return nil
}

func startCommands(goos, name, executable, guide string, root bool) [][]string {
	if goos == "darwin" {
		if guide == "" {
			return [][]string{{"open", "-a", name}}
		}
		// The user may refuse the script, which leaves the guide.
		script := fmt.Sprintf("try\ntell application %q to set URL of active tab of (make new window) to %q\nend try", name, extensionsPage)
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
