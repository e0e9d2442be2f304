package pdf

import "slices"

// mostOrdered is the number of lines up to which a page is put in order.
const mostOrdered = 3000

// inOrder puts lines in the order of reading. The file's own order is right about columns, but may have a box after
// the text that follows it. So each stretch goes before the first line that lies below it.
func inOrder(lines []line) (ordered []line) {
	if len(lines) > mostOrdered {
		return lines
	}
	for len(lines) > 0 {
		end, whole := 1, lines[0].rect
		for ; end < len(lines) && follows(lines[end], lines[end-1]); end++ {
			whole.left, whole.right = min(whole.left, lines[end].left), max(whole.right, lines[end].right)
		}
		at := slices.IndexFunc(ordered, func(l line) bool {
			return l.top > whole.middle() && l.left < whole.right && l.right > whole.left
		})
		if at < 0 {
			at = len(ordered)
		}
		ordered, lines = slices.Insert(ordered, at, lines[:end]...), lines[end:]
	}
	return ordered
}

// follows reports whether a line lies right under another.
func follows(l, above line) bool {
	return l.middle() > above.bottom && l.top-above.bottom < mostLeading*l.height()
}
