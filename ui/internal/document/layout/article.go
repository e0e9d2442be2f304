package layout

import "cic/session/browser/dom"

const (
	// linkDiscount is how many characters of a control weigh as much as one of prose.
	linkDiscount = 8
	// mostBlank is the length up to which text without a box is checked for being only white space.
	mostBlank = 200
	// lowestTitle is how far down, in pixels, a page's own title can stand.
	lowestTitle = 600
	// articleShare is the part of the prose, in percent, that the article holds.
	articleShare = 80
)

// isAside reports whether an element's role says that it is no part of the main content.
func isAside(n *dom.Node) bool {
	switch n.Role {
	case "navigation", "search", "menubar", "toolbar":
		return true
	case "complementary", "banner", "contentinfo":
		// Inside an article, these hold its title, its notes and its byline.
		for above := n.Parent; above != nil; above = above.Parent {
			if above.Role == "article" || above.Role == "main" {
				return false
			}
		}
		return true
	}
	return false
}

func asides(root *dom.Node) map[*dom.Node]bool {
	found := map[*dom.Node]bool{}
	for n := range root.All() {
		if n != root && isAside(n) {
			found[n] = true
		}
	}
	return found
}

// proseCounter counts the characters of prose in each element. The text of links and other controls counts for little.
type proseCounter struct {
	weights     map[*dom.Node]int
	main, title *dom.Node
}

func (w *proseCounter) weigh(n *dom.Node, inControl bool) (weight int) {
	switch {
	case n.Has(dom.Unseen) || isAside(n):
		return 0
	case isText(n) && isOnlySpace(n):
		return 0
	case n.Tag == "" && inControl:
		return len(n.Text) / linkDiscount
	case n.Tag == "":
		return len(n.Text)
	case n.Role == "main" && w.main == nil:
		w.main = n
	}
	for _, child := range n.Children {
		weight += w.weigh(child, inControl || isControl(n))
	}
	if n.Level == 1 && w.isBetterTitle(n) {
		w.title = n
	}
	if weight >= shortText {
		w.weights[n] = weight
	}
	return weight
}

func isOnlySpace(text *dom.Node) bool {
	return text.Box.W == 0 && len(text.Text) < mostBlank && squeeze(text.Text) == ""
}

// isBetterTitle prefers the first in the main content to a site's name above it.
func (w *proseCounter) isBetterTitle(n *dom.Node) bool {
	return w.title == nil || w.main.Contains(n) && !w.main.Contains(w.title)
}

// holdsBlocks tells what could be an article from a single paragraph, list, table or control.
func holdsBlocks(n *dom.Node) bool {
	isOneThing := hasTag(n, "p", "pre", "ul", "ol") || hasRows(n)
	isArranged := n.Style.Display == "flex" || n.Style.Display == "grid"
	isPlainBlock := n.Style.Display == "block" && !isOneThing
	return (isPlainBlock || isArranged) && !isControl(n)
}

func weighed(root *dom.Node) *proseCounter {
	w := &proseCounter{weights: map[*dom.Node]int{}}
	w.weigh(root, false)
	return w
}

// mainOf finds the element with which the main content starts.
func mainOf(root *dom.Node) *dom.Node {
	w := weighed(root)
	switch {
	case w.main != nil:
		return w.main
	case w.title != nil && w.title.Box.Y < lowestTitle:
		return w.title
	}
	return root
}

// articleOf finds the smallest element that holds the title and nearly all the prose.
func articleOf(root *dom.Node) *dom.Node {
	w := weighed(root)
	if w.weights[w.main] > 0 {
		root = w.main
	}
	total := w.weights[root]
	for descended := total > 0; descended; {
		descended = false
		for _, child := range root.Children {
			keepsTitle := w.title == nil || child.Contains(w.title) || !root.Contains(w.title)
			keepsProse := w.weights[child] >= percent(total, articleShare) && child != w.title
			if keepsProse && keepsTitle && holdsBlocks(child) {
				root, descended = child, true
				break
			}
		}
	}
	return root
}
