package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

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

func (s Site) launcher() string { return s.Path(launcherName(runtime.GOOS)) }

// Write brings the site up to date with the running executable.
func (s Site) Write() error {
	self, err := lastingPath(os.Args[0])
	if err != nil {
		return err
	}
	// A host's manifest can give no arguments, and a browser started from a desktop knows no CIC_HOME.
	script := launcher(runtime.GOOS, self, HostCommand, s.StateDir, s.RuntimeDir, s.Bridge)
	if err := extension.Replace(s.launcher(), []byte(script), 0o700); err != nil {
		return err
	}
	return extension.Write(s.ExtensionDir(), s.hostName())
}

// lastingPath is that of the running program, by the link that it was started through if there was one. Homebrew keeps
// such a link, and moves the file with each upgrade.
func lastingPath(startedAs string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	link, _ := exec.LookPath(startedAs) // what is not found is not the same file
	linked, _ := os.Stat(link)
	running, _ := os.Stat(self)
	if os.SameFile(linked, running) {
		return filepath.Abs(link)
	}
	return self, nil
}

// Written reports whether Write has run since the last Remove.
func (s Site) Written() bool {
	_, err := os.Stat(s.launcher())
	return err == nil
}

// NoteConnected records, past a restart of the machine, that a browser has started the site's host.
func (s Site) NoteConnected() error { return extension.Replace(s.Path("connected"), nil, 0o600) }

// HasConnected reports whether NoteConnected has run since the last Remove.
func (s Site) HasConnected() bool {
	_, err := os.Stat(s.Path("connected"))
	return err == nil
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

// Manifest is the file that tells a browser about the host. Browsers that share a registry key must share that too.
func (s Site) Manifest(b Browser) string {
	if b.registryKey != "" {
		return s.Path(s.hostName() + ".json")
	}
	return filepath.Join(cmp.Or(b.hostsDir, filepath.Join(b.UserData, hostsFolder)), s.hostName()+".json")
}

func (s Site) key(product string) string { return product + `\` + hostsFolder + `\` + s.hostName() }

// Register lets our extension, and no other, start the host from that browser.
func (s Site) Register(b Browser) error {
	manifest, _ := json.MarshalIndent(hostManifest{s.hostName(), "cic's built-in bridge", s.launcher(), "stdio", []string{extension.Origin}}, "", "  ")
	if err := extension.Replace(s.Manifest(b), manifest, 0o600); err != nil {
		return err
	}
	return writeKey(s.key(b.registryKey), s.Manifest(b))
}

// found is the manifest that the browser would read.
func (s Site) found(b Browser) string {
	if b.registryKey != "" {
		return readKey(s.key(b.registryKey))
	}
	return s.Manifest(b)
}

// Mentioned reports whether the browser finds a manifest of that name, wherever it leads.
func (s Site) Mentioned(b Browser) bool {
	_, err := os.Stat(s.found(b))
	return err == nil
}

// Registered reports whether the browser would start this site's host.
func (s Site) Registered(b Browser) bool {
	var manifest hostManifest
	content, _ := os.ReadFile(s.found(b)) // nothing does not parse
	return json.Unmarshal(content, &manifest) == nil && manifest.Path == s.launcher() && s.Written()
}

// Unregister undoes Register.
func (s Site) Unregister(b Browser) error {
	err := deleteKey(s.key(b.registryKey))
	// macOS denies a look into a folder whether or not there is a manifest in it.
	if _, absent := os.Lstat(s.Manifest(b)); absent == nil {
		err = errors.Join(err, os.Remove(s.Manifest(b)))
	}
	return err
}
