// Package status holds what the status line says until the next key.
package status

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"cic/ui/internal/display/theme"
)

// longest is as much of a text as is worth a look.
const longest = 2000

// Line is a message, or none. Its text is made safe when it is drawn.
type Line struct {
	Role theme.Role
	Text string
}

// Clear takes the message away.
func (l *Line) Clear() { *l = Line{} }

// Inform says something neutral.
func (l *Line) Inform(text string) { *l = Line{theme.Plain, text} }

// Succeed says that something was done.
func (l *Line) Succeed(text string) { *l = Line{theme.Good, "✓ " + text} }

// Warn says why something was not done. An empty text says nothing.
func (l *Line) Warn(text string) {
	if text != "" {
		*l = Line{theme.Warning, "⚠ " + Sentence(text)}
	}
}

// Fail shows a bridge's error, with what is known of its cause.
func (l *Line) Fail(err error) {
	*l = Line{theme.Bad, "✗ " + Explain(err)}
}

// Sentence gives a text a capital and a full stop.
func Sentence(text string) string {
	text = strings.TrimSpace(text[:min(len(text), longest)])
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size > 0 && !strings.ContainsAny(word, "_./:") && word != "cic" {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".!?…", last) {
		text += "."
	}
	return text
}
