package page

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cic/session/internal/privacy"
)

// Modifiers is a set of held keys, in the bits of the DevTools protocol.
type Modifiers int

const (
	alt Modifiers = 1 << iota
	ctrl
	meta
	shift
)

// Beyond this many characters, text is inserted at once as a paste would be.
const maxTyped = 2000

// key is a key of a US keyboard.
type key struct {
	name, code, text string
	keyCode          int
	// modifier is what the key does when it is held.
	modifier Modifiers
	shifted  bool
}

func namedKey(name string) (key, bool) {
	for _, k := range []struct {
		aliases string
		key
	}{
		{"alt option", key{name: "Alt", code: "AltLeft", keyCode: 18, modifier: alt}},
		{"ctrl", key{name: "Control", code: "ControlLeft", keyCode: 17, modifier: ctrl}},
		{"cmd command win windows super", key{name: "Meta", code: "MetaLeft", keyCode: 91, modifier: meta}},
		{"", key{name: "Shift", code: "ShiftLeft", keyCode: 16, modifier: shift}},
		{"return", key{name: "Enter", text: "\r", keyCode: 13}},
		{"space", key{name: " ", code: "Space", text: " ", keyCode: 32}},
		{"", key{name: "Backspace", keyCode: 8}}, {"", key{name: "Tab", keyCode: 9}}, {"esc", key{name: "Escape", keyCode: 27}},
		{"pgup page_up", key{name: "PageUp", keyCode: 33}}, {"pgdown page_down", key{name: "PageDown", keyCode: 34}},
		{"", key{name: "End", keyCode: 35}}, {"", key{name: "Home", keyCode: 36}},
		{"left", key{name: "ArrowLeft", keyCode: 37}}, {"up", key{name: "ArrowUp", keyCode: 38}},
		{"right", key{name: "ArrowRight", keyCode: 39}}, {"down", key{name: "ArrowDown", keyCode: 40}},
		{"", key{name: "Insert", keyCode: 45}}, {"del", key{name: "Delete", keyCode: 46}}, {"menu", key{name: "ContextMenu", keyCode: 93}},
	} {
		if strings.EqualFold(name, k.name) || slices.Contains(strings.Fields(k.aliases), strings.ToLower(name)) {
			if k.code == "" {
				k.code = k.name
			}
			return k.key, true
		}
	}
	function := strings.ToUpper(name)
	if n, err := strconv.Atoi(strings.TrimPrefix(function, "F")); err == nil && function == fmt.Sprint("F", n) && n >= 1 && n <= 24 {
		return key{name: function, code: function, keyCode: 111 + n}, true
	}
	return key{}, false
}

// The keys of a US keyboard that are no letters, without and with Shift.
const (
	plainSymbols   = "0123456789;=,-./`[\\]'"
	shiftedSymbols = ")!@#$%^&*(:+<_>?~{|}\""
)

func characterKey(r rune) key {
	if special, found := namedKey(map[rune]string{'\n': "Enter", '\t': "Tab", ' ': "Space"}[r]); found {
		return special
	}
	k := key{name: string(r), text: string(r)}
	upper := unicode.ToUpper(r)
	switch i := max(strings.IndexRune(plainSymbols, r), strings.IndexRune(shiftedSymbols, r)); {
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		k.code, k.keyCode, k.shifted = "Key"+string(upper), int(upper), r == upper
	case i >= 10:
		k.code = strings.Fields("Semicolon Equal Comma Minus Period Slash Backquote BracketLeft Backslash BracketRight Quote")[i-10]
		k.keyCode = []int{186, 187, 188, 189, 190, 191, 192, 219, 220, 221, 222}[i-10]
	case i >= 0:
		k.code, k.keyCode = fmt.Sprint("Digit", i), '0'+i
	}
	k.shifted = k.shifted || strings.ContainsRune(shiftedSymbols, r)
	return k
}

// Chord is a key, and the modifiers that are held down for it.
type Chord struct {
	held []key
	key  key
	// secret is the one that the key types a character of.
	secret *privacy.Typed
}

// enters reports whether the chord puts anything into a field.
func (c Chord) enters() bool {
	held := modifiersOf(c.held)
	shiftInsert := held == shift && c.key.name == "Insert"
	pastes := held&(ctrl|meta) != 0 && strings.EqualFold(c.key.name, "v") || shiftInsert
	return pastes || held&^shift == 0 && c.key.text == c.key.name
}

// admitKey looks where the focus is now, since a Tab or the page may have moved it after the guard looked.
func (in *Input) admitKey(ctx context.Context, chord Chord) error {
	field, err := in.Field(ctx, "")
	switch secret := chord.secret; {
	case err != nil:
		return err
	case secret != nil && !secret.MayGoTo(field.URL):
		return fmt.Errorf("BLOCKED_BY_POLICY: secret %s may be typed only into %s; the keys before it were sent", secret.Name, strings.Join(secret.Sites, ", "))
	case secret == nil && chord.enters() && privacy.From(ctx).NoSensitiveFields &&
		privacy.Sensitive(field.Type, field.Autocomplete, append(strings.Split(field.Labels, "\n"), field.Name)...):
		return fmt.Errorf("BLOCKED_BY_POLICY: %s; the keys before that field were sent", privacy.SensitiveField)
	}
	return nil
}

// ParseChord reads "Enter", "a", "ctrl+shift+Tab" or "ctrl++".
func ParseChord(text string) (chord Chord, err error) {
	last := strings.LastIndex(text[:max(0, len(text)-1)], "+")
	name := text[last+1:]
	if last >= 0 {
		chord.held, err = modifierKeys(text[:last])
		if err != nil {
			return chord, err
		}
	}
	var known bool
	chord.key, known = namedKey(name)
	if known {
		return chord, nil
	}
	r, size := utf8.DecodeRuneInString(name)
	if size != len(name) || size == 0 {
		return chord, fmt.Errorf("there is no key %q; to enter text, use the type action", name)
	}
	if held := modifiersOf(chord.held); held&shift != 0 {
		r = unicode.ToUpper(r)
		if strings.ContainsRune(plainSymbols, r) {
			r = rune(shiftedSymbols[strings.IndexRune(plainSymbols, r)])
		}
	} else if held != 0 {
		r = unicode.ToLower(r) // ctrl+A is how ctrl+a is often written
	}
	chord.key = characterKey(r)
	return chord, nil
}

func modifierKeys(text string) (keys []key, err error) {
	for name := range strings.SplitSeq(text, "+") {
		k, _ := namedKey(strings.TrimSpace(name))
		if k.modifier == 0 {
			return nil, fmt.Errorf("%q is no modifier; those are ctrl, shift, alt and cmd", name)
		}
		keys = append(keys, k)
	}
	return keys, nil
}

func modifiersOf(keys []key) (held Modifiers) {
	for _, k := range keys {
		held |= k.modifier
	}
	return held
}

// ParseModifiers reads "ctrl+shift", or nothing.
func ParseModifiers(text string) (Modifiers, error) {
	if text == "" {
		return 0, nil
	}
	keys, err := modifierKeys(text)
	return modifiersOf(keys), err
}

func (in *Input) sendChord(events burst, chord Chord) burst {
	event := func(kind string, k key, held Modifiers) {
		params := object{"type": kind, "key": k.name, "code": k.code, "windowsVirtualKeyCode": k.keyCode}
		params["modifiers"] = held
		if k.shifted {
			params["modifiers"] = held | shift
		}
		if kind == "keyDown" {
			params["commands"] = editingCommands(runtime.GOOS, k, held)
			if held&^shift == 0 {
				params["text"] = k.text
			}
		}
		events = append(events, in.action.input("", "Input.dispatchKeyEvent", params))
	}
	keys := append(slices.Clone(chord.held), chord.key)
	for i, k := range keys {
		event("keyDown", k, modifiersOf(keys[:i+1]))
	}
	for i, k := range slices.Backward(keys) {
		event("keyUp", k, modifiersOf(keys[:i]))
	}
	return events
}

// Press presses the chords in turn.
func (in *Input) Press(ctx context.Context, chords []Chord) error {
	const window = 32
	var events burst
	// While the filter watches, the focus is looked at before each burst. A page moves it on only from a short field, so
	// keys go singly until a window of characters has gone in a row. Those of a secret always do.
	watched, inARow := privacy.From(ctx).WatchesKeys(), 0
	for i, chord := range chords {
		if watched && (events == nil || chord.secret != nil) {
			if err := events.wait(ctx); err != nil {
				return err
			}
			events = nil
			if err := in.admitKey(ctx, chord); err != nil {
				return err
			}
		}
		events, inARow = in.sendChord(events, chord), inARow+1
		if chord.key.text != chord.key.name || chord.held != nil || chord.secret != nil {
			inARow = 0
		}
		// A key that is no character may open a dialog or another page, which the rest is not meant for.
		burstFull := watched && inARow < window || len(events) >= window
		if burstFull || chord.key.text != chord.key.name || i == len(chords)-1 {
			if err := events.wait(ctx); err != nil {
				return err
			}
			events = nil
		}
	}
	return nil
}

// PressNamed presses one chord that ParseChord knows.
func (in *Input) PressNamed(ctx context.Context, name string) error {
	chord, err := ParseChord(name)
	if err != nil {
		return err
	}
	return in.Press(ctx, []Chord{chord})
}

// Type enters text key by key, wherever the focus is, which to begin with is the given field.
func (in *Input) Type(ctx context.Context, focused Field, text string) error {
	// A page may move the focus after a key, so keys wait for it until this many in a row have gone to one field.
	const steady = 12
	if utf8.RuneCountInString(text) > maxTyped {
		return in.typeOver(ctx, text)
	}
	var chords []Chord
	text = strings.ReplaceAll(text, "\r\n", "\n")
	secrets := privacy.From(ctx).SecretsIn(text)
	for at, r := range text {
		chords = append(chords, Chord{key: characterKey(r), secret: secrets[at]})
	}
	doc, ref, patient := focused.element.doc, focused.element.ref, !in.action.quick
	for unmoved := 0; len(chords) > 1 && unmoved < steady; unmoved++ {
		if err := in.Press(ctx, chords[:1]); err != nil {
			return err
		}
		chords = chords[1:]
		var now struct {
			Ref  int
			Full bool
		}
		bounded, cancel := in.untilLeaving(ctx, startLimit)
		err := in.frames.ask(bounded, doc, &now, "afterKey", ref, patient)
		cancel()
		if err != nil || now.Full {
			break // the page has gone, or keeps the focus where it is
		}
		if now.Ref != ref {
			ref, unmoved = now.Ref, -1
		}
		patient = unmoved < 0
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return in.Press(ctx, chords)
}
