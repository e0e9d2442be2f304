package terminal

import (
	"bytes"
	"os"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

// SplitKeys turns what Bubble Tea delivers as one message into the keys that were pressed: fast typing arrives as one run
// of letters, and Esc followed quickly by a key arrives as that key with Alt. keepAlt says which Alt keys are meant.
func SplitKeys(key tea.KeyMsg, keepAlt func(name string) bool) []tea.KeyMsg {
	if key.Paste {
		return []tea.KeyMsg{key}
	}
	var keys []tea.KeyMsg
	if key.Alt && !keepAlt(key.String()) {
		key.Alt = false
		keys = append(keys, tea.KeyMsg{Type: tea.KeyEsc})
	}
	if key.Type != tea.KeyRunes {
		return append(keys, key)
	}
	for _, r := range key.Runes {
		keys = append(keys, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: key.Alt})
	}
	return keys
}

// keyboard is a terminal's input that never ends a read inside a character or an escape sequence. Bubble Tea drops a
// character that is split between reads, and holds keys back after a read that fills its buffer.
type keyboard struct{ *os.File }

const longestSequence = 32

func (t keyboard) Read(p []byte) (int, error) {
	if len(p) <= 2*longestSequence {
		return t.File.Read(p)
	}
	limit := len(p) - longestSequence
	n, err := t.File.Read(p[:limit])
	// A read that was cut short by the limit has more waiting, so reading on cannot block for long.
	for full := n == limit; err == nil && n < len(p)-1 && (endsInsideRune(p[:n]) || full && endsInsideSequence(p[:n])); {
		var more int
		more, err = t.File.Read(p[n : n+1])
		n += more
	}
	return n, err
}

func endsInsideRune(text []byte) bool {
	for start := len(text) - 1; start >= max(0, len(text)-utf8.UTFMax); start-- {
		if utf8.RuneStart(text[start]) {
			return !utf8.FullRune(text[start:])
		}
	}
	return false
}

func endsInsideSequence(text []byte) bool {
	start := bytes.LastIndexByte(text, '\x1b')
	if start < 0 {
		return false
	}
	rest := text[start+1:]
	return len(rest) == 0 || (rest[0] == '[' || rest[0] == 'O') && len(bytes.TrimLeft(rest[1:], "0123456789;<")) == 0
}
