// Package editor hands a text to the user's own editor.
package editor

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/callline"
	"cic/ui/internal/core/loop"
	"cic/ui/internal/display/terminal"
)

func commandFor(goos string, getenv func(string) string) ([]string, error) {
	usual := "vi"
	if goos == "windows" {
		usual = "notepad"
	}
	line := cmp.Or(getenv("VISUAL"), getenv("EDITOR"), usual)
	// A path such as C:\Program Files\Vim\vim.exe is often set without quotes.
	if _, err := exec.LookPath(line); err == nil {
		return []string{line}, nil
	}
	return callline.SplitCommand(goos, line)
}

// Open runs $VISUAL or $EDITOR on the text, and then calls done, in Update, with what was saved.
func Open(work *loop.Loop, text string, done func(edited string, err error)) {
	// The key that asks for the editor is dealt with first.
	work.Command(func() tea.Msg { return terminal.Borrow(func(screen *terminal.Screen) { edit(screen, text, done) }) })
}

func edit(screen *terminal.Screen, text string, done func(edited string, err error)) {
	argv, err := commandFor(runtime.GOOS, os.Getenv)
	if err != nil || len(argv) == 0 {
		done("", errors.New("$EDITOR is not a command"))
		return
	}
	file, err := os.CreateTemp("", "cic-*.txt")
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		done("", err)
		return
	}
	defer os.Remove(file.Name())
	err = screen.Lend(exec.Command(argv[0], append(argv[1:], file.Name())...))
	saved, readErr := os.ReadFile(file.Name())
	if err := cmp.Or(err, readErr); err != nil {
		done("", fmt.Errorf("the editor failed, so the field is as it was: %w", err))
		return
	}
	edited := strings.TrimPrefix(string(saved), "\ufeff")
	if !strings.HasSuffix(text, "\n") { // editors end the last line unasked
		edited = strings.TrimSuffix(strings.TrimSuffix(edited, "\n"), "\r")
	}
	done(edited, nil)
}
