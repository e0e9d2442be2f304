package tape

import (
	"errors"
	"fmt"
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
}

const quotes = "\"'`"

// tokenize splits a tape. On an error, the last token gives the line.
func tokenize(source string) (tokens []token, err error) {
	line := 1
	for source != "" {
		var length int
		next := token{line: line}
		rest, _, _ := strings.Cut(source, "\n")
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
			next.kind, next.text, length = quoted, text, len(text)+2
			if !closed {
				err = fmt.Errorf("the string has no closing %c", first)
			}
		case first == '/' && !followsPathCommand(tokens):
			next.kind = pattern
			length = patternLength(rest)
			if length == 0 {
				err = errors.New("the pattern has no closing /")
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
			length = wordLength(rest)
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
	return len(tokens) > 0 && tokens[len(tokens)-1] == token{word, text, line}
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

// wordLength lets a quote end a word, unless it is the key of a chord.
func wordLength(text string) int {
	for i, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune(quotes, r) && text[i-1] != '+' {
			return i
		}
	}
	return len(text)
}
