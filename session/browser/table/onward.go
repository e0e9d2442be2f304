package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cic/session/browser/dom"
)

// The names must match whole, since a control such as "Next step" does something else.
var (
	nextName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:go to )?(?:the )?(?:next|older)(?: \d+)?(?: (?:page|results|posts|entries|items))?|weiter|nächste(?: seite)?|` +
			`(?:page )?suivante?|(?:página )?(?:siguiente|seguinte)|próxim[ao](?: página)?|(?:pagina )?successiv[ao]|volgende(?: pagina)?|nästa|następna|` +
			`далее|следующая|次へ|次のページ|下一页|下一頁|다음|التالي)$`)
	})
	moreName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:load|show|see|view) (?:\d+ )?more(?: \pL+)?|more(?: results)?|mehr (?:laden|anzeigen)|(?:voir|afficher|charger) plus|` +
			`(?:cargar|ver|mostrar) m(?:ás|ais)|(?:carica|mostra) altr[io]|meer laden|показать ещё|もっと見る|加载更多|더 ?보기)$`)
	})
)

const (
	arrows = " ›>→»❯▶⟩…."
	// nearness is how far from its list a control for more rows may stand, in pixels.
	nearness = 300
)

// Onward finds the control that leads to more rows, and is nil if there is none. adds says that it is one that adds
// them, like "Load more". Of several, the one that shares the innermost element with the list counts.
func (l *List) Onward() (control *dom.Node, adds bool) {
	rows := map[*dom.Node]bool{}
	for _, it := range l.items {
		for _, n := range it {
			rows[n] = true
		}
	}
	var searched *dom.Node
	for around := l.holder; around != nil; searched, around = around, around.Parent {
		var near []*dom.Node
		var visit func(n *dom.Node)
		visit = func(n *dom.Node) {
			isPartOfList := n == searched || rows[n]
			if n.Tag == "" || isPartOfList || !isShown(n) {
				return
			}
			isNearControl := n.Ref != "" && n.Has(dom.Control|dom.Clickable|dom.Disabled) && l.isNear(n)
			if isNearControl || n.Has(dom.Current) {
				near = append(near, n)
			}
			for _, child := range n.Children {
				visit(child)
			}
		}
		visit(around)
		if control, adds = l.onwardAmong(near); control != nil && control.Has(dom.Disabled) {
			return nil, false
		} else if control != nil {
			return control, adds
		}
	}
	return nil, false
}

func (l *List) onwardAmong(controls []*dom.Node) (control *dom.Node, adds bool) {
	nameOf := func(n *dom.Node) string { return strings.ToLower(strings.Trim(n.Name, arrows)) }
	tests := []func(n *dom.Node) bool{
		func(n *dom.Node) bool { return nextName().MatchString(nameOf(n)) && !mayCommit(n, controls) },
		func(n *dom.Node) bool { return n.Name == strconv.Itoa(currentPage(controls)+1) && n.Name != "1" },
		func(n *dom.Node) bool {
			return slices.Contains([]string{"›", ">", "→", "❯"}, n.Name) && !mayCommit(n, controls)
		},
		func(n *dom.Node) bool { return moreName().MatchString(nameOf(n)) && n.Box.Y >= l.last().Y },
	}
	for i, test := range tests {
		for _, n := range slices.Backward(controls) { // the one below the list, where there are two
			if n.Ref != "" && !n.Has(dom.Current) && test(n) {
				return n, i == len(tests)-1
			}
		}
	}
	return nil, false
}

// mayCommit reports whether a control is a button in a form with no sign of pages. It may well be a step of a checkout.
func mayCommit(n *dom.Node, others []*dom.Node) bool {
	if n.Role == "link" || strings.Contains(strings.ToLower(n.Name), "page") {
		return false
	}
	isNumber := func(other *dom.Node) bool { return kindOf(other.Name) == "number" && other.Value == "" }
	for ; n != nil && n.Role != "navigation"; n = n.Parent {
		if n.Tag == "form" {
			return !slices.ContainsFunc(others, isNumber)
		}
	}
	return false
}

// currentPage is 0 unless a number is marked as the current one.
func currentPage(controls []*dom.Node) int {
	for _, n := range controls {
		if page, err := strconv.Atoi(textOf(n)); err == nil && n.Has(dom.Current) {
			return page
		}
	}
	return 0
}

func (l *List) isNear(n *dom.Node) bool {
	top, bottom := l.items[0][0].Box.Y, l.last().Y+l.last().H
	if scroller := l.scroller(); scroller != nil && !scroller.Contains(n) {
		top, bottom = scroller.Box.Y, scroller.Box.Y+scroller.Box.H
	}
	return n.Box.Y+n.Box.H >= top-nearness && n.Box.Y <= max(bottom, l.holder.Box.Y+l.holder.Box.H)+nearness
}

// last is the box of the last row's last element.
func (l *List) last() dom.Rect {
	for _, n := range slices.Backward(l.items[l.Len()-1]) {
		if n.Tag != "" {
			return n.Box
		}
	}
	return l.holder.Box
}

// scroller is the box in which the rows scroll, and nil if that is the page.
func (l *List) scroller() *dom.Node {
	for n := l.items[0][0].Parent; n != nil; n = n.Parent {
		if n.Ref != "" && n.Content.H > n.Box.H+1 {
			return n
		}
	}
	return nil
}
