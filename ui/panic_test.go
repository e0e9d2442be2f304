//go:build unix

package ui

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"

	"cic/session/guard"
	"cic/snss"
)

func TestAPanicInTheBackgroundRestoresTheTerminal(t *testing.T) {
	if home := os.Getenv("CIC_TEST_PANIC_HOME"); home != "" {
		err := Run(Options{
			Guard: guard.Home{StateDir: home, RuntimeDir: home}, Tabs: snss.Options{UserDataDirs: []string{home}},
			Connect: func(context.Context, string, io.Writer, func()) (Conn, error) { panic("on purpose") },
		})
		t.Log("Run returned:", err)
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name(), "-test.v")
	child.Env = []string{"CIC_TEST_PANIC_HOME=" + t.TempDir(), "TERM=dumb"}
	terminal, err := pty.StartWithSize(child, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	written, _ := io.ReadAll(terminal) // ends with an error when the child has gone
	_, afterScreen, _ := strings.Cut(string(written), "\x1b[?1049l")
	if err := child.Wait(); err != nil || !strings.Contains(afterScreen, "on purpose") || !strings.Contains(afterScreen, "experienced a panic") {
		t.Errorf("%v, after writing %q", err, written)
	}
}
