package terminal

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestBothProtocolsGiveTheKeysOfAPlainTerminalAndTheChordsItLacks(t *testing.T) {
	type sequence []byte
	for sent, want := range map[string]string{
		"13;2u": "chord shift+enter", "13;5u": "chord ctrl+enter", "27;2;13~": "chord shift+enter", "112;6u": "chord ctrl+shift+p",
		"27;6;80~": "chord ctrl+shift+p", "13;7u": "chord alt+ctrl+enter", "105;5u": "chord ctrl+i",
		"27u": "esc", "118;5u": "ctrl+v", "27;5;99~": "ctrl+c", "9;2u": "shift+tab", "97;3u": "alt+a", "27;2;65~": "A", "27;2;33~": "!",
		"27;2;32~": " ", "57414u": "enter", "57400u": "1", "99;69u": "ctrl+c",
	} {
		key, _ := decodeChords(nil, sequence("\x1b["+sent)).(tea.KeyMsg)
		got := key.String()
		if key.Type == KeyChord {
			got = "chord " + string(key.Runes)
		}
		if got != want {
			t.Errorf("%s is %q, want %q", sent, got, want)
		}
	}
}
