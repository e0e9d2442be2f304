package terminal

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

const border = "│"

// widthIsDisputed reports whether a character joins others into one whose width terminals disagree about, as in Hindi,
// Thai, flags and emoji with a skin tone.
func widthIsDisputed(r rune) bool {
	const joiner, thaiAm, laoAm = '\u200d', '\u0e33', '\u0eb3'
	if r < '\u0300' {
		return false
	}
	joins, isSkinTone := r == joiner || r == thaiAm || r == laoAm, r >= '\U0001f3fb' && r <= '\U0001f3ff'
	return joins || isSkinTone || unicode.In(r, unicode.M, unicode.Regional_Indicator)
}

// pinBorders draws each border of such a row at its own column, however wide the terminal makes the text before it.
func pinBorders(row string) string {
	if !strings.ContainsFunc(row, widthIsDisputed) {
		return row
	}
	var pinned strings.Builder
	pinned.WriteString(ansi.ResetModeAutoWrap + ansi.EraseLineRight)
	column := 1
	for i, piece := range strings.Split(row, border) {
		if i > 0 {
			pinned.WriteString(ansi.CursorHorizontalAbsolute(column) + border)
			column++
		}
		pinned.WriteString(piece)
		column += ansi.StringWidth(piece)
	}
	return pinned.String() + ansi.SetModeAutoWrap
}
