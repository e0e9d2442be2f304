package callline

import (
	"errors"
	"strings"

	"github.com/google/shlex"
)

// SplitCommand splits a program and its arguments as the named system's shell would, and expands nothing.
func SplitCommand(goos, line string) ([]string, error) {
	if goos == "windows" {
		return splitForWindows(line)
	}
	return shlex.Split(line)
}

// splitForWindows gives backslashes a meaning only before a double quote, as Windows programs do. Single quotes count
// at the start of a word, as in PowerShell, and are otherwise part of a name.
func splitForWindows(line string) (words []string, err error) {
	var word strings.Builder
	var quote byte
	inWord := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && !inWord):
			quote = c
		case c == '\\' && quote != '\'':
			text, length := backslashes(line[i:])
			word.WriteString(text)
			i += length - 1
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	if quote != 0 {
		return nil, errors.New(`a quote is not closed (a backslash before it counts as an escape, so write "C:\dir\\")`)
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}

// backslashes reads the run that rest starts with. Before a quote each pair is one, and one left over escapes the quote.
func backslashes(rest string) (text string, length int) {
	after := strings.TrimLeft(rest, `\`)
	run := len(rest) - len(after)
	switch {
	case !strings.HasPrefix(after, `"`):
		return rest[:run], run
	case run%2 == 0:
		return rest[:run/2], run
	}
	return rest[:run/2] + `"`, run + 1
}
