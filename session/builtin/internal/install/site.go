package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"cic/session/builtin/internal/extension"
)

// HostCommand is the first argument of cic when a browser starts it. The state and runtime directories, the
// bridge's name and the browser's own arguments follow.
const HostCommand = "__native-host"

// Site is the folder that holds one bridge's copy of the extension, and the script that starts its host.
type Site struct {
	StateDir, RuntimeDir string
	// Bridge is "chrome" or "private".
	Bridge string
}

// Path names a file of the site.
func (s Site) Path(name string) string { return filepath.Join(s.StateDir, s.Bridge, name) }

// ExtensionDir is the folder to load unpacked.
func (s Site) ExtensionDir() string { return s.Path("extension") }

// hostName differs between the bridges, because on Windows all profiles share one list of hosts.
func (s Site) hostName() string { return "cic." + s.Bridge }

// Write brings the site up to date with the running executable.
func (s Site) Write() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A host's manifest can give no arguments, and a browser started from a desktop knows no CIC_HOME.
	script := launcher(self, HostCommand, s.StateDir, s.RuntimeDir, s.Bridge)
	if err := extension.Replace(s.Path(launcherName), []byte(script), 0o700); err != nil {
		return err
	}
	return extension.Write(s.ExtensionDir(), s.hostName())
}

// Remove deletes what Write wrote.
func (s Site) Remove() error { return os.RemoveAll(s.Path("")) }

type hostManifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// Manifest is the file that tells a browser about the host.
func (s Site) Manifest(b Browser) string {
	return filepath.Join(b.UserData, "NativeMessagingHosts", s.hostName()+".json")
}

// Register lets our extension, and no other, start the host from that browser.
func (s Site) Register(b Browser) error {
	manifest, _ := json.MarshalIndent(hostManifest{s.hostName(), "cic's built-in bridge", s.Path(launcherName), "stdio", []string{extension.Origin}}, "", "  ")
	if err := extension.Replace(s.Manifest(b), manifest, 0o600); err != nil {
		return err
	}
	return register(b, s.hostName(), s.Manifest(b))
}

// Registered reports whether the browser would start this site's host.
func (s Site) Registered(b Browser) bool {
	var manifest hostManifest
	content, _ := os.ReadFile(s.Manifest(b)) // nothing does not parse
	_, missing := os.Stat(s.Path(launcherName))
	return json.Unmarshal(content, &manifest) == nil && manifest.Path == s.Path(launcherName) && missing == nil
}

// Unregister undoes Register, and reports whether there was anything to undo.
func (s Site) Unregister(b Browser) (bool, error) {
	err := os.Remove(s.Manifest(b))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return true, errors.Join(err, unregister(b, s.hostName()))
}
