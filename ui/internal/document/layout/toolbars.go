package layout

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cic/session/browser/dom"
)

const (
	// iconName and crowdedIconName are how much of an icon's name is shown, in cells: alone, and in a crowd.
	iconName        = 14
	crowdedIconName = 9
	// crowd is the number of icons from which a toolbar is crowded.
	crowd = 5
	// toolbarRows is how many of its icons' heights a toolbar has at most, and toolbarLevels how deep they lie in it.
	toolbarRows   = 4
	toolbarLevels = 6
	// toolbarNodes bounds the search for them.
	toolbarNodes = 600
)

// toolbar is the controls that stand together with an icon.
type toolbar struct {
	controls []*dom.Node
	crowded  bool
	// short holds what each would be called if there were no others.
	short map[*dom.Node]string
}

func (b *builder) toolbarOf(icon *dom.Node) *toolbar {
	height := toolbarRows * max(icon.Box.H, linePixels)
	root := climb(icon, toolbarLevels, func(n *dom.Node) bool { return n.Box.H <= height })
	b.dependOn(icon, root)
	if known := b.toolbars[root]; known != nil {
		return known
	}
	t, icons, nodes := &toolbar{short: map[*dom.Node]string{}}, 0, 0
	for n := range root.All() {
		if nodes++; nodes > toolbarNodes {
			break
		}
		if isShownControl(n) {
			t.controls = append(t.controls, n)
			if isSquarish := n.Box.W > 0 && n.Box.W <= 2*n.Box.H; isSquarish {
				icons++
			}
		}
	}
	t.crowded, b.toolbars[root] = icons >= crowd, t
	return t
}

var shortcut = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` \((?:[A-Z0-9](?:,? [A-Z0-9])?|(?:Ctrl|Alt|Shift|Cmd|[⌘⌥⇧⌃]).*)\)$`)
})

// fullName is an icon's name or its hint, without the key that a tip may end in.
func fullName(n *dom.Node) string {
	name := oneLine(cmp.Or(n.Name, n.Hint))
	if strings.HasSuffix(name, ")") {
		return shortcut().ReplaceAllString(name, "")
	}
	return name
}

// label is a short form of a control's name, unless that could be taken for another's.
func (t *toolbar) label(n *dom.Node) string {
	name, short := fullName(n), t.shortName(n)
	isAlike := func(other *dom.Node) bool { return fullName(other) != name && t.shortName(other) == short }
	if short != name && slices.ContainsFunc(t.controls, isAlike) {
		return name
	}
	return short
}

// shortName is a control's name if that is short, and else a sign or a word for its picture, or some words of the name.
func (t *toolbar) shortName(n *dom.Node) (short string) {
	if short, known := t.short[n]; known {
		return short
	}
	defer func() { t.short[n] = short }()
	name, hint, room := fullName(n), oneLine(n.Hint), iconName
	if t.crowded {
		room = crowdedIconName
	}
	similarNames := t.similarNames(name)
	isInName := hint != "" && len(hint) < len(name) && strings.Contains(strings.ToLower(name), strings.ToLower(hint))
	switch sign := signFor(hint); {
	case n.Name != "" && cells(name) <= room:
		return name
	case sign != "" && len(similarNames) == 0:
		return sign
	case isInName && cells(hint) <= iconName:
		return hint
	case len(similarNames) > 0:
		return tellApart(keyWords(name), similarNames)
	}
	return firstWords(name, room)
}

func isFiller(word string) bool {
	return slices.Contains([]string{"a", "an", "the", "this", "and", "or", "to", "of", "for", "in", "on", "with"}, word)
}

func keyWords(name string) []string { return slices.DeleteFunc(strings.Fields(name), isFiller) }

// similarNames returns the key words of the other names that start as one does.
func (t *toolbar) similarNames(name string) (similarNames [][]string) {
	own := keyWords(name)
	for _, other := range t.controls {
		words := keyWords(fullName(other))
		startsAlike := len(words) > 0 && len(own) > 0 && words[0] == own[0]
		if startsAlike && !slices.Equal(words, own) {
			similarNames = append(similarNames, words)
		}
	}
	return similarNames
}

// tellApart keeps a name's first word, and those in which it differs from its rivals: "Move up" of "Move this cell up".
func tellApart(words []string, similarNames [][]string) string {
	kept, end := []string{words[0]}, 1
	if len(similarNames) >= crowd-1 && len(words) > 1 { // a word that so many start with tells nothing
		kept = nil
	}
	for ; end < len(words) && len(similarNames) > 0; end++ {
		count := len(similarNames)
		similarNames = slices.DeleteFunc(similarNames, func(rival []string) bool { return end >= len(rival) || rival[end] != words[end] })
		if len(similarNames) < count || end == len(words)-1 {
			kept = append(kept, words[end])
		}
	}
	short := strings.Join(kept, " ")
	if end < len(words) {
		short += "…"
	}
	return shorten(short, mostUnbroken)
}

// firstWords cuts a name after a word, since half of one says little.
func firstWords(name string, room int) string {
	words := strings.Fields(name)
	if cells(name) <= room || len(words) <= 1 {
		return shorten(name, iconName)
	}
	end := 1
	for end < len(words)-1 && cells(strings.Join(words[:end+1], " ")) < room {
		end++
	}
	for end > 1 && isFiller(words[end-1]) {
		end--
	}
	return shorten(strings.Join(words[:end], " ")+"…", iconName)
}
