package table

import (
	"math"
	"strings"

	"cic/session/browser/dom"
)

// isLongEnough asks for three rows, unless the markup itself says that it is a list.
func (f *finder) isLongEnough(l *List) bool {
	switch first := l.items[0]; {
	case f.sought != nil && f.sought.isLike(l), l.grid != nil && l.grid.named:
		return true
	case l.grid != nil, first[0].Tag == "li", first[0].Tag == "article", first[0].Role == "listitem":
		return l.Len() >= 2
	case l.Len() == 2:
		return f.sizeOf(first).blocks >= richRow && shapeOf(first).likeness(shapeOf(l.items[1])) == 1
	}
	return l.Len() >= 3
}

const (
	// fullRow is the number of letters beyond which a row is no likelier to be one.
	fullRow = 200
	// hugeRow is that beyond which it is likelier a section of the page.
	hugeRow = 1500
	// menuRow is the mean number of letters below which a run of bare links is a menu.
	menuRow = 20
	// tallestLine is the height, in pixels, up to which a box is one line of a menu or a grid.
	tallestLine = 80
	// mostOfList is the share of the text above which one row is no peer of the others.
	mostOfList = 0.7
)

// rate scores a list by how much its rows hold, how many they are, and where it stands.
func (f *finder) rate(l *List) {
	var all size
	var largest, linking, controls int
	l.score = 0
	for _, it := range l.items {
		s := f.sizeOf(it)
		worth := math.Sqrt(float64(min(s.letters, fullRow))) * math.Sqrt(float64(min(max(s.blocks, 1), 4)))
		l.score += worth * min(1, hugeRow/float64(max(1, s.letters)))
		all, largest, linking = all.plus(s), max(largest, s.letters), linking+min(1, s.links)
		if role := it[0].Role; role == "button" || role == "combobox" || role == "menu" {
			controls++
		}
	}
	l.score *= 1 + float64(linking)/float64(l.Len())
	l.Kind, l.path = "list", pathTo(l.items[0][0])
	if l.grid != nil {
		l.Kind = "table"
	}
	isNamed := l.grid != nil && l.grid.named
	isLopsided := l.Len() > 1 && largest > fullRow && float64(largest) > mostOfList*float64(all.letters)
	areShort := all.letters < menuRow*l.Len()
	isBareLinks := all.linked*10 >= all.letters*9 && areShort
	isTrail := all.links == l.Len()-1 && areShort && all.blocks <= l.Len() // it ends in the page's own name
	isToolbar := isMost(controls, l.Len()) && areShort
	switch {
	case isNamed:
		l.score *= 2
	case isLopsided:
		l.score = 0
	case (isBareLinks || isTrail || isToolbar) && isOneLine(l):
		l.Kind = menu
	case isBareLinks:
		l.score /= 2
	}
	areMenus := isFurnitureRole(l.items[0][0].Role) && isFurnitureRole(l.items[l.Len()-1][0].Role)
	if areMenus || isFurniture(l.holder) || isContents(l, all) {
		l.Kind = menu
	}
	l.score *= prominence(l.holder)
}

func isOneLine(l *List) bool {
	first, last := l.items[0][0].Box, l.items[l.Len()-1][0].Box
	return first.H > 0 && first.H < tallestLine && last.Y < first.Y+first.H
}

// isFurniture reports whether a node is in the site's menus, header or footer.
func isFurniture(n *dom.Node) bool {
	for ; n != nil && n.Role != "main"; n = n.Parent {
		if isFurnitureRole(n.Role) {
			return true
		}
	}
	return false
}

func isFurnitureRole(role string) bool {
	switch role {
	case "navigation", "banner", "contentinfo", "menu", "menubar", "tablist", "toolbar":
		return true
	}
	return false
}

// prominence weighs a list by its place: a dialog or the main content counts for more than a narrow column at the side.
func prominence(holder *dom.Node) float64 {
	weight, pageWidth := 1.0, 0
	for n := holder; n != nil; n = n.Parent {
		switch {
		case n.Has(dom.Modal):
			weight *= 2
		case n.Role == "main":
			weight *= 1.5
		case n.Role == "complementary":
			weight /= 2
		}
		pageWidth = max(pageWidth, n.Box.W)
	}
	if holder.Box.W > 0 && holder.Box.W*3 < pageWidth {
		weight /= 2
	}
	return weight
}

func pathTo(n *dom.Node) string {
	var tags []string
	for ; n != nil; n = n.Parent {
		tags = append(tags, n.Tag)
	}
	return strings.Join(tags, "<")
}
