package editor

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestTheEditorsCommandBySystem(t *testing.T) {
	spaced := filepath.Join(t.TempDir(), "my editor.exe")
	if err := os.WriteFile(spaced, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		goos, editor string
		want         []string
	}{
		{"windows", `C:\tools\edit.exe -w`, []string{`C:\tools\edit.exe`, "-w"}},
		{"windows", spaced, []string{spaced}},
		{"windows", "", []string{"notepad"}},
		{"darwin", `my\ edit -w`, []string{"my edit", "-w"}},
		{"linux", "", []string{"vi"}},
	} {
		got, err := commandFor(c.goos, func(name string) string { return map[string]string{"EDITOR": c.editor}[name] })
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q on %s: %q, %v", c.editor, c.goos, got, err)
		}
	}
}
