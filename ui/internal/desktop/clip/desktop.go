package clip

import (
	"bytes"
	"context"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/atotto/clipboard"
	"golang.org/x/text/encoding/unicode"
)

// toDesktop puts text on the desktop's clipboard.
func toDesktop(ctx context.Context, text string) error {
	// Under WSL the library would pipe UTF-8 to clip.exe, which reads that in the system's code page.
	path, err := exec.LookPath("clip.exe")
	if runtime.GOOS != "linux" || err != nil {
		return clipboard.WriteAll(text)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, path)
	command.Stdin = bytes.NewReader(forClipExe(text))
	return command.Run()
}

// forClipExe is UTF-16, which clip.exe knows for certain only by a byte-order mark. It copies that too, unseen, so text that
// reads the same in every code page goes as it is.
func forClipExe(text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > 0x7f }) {
		return []byte(text)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text)) // it replaces what is no UTF-8
	return wide
}
