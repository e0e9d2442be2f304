package draw

import "github.com/rivo/uniseg"

// Span is a range of bytes in a line.
type Span struct{ From, To int }

// Wrap breaks one line of plain text into rows, after spaces where it can. Rows after the first are narrower by
// indent. It gives offsets rather than strings so that styles can be laid over the rows afterwards.
func Wrap(line string, width, indent int) []Span {
	var rows []Span
	for from := 0; ; {
		to := from + rowLength(line[from:], max(1, width))
		end := to
		if to < len(line) && line[to-1] == ' ' {
			end-- // the space at a break takes no cell
		}
		rows = append(rows, Span{from, end})
		if to == len(line) {
			return rows
		}
		if from == 0 {
			width -= indent
		}
		from = to
	}
}

func rowLength(text string, width int) int {
	cells, afterSpace, seenWord := 0, 0, false
	for at := 0; at < len(text); {
		size, wide := 1, 1
		if text[at] >= 0x80 || at+1 < len(text) && text[at+1] >= 0x80 {
			var cluster string
			cluster, _, wide, _ = uniseg.FirstGraphemeClusterInString(text[at:], -1)
			size = len(cluster)
		}
		isSpace := text[at] == ' ' && size == 1
		cells += wide
		if cells > width && at > 0 {
			switch {
			case isSpace && at+1 < len(text):
				return at + 1
			case afterSpace > 0:
				return afterSpace
			}
			return at
		}
		at += size
		if isSpace && seenWord {
			afterSpace = at
		}
		seenWord = seenWord || !isSpace
	}
	return len(text)
}
