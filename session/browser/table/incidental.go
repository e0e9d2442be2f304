package table

import (
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// These tell a page that is about its list from one that is about something else, and merely has some.
const (
	// leastParagraph and leastArticle are in letters.
	leastParagraph, leastArticle = 80, 250
	// richRow is the number of texts from which a row is a record, and no mere point or link.
	richRow = 3
	// The most rows that points in a text, links beside it, and cards below it have.
	mostPoints, mostLinks, mostCards = 30, 12, 6
)

// subject is what a page has beside its lists.
type subject struct {
	// prose holds the letters of the paragraphs in each node that has any.
	prose map[*dom.Node]int
	// before holds those of the paragraphs before each list's first row, and letters those so far.
	before                      map[*dom.Node]int
	letters, paragraphs, fields int
	// hasTable is set for one with headers, however few its rows.
	hasTable bool
}

func (f *finder) markIncidental(lists []*List) {
	f.subject.prose, f.subject.before = map[*dom.Node]int{}, map[*dom.Node]int{}
	for _, l := range lists {
		f.subject.before[l.items[0][0]] = 0
	}
	f.survey(f.root)
	for _, l := range lists {
		l.incidental = l.Kind != menu && f.isIncidental(l)
	}
}

// survey returns the letters of the paragraphs in a node.
func (f *finder) survey(n *dom.Node) (prose int) {
	if _, begins := f.subject.before[n]; begins {
		f.subject.before[n] = f.subject.letters
	}
	if isTextField(n) {
		f.subject.fields++
	}
	words, linked := 0, 0
	for _, child := range n.Children {
		switch {
		case !isShown(child) || isFurnitureRole(child.Role):
		case child.Tag == "":
			words += lettersIn(child)
		case isBlock(child) || f.sizes[child].blocks != 1:
			prose += f.survey(child)
		default:
			words, linked = words+f.sizes[child].letters, linked+f.sizes[child].linked
		}
	}
	isProse := words >= leastParagraph && linked*2 < words
	if isProse && !isHeading(n) && n.URL == "" {
		prose, f.subject.letters, f.subject.paragraphs = prose+words, f.subject.letters+words, f.subject.paragraphs+1
	}
	if prose > 0 {
		f.subject.prose[n] = prose
	}
	return prose
}

func isTextField(n *dom.Node) bool { return n.Role == "textbox" || n.Type == "password" }

// isIncidental reports whether a list is not what its page is about.
func (f *finder) isIncidental(l *List) bool {
	if l.grid != nil && l.grid.named {
		return false
	}
	var all size
	ownProse, inPoints, titled := 0, 0, 0
	for _, it := range l.items {
		all = all.plus(f.sizeOf(it))
		for _, n := range it {
			ownProse, inPoints = ownProse+f.subject.prose[n], inPoints+f.lettersInPoints(n)
		}
		if beginsWithLink(it[0]) {
			titled++
		}
	}
	prose := f.subject.letters - ownProse
	isArticle := prose >= leastArticle && f.subject.paragraphs > 1
	isLinks, isRich := isMost(titled, l.Len()) || all.linked*2 > all.letters, all.blocks >= richRow*l.Len() || l.grid != nil
	// Each row has a heading at most beside its links.
	isOnlyLinks := all.blocks <= all.links+l.Len()
	isBareLinks := isOnlyLinks && all.linked*2 > all.letters && all.linked < menuRow*all.links
	isFilters := isOnlyLinks && all.links >= 2*l.Len() && all.linked*2 < menuRow*all.links
	isBesideTable := f.subject.hasTable && (isBareLinks || isFilters)
	isBesideOther := isBareLinks && f.subject.fields > 1 || isBesideTable
	switch {
	case f.isForm(l), titled == 0 && isMost(ownProse, all.letters) && f.areSections(l):
		return true
	case l.grid == nil && l.Len() <= mostCards && isBesideOther:
		return true
	case !isArticle:
		return false
	case !isLinks && l.Len() <= mostCards && all.letters > fullRow*l.Len() && inPoints*2 > all.letters: // the rows are a text's lists
		return true
	case hasRoleAround(l.holder, "complementary"):
		return prose > all.letters
	case isBareLinks && l.grid == nil:
		return l.Len() <= mostLinks && prose > 2*all.letters
	case isRich: // a shop's text follows its goods, and an article's comes before those that are related
		return l.Len() <= mostCards && f.subject.before[l.items[0][0]] > 5*all.letters
	case isLinks:
		return l.Len() <= mostLinks && prose > 3*all.letters
	}
	return l.Len() <= mostPoints && prose*2 > all.letters
}

func (f *finder) lettersInPoints(n *dom.Node) (letters int) {
	if n.Tag == "ul" || n.Tag == "ol" {
		return f.sizes[n].letters
	}
	for _, child := range n.Children {
		letters += f.lettersInPoints(child)
	}
	return letters
}

// isForm reports whether the rows are each a field with its label.
func (f *finder) isForm(l *List) bool {
	fields := 0
	for _, it := range l.items {
		inRow := 0
		for n := range it[0].All() {
			if isTextField(n) && isShown(n) && (n.Value == "" || l.grid == nil) {
				inRow++
			}
		}
		if s := f.sizeOf(it); inRow == 1 && s.blocks <= richRow && s.letters > len(textOfFields(it[0])) {
			fields++
		}
	}
	return fields*2 > l.Len() && !isListItem(l.items[0][0])
}

func textOfFields(outer *dom.Node) (text string) {
	for n := range outer.All() {
		text += n.Value
	}
	return text
}

// areSections reports whether rows of prose are the parts of one text, each under its heading.
func (f *finder) areSections(l *List) bool {
	first, headed, longest := l.items[0][0], 0, 0
	for _, it := range l.items {
		for n := range it[0].All() {
			if n.Tag == "" && hasLetters(n.Text) {
				if hasRoleAround(n, "heading") {
					headed++
				}
				break
			}
		}
		longest = max(longest, f.sizeOf(it).letters)
	}
	isOfOneText := first.Tag == "section" || hasRoleAround(l.holder, "article") || longest > hugeRow/2
	isUnmarked := first.Tag != "article" && !isListItem(first)
	return isUnmarked && isMost(headed, l.Len()) && isOfOneText
}

func hasRoleAround(n *dom.Node, role string) bool {
	return isWithin(n, func(around *dom.Node) bool { return around.Role == role })
}

// isContents reports whether all that a list holds is links to places in its own page.
func isContents(l *List, all size) bool {
	leadsAway := func(it item) bool {
		for n := range it[0].All() {
			isRoute := strings.HasPrefix(n.Href, "#/") || strings.HasPrefix(n.Href, "#!")
			if addressOf(n) != "" && (!strings.HasPrefix(n.Href, "#") || isRoute) {
				return true
			}
		}
		return false
	}
	isNearlyAllLinks := all.linked*10 >= all.letters*9
	isPlainList := l.grid == nil && len(l.items[0]) == 1
	return isPlainList && isNearlyAllLinks && !slices.ContainsFunc(l.items, leadsAway)
}
