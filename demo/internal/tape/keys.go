package tape

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const escape = "\x1b"

// namedKeys gives what xterm sends for each key.
var namedKeys = [...]struct{ name, sent string }{
	{"Enter", "\r"}, {"Tab", "\t"}, {"Space", " "}, {"Backspace", "\x7f"}, {"Escape", escape},
	{"Up", "\x1b[A"}, {"Down", "\x1b[B"}, {"Right", "\x1b[C"}, {"Left", "\x1b[D"}, {"Home", "\x1b[H"}, {"End", "\x1b[F"},
	{"Insert", "\x1b[2~"}, {"Delete", "\x1b[3~"}, {"PageUp", "\x1b[5~"}, {"PageDown", "\x1b[6~"},
	{"F1", "\x1bOP"}, {"F2", "\x1bOQ"}, {"F3", "\x1bOR"}, {"F4", "\x1bOS"}, {"F5", "\x1b[15~"}, {"F6", "\x1b[17~"},
	{"F7", "\x1b[18~"}, {"F8", "\x1b[19~"}, {"F9", "\x1b[20~"}, {"F10", "\x1b[21~"}, {"F11", "\x1b[23~"}, {"F12", "\x1b[24~"},
}

// The modifiers, as the bits that xterm reports.
const (
	shift = 1 << iota
	alt
	ctrl
)

var modifierNames = [...]struct {
	prefix string
	bit    int
}{{"Ctrl+", ctrl}, {"Alt+", alt}, {"Shift+", shift}}

// keyBytes returns what a key or chord sends, or "" if the name is neither.
func keyBytes(name string) (string, error) {
	key, held := name, 0
	for range modifierNames {
		for _, modifier := range modifierNames {
			if rest, found := strings.CutPrefix(key, modifier.prefix); found {
				key, held = rest, held|modifier.bit
			}
		}
	}
	for _, named := range namedKeys {
		if named.name == key {
			return withModifiers(named.sent, held), nil
		}
	}
	if held == 0 {
		return "", nil
	}
	if utf8.RuneCountInString(key) != 1 {
		return "", fmt.Errorf("%s names no key", name)
	}
	return withModifiers(key, held), nil
}

// chordsOf reads what a tape presses by one name. VHS lets several characters follow the modifiers: "Alt+abc", "Ctrl+x+e".
func chordsOf(name string) (keys []string, err error) {
	sent, err := keyBytes(name)
	if sent != "" {
		return []string{sent}, nil
	}
	if err == nil {
		return nil, fmt.Errorf("unknown command %q", name)
	}
	parts := strings.Split(name, "+")
	first := slices.IndexFunc(parts, func(part string) bool { return part != "Ctrl" && part != "Alt" && part != "Shift" })
	if first < 0 { // modifiers alone send nothing
		return nil, nil
	}
	modifiers, rest := strings.Join(parts[:first], "+")+"+", parts[first:]
	oneKey := len(rest) == 1 && rest[0] != ""
	if oneKey && !strings.Contains(modifiers, "Ctrl") && !unicode.IsUpper(rune(rest[0][0])) {
		rest = strings.Split(rest[0], "")
	}
	for _, key := range rest {
		if sent, _ = keyBytes(modifiers + key); sent == "" {
			return nil, err
		}
		keys = append(keys, sent)
	}
	return keys, nil
}

func withModifiers(sent string, held int) string {
	if isChord(sent, held) {
		key, _ := utf8.DecodeRuneInString(sent)
		return chordBytes(key, held)
	}
	return oldBytes(sent, held)
}

// oldBytes is what xterm sends as it comes.
func oldBytes(sent string, held int) string {
	switch {
	case held == 0:
		return sent
	case strings.HasSuffix(sent, "~") && len(sent) > 1:
		return fmt.Sprintf("%s;%d~", sent[:len(sent)-1], held+1)
	case strings.HasPrefix(sent, escape) && len(sent) > 1:
		return fmt.Sprintf("\x1b[1;%d%s", held+1, sent[2:])
	case held&alt != 0:
		return escape + oldBytes(sent, held&^alt)
	case held&shift != 0 && sent == "\t":
		return "\x1b[Z"
	case held&ctrl == 0:
		return strings.ToUpper(sent)
	case sent == "-" || sent == "/":
		return "\x1f"
	case sent == "?":
		return "\x7f"
	case sent == "\x7f":
		return "\b"
	}
	return string(rune(sent[0] & 0x1f))
}

// KeyBytes returns what a key or chord sends, by its name in a tape.
func KeyBytes(name string) (string, error) {
	sent, err := keyBytes(name)
	if sent == "" && err == nil {
		err = fmt.Errorf("%s names no key, such as F12 or Ctrl+P", name)
	}
	return sent, err
}

// InApplicationMode respells a plain arrow, Home or End for a program that has asked for application keys.
func InApplicationMode(sent string) string {
	if len(sent) == 3 && strings.HasPrefix(sent, "\x1b[") && strings.Contains("ABCDHF", sent[2:]) {
		return "\x1bO" + sent[2:]
	}
	return sent
}

// keyName is the reverse of keyBytes. It is "" for what no tape can send.
func keyName(sent string) string {
	for held := range (ctrl | alt | shift) + 1 {
		for _, named := range namedKeys {
			if plain := withModifiers(named.sent, held); sent == plain || sent == InApplicationMode(plain) {
				if sent == "\b" {
					break
				}
				return prefixOf(held) + named.name
			}
		}
	}
	if key, held, is := decodeChord(sent); is {
		return prefixOf(held) + strings.ToUpper(key)
	}
	key, withAlt := strings.CutPrefix(sent, escape)
	switch {
	case utf8.RuneCountInString(key) != 1:
		return ""
	case key[0] < ' ' && withAlt:
		return "Ctrl+Alt+" + string(rune(key[0]|'@'))
	case key[0] < ' ':
		return "Ctrl+" + string(rune(key[0]|'@'))
	case withAlt:
		return "Alt+" + key
	}
	return ""
}

func prefixOf(held int) (prefix string) {
	for _, modifier := range modifierNames {
		if held&modifier.bit != 0 {
			prefix += modifier.prefix
		}
	}
	return prefix
}
