package tape

import (
	"errors"
	"strings"
	"unicode"
)

type tokenKind uint8

const (
	word tokenKind = iota
	quoted
	pattern
	object
)

type token struct {
	kind tokenKind
	text string
	line int
	// unclosed marks a string or a pattern that runs to the end of its line, as VHS lets it.
	unclosed bool
}

const quotes = "\"'`"

// tokenize splits a tape. On an error, the last token gives the line.
func tokenize(source string) (tokens []token, err error) {
	line := 1
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	// rest is what is left of the line, and restEnd how much of the source lies behind that.
	rest, restEnd := "", 0
	for source != "" {
		var length int
		next := token{line: line}
		if len(rest) == 0 || len(source) <= restEnd {
			rest, _, _ = strings.Cut(source, "\n")
			restEnd = len(source) - len(rest)
		}
		rest = source[:len(source)-restEnd]
		switch first := source[0]; {
		case first == '#' && !follows(tokens, line, "MarginFill"):
			source = source[len(rest):]
			continue
		case strings.TrimLeftFunc(rest, unicode.IsSpace) != rest || first == '\n':
			trimmed := strings.TrimLeftFunc(source, unicode.IsSpace)
			line += strings.Count(source[:len(source)-len(trimmed)], "\n")
			source = trimmed
			continue
		case strings.IndexByte(quotes, first) >= 0:
			text, _, closed := strings.Cut(rest[1:], rest[:1])
			next.kind, next.text, next.unclosed, length = quoted, text, !closed, min(len(rest), len(text)+2)
		case first == '/' && !followsPathCommand(tokens):
			next.kind, length = pattern, patternLength(rest)
			if length == 0 {
				next.text, next.unclosed, length = rest[1:], true, len(rest)
			} else {
				next.text = rest[1 : length-1]
			}
		case first == '{':
			length = strings.IndexByte(source, '}') + 1
			next.kind, next.text = object, source[:length]
			if length == 0 {
				err = errors.New("the object has no closing }")
			}
			line += strings.Count(next.text, "\n")
		default:
			length = wordLength(rest, followsPathCommand(tokens) || follows(tokens, line, "Type"))
			next.text = rest[:length]
		}
		tokens = append(tokens, next)
		if err != nil {
			return tokens, err
		}
		source = source[length:]
	}
	return tokens, nil
}

// follows reports whether the last token is that word, on that line.
func follows(tokens []token, line int, text string) bool {
	return len(tokens) > 0 && tokens[len(tokens)-1] == token{kind: word, text: text, line: line}
}

func followsPathCommand(tokens []token) bool {
	if len(tokens) == 0 || tokens[len(tokens)-1].kind != word {
		return false
	}
	switch tokens[len(tokens)-1].text {
	case "Output", "Screenshot", "Source", "Require", "Shell", "FontFile", "FontFamily", "MarginFill":
		return true
	}
	return false
}

// patternLength includes both slashes. It is 0 if the second is missing.
func patternLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '/':
			return i + 1
		}
	}
	return 0
}

// wordLength ends a word where VHS would start another token. A free word, such as a path, is only ended by a space or a quote.
func wordLength(text string, free bool) int {
	number := true // whether all since the start, or since the last @, is one
	for i, r := range text {
		isKey := i > 0 && text[i-1] == '+'
		switch {
		case unicode.IsSpace(r), strings.ContainsRune(quotes, r) && (!isKey || isQuotedKey(text[i:])):
			return i
		case free || isKey || i == 0:
		case r == '#', r == '{':
			return i
		case r == '/' && (strings.ContainsAny(text[:i], "@+") || strings.HasPrefix(text, "Wait")):
			return i
		case number && unicode.IsUpper(r) && isCommand(firstName(text[i:])):
			return i
		}
		number = r == '@' || number && strings.ContainsRune(".0123456789", r)
	}
	return len(text)
}

// isQuotedKey tells Alt+"1" from Alt+", which is a chord with the quote itself.
func isQuotedKey(text string) bool {
	key, _, closed := strings.Cut(text[1:], text[:1])
	return closed && key != "" && !strings.ContainsAny(key, " \t")
}

func firstName(text string) string {
	if end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		return text[:end]
	}
	return text
}
