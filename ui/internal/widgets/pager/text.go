package pager

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"cic/session/guard"
	"cic/ui/internal/display/theme"
)

// longestLine bounds the cost of wrapping one line. A longer one is stored in pieces.
const longestLine = 4096

// Line is one line of text that is safe for a terminal.
type Line struct {
	Text string
	Role theme.Role
	// Head is how many bytes at the start are painted as HeadRole.
	Head     int
	HeadRole theme.Role
	// Hang indents the rows after the first to the end of the head, not just as far as the first row.
	Hang bool

	// These are set where an object or an array opens that can fold: how many lines later it closes, how many
	// members or items it has, and how many others hold it.
	span, entries, depth int
}

// Lines makes any text safe and splits it. It takes a while on megabytes, so do that outside Update.
func Lines(role theme.Role, text string, fullURLs bool) []Line {
	if !fullURLs {
		text = guard.ShortURLs(text)
	}
	var lines []Line
	for line := range strings.SplitSeq(strings.ReplaceAll(guard.Text(text), "\t", "    "), "\n") {
		for len(line) > longestLine {
			cut := strings.LastIndexByte(line[:longestLine], ' ') + 1
			if cut < longestLine/2 {
				for cut = longestLine; !utf8.RuneStart(line[cut]); {
					cut--
				}
			}
			lines, line = append(lines, Line{Text: line[:cut], Role: role}), line[cut:]
		}
		lines = append(lines, Line{Text: line, Role: role})
	}
	return lines
}

// Pretty indents and colours text that is a JSON object or array, and leaves any other text as it is.
func Pretty(role theme.Role, text string, fullURLs bool) []Line {
	var indented bytes.Buffer
	trimmed := strings.TrimSpace(text)
	looksLikeJSON := strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[")
	if !looksLikeJSON || tooDeep(trimmed) || json.Indent(&indented, []byte(trimmed), "", "  ") != nil {
		return Lines(role, text, fullURLs)
	}
	lines := Lines(theme.Plain, indented.String(), fullURLs)
	for i := range lines {
		colourJSON(&lines[i])
	}
	return lines
}

// tooDeep spots nesting whose indentation alone would fill memory.
func tooDeep(text string) bool {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
			if depth > 100 {
				return true
			}
		case ']', '}':
			depth--
		}
	}
	return false
}

func colourJSON(line *Line) {
	value := strings.TrimLeft(line.Text, " ")
	if strings.HasPrefix(value, `"`) {
		end := 1
		for ; end < len(value) && value[end] != '"'; end++ {
			if value[end] == '\\' {
				end++
			}
		}
		if end < len(value) && strings.HasPrefix(value[end:], `": `) {
			value = value[end+3:]
			line.Head, line.HeadRole = len(line.Text)-len(value), theme.Accent
		}
	}
	switch {
	case value == "" || strings.ContainsAny(value[:1], "{}[]"):
	case value[0] == '"':
		line.Role = theme.Good
	default:
		line.Role = theme.Literal
	}
}
