// Package extension holds the browser extension and writes it out.
package extension

import (
	"bytes"
	"embed"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// ID follows from the key in the manifest, so it is the same in every folder and browser.
const ID = "ojakichdhgeepfgklhnfgcikbpmkobkb"

// Origin is how the browser names the extension to a native host.
const Origin = "chrome-extension://" + ID + "/"

//go:embed files
var files embed.FS

// workerParts are joined into one script.
var workerParts = []string{"frames.js", "fetch.js", "person.js", "worker.js"}

// plainFiles are written as they are. The manifest comes last, since it names the others.
var plainFiles = []string{"icon.png", "panel.html", "panel.css", "panel.js", "manifest.json"}

func joined(names ...string) (all []byte) {
	for _, name := range names {
		content, _ := files.ReadFile("files/" + name) // each is embedded
		all = append(all, content...)
	}
	return all
}

// Build tells this extension from that of another version of cic.
func Build() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(joined(slices.Concat(workerParts, plainFiles)...)))
}

// Write puts the extension in dir, set to dial the named native host.
// The worker's file is named after the build, because a browser goes on running its cached copy of a known name.
func Write(dir, hostName string) error {
	fill := strings.NewReplacer("__BUILD__", Build(), "__HOST__", hostName)
	script := filepath.Join(dir, "worker-"+Build()+".js")
	if err := Replace(script, []byte(fill.Replace(string(joined(workerParts...)))), 0o600); err != nil {
		return err
	}
	for _, name := range plainFiles {
		if err := Replace(filepath.Join(dir, name), []byte(fill.Replace(string(joined(name)))), 0o600); err != nil {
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
