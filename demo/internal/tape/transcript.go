package tape

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cic/demo/internal/redact"
	"cic/demo/internal/timeline"
)

const (
	// longPause is the shortest gap between keys that becomes a Sleep.
	longPause  = 400 * time.Millisecond
	hiddenNote = "# " + redact.Mark + redact.Mark + redact.Mark + " Hidden: a password or secret was typed here."
	mouseNote  = "# The mouse was used here, which a tape cannot repeat."
)

// Transcript collects what a person types, to write it as a tape.
type Transcript struct {
	Columns, Rows int
	Command       []string
	Redact        []*regexp.Regexp

	// Answer, if set, is given what the terminal sends that is no key.
	Answer func(string)

	keys    []typed
	partial string
	// unanswered is the first key that the program may not have acted on.
	unanswered, lastRead int
}

type typed struct {
	at     time.Duration
	sent   string
	hidden bool
	// unseen keeps a key from being shown, though a tape may have it.
	unseen bool
}

func (k typed) isText() bool {
	r, _ := utf8.DecodeRuneInString(k.sent)
	return !unicode.IsControl(r)
}

func (k typed) isMouse() bool {
	return strings.HasPrefix(k.sent, "\x1b[<") || strings.HasPrefix(k.sent, "\x1b[M")
}

// edits reports whether a key is part of what is entered, as opposed to ending or leaving the entry.
func (k typed) edits() bool { return k.isText() || k.sent == "\x7f" || k.sent == "\b" }

// Add takes one read from the keyboard.
func (t *Transcript) Add(at time.Duration, input []byte, secret bool) {
	t.lastRead = len(t.keys)
	rest := t.partial + string(input)
	for length := keyLength(rest); length > 0; length = keyLength(rest) {
		key := typed{at: at, sent: respelled(rest[:length])}
		key.hidden, rest = secret && key.edits(), rest[length:]
		if key.isText() || key.isMouse() || keyName(key.sent) != "" {
			t.keys = append(t.keys, key)
		} else if t.Answer != nil {
			t.Answer(key.sent)
		}
	}
	t.partial = rest
}

// keyLength is 0 if the key's end has not come yet.
func keyLength(input string) int {
	switch {
	case !utf8.FullRuneInString(input):
		return 0
	case input[0] != escape[0] || len(input) == 1 || input[1] == escape[0]:
		_, size := utf8.DecodeRuneInString(input)
		return size
	case len(input) > 2 && strings.HasPrefix(input, "\x1b[M"): // a mouse report in the oldest form
		return min(6, len(input))
	case len(input) > 2 && (input[1] == '[' || input[1] == 'O'):
		if end := strings.IndexFunc(input[2:], func(r rune) bool { return r >= '@' }); end >= 0 {
			return end + 3
		}
		return 0
	case len(input) > 2 && strings.Contains("]P_", input[1:2]): // the terminal's answer to a query
		if end := strings.IndexAny(input, "\a\\"); end >= 0 {
			return end + 1
		}
		const longestAnswer = 200
		if len(input) < longestAnswer && !strings.ContainsAny(input, "\r\n") {
			return 0
		}
	}
	_, size := utf8.DecodeRuneInString(input[1:])
	return 1 + size
}

// Answered notes that the program has written something.
func (t *Transcript) Answered() { t.unanswered = len(t.keys) }

// HideTypedAhead is for when a program says that it now reads a secret. One of the latest keys led to that, and any
// typed or pasted behind it are the secret's start.
func (t *Transcript) HideTypedAhead() {
	for i := min(t.unanswered, t.lastRead) + 1; i < len(t.keys); i++ {
		t.keys[i].hidden = t.keys[i].hidden || t.keys[i].edits()
	}
	// A program may take a moment to learn what it is reading, and answer the first keys meanwhile.
	const moment = time.Second
	for i := len(t.keys) - 1; i >= 0 && t.keys[i].edits() && t.keys[len(t.keys)-1].at-t.keys[i].at < moment; i-- {
		t.keys[i].unseen = true
	}
}

// HideLatestText is for a program that has taken some keys before it knew that they begin a secret. The key that led to that,
// such as Enter or Tab, is no text.
func (t *Transcript) HideLatestText() {
	for i := len(t.keys) - 1; i >= 0 && t.keys[i].edits(); i-- {
		t.keys[i].hidden = true
	}
}

// KeepLastReadUnseen is for keys that were pressed while nothing was being recorded.
func (t *Transcript) KeepLastReadUnseen() {
	for i := t.lastRead; i < len(t.keys); i++ {
		t.keys[i].unseen = true
	}
}

// AddNamed takes a key as Shown has named it.
func (t *Transcript) AddNamed(at time.Duration, name string) {
	sent, _ := keyBytes(name)
	t.keys = append(t.keys, typed{at: at, sent: cmp.Or(sent, name)})
}

// Shown returns the keys that may be shown.
func (t *Transcript) Shown(redactor *redact.Redactor) (shown []timeline.Key) {
	t.hideMatches(redactor)
	for _, key := range t.keys {
		name := key.sent
		if !key.isText() {
			name = keyName(key.sent)
		}
		if name != "" && !key.hidden && !key.unseen {
			shown = append(shown, timeline.Key{At: key.at, Name: name})
		}
	}
	return shown
}

// hideMatches hides the keys that spelled a match, whether they were corrected on the way or not.
func (t *Transcript) hideMatches(redactor *redact.Redactor) {
	var line []int // indexes of keys
	check := func() {
		var text strings.Builder
		var owners []int
		for _, i := range line {
			text.WriteString(t.keys[i].sent)
			owners = append(owners, slices.Repeat([]int{i}, len(t.keys[i].sent))...)
		}
		found := redactor.Find(text.String())
		for at, owner := range owners {
			from := owner
			if at > 0 && found[at-1] {
				from = min(owner, owners[at-1]+1)
			}
			for i := from; found[at] && i <= owner; i++ {
				t.keys[i].hidden = true
			}
		}
	}
	for i, key := range t.keys {
		switch {
		case key.isText():
			line = append(line, i)
		case key.edits() && len(line) > 0:
			check()
			line = line[:len(line)-1]
		case key.sent == "\r" || key.sent == "\n":
			check()
			line = nil
		}
	}
	check()
}

// Text returns the tape of a recording that ended at a time.
func (t *Transcript) Text(end time.Duration, redactor *redact.Redactor) string {
	t.hideMatches(redactor)
	s := script{lines: []string{fmt.Sprint("Set Columns ", t.Columns), fmt.Sprint("Set Rows ", t.Rows)}}
	for _, pattern := range t.Redact {
		// A pattern that spells out what it hides would give that away.
		if _, literal := pattern.LiteralPrefix(); literal || slices.Contains(redactor.Find(pattern.String()), true) {
			s.add("# A Redact pattern is left out here, because it shows what it hides.")
		} else {
			s.add("Redact /" + strings.NewReplacer(`\\`, `\\`, `\/`, `\/`, "/", `\/`).Replace(pattern.String()) + "/")
		}
	}
	s.add("")
	command := &Transcript{}
	command.Add(0, []byte(shellWords(t.Command)+"\r"), false)
	command.hideMatches(redactor)
	for _, key := range command.keys {
		s.key(key)
	}
	for i, key := range t.keys {
		if i == 0 {
			s.sleep(max(key.at, time.Second)) // the program may start more slowly next time
		} else if gap := key.at - t.keys[i-1].at; gap >= longPause && (!key.hidden || !t.keys[i-1].hidden) {
			s.sleep(gap)
		}
		s.key(key)
	}
	if len(t.keys) > 0 {
		end -= t.keys[len(t.keys)-1].at
	}
	s.sleep(max(end, longPause))
	return strings.Join(s.lines, "\n") + "\n"
}

func shellWords(words []string) string {
	var line []string
	for _, word := range words {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=,+@", r)
		}) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		line = append(line, word)
	}
	return strings.Join(line, " ")
}

// script joins keys into lines.
type script struct {
	lines []string
	// text or name, with its count, is what the last line holds, if more can be joined to it.
	text, name string
	count      int
}

func (s *script) add(line string) { s.lines, s.text, s.name = append(s.lines, line), "", "" }

func (s *script) sleep(length time.Duration) {
	s.add(fmt.Sprintf("Sleep %gs", length.Round(100*time.Millisecond).Seconds()))
}

func (s *script) note(comment string) {
	if s.lines[len(s.lines)-1] != comment {
		s.add(comment)
	}
}

// quoteFor is "" if the text holds every kind of quote, since a string has no escapes.
func quoteFor(text string) string {
	for _, quote := range quotes {
		if !strings.ContainsRune(text, quote) {
			return string(quote)
		}
	}
	return ""
}

func (s *script) key(key typed) {
	switch {
	case key.hidden:
		s.note(hiddenNote)
	case key.isText():
		if s.text == "" || quoteFor(s.text+key.sent) == "" {
			s.add("")
		}
		s.text += key.sent
		s.lines[len(s.lines)-1] = "Type " + quoteFor(s.text) + s.text + quoteFor(s.text)
	case key.isMouse():
		s.note(mouseNote)
	default:
		if name := keyName(key.sent); name != "" && name == s.name {
			s.count++
			s.lines[len(s.lines)-1] = fmt.Sprint(name, " ", s.count)
		} else if name != "" {
			s.add(name)
			s.name, s.count = name, 1
		}
	}
}
