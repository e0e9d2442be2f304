package tape

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxSize bounds a tape together with all that it sources.
	maxSize   = 1 << 20
	maxRepeat = 100_000
	maxTime   = 24 * time.Hour
)

type parser struct {
	Tape
	typingSpeed, waitTimeout time.Duration
	waitPattern              *regexp.Regexp
	clipboard                string

	size int
	open []os.FileInfo
	at   Place
	// line is that of the last token taken.
	line   int
	tokens []token
}

// Load reads a tape. An error names the file and the line.
func Load(path string) (*Tape, error) {
	p := &parser{typingSpeed: 50 * time.Millisecond, waitTimeout: 15 * time.Second, waitPattern: regexp.MustCompile(`>$`)}
	p.Settings = Standard()
	if err := p.file(path); err != nil {
		return nil, err
	}
	if _, err := p.Sized(DefaultColumns, DefaultRows); err != nil {
		return nil, fmt.Errorf("%v: %w", p.sizeSet, err)
	}
	return &p.Tape, nil
}

func (p *parser) read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(p.open, func(outer os.FileInfo) bool { return os.SameFile(outer, info) }) {
		return "", fmt.Errorf("%s sources itself", path)
	}
	p.open = append(p.open, info)
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, encoding.BOMOverride(transform.Nop)), maxSize+1))
	p.size += len(text)
	if p.size > maxSize {
		return "", fmt.Errorf("%s takes the tape over the limit of 1 MiB", path)
	}
	return string(text), err
}

// located is an error that names its line already.
type located struct{ error }

func (p *parser) file(path string) error {
	defer func(rest []token, open []os.FileInfo) { p.tokens, p.open = rest, open }(p.tokens, p.open)
	text, err := p.read(path)
	if err != nil {
		return err
	}
	p.tokens, err = tokenize(text)
	if err != nil {
		p.at = Place{path, p.tokens[len(p.tokens)-1].line}
	}
	for err == nil && len(p.tokens) > 0 {
		at := Place{path, p.tokens[0].line}
		p.at, p.line = at, at.Line
		err = p.command()
		p.at = at
	}
	if _, named := errors.AsType[located](err); err != nil && !named {
		return located{fmt.Errorf("%v: %w", p.at, err)}
	}
	return err
}

// take returns the next token, if it is of one of the kinds. On a later line it must be one that cannot start a command, so
// that a misspelt command is still an error.
func (p *parser) take(kinds ...tokenKind) (string, bool) {
	if p.wordBeginsLine() && unicode.IsLetter(rune(p.tokens[0].text[0])) {
		return "", false
	}
	return p.takeAny(kinds)
}

// need is take for what a command cannot do without, which on a later line may be anything but a command.
func (p *parser) need(kinds ...tokenKind) (string, bool) {
	if p.wordBeginsLine() && isCommand(p.tokens[0].text) {
		return "", false
	}
	return p.takeAny(kinds)
}

func (p *parser) takeAny(kinds []tokenKind) (string, bool) {
	if len(p.tokens) == 0 || !slices.Contains(kinds, p.tokens[0].kind) {
		return "", false
	}
	next := p.tokens[0]
	if next.unclosed {
		p.warn("the closing mark is missing, so %q ends with its line", next.text)
	}
	p.tokens, p.line = p.tokens[1:], next.line
	return next.text, true
}

// takeName joins a command to its modifiers and its time, which may stand apart: "Ctrl + a", "Down @ 20ms".
func (p *parser) takeName() (string, bool) {
	name, ok := p.take(word)
	for ok && len(p.tokens) > 0 {
		last, next := name[len(name)-1], p.tokens[0]
		isKey := len(name) > 1 && name[len(name)-2] == '+'
		awaits := (last == '+' || last == '@') && !isKey
		if goesOn := next.kind == word && (next.text[0] == '+' || next.text[0] == '@'); !awaits && !goesOn {
			break
		}
		part, found := p.takeAny([]tokenKind{word, quoted})
		if !found {
			break
		}
		name += part
	}
	return name, ok
}

// takeWord is take for a word that is accepted.
func (p *parser) takeWord(accept func(string) bool) (string, bool) {
	if len(p.tokens) == 0 || !accept(p.tokens[0].text) {
		return "", false
	}
	return p.take(word)
}

func (p *parser) add(step Step) {
	step.Place = p.at
	p.Steps = append(p.Steps, step)
}

func (p *parser) command() error {
	name, ok := p.takeName()
	if !ok {
		return errors.New("a command was expected before the string or pattern")
	}
	pace, timeout := p.typingSpeed, p.waitTimeout
	if at := strings.LastIndexByte(name, '@'); at > 0 && name[at-1] != '+' {
		given, err := p.duration(name[at+1:])
		if err != nil {
			return err
		}
		name, pace, timeout = name[:at], given, given
	}
	switch name {
	case "Output", "Require", "Screenshot", "Source":
		return p.naming(name)
	case "Type", "Caption", "Copy":
		return p.withText(name, pace)
	case "Paste":
		p.add(Step{Action: Press, Keys: []string{p.clipboard}, Repeat: 1, Time: pace})
	case "Hide":
		p.add(Step{Action: Hide})
	case "Show":
		p.add(Step{Action: Show})
	case "Sleep":
		text, _ := p.need(word)
		length, err := p.duration(text)
		p.add(Step{Action: Sleep, Time: length})
		return err
	case "Wait", "Wait+Line":
		return p.wait(WaitForLine, timeout)
	case "Wait+Screen":
		return p.wait(WaitForScreen, timeout)
	case "Wait+Still":
		still, err := p.duration(cmp.Or(p.takeNumber(), "500ms"))
		p.add(Step{Action: WaitForStill, Still: still, Time: timeout})
		return err
	case "ScrollUp", "ScrollDown":
		lines, err := p.count()
		p.add(Step{Action: Scroll, Repeat: map[string]int{"ScrollUp": lines, "ScrollDown": -lines}[name], Time: pace})
		return err
	case "Redact":
		hidden, err := p.pattern(nil)
		p.Redact = append(p.Redact, hidden)
		return err
	case "Env":
		variable, _ := p.need(word, quoted)
		value, ok := p.need(word, quoted)
		if !ok || variable == "" || strings.Contains(variable, "=") {
			return errors.New(`expected Env NAME "value"`)
		}
		p.Env = append(p.Env, variable+"="+value)
	case "Set":
		return p.set()
	default:
		return p.key(name, pace)
	}
	return nil
}

func (p *parser) naming(command string) error {
	name, _ := p.need(word, quoted)
	switch {
	case name == "":
		return fmt.Errorf("%s needs a name", command)
	case command == "Require":
		p.Required = append(p.Required, Named{p.at, name})
	case command == "Screenshot":
		if !slices.Contains([]string{".png", ".svg", ".txt"}, strings.ToLower(filepath.Ext(name))) {
			return fmt.Errorf("a screenshot is a .png, .svg or .txt, which %s is not", name)
		}
		p.add(Step{Action: Screenshot, Text: name})
	case command == "Source":
		return p.file(p.locate(name))
	case len(p.open) == 1: // a sourced tape's outputs are its own
		p.Outputs = append(p.Outputs, Named{p.at, name})
	}
	return nil
}

// locate finds a file beside the tape, or else in the working directory.
func (p *parser) locate(name string) string {
	beside := filepath.Join(filepath.Dir(p.at.File), name)
	if _, err := os.Stat(beside); err == nil && !filepath.IsAbs(name) {
		return beside
	}
	return name
}

// takeText takes a string, or a word that is no command.
func (p *parser) takeText() (string, bool) {
	if text, ok := p.take(quoted); ok {
		return text, true
	}
	return p.takeWord(func(text string) bool { return !isCommand(text) })
}

func isCommand(text string) bool {
	const commands = "Output Require Screenshot Source Type Caption Copy Paste Hide Show Sleep Wait Redact Env Set ScrollUp ScrollDown Ctrl Alt Shift"
	name, _, _ := strings.Cut(strings.ReplaceAll(text, "+", "@"), "@")
	sent, _ := keyBytes(name)
	return sent != "" || slices.Contains(strings.Fields(commands), name)
}

func (p *parser) withText(command string, pace time.Duration) error {
	var parts []string
	if len(p.tokens) > 0 && !isCommand(p.tokens[0].text) {
		p.line = p.tokens[0].line
	}
	for part, ok := p.takeText(); ok; part, ok = p.takeText() {
		parts = append(parts, part)
	}
	switch text := strings.Join(parts, " "); {
	case parts == nil:
		return fmt.Errorf("%s needs a string in quotes", command)
	case command == "Type":
		p.add(Step{Action: Press, Keys: strings.Split(text, ""), Repeat: 1, Time: pace})
	case command == "Caption":
		p.add(Step{Action: Caption, Text: text})
	default:
		p.clipboard = text
	}
	return nil
}

func (p *parser) key(name string, pace time.Duration) error {
	keys, err := chordsOf(name)
	if err != nil {
		return err
	}
	repeat, err := p.count()
	p.add(Step{Action: Press, Keys: keys, Repeat: repeat, Time: pace})
	return err
}

func (p *parser) takeNumber() string {
	text, _ := p.takeWord(func(text string) bool { return strings.IndexAny(text, "-.0123456789") == 0 })
	return text
}

// count is 1 if none is given.
func (p *parser) count() (int, error) {
	text := cmp.Or(p.takeNumber(), "1")
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 || count > maxRepeat {
		return 0, fmt.Errorf("the count %s is not a whole number up to %d", text, maxRepeat)
	}
	return count, nil
}

func (p *parser) wait(action Action, timeout time.Duration) error {
	awaited, err := p.pattern(p.waitPattern)
	p.add(Step{Action: action, Pattern: awaited, Time: timeout})
	return err
}

func (p *parser) pattern(otherwise *regexp.Regexp) (*regexp.Regexp, error) {
	if text, ok := p.take(pattern); ok {
		return regexp.Compile(text)
	}
	if otherwise == nil {
		return nil, errors.New("expected a pattern between slashes")
	}
	return otherwise, nil
}

// duration reads a time. Its unit may stand apart, and is seconds if there is none.
func (p *parser) duration(text string) (time.Duration, error) {
	spelled := text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		unit, _ := p.takeWord(func(next string) bool { return next == "ms" || next == "s" || next == "m" })
		spelled += cmp.Or(unit, "s")
	}
	length, err := time.ParseDuration(spelled)
	if err != nil || length < 0 || length > maxTime {
		return 0, fmt.Errorf("expected a time like 500ms or 2s, up to 24h, but got %q", text)
	}
	return length, nil
}

// wordBeginsLine reports whether the next token is a word on a later line.
func (p *parser) wordBeginsLine() bool {
	return len(p.tokens) > 0 && p.tokens[0].line > p.line && p.tokens[0].kind == word
}
