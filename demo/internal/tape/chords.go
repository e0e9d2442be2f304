package tape

import (
	"fmt"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
)

// chordBytes spells a chord that only a newer terminal can send, as the kitty keyboard protocol does.
func chordBytes(key rune, held int) string {
	return fmt.Sprintf("\x1b[%d;%du", unicode.ToLower(key), held+1)
}

// isChord reports whether an old terminal would send the same without one of the modifiers, or nothing at all.
func isChord(key string, held int) bool {
	switch {
	case key == "\r" || key == escape:
		return held&(ctrl|shift) != 0
	case key == "\t":
		return held&ctrl != 0
	case held&ctrl == 0 || strings.HasPrefix(key, escape):
		return false
	}
	return held&shift != 0 || !hasControlCode(key)
}

func hasControlCode(key string) bool {
	return strings.Contains("@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_-/? \x7f\r\t\x1b", strings.ToUpper(key))
}

// decodeChord reads a key in the kitty keyboard protocol, or in xterm's modifyOtherKeys.
func decodeChord(sent string) (key string, held int, is bool) {
	inKittys := strings.HasPrefix(sent, "\x1b[") && strings.HasSuffix(sent, "u")
	if !inKittys && !strings.HasPrefix(sent, "\x1b[27;") {
		return "", 0, false
	}
	_, event := new(uv.EventDecoder).Decode([]byte(sent))
	pressed, is := event.(uv.KeyPressEvent)
	for modifier, bit := range map[uv.KeyMod]int{uv.ModShift: shift, uv.ModAlt: alt, uv.ModCtrl: ctrl} {
		if pressed.Mod&modifier != 0 {
			held |= bit
		}
	}
	switch {
	case pressed.Text != "":
		return pressed.Text, held &^ shift, is
	case pressed.Code == uv.KeyKpEnter:
		return "\r", held, is
	}
	return string(pressed.Code), held, is && pressed.Code <= unicode.MaxRune
}

// respelled gives a key as a tape would send it, whichever protocol the terminal has used.
func respelled(sent string) string {
	if key, held, is := decodeChord(sent); is {
		return withModifiers(key, held)
	}
	return sent
}

// OnOldTerminal respells a chord for a program that has not asked for such. It may be nothing.
func OnOldTerminal(sent string) string {
	key, held, is := decodeChord(sent)
	switch {
	case !is:
		return sent
	case !hasControlCode(key):
		return ""
	}
	return oldBytes(key, held)
}

// SplitAt parts what a terminal has sent at each press of a key.
func SplitAt(input, key string) []string {
	parts, start := []string{}, 0
	for at := 0; at < len(input); {
		length := max(1, keyLength(input[at:]))
		if respelled(input[at:at+length]) == key {
			parts, start = append(parts, input[start:at]), at+length
		}
		at += length
	}
	return append(parts, input[start:])
}
