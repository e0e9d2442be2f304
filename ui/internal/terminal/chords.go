package terminal

import (
	"cmp"
	"reflect"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// KeyChord is the type of a key that Bubble Tea has no name for, such as Shift-Enter. Its Runes spell it: "shift+enter".
const KeyChord tea.KeyType = -1000

// decodeChords turns what the kitty keyboard protocol and xterm's modifyOtherKeys send into keys. Bubble Tea hands such a
// sequence on in a message of a type of its own, which is its bytes.
func decodeChords(_ tea.Model, msg tea.Msg) tea.Msg {
	value := reflect.ValueOf(msg)
	if value.Kind() != reflect.Slice || value.Type().Elem().Kind() != reflect.Uint8 {
		return msg
	}
	_, event := new(uv.EventDecoder).Decode(value.Bytes())
	if pressed, isKey := event.(uv.KeyPressEvent); isKey {
		return keyOf(uv.Key(pressed))
	}
	return msg
}

// keyOf gives a key the message that a plain terminal's would have, if there is one.
func keyOf(key uv.Key) tea.KeyMsg {
	alt := key.Mod&uv.ModAlt != 0
	held := key.Mod & (uv.ModCtrl | uv.ModShift | uv.ModSuper)
	if isText := unicode.IsGraphic(key.Code) && key.Code != ' ' && held&^uv.ModShift == 0; isText {
		if held != 0 {
			key.Code = cmp.Or(key.ShiftedCode, unicode.ToUpper(key.Code))
		}
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{key.Code}, Alt: alt}
	}
	if key.Code == ' ' && held&^uv.ModShift == 0 {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}, Alt: alt}
	}
	// The keypad's keys are told apart only by this protocol.
	if key.Text != "" && held == 0 {
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key.Text), Alt: alt}
	}
	name := strings.Replace(uv.Key{Code: unicode.ToLower(key.Code), Mod: held}.Keystroke(), "kp", "", 1)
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

// AskForChords has the terminal tell every chord from its plain key, or stop. It stops by itself when the screen is left.
func (s *Screen) AskForChords(wanted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.askForChords(wanted && s.canvas.ours)
}

func (s *Screen) askForChords(wanted bool) {
	switch {
	case wanted == s.chords:
	case wanted:
		_, _ = s.File.WriteString(ansi.SetModifyOtherKeys2 + ansi.PushKittyKeyboard(ansi.KittyDisambiguateEscapeCodes))
	default:
		_, _ = s.File.WriteString(ansi.PopKittyKeyboard(1) + ansi.ResetModifyOtherKeys)
	}
	s.chords = wanted
}
