// Package extension holds the browser extension and writes it out.
package extension

import (
	"bytes"
	_ "embed"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// ID follows from the key in the manifest, so it is the same in every folder and browser.
const ID = "ojakichdhgeepfgklhnfgcikbpmkobkb"

// Origin is how the browser names the extension to a native host.
const Origin = "chrome-extension://" + ID + "/"

var (
	//go:embed files/manifest.json
	manifest string
	//go:embed files/worker.js
	worker string
	//go:embed files/frames.js
	frames string
	//go:embed files/icon.png
	icon []byte
)

// Build tells this extension from that of another version of cic.
func Build() string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(manifest+frames+worker))) }

// Write puts the extension in dir, set to dial the named native host.
// The worker's file is named after the build, because a browser goes on running its cached copy of a known name.
func Write(dir, hostName string) error {
	fill := strings.NewReplacer("__BUILD__", Build(), "__HOST__", hostName)
	script := filepath.Join(dir, "worker-"+Build()+".js")
	for _, file := range []struct {
		path    string
		content []byte
	}{
		{script, []byte(frames + fill.Replace(worker))},
		{filepath.Join(dir, "icon.png"), icon},
		{filepath.Join(dir, "manifest.json"), []byte(fill.Replace(manifest))},
	} {
		if err := Replace(file.path, file.content, 0o600); err != nil {
			return err
		}
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); strings.HasPrefix(entry.Name(), "worker-") && path != script {
			_ = os.Remove(path) // a leftover does no harm
		}
	}
	return err
}

// Replace writes a file that a browser may read at any moment: it sees the old content or the new.
func Replace(path string, content []byte, mode os.FileMode) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}
