package table

import (
	"cmp"
	"hash/fnv"
	"slices"

	"cic/session/browser/dom"
)

// shape is the set of ways, by tags, from an item down to its elements.
type shape map[uint32]bool

const (
	shapeDepth = 5
	// alike is the likeness from which two items are of one kind.
	alike = 0.5
	// mostKinds bounds the kinds of sibling that are told apart.
	mostKinds = 24
)

func shapeOf(it item) shape {
	s := shape{}
	var visit func(n *dom.Node, way uint32, depth int)
	visit = func(n *dom.Node, way uint32, depth int) {
		if n.Tag == "" || !isShown(n) || isEmphasis(n) {
			return
		}
		hash := fnv.New32a()
		hash.Write([]byte(n.Tag))
		way = way*31 + hash.Sum32()
		s[way] = true
		if depth < shapeDepth && n.Tag != "svg" {
			for _, child := range n.Children {
				visit(child, way, depth+1)
			}
		}
	}
	for _, n := range it {
		visit(n, 0, 0)
	}
	return s
}

func isEmphasis(n *dom.Node) bool {
	return len(n.Children) <= 1 && slices.Contains([]string{"br", "em", "mark", "sup", "sub", "wbr"}, n.Tag)
}

// likeness runs from 0, for nothing in common, to 1.
func (s shape) likeness(other shape) float64 {
	common := 0
	for way := range s {
		if other[way] {
			common++
		}
	}
	return 2 * float64(common) / float64(max(1, len(s)+len(other)))
}

// runsIn returns the runs of like items among an element's children.
func (f *finder) runsIn(n *dom.Node, children []*dom.Node) (runs []*List) {
	if len(children) == 0 || isHeading(n) {
		return nil
	}
	for _, items := range [][]item{f.linesIn(n), gridLinesIn(n, children), recordsIn(children)} {
		if items != nil {
			return []*List{{items: items, holder: n, shape: shapeOf(items[0])}}
		}
	}
	isWrapper := len(children) == 1 && f.sought == nil && !isListItem(children[0])
	if f.isSentence(n) || isWrapper {
		return nil
	}
	for _, child := range children {
		it := item{child}
		s := shapeOf(it)
		i := slices.IndexFunc(runs, func(l *List) bool {
			first := l.items[0][0]
			return first.Tag == child.Tag && (isListItem(child) || l.shape.likeness(s) >= alike)
		})
		if i >= 0 {
			runs[i].items = append(runs[i].items, it)
		} else if len(runs) < mostKinds {
			runs = append(runs, &List{items: []item{it}, holder: n, shape: s})
		}
	}
	runs = withOddOnes(runs, children)
	for _, l := range runs {
		dropBanners(l)
		if f.beginsWithIntroduction(l) {
			l.items, l.shape = l.items[1:], shapeOf(l.items[1])
		}
		if l.items[0][0].Style.Position == "absolute" {
			sortByPlace(l.items)
		}
	}
	return slices.DeleteFunc(runs, f.isProse)
}

// sortByPlace is for a virtual list, which reuses its rows in any order.
func sortByPlace(items []item) {
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a[0].Box.Y, b[0].Box.Y) })
}

// dropBanners takes out the lines that span a CSS grid, where the rows have no box and hand it their cells.
func dropBanners(l *List) {
	if l.holder.Style.Display != "grid" {
		return
	}
	rows := slices.DeleteFunc(slices.Clone(l.items), func(it item) bool { return it[0].Style.Display != "contents" })
	if len(rows)*2 > l.Len() && len(rows) < l.Len() {
		l.items, l.shape = rows, shapeOf(rows[0])
	}
}

// beginsWithIntroduction reports whether a run's first item only has the markup of the others: a paragraph before those
// that begin with a link, or a bare line before linked cards.
func (f *finder) beginsWithIntroduction(l *List) bool {
	const compared = 3
	if l.Len() <= compared || isListItem(l.items[0][0]) {
		return false
	}
	first := f.sizeOf(l.items[0])
	isParagraph, isBareLine := l.items[0][0].Tag == "p" && !beginsWithLink(l.items[0][0]), first.blocks == 1 && first.links == 0
	for _, it := range l.items[1 : 1+compared] {
		isParagraph = isParagraph && beginsWithLink(it[0]) && f.sizeOf(it).letters < first.letters
		isBareLine = isBareLine && f.sizeOf(it).blocks > compared && f.sizeOf(it).links > 0
	}
	return isParagraph || isBareLine
}

func isListItem(n *dom.Node) bool { return n.Tag == "li" || n.Role == "listitem" }

// withOddOnes gives the longest run those of its siblings that hold other things, but have the same tag and frame.
func withOddOnes(runs []*List, children []*dom.Node) []*List {
	if len(runs) < 2 {
		return runs
	}
	longest := slices.MaxFunc(runs, func(a, b *List) int { return cmp.Compare(a.Len(), b.Len()) })
	first, last := longest.items[0][0], longest.items[longest.Len()-1][0]
	if longest.Len() < 2 {
		return runs
	}
	from, to, members := slices.Index(children, first), slices.Index(children, last), map[*dom.Node]bool{}
	isFramed := first.Style.Borders != [4]int{} || first.Style.Shadow || first.Tag == "article"
	runs = slices.DeleteFunc(runs, func(l *List) bool {
		n := l.items[0][0]
		at := slices.Index(children, n)
		isPeer := n.Tag == first.Tag && *n.Style == *first.Style && n.Box.W == first.Box.W
		isAmong := at > from && at < to && longest.shape.likeness(l.shape) >= alike/2
		belongs := isPeer && (isFramed || isAmong)
		if l != longest && !belongs {
			return false
		}
		for _, it := range l.items {
			members[it[0]] = true
		}
		return l != longest
	})
	longest.items = nil
	for _, child := range children {
		if members[child] {
			longest.items = append(longest.items, item{child})
		}
	}
	return runs
}

// isSentence reports whether an element's children stand among words of its own.
func (f *finder) isSentence(n *dom.Node) bool {
	own := 0
	for _, child := range n.Children {
		if child.Tag == "" {
			own += lettersIn(child)
		}
	}
	return own*4 > f.sizes[n].letters
}

// isProse reports whether a run is the paragraphs of a text, its headings, or the coloured words and lines of its code.
func (f *finder) isProse(l *List) bool {
	first := l.items[0][0]
	if isListItem(first) {
		return false
	}
	var all size
	linking, paragraphs, titled := 0, 0, 0
	for _, it := range l.items {
		s := f.sizeOf(it)
		all, linking = all.plus(s), linking+min(1, s.links)
		isTextTag := it[0].Tag == "p" || it[0].Tag == "pre" || isHeading(it[0])
		isListing := s.code > 0 && s.letters-s.code < menuRow && s.links == 0 // with a caption or a button at most
		isLongBlock := s.blocks <= 1 && s.letters > fullRow/2
		if isTextTag || isListing || isLongBlock {
			paragraphs++
		}
		if beginsWithLink(it[0]) {
			titled++
		}
	}
	isLinks := isMost(linking, l.Len()) && all.linked*4 >= all.letters || isMost(titled, l.Len())
	if isInCode(l.holder) {
		return !isLinks // a server lists a folder in a <pre>
	}
	return paragraphs*2 > l.Len() && (!isLinks || isHeading(first) && leadsToItself(first))
}

func isInCode(n *dom.Node) bool {
	return isWithin(n, func(around *dom.Node) bool { return around.Tag == "pre" || around.Tag == "code" })
}

// isMost reports whether a part is seven tenths of the whole, or more.
func isMost(part, whole int) bool { return part*10 >= whole*7 }

func beginsWithLink(outer *dom.Node) bool {
	for n := range outer.All() {
		if addressOf(n) != "" || n.Tag == "" && hasLetters(n.Text) {
			return n.Tag != ""
		}
	}
	return false
}

// linesIn returns the lines of an element in which line breaks part one link from the next.
func (f *finder) linesIn(n *dom.Node) (lines []item) {
	start, linking := 0, 0
	for i := 0; i <= len(n.Children); i++ {
		if i < len(n.Children) && n.Children[i].Tag != "br" {
			if isBlock(n.Children[i]) && f.sizes[n.Children[i]].letters > 0 {
				return nil
			}
			continue
		}
		if s := f.sizeOf(n.Children[start:i]); s.letters > 0 {
			lines, linking = append(lines, n.Children[start:i]), linking+min(1, s.links)
		}
		start = i + 1
	}
	if len(lines) < 3 || !isMost(linking, len(lines)) {
		return nil
	}
	return lines
}

// gridLinesIn returns the lines of a CSS grid whose children are single cells, with no element for a row.
func gridLinesIn(n *dom.Node, children []*dom.Node) (lines []item) {
	if n.Style.Display != "grid" || len(children) < 4 {
		return nil
	}
	for _, child := range children {
		if isListItem(child) || len(fieldsOf(item{child})) > 1 || child.Box.H > 2*tallestLine {
			return nil
		}
		if last := len(lines) - 1; last >= 0 && child.Box.Y < lines[last][0].Box.Y+lines[last][0].Box.H {
			lines[last] = append(lines[last], child)
		} else {
			lines = append(lines, item{child})
		}
	}
	// Where every cell is a link, they are tiles.
	isPlain := func(n *dom.Node) bool { return len(linksOf(item{n})) == 0 }
	if len(lines) < 2 || len(lines[0]) < 2 || !slices.ContainsFunc(children, isPlain) {
		return nil
	}
	return lines
}

// recordsIn returns items that have no element of their own: a term or a linked heading, with what follows it.
func recordsIn(children []*dom.Node) (records []item) {
	const longestRecord = 6
	begins := func(n *dom.Node) bool {
		if !isHeading(n) {
			return n.Tag == "dt"
		}
		links := linksOf(item{n})
		return len(links) > 0 && !leadsToItself(n)
	}
	start := slices.IndexFunc(children, begins)
	if start < 0 {
		return nil
	}
	longest := 0
	for _, child := range children[start:] {
		if last := len(records) - 1; child.Tag == children[start].Tag {
			records = append(records, item{child})
		} else {
			longest = max(longest, len(records[last]))
			records[last] = append(records[last], child)
		}
	}
	if len(records) < 2 || longest == 0 {
		return nil
	}
	// What follows the list is no part of its last item.
	last := len(records) - 1
	usual := len(slices.MaxFunc(records[:last], func(a, b item) int { return cmp.Compare(len(a), len(b)) }))
	if usual > longestRecord {
		return nil
	}
	if children[start].Tag != "dt" {
		records[last] = records[last][:min(usual, len(records[last]))]
	}
	return records
}

// leadsToItself reports whether a heading's link is only its own anchor.
func leadsToItself(heading *dom.Node) bool {
	for n := range heading.All() {
		if n.Href != "" {
			return n.Href[0] == '#'
		}
	}
	return false
}
