package terminal

import (
	"bytes"
	"regexp"
	"sync"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// scanner cuts a terminal's bytes into the pieces that ultraviolet decodes. That library's own reader gives up on a
// sequence after 50 ms, so over a slow link the rest of an answer would run as keys. It also takes Esc and then P, X, ],
// ^ or _ for the start of a string, and loses the keys behind it.
type scanner struct {
	decoder uv.EventDecoder
	pending []byte
	// searched is how much of an unfinished paste is known not to hold its end.
	searched int
}

// unfinished is what the scanner is left with.
type unfinished int

const (
	nothing unfinished = iota
	// keyOrSequence is an Esc, and perhaps a key or two, which are also how a sequence starts.
	keyOrSequence
	sequence
	paste
)

var (
	// stringStart is the start of the strings with which terminals answer, and mayStartString is less of one.
	stringStart    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b(\]\d+;|_G|P[>!]\||P\d[$+]r)`) })
	mayStartString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b(\]\d*|_|P[>!]?|P\d[$+]?|\[|O\d*)?$`) })
)

// scan adds input, and returns the messages that are whole. With giveUp it waits for the end of nothing but a paste.
func (s *scanner) scan(input []byte, giveUp bool) (messages []tea.Msg, left unfinished) {
	s.pending = append(s.pending, input...)
	for len(s.pending) > 0 {
		var n int
		var message tea.Msg
		if n, message, left = s.next(s.pending); left == paste || left != nothing && !giveUp {
			return messages, left
		}
		s.pending = s.pending[n:]
		messages = join(messages, message)
	}
	s.pending = nil
	return messages, nothing
}

// next decodes the start of the input. If more may belong to that, it says so, and gives what it is without any more.
func (s *scanner) next(input []byte) (n int, message tea.Msg, left unfinished) {
	switch {
	case !utf8.FullRune(input):
		return len(input), nil, sequence
	case input[0] >= utf8.RuneSelf:
		char, size := utf8.DecodeRune(input)
		if char == utf8.RuneError {
			return size, nil, nothing
		}
		return size, keyOf(uv.Key{Code: char, Text: string(char)}), nothing
	case input[0] != ansi.ESC:
		n, event := s.decoder.Decode(input)
		return n, messageOf(event), nothing
	case bytes.HasPrefix(input, []byte(ansi.BracketedPasteStart)):
		return s.paste(input)
	case mayStartString().Match(input):
		n, message, _ = s.escape(input)
		return n, message, keyOrSequence
	case input[1] == '[' || input[1] == 'O' || stringStart().Match(input):
		return s.sequence(input)
	}
	return s.escape(input)
}

// escape decodes an Esc that starts no sequence. With a key behind it, that may be how the terminal says Alt.
func (s *scanner) escape(input []byte) (n int, message tea.Msg, left unfinished) {
	if len(input) == 1 || input[1] == ansi.ESC {
		return 1, tea.KeyMsg{Type: tea.KeyEsc}, nothing
	}
	n, message, left = s.next(input[1:])
	if key, isKey := message.(tea.KeyMsg); isKey {
		key.Alt = true
		message = key
	}
	return n + 1, message, left
}

func (s *scanner) sequence(input []byte) (n int, message tea.Msg, left unfinished) {
	n, event := s.decoder.Decode(input)
	_, unknown := event.(uv.UnknownEvent)
	const oldMouse, oldMouseLength = "\x1b[M", 6
	cutInTerminator := input[n-1] == ansi.ESC
	cutInMouse := bytes.HasPrefix(input, []byte(oldMouse)) && len(input) < oldMouseLength
	mayGoOn := n == len(input) && (unknown || cutInTerminator)
	if mayGoOn || cutInMouse {
		return len(input), nil, sequence
	}
	if _, unknown := event.(uv.UnknownSs3Event); unknown {
		return s.escape(input)
	}
	message = messageOf(event)
	if key, isKey := message.(tea.KeyMsg); isKey && key.Alt {
		message = AltKey(key)
	}
	return n, message, nothing
}

func (s *scanner) paste(input []byte) (n int, message tea.Msg, left unfinished) {
	at := bytes.Index(input[s.searched:], []byte(ansi.BracketedPasteEnd))
	if at < 0 {
		s.searched = len(input) - len(ansi.BracketedPasteEnd)
		return 0, nil, paste
	}
	end := s.searched + at
	s.searched = 0
	return end + len(ansi.BracketedPasteEnd), messageOf(uv.PasteEvent{Content: string(input[len(ansi.BracketedPasteStart):end])}), nothing
}

// join makes one message of a run of letters, so that the screen is drawn once for all of them.
func join(messages []tea.Msg, message tea.Msg) []tea.Msg {
	letters := func(message tea.Msg) []rune {
		if key, _ := message.(tea.KeyMsg); key.Type == tea.KeyRunes && !key.Alt && !key.Paste {
			return key.Runes
		}
		return nil
	}
	switch last := len(messages) - 1; {
	case message == nil:
	case last >= 0 && letters(messages[last]) != nil && letters(message) != nil:
		messages[last] = tea.KeyMsg{Type: tea.KeyRunes, Runes: append(letters(messages[last]), letters(message)...)}
	default:
		messages = append(messages, message)
	}
	return messages
}
