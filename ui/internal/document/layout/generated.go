package layout

import (
	"strings"

	"cic/session/browser/dom"
)

// generatedRect guesses where text that a style sheet adds was drawn. It is empty where there is nothing to go by.
func generatedRect(n *dom.Node) rect {
	own, siblings, width := rectOf(n.Parent), n.Parent.Children, len(n.Text)*cellPixels
	switch {
	case len(siblings) == 1 && own.width() == 0:
		return rect{own.left - width, own.top, own.left, own.top + lineHeight(n)} // it hangs in the margin
	case len(siblings) == 1:
		own.bottom = max(own.bottom, own.top+lineHeight(n))
		return own
	case siblings[0] == n && (siblings[1].Tag == "" || siblings[1].Style.Display == "inline"):
		next := rectOf(siblings[1])
		if next.left-width-2*cellPixels > own.left {
			own.left = next.left - width
		}
		return rect{own.left, next.top, next.left, min(next.bottom, next.top+lineHeight(n))}
	}
	return rect{}
}

// mostBullet is the length of a bullet or a number that a style sheet makes.
const mostBullet = 6

// arrangeGenerated is arrange for the boxes of an element whose style sheet may add text before or after them.
func arrangeGenerated(n *dom.Node, boxes []*box) *box {
	if len(boxes) < 2 {
		return arrange(boxes)
	}
	first, last := boxes[0], boxes[len(boxes)-1]
	if last.placeless && last.text != nil {
		last.ink.top = last.ink.bottom - 1
		last.ink.left = boxes[len(boxes)-2].ink.left
	}
	if !first.placeless || first.text == nil {
		return arrange(boxes)
	}
	// A few characters before blocks are a bullet or a number of the page's own making.
	rest := arrange(boxes[1:])
	mark := first.text.runs[0]
	switch {
	case rest.kind == iconSpaceBox:
		return first
	case len(first.text.runs) == 1 && cells(mark.text) <= mostBullet && !strings.Contains(mark.text, "\t"):
		return marked(n, rest, mark)
	}
	first.ink = rect{rest.ink.left, rest.ink.top - 1, rest.ink.right, rest.ink.top}
	return group(stackBox, []*box{first, rest})
}
