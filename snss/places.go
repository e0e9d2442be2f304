package snss

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// A product has a directory under each system's usual root.
type product struct{ name, linux, mac, windows, flatpak string }

func products() []product {
	const brave = "BraveSoftware/Brave-Browser"
	return []product{
		{"Chrome", "google-chrome", "Google/Chrome", "Google/Chrome", "com.google.Chrome"},
		{"Chrome Beta", "google-chrome-beta", "Google/Chrome Beta", "Google/Chrome Beta", ""},
		{"Chrome Dev", "google-chrome-unstable", "Google/Chrome Dev", "Google/Chrome Dev", "com.google.ChromeDev"},
		{"Chrome Canary", "google-chrome-canary", "Google/Chrome Canary", "Google/Chrome SxS", ""},
		{"Chromium", "chromium", "Chromium", "Chromium", "org.chromium.Chromium"},
		{"Edge", "microsoft-edge", "Microsoft Edge", "Microsoft/Edge", "com.microsoft.Edge"},
		{"Edge Beta", "microsoft-edge-beta", "Microsoft Edge Beta", "Microsoft/Edge Beta", ""},
		{"Edge Dev", "microsoft-edge-dev", "Microsoft Edge Dev", "Microsoft/Edge Dev", ""},
		{"Brave", brave, brave, brave, "com.brave.Browser"},
		{"Vivaldi", "vivaldi", "Vivaldi", "Vivaldi", "com.vivaldi.Vivaldi"},
		{"Opera", "opera", "com.operasoftware.Opera", "", "com.opera.Opera"},
	}
}

// standardPlaces lists where browsers keep their data, whether or not it is there.
func standardPlaces(goos string, getenv func(string) string) []Source {
	var places []Source
	add := func(browser, root string, below ...string) {
		if root != "" {
			places = append(places, Source{browser, filepath.Join(root, filepath.Join(below...))})
		}
	}
	home := getenv("HOME")
	if goos != "windows" && goos != "darwin" {
		add("Chrome", getenv("CHROME_USER_DATA_DIR"))
	}
	for _, p := range products() {
		switch {
		case goos == "windows" && p.windows == "":
			add(p.name, getenv("APPDATA"), "Opera Software", "Opera Stable")
		case goos == "windows":
			add(p.name, getenv("LOCALAPPDATA"), p.windows, "User Data")
		case goos == "darwin":
			add(p.name, home, "Library", "Application Support", p.mac)
		default:
			add(p.name, getenv("CHROME_CONFIG_HOME"), p.linux)
			if config := getenv("XDG_CONFIG_HOME"); config != "" {
				add(p.name, config, p.linux)
			} else {
				add(p.name, home, ".config", p.linux)
			}
			if p.flatpak != "" {
				add(p.name, home, ".var", "app", p.flatpak, "config", p.linux)
			}
			switch p.name {
			case "Chromium":
				add(p.name, home, "snap/chromium/common/chromium")
			case "Brave", "Vivaldi", "Opera":
				add(p.name, home, "snap", strings.ToLower(p.name), "current", ".config", p.linux)
			}
		}
	}
	return places
}

// sources lists the directories to search, as absolute paths.
func (o Options) sources() []Source {
	known := append(standardPlaces(runtime.GOOS, os.Getenv), o.Extra...)
	names := map[string]string{}
	for i, source := range known {
		known[i].UserDataDir = absolute(source.UserDataDir)
		names[known[i].UserDataDir] = source.Browser
	}
	if len(o.UserDataDirs) == 0 {
		return known
	}
	var chosen []Source
	for _, dir := range o.UserDataDirs {
		dir = absolute(dir)
		chosen = append(chosen, Source{cmp.Or(names[dir], "Browser"), dir})
	}
	return chosen
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
