package tape

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzLoad(f *testing.F) {
	f.Add("\ufeffSet Columns 80\r\nType@5ms \"a\" `b` # note\nCtrl+Alt+C 2\nWait+Screen@1s /x\\/y/\nSleep 0.5\nRedact /k/\nCaption 'c'\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "a.tape")
		// A made-up Source would read some other file.
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "ource", "")), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err != nil && !strings.Contains(err.Error(), "a.tape") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
