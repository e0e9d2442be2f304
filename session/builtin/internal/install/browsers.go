// Package install finds Chromium-family browsers, tells them about cic's native host, and starts them.
package install

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Browser is one Chromium-family product, as it is laid out on a system.
type Browser struct {
	Name string
	// UserData is the directory of its profiles.
	UserData string
	// Sandbox is Snap or Flatpak for a browser that runs in one.
	Sandbox Sandbox
	// executables are names on PATH, or whole paths.
	executables []string
	// hostsDir is where it looks for native hosts, if that is one place whatever its UserData.
	hostsDir string
	// registryKey is where it looks for them on Windows.
	registryKey string
}

const (
	hostsFolder = "NativeMessagingHosts"
	// Every Chromium falls back on Google Chrome's key, and Brave and Vivaldi read none of their own.
	chromeKey = `Software\Google\Chrome`
)

// Known lists the browsers of this system, the preferred first.
func Known() []Browser { return known(runtime.GOOS, os.Getenv) }

func known(goos string, getenv func(string) string) []Browser {
	switch goos {
	case "darwin":
		return macBrowsers(getenv("HOME"))
	case "windows":
		return windowsBrowsers(getenv)
	}
	return linuxBrowsers(getenv)
}

func macBrowsers(home string) []Browser {
	support := filepath.Join(home, "Library", "Application Support")
	app := func(name, data string) Browser {
		binary := filepath.Join("Applications", name+".app", "Contents", "MacOS", name)
		return Browser{Name: name, UserData: filepath.Join(support, data), executables: []string{"/" + binary, filepath.Join(home, binary)}}
	}
	brave := app("Brave Browser", "BraveSoftware/Brave-Browser")
	brave.hostsDir = filepath.Join(support, "Google/Chrome", hostsFolder)
	return []Browser{
		app("Chromium", "Chromium"), app("Google Chrome", "Google/Chrome"), app("Google Chrome Beta", "Google/Chrome Beta"),
		app("Google Chrome Dev", "Google/Chrome Dev"), app("Google Chrome Canary", "Google/Chrome Canary"),
		app("Microsoft Edge", "Microsoft Edge"), brave, app("Vivaldi", "Vivaldi"), app("Arc", "Arc/User Data"),
	}
}

func windowsBrowsers(getenv func(string) string) []Browser {
	program := func(name, dir, binary, key string) Browser {
		b := Browser{Name: name, UserData: filepath.Join(getenv("LOCALAPPDATA"), dir, "User Data"), registryKey: key}
		for _, root := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
			b.executables = append(b.executables, filepath.Join(getenv(root), dir, "Application", binary))
		}
		return b
	}
	return []Browser{
		program("Chromium", "Chromium", "chrome.exe", `Software\Chromium`),
		program("Google Chrome", "Google/Chrome", "chrome.exe", chromeKey),
		program("Google Chrome Beta", "Google/Chrome Beta", "chrome.exe", chromeKey),
		program("Google Chrome Dev", "Google/Chrome Dev", "chrome.exe", chromeKey),
		program("Google Chrome Canary", "Google/Chrome SxS", "chrome.exe", chromeKey),
		program("Microsoft Edge", "Microsoft/Edge", "msedge.exe", `Software\Microsoft\Edge`),
		program("Brave", "BraveSoftware/Brave-Browser", "brave.exe", chromeKey),
		program("Vivaldi", "Vivaldi", "vivaldi.exe", chromeKey),
	}
}

func linuxBrowsers(getenv func(string) string) []Browser {
	home := getenv("HOME")
	config := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	command := func(name, data string, executables ...string) Browser {
		return Browser{Name: name, UserData: filepath.Join(config, data), executables: executables}
	}
	snap := func(name, data string, executables ...string) Browser {
		return Browser{Name: name + " (snap)", UserData: filepath.Join(home, "snap", data), Sandbox: Snap, executables: executables}
	}
	flatpak := func(name, id, data string) Browser {
		return Browser{Name: name + " (Flatpak)", UserData: filepath.Join(home, ".var/app", id, "config", data), Sandbox: Flatpak, executables: []string{id}}
	}
	const brave = "BraveSoftware/Brave-Browser"
	return []Browser{
		command("Chromium", "chromium", "chromium", "chromium-browser"),
		command("Google Chrome", "google-chrome", "google-chrome", "google-chrome-stable"),
		command("Google Chrome Beta", "google-chrome-beta", "google-chrome-beta"),
		command("Google Chrome Dev", "google-chrome-unstable", "google-chrome-unstable"),
		command("Microsoft Edge", "microsoft-edge", "microsoft-edge", "microsoft-edge-stable"),
		command("Brave", brave, "brave-browser", "brave"),
		command("Vivaldi", "vivaldi", "vivaldi", "vivaldi-stable"),
		snap("Chromium", "chromium/common/chromium", "chromium", "chromium-browser"),
		snap("Brave", "brave/current/.config/"+brave, "brave"),
		snap("Vivaldi", "vivaldi/current/.config/vivaldi", "vivaldi.vivaldi-stable"),
		flatpak("Chromium", "org.chromium.Chromium", "chromium"),
		flatpak("Google Chrome", "com.google.Chrome", "google-chrome"),
		flatpak("Microsoft Edge", "com.microsoft.Edge", "microsoft-edge"),
		flatpak("Brave", "com.brave.Browser", brave),
		flatpak("Vivaldi", "com.vivaldi.Vivaldi", "vivaldi"),
	}
}

// OnProfile is the browser that a program is when it runs on a user-data directory of cic's choosing.
func OnProfile(executable, userData string) Browser {
	return onProfile(runtime.GOOS, os.Getenv, executable, userData)
}

func onProfile(goos string, getenv func(string) string, executable, userData string) Browser {
	b := Browser{UserData: userData}
	if goos == "windows" {
		b.registryKey = chromeKey
	}
	for _, product := range known(goos, getenv) {
		if strings.HasPrefix(filepath.Base(executable), product.Name) && product.hostsDir != "" {
			b.hostsDir = product.hostsDir
		}
	}
	return b
}

// Executable is the browser's program, or empty if it is not found. A snap may go by an installed browser's name.
func (b Browser) Executable() string {
	for _, name := range b.executables {
		if path, err := exec.LookPath(name); err == nil && SandboxOf(path) == b.Sandbox {
			return path
		}
	}
	return ""
}

func (b Browser) localState() (fs.FileInfo, error) {
	return os.Stat(filepath.Join(b.UserData, "Local State"))
}

// Installed reports whether the browser has a program or a profile here. macOS may deny a look at the profile.
func (b Browser) Installed() bool {
	_, err := b.localState()
	mayExist := err == nil || errors.Is(err, fs.ErrPermission)
	return filepath.IsAbs(b.UserData) && (mayExist || b.Executable() != "")
}

// LastUsed is when the browser last saved its state. It is zero if that is not known.
func (b Browser) LastUsed() time.Time {
	info, err := b.localState()
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Running reports whether the browser is known to run, by the lock that it holds on its profiles.
func (b Browser) Running() bool {
	if b.registryKey != "" {
		_, err := os.Stat(filepath.Join(b.UserData, "lockfile"))
		return err == nil
	}
	// A browser that was killed leaves its lock, which reads "host-pid".
	owner, _ := os.Readlink(filepath.Join(b.UserData, "SingletonLock")) // no lock has no pid
	pid, err := strconv.Atoi(owner[strings.LastIndexByte(owner, '-')+1:])
	return err == nil && pid > 0 && alive(pid)
}
