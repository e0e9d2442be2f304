package terminal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
)

// KeyChord is the type of a key that Bubble Tea has no name for, such as Shift-Enter. Its Runes spell it: "shift+enter".
const KeyChord tea.KeyType = -1000

// AltKey is a key that the terminal says was pressed with Alt. In a bare tea.KeyMsg, Alt may be an Esc that came just before.
type AltKey tea.KeyMsg

// KeyName spells a key as the action table does.
func KeyName(key tea.KeyMsg) string {
	if key.Type == KeyChord {
		return string(key.Runes)
	}
	return key.String()
}

// ParseChord reads a key such as "shift+ctrl+p", and gives the name under which it arrives.
func ParseChord(written string) (name string, known bool) {
	var key uv.Key
	for {
		word, rest, _ := strings.Cut(written, "+")
		modifier, found := map[string]uv.KeyMod{"alt": uv.ModAlt, "ctrl": uv.ModCtrl, "shift": uv.ModShift, "super": uv.ModSuper}[word]
		if !found {
			break
		}
		key.Mod, written = key.Mod|modifier, rest
	}
	codes := []rune{uv.KeyEnter, uv.KeyTab, uv.KeyBackspace, uv.KeyEscape, uv.KeySpace}
	for code := uv.KeyUp; code <= uv.KeyF20; code++ {
		codes = append(codes, code)
	}
	if at := slices.IndexFunc(codes, func(code rune) bool { return uv.Key{Code: code}.Keystroke() == written }); at >= 0 {
		key.Code = codes[at]
	} else if utf8.RuneCountInString(written) == 1 {
		key.Code, _ = utf8.DecodeRuneInString(written)
	}
	return KeyName(keyOf(key)), key.Code != 0
}

// Plain gives the key that people mean by a chord which older terminals cannot tell from it, such as Esc for Ctrl-[.
func Plain(key tea.KeyMsg) tea.KeyMsg {
	plain, has := map[string]tea.KeyType{
		"ctrl+[": tea.KeyEsc, "ctrl+i": tea.KeyTab, "ctrl+m": tea.KeyEnter, "ctrl+backspace": tea.KeyCtrlH,
		"ctrl+/": tea.KeyCtrlUnderscore, "ctrl+shift+-": tea.KeyCtrlUnderscore, "ctrl+shift+_": tea.KeyCtrlUnderscore,
	}[KeyName(key)]
	if has {
		return tea.KeyMsg{Type: plain}
	}
	return key
}

// SplitKeys turns one message into the keys that were pressed: fast typing arrives as one run of letters, and Esc followed
// quickly by a key arrives as that key with Alt. keepAlt says which Alt keys are meant.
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

// keyOf gives a key the message that a plain terminal's would have, if there is one.
func keyOf(key uv.Key) tea.KeyMsg {
	alt := key.Mod&uv.ModAlt != 0
	held := key.Mod & (uv.ModCtrl | uv.ModShift | uv.ModSuper)
	if key.Mod&uv.ModMeta != 0 { // what xterm's numbering makes of Cmd
		held |= uv.ModSuper
	}
	if text := textOf(key); text != "" && held&^uv.ModShift == 0 {
		if text == " " {
			return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune(text), Alt: alt}
		}
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Alt: alt}
	}
	switch {
	case key.Code == uv.KeyBackspace && held == uv.ModShift: // Shift is still down after a capital
		held = 0
	case key.Code == uv.KeySpace && held == uv.ModCtrl:
		key.Code = '@'
	case key.Code > unicode.MaxASCII && key.BaseCode != 0: // Ctrl-C on a Russian keyboard
		key.Code = key.BaseCode
	}
	name := uv.Key{Code: unicode.ToLower(key.Code), Mod: held}.Keystroke()
	const fewest, most = -100, 127 // Bubble Tea's types of key
	for known := tea.KeyType(fewest); known <= most; known++ {
		if known != tea.KeyRunes && known.String() == name {
			return tea.KeyMsg{Type: known, Alt: alt}
		}
	}
	if alt {
		name = "alt+" + name
	}
	return tea.KeyMsg{Type: KeyChord, Runes: []rune(name)}
}

// textOf is what the key types when nothing but Shift is held.
func textOf(key uv.Key) string {
	switch {
	case key.Text != "":
		return key.Text
	case !unicode.IsGraphic(key.Code):
		return ""
	case key.Mod&uv.ModShift == 0:
		return string(key.Code)
	case key.ShiftedCode != 0 && key.BaseCode == 0: // the decoder writes a base code over the shifted one
		return string(key.ShiftedCode)
	}
	return string(unicode.ToUpper(key.Code))
}
