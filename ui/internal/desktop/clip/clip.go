// Package clip takes text and files out of the cockpit.
package clip

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/natefinch/atomic"

	"cic/ui/internal/core/view"
	"cic/ui/internal/widgets/input"
	"cic/ui/internal/widgets/overlay"
)

const tmuxLimit = 2 * time.Second

// Copy puts text on the clipboard by every way that there is. Only the desktop's clipboard tells whether it took the
// text, so the others are never reported as having copied it.
func Copy(env view.Env, text, what string) {
	env.Screen.Aside(ansi.SetSystemClipboard(text))
	env.Loop.Spawn(func() func() {
		// Over ssh, the desktop would be that of the wrong machine.
		copied := env.Getenv("SSH_CONNECTION") == "" && toDesktop(env.Loop.Context(), text) == nil
		inTmux := env.Getenv("TMUX") != "" && loadTmuxBuffer(env.Loop.Context(), text) == nil
		return func() {
			switch {
			case copied:
				env.Status.Succeed("Copied " + what)
			case inTmux:
				env.Status.Inform("Put " + what + " in tmux's buffer, and offered it to the terminal's clipboard.")
			default:
				env.Status.Inform("Offered " + what + " to the terminal's clipboard. Not every terminal takes it.")
			}
		}
	})
}

// loadTmuxBuffer exists because tmux, as it comes, ignores a program's own request to set the clipboard.
func loadTmuxBuffer(ctx context.Context, text string) error {
	ctx, cancel := context.WithTimeout(ctx, tmuxLimit)
	defer cancel()
	command := exec.CommandContext(ctx, "tmux", "load-buffer", "-w", "-")
	command.Stdin = strings.NewReader(text)
	return command.Run()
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
		if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil {
			return err
		}
		env.Status.Succeed("Saved " + typed + remark)
		return nil
	}}).Ready(StampedName(extension)))
}

// SaveImage is Save for an encoded image.
func SaveImage(env view.Env, data []byte) {
	Save(env, "Save the image", "."+strings.TrimPrefix(http.DetectContentType(data), "image/"), data, "")
}
