// Package clip takes text and files out of the cockpit.
package clip

import (
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/atotto/clipboard"
	"github.com/charmbracelet/x/ansi"

	"cic/ui/internal/files"
	"cic/ui/internal/input"
	"cic/ui/internal/overlay"
	"cic/ui/internal/view"
)

// Copy tries both ways to a clipboard, since neither reports whether it reached the user: the terminal's, which works
// over ssh, and the desktop's.
func Copy(env view.Env, text, what string) {
	env.Screen.Aside(ansi.SetSystemClipboard(text))
	env.Status.Succeed("Copied " + what)
	env.Loop.Go(func() {
		if os.Getenv("SSH_CONNECTION") == "" {
			_ = clipboard.WriteAll(text)
		}
	})
}

// Save asks for a path and writes the file whole or not at all. It replaces a file only when asked twice.
func Save(env view.Env, title, extension string, data []byte, remark string) {
	confirmed := ""
	env.Overlays.Push((&overlay.Prompt{Title: title, Verb: "save", Suggest: overlay.SuggestPaths, Submit: func(typed string) error {
		path, err := input.ExpandPath(typed)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil && confirmed != path {
			confirmed = path
			return errors.New("that exists; Enter again replaces it")
		}
		if err := files.Write(path, data); err != nil {
			return err
		}
		env.Status.Succeed("Saved " + typed + remark)
		return nil
	}}).Ready(files.Stamped(extension)))
}

// SaveImage is Save for an encoded image.
func SaveImage(env view.Env, data []byte) {
	Save(env, "Save the image", "."+strings.TrimPrefix(http.DetectContentType(data), "image/"), data, "")
}
