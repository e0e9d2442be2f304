package reader

import (
	"slices"
	"strings"
	"unicode"

	"cic/session/browser/dom"
)

// listGap is how many lines may lie between a field and a list that the page puts under it in the flow.
const listGap = 3

// Suggestions is a list that the page shows for the field being typed in.
type Suggestions struct {
	// List is nil if there is none, and Active, the row that Enter would take, if the page marks none.
	List, Active *dom.Node
	// Words are those of the active row.
	Words string
}

// suggester finds them.
type suggester struct {
	// untyped is the page as it was before the typing began.
	untyped *Content
	found   Suggestions
}

// Suggestions returns the page's list, while keys go to the page.
func (p *Pane) Suggestions() Suggestions {
	if !p.Typing {
		return Suggestions{}
	}
	return p.suggester.found
}

// find looks at what has come since the typing began, and keeps the list in sight.
func (s *suggester) find(w *window, typing bool) {
	c := w.content
	s.found = Suggestions{}
	if !typing || s.untyped == nil {
		s.untyped = c
		return
	}
	focused := c.Focused()
	if focused == nil {
		return
	}
	field, _ := c.control(focused.ID)
	list := c.listFor(field, s.untyped)
	if list == nil {
		return
	}
	s.found = Suggestions{List: list, Active: activeRow(focused, list)}
	s.showList(w, field)
}

func (c *Content) listFor(field control, before *Content) *dom.Node {
	if field.node == nil {
		return nil
	}
	declared := field.node.Has(dom.Expanded) || activeName(field.node) != ""
	var below *dom.Node
	for _, other := range c.controls {
		_, known := before.byID[other.node.ID]
		besideField := c.base(other.block) > 0 && c.base(other.block) == c.base(field.block)
		isOption := other.node.Role == "option" || !known && strings.HasPrefix(other.node.Role, "menuitem")
		mayBelong := declared || !known || besideField
		if isOption && mayBelong && c.base(other.block) >= c.base(field.block) {
			return listAround(other.node)
		}
		justBelow := other.block == field.block && other.line > field.line && other.line <= field.line+listGap
		newBelow := !known && justBelow
		if below == nil && newBelow && !IsField(other.node) {
			below = listAround(other.node)
		}
	}
	for b := len(c.blocks) - 1; b > 0; b-- {
		layer := c.layer(b)
		if layer == nil {
			continue
		}
		_, known := before.blockOf(layer.Node.ID)
		isPopup := !layer.Modal && !isTipOrToast(layer.Node)
		if isPopup && (!known || b == c.base(field.block)) {
			return layer.Node
		}
	}
	return below
}

// listAround is the list that a row is in.
func listAround(row *dom.Node) *dom.Node {
	if list := ancestor(row, func(n *dom.Node) bool { return n.Role == "listbox" || n.Role == "menu" }); list != nil {
		return list
	}
	if row.Parent.Tag == "li" {
		return row.Parent.Parent
	}
	return row.Parent
}

// activeName is that of the field's active descendant.
func activeName(field *dom.Node) string {
	for _, state := range field.States {
		if name, found := strings.CutPrefix(state, "active="); found {
			return name
		}
	}
	return ""
}

// activeRow goes by what the field says, then by what a person would see, and then by what a row says.
func activeRow(field, list *dom.Node) *dom.Node {
	name := activeName(field)
	var named, coloured, marked *dom.Node
	for n := range list.All() {
		if n.Tag == "" || n.Has(dom.Unseen) {
			continue
		}
		isNamed := name != "" && n.Name == name
		if isNamed && (named == nil || n.Has(dom.Selected)) {
			named = n
		}
		if marked == nil && n != list && n.Has(dom.Selected|dom.Current) {
			marked = n
		}
		if coloured == nil {
			coloured = highlightedRow(n, field)
		}
	}
	for _, row := range []*dom.Node{named, coloured, marked} {
		if row != nil {
			return row
		}
	}
	return nil
}

// highlightedRow returns the one child, of several alike, that has a background of its own.
func highlightedRow(list, field *dom.Node) *dom.Node {
	var rows []*dom.Node
	counts := map[dom.Color]int{}
	for _, row := range list.Children {
		if row.Tag != "" && !row.Has(dom.Unseen) && !inside(field, row) {
			rows = append(rows, row)
			counts[rowColour(row)]++
		}
	}
	if len(rows) < 2 || rows[0].Tag != rows[len(rows)-1].Tag || rows[0].Box.Y == rows[1].Box.Y {
		return nil
	}
	paper := ancestor(list, func(n *dom.Node) bool { return n.Parent == nil || isOpaque(n.Style.Background) }).Style.Background
	odd := slices.DeleteFunc(rows, func(row *dom.Node) bool {
		colour := rowColour(row)
		return colour == 0 || colour == paper || counts[colour] > 1
	})
	if len(odd) != 1 {
		return nil
	}
	return odd[0]
}

func isOpaque(colour dom.Color) bool { return colour&0xff > 0 }

// rowColour is the background of a row, or of the element that fills it.
func rowColour(row *dom.Node) dom.Color {
	for n := range row.All() {
		if n.Tag != "" && isOpaque(n.Style.Background) && n.Box.W*2 > row.Box.W {
			return n.Style.Background
		}
	}
	return 0
}

// showList scrolls down as far as the list needs and the caret allows, and notes the words of its active row.
func (s *suggester) showList(w *window, field control) {
	found, last := &s.found, 0
	var words []string
	for b := field.block; b < len(w.content.blocks); b++ {
		lines := w.content.blocks[b].Lines
		from := 0
		if b == field.block {
			from = field.line
		} else if w.content.scrolls(b) {
			from = w.scrollOf(w.content.panel(b))
		}
		for y := from; y < min(len(lines), from+w.height); y++ {
			for _, span := range lines[y] {
				if inside(span.Node, found.List) && w.shows(b, w.row(spot{block: b, line: y}), noBlock) {
					last = max(last, w.row(spot{block: b, line: y}))
				}
				if found.Active != nil && !span.Decoration && inside(span.Node, found.Active) {
					words = append(words, strings.TrimSpace(span.Text))
				}
			}
		}
	}
	found.Words = strings.Join(words, " ")
	if found.Active != nil && found.Active.Name != "" {
		found.Words = found.Active.Name
	}
	w.scrollTo(max(w.top, min(last+2-w.height, w.row(w.cursor.spot))))
}

// CharactersBefore counts those of a field's text that precede the cursor, white space apart. It is negative unless a
// search has put the cursor there.
func (p *Pane) CharactersBefore(field *dom.Node) int {
	at := p.cursor.spot
	if !p.OnMatch() || field.Value == "" {
		return -1
	}
	if span := p.content.spanAt(at); span.Node != field || span.Decoration {
		return -1
	}
	start, _ := p.content.control(field.ID)
	count := 0
	for y := start.line; y <= at.line; y++ {
		for _, s := range p.content.line(at.block, y) {
			if s.Node != field || s.Decoration {
				continue
			}
			if y == at.line {
				s = s.Cut(s.Col, max(s.Col, at.col))
			}
			count += len([]rune(strings.Join(strings.FieldsFunc(s.Text, unicode.IsSpace), "")))
		}
	}
	return count
}
