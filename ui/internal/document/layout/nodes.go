package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// The sides, as indexes of a style's Borders.
const (
	topSide = iota
	rightSide
	bottomSide
	leftSide
)

func hasTag(n *dom.Node, tags ...string) bool { return slices.Contains(tags, n.Tag) }

func isText(n *dom.Node) bool { return n.Tag == "" }

func isControl(n *dom.Node) bool { return n.Has(dom.Control) && n.Ref != "" }

func isShownControl(n *dom.Node) bool { return isControl(n) && !n.Has(dom.Unseen) }

func isFrame(n *dom.Node) bool { return hasTag(n, "iframe", "frame") }

func isOutOfFlow(n *dom.Node) bool {
	return n.Style.Position == "absolute" || n.Style.Position == "fixed"
}

func isTablePart(n *dom.Node) bool { return strings.HasPrefix(n.Style.Display, "table") }

func keepsSpaces(n *dom.Node) bool { return strings.HasPrefix(n.Style.WhiteSpace, "pre") }

func hasBackground(n *dom.Node) bool { return alphaOf(n.Style.Background) > 0 }

// hasBorder asks for both sides, since a rule above or below makes no box.
func hasBorder(n *dom.Node) bool {
	borders := n.Style.Borders
	return borders[rightSide] > 0 && borders[leftSide] > 0 && borders[topSide]+borders[bottomSide] > 0
}

// usualLeading is a line's height, in percent of the size of its text.
const usualLeading = 125

func lineHeight(n *dom.Node) int { return cmp.Or(percent(n.Style.FontSize, usualLeading), linePixels) }

// isLabelSized reports whether an element is no higher than a padded line, and narrower than so many pixels.
func isLabelSized(n *dom.Node, width int) bool {
	return n.Box.H <= 2*lineHeight(n) && n.Box.W < width && !isTablePart(n)
}
