package install

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Sandbox is a kind of package that keeps its browser from other programs and their files.
type Sandbox string

// The sandboxes. An ordinary browser has none.
const (
	Snap    Sandbox = "snap"
	Flatpak Sandbox = "Flatpak"
)

// SandboxOf looks at a program. A snap's command is a link to snap itself, and Ubuntu's chromium-browser and a
// Flatpak's command are short scripts.
func SandboxOf(executable string) Sandbox {
	target, _ := filepath.EvalSymlinks(executable) // a broken link is no snap
	if filepath.Base(target) == "snap" || strings.HasSuffix(filepath.Dir(executable), "/snap/bin") {
		return Snap
	}
	file, err := os.Open(executable)
	if err != nil {
		return ""
	}
	defer file.Close()
	script, _ := io.ReadAll(io.LimitReader(file, 16<<10)) // what cannot be read names nothing
	switch {
	case !bytes.HasPrefix(script, []byte("#!")):
	case bytes.Contains(script, []byte("/snap/bin/")), bytes.Contains(script, []byte("snap run ")):
		return Snap
	case bytes.Contains(script, []byte("flatpak run ")):
		return Flatpak
	}
	return ""
}

// Obstacle says why a browser in that sandbox could not start the site's host, and is empty if it could.
func (s Site) Obstacle(sandbox Sandbox) string {
	self, _ := os.Executable() // no path is out of reach too
	return obstacle(sandbox, os.Getenv("HOME"), s.StateDir, s.RuntimeDir, self)
}

func obstacle(sandbox Sandbox, home string, needed ...string) string {
	const instead = "install Chrome or Chromium from its maker's or your system's ordinary package"
	switch sandbox {
	case Flatpak:
		return "a Flatpak cannot start a program outside its sandbox, as cic's extension must; " + instead
	case Snap:
		for _, path := range needed {
			// A path outside the home folder starts with a dot too.
			if inHome, err := filepath.Rel(home, path); err != nil || strings.HasPrefix(inHome, ".") {
				return fmt.Sprintf("a snap reaches only the folders in your home that are not hidden, and cic needs %s; %s, or keep cic in ~/bin and set CIC_HOME=~/cic", path, instead)
			}
		}
	}
	return ""
}
