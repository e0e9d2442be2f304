package console

import (
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"cic/session/guard"
)

const (
	columnGap = 2
	// narrowestColumn is how far a column is cut to make the rows fit.
	narrowestColumn = 8
	usualWidth      = 80
)

// Width is that of the terminal at the standard output.
func Width() int {
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 {
		return columns
	}
	return usualWidth
}

// Columns aligns rows under the first, which is underlined. To fit the width, it cuts the widest columns with an ellipsis.
func (o *Output) Columns(rows [][]string, width int) {
	widths := make([]int, len(rows[0]))
	if len(widths) == 0 {
		return
	}
	for _, row := range rows {
		for x, cell := range row {
			widths[x] = max(widths[x], min(width, ansi.StringWidth(guard.Line(cell))))
		}
	}
	excess := columnGap*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0 && slices.Max(widths) > narrowestColumn; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	rule := make([]string, len(widths))
	for x, w := range widths {
		rule[x] = strings.Repeat("─", w)
	}
	var text strings.Builder
	for _, row := range slices.Concat(rows[:1], [][]string{rule}, rows[1:]) {
		var line strings.Builder
		for x, cell := range row {
			cell = ansi.Truncate(guard.Line(cell), widths[x], "…")
			line.WriteString(cell + strings.Repeat(" ", widths[x]-ansi.StringWidth(cell)+columnGap))
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	o.Print(text.String())
}
