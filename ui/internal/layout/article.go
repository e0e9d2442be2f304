package layout

import "cic/session/browser/dom"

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

// weigher counts the characters of prose in each element. The text of links and other controls counts for little.
type weigher struct {
	weights     map[*dom.Node]int
	main, title *dom.Node
}

func (w *weigher) weigh(n *dom.Node, inControl bool) (weight int) {
	switch {
	case n.Has(dom.Unseen) || isAside(n):
		return 0
	case n.Tag == "" && (n.Box.W == 0 && len(n.Text) < 200 && squeeze(n.Text) == ""):
		return 0
	case n.Tag == "" && inControl:
		return len(n.Text) / 8
	case n.Tag == "":
		return len(n.Text)
	case n.Role == "main" && w.main == nil:
		w.main = n
	}
	for _, child := range n.Children {
		weight += w.weigh(child, inControl || isControl(n))
	}
	if n.Level == 1 && (w.title == nil || w.main != nil && !contains(w.main, w.title) && contains(w.main, n)) {
		w.title = n
	}
	if weight >= shortText {
		w.weights[n] = weight
	}
	return weight
}

func weighed(root *dom.Node) *weigher {
	w := &weigher{weights: map[*dom.Node]int{}}
	w.weigh(root, false)
	return w
}

// mainOf finds the element with which the main content starts.
func mainOf(root *dom.Node) *dom.Node {
	w := weighed(root)
	switch {
	case w.main != nil:
		return w.main
	case w.title != nil && w.title.Box.Y < 600:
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
			keepsTitle := w.title == nil || contains(child, w.title) || !contains(root, w.title)
			holdsBlocks := child.Style.Display == "block" && child.Tag != "p" && child.Tag != "pre" && child.Tag != "ul" && child.Tag != "ol" && !hasRows(child) || child.Style.Display == "flex" || child.Style.Display == "grid"
			if w.weights[child] >= total*4/5 && keepsTitle && holdsBlocks && child != w.title && !isControl(child) {
				root, descended = child, true
				break
			}
		}
	}
	return root
}
