// Package install finds Chromium-family browsers and tells them about cic's native host.
package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Browser is one Chromium-family product, as it is laid out on a platform.
type Browser struct {
	Name string
	// UserData is the directory of its profiles.
	UserData string
	// executables are names on PATH, or whole paths.
	executables []string
	// registryKey is where it looks for native hosts on Windows.
	registryKey string
}

// Known lists the browsers of this platform, the preferred first.
func Known() []Browser {
	config, _ := os.UserConfigDir() // without a home, no profile is found
	switch runtime.GOOS {
	case "darwin":
		app := func(name, data string) Browser {
			binary := filepath.Join("Applications", name+".app", "Contents", "MacOS", name)
			return Browser{Name: name, UserData: filepath.Join(config, data), executables: []string{"/" + binary, filepath.Join(os.Getenv("HOME"), binary)}}
		}
		return []Browser{
			app("Chromium", "Chromium"), app("Google Chrome", "Google/Chrome"), app("Google Chrome Beta", "Google/Chrome Beta"),
			app("Google Chrome Canary", "Google/Chrome Canary"), app("Microsoft Edge", "Microsoft Edge"),
			app("Brave Browser", "BraveSoftware/Brave-Browser"), app("Vivaldi", "Vivaldi"), app("Arc", "Arc/User Data"),
		}
	case "windows":
		program := func(name, dir, binary string) Browser {
			b := Browser{Name: name, UserData: filepath.Join(os.Getenv("LOCALAPPDATA"), dir, "User Data"), registryKey: `Software\` + dir}
			for _, root := range []string{"LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"} {
				b.executables = append(b.executables, filepath.Join(os.Getenv(root), dir, "Application", binary))
			}
			return b
		}
		return []Browser{
			program("Chromium", `Chromium`, "chrome.exe"), program("Google Chrome", `Google\Chrome`, "chrome.exe"),
			program("Microsoft Edge", `Microsoft\Edge`, "msedge.exe"), program("Brave", `BraveSoftware\Brave-Browser`, "brave.exe"),
			program("Vivaldi", `Vivaldi`, "vivaldi.exe"),
		}
	default:
		command := func(name, data string, executables ...string) Browser {
			return Browser{Name: name, UserData: filepath.Join(config, data), executables: executables}
		}
		return []Browser{
			command("Chromium", "chromium", "chromium", "chromium-browser"),
			command("Google Chrome", "google-chrome", "google-chrome", "google-chrome-stable"),
			command("Google Chrome Beta", "google-chrome-beta", "google-chrome-beta"),
			command("Google Chrome Dev", "google-chrome-unstable", "google-chrome-unstable"),
			command("Microsoft Edge", "microsoft-edge", "microsoft-edge", "microsoft-edge-stable"),
			command("Brave", "BraveSoftware/Brave-Browser", "brave-browser", "brave"),
			command("Vivaldi", "vivaldi", "vivaldi", "vivaldi-stable"),
		}
	}
}

// Executable is the browser's program, or empty if it is not found.
func (b Browser) Executable() string {
	for _, name := range b.executables {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Installed reports whether the browser has a program or a profile here.
func (b Browser) Installed() bool {
	_, err := os.Stat(filepath.Join(b.UserData, "Local State"))
	return filepath.IsAbs(b.UserData) && (err == nil || b.Executable() != "")
}
