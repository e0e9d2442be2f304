package page

import (
	"strings"
	"testing"
)

func TestShortcutsNameTheirEditingCommandBySystem(t *testing.T) {
	for _, c := range []struct{ goos, chord, want string }{
		{"darwin", "cmd+Backspace", "deleteToBeginningOfLine"},
		{"darwin", "cmd+shift+left", "moveToLeftEndOfLineAndModifySelection"},
		{"darwin", "option+right", "moveWordRight"},
		{"darwin", "ctrl+Backspace", "deleteWordBackward"},
		{"darwin", "ctrl+a", "selectAll"},
		{"darwin", shortcutKey("darwin") + "+shift+z", "redo"},
		{"darwin", "left", ""},
		{"darwin", "cmd+alt+left", ""},
		{"linux", "cmd+down", "moveToEndOfDocument"},
		{"linux", "alt+left", ""},
		{"windows", shortcutKey("windows") + "+a", ""},
	} {
		chord, err := ParseChord(c.chord)
		if got := strings.Join(editingCommands(c.goos, chord.key, modifiersOf(chord.held)), " "); err != nil || got != c.want {
			t.Errorf("%s on %s: %q, %v", c.chord, c.goos, got, err)
		}
	}
}
