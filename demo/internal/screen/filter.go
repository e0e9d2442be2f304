package screen

import (
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

type filterState uint8

const (
	inText filterState = iota
	inEscape
	inControl // CSI
	inString  // OSC, DCS, APC, PM or SOS
)

const (
	// maxDigits keeps a repeat count from occupying the emulator for minutes.
	maxDigits      = 4
	maxCommandKept = 64
	trimAfter      = 16 << 10
	zeroWidthJoin  = '\u200d'
)

// filter stands before the emulator. It takes out string sequences (titles, the clipboard, pictures), parts of which
// the emulator would print, and it wraps wide characters at the right edge, where the emulator would lose them.
type filter struct {
	state              filterState
	partial            []byte // the start of a character whose end is in the next write
	passed             []byte
	command            []byte
	isCommand, isTitle bool
	digits             int
	previous           rune
	mustWrap           bool
}

// Write takes a program's output. It never fails.
func (t *Terminal) Write(output []byte) (int, error) {
	f := &t.input
	rest := output
	if len(f.partial) > 0 {
		rest, f.partial = append(f.partial, output...), nil
	}
	for len(rest) > 0 {
		if !utf8.FullRune(rest) {
			f.partial = append(f.partial, rest...)
			break
		}
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		t.take(r)
	}
	t.pass()
	t.sinceTrim += len(output)
	if t.sinceTrim > trimAfter && f.state == inText && t.emulator.IsAltScreen() {
		t.trim()
	}
	return len(output), nil
}

func (t *Terminal) pass() {
	t.emulate(t.input.passed)
	t.input.passed = t.input.passed[:0]
}

func (t *Terminal) take(r rune) {
	f := &t.input
	switch {
	case f.state == inString:
		t.takeInString(r)
		return
	case r == ansi.ESC:
		f.state = inEscape
		return
	case r >= 0x80 && r < 0xa0:
		return
	case f.state == inEscape:
		f.state = inText
		switch r {
		case ']', 'P', '_', '^', 'X', 'k': // the last is a title for tmux and screen
			f.state, f.isCommand, f.isTitle, f.command = inString, r == ']', r == 'k', f.command[:0]
			return
		case '[':
			f.state, f.digits = inControl, 0
		default:
			f.mustWrap = false
		}
		f.passed = append(f.passed, ansi.ESC)
	case f.state == inControl:
		if r < '0' || r > '9' {
			f.digits = 0
		} else {
			f.digits++
		}
		if f.digits > maxDigits {
			return
		}
		if r >= '@' || r == ansi.CAN || r == ansi.SUB {
			f.state, f.mustWrap = inText, f.mustWrap && r == 'm'
		}
	case r < ' ':
		f.mustWrap = false
	default:
		t.wrapBefore(r)
	}
	f.passed = utf8.AppendRune(f.passed, r)
}

func (t *Terminal) takeInString(r rune) {
	f := &t.input
	switch {
	case r == ansi.ESC:
		f.state = inEscape
	case r == ansi.BEL && (f.isCommand || f.isTitle), r == ansi.CAN, r == ansi.SUB, r == ansi.ST:
		f.state = inText
	default:
		if len(f.command) < maxCommandKept {
			f.command = utf8.AppendRune(f.command, r)
		}
		return
	}
	if f.isCommand && t.OnCommand != nil {
		t.OnCommand(string(f.command))
	}
	if f.isCommand && t.Answer != nil {
		if answer := t.Answer(string(f.command)); answer != "" {
			t.pass() // so that answers keep the order of their questions
			_, _ = io.WriteString(t.emulator.InputPipe(), answer)
		}
	}
}

func (t *Terminal) wrapBefore(r rune) {
	f := &t.input
	joined := f.previous == zeroWidthJoin
	f.previous = r
	isNarrow := r < 0x1100 || r >= 0x2500 && r < 0x25a0
	if isNarrow && !f.mustWrap {
		return
	}
	width := ansi.StringWidth(string(r))
	if joined || width == 0 || unicode.In(r, unicode.Regional_Indicator, unicode.Sk) {
		return // part of the character before it
	}
	last := t.emulator.Width() - 1
	if width == 2 {
		t.pass()
		f.mustWrap = f.mustWrap || t.emulator.CursorPosition().X == last
	}
	if f.mustWrap {
		f.passed, f.mustWrap = append(f.passed, '\r', '\n'), false
	} else if width == 2 {
		f.mustWrap = t.emulator.CursorPosition().X == last-1
	}
}
