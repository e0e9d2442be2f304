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
	// smallWord is the length of "a" or "to", which tell no name from another.
	smallWord = 2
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
	stem, clipped := strings.CutSuffix(short, "…")
	isAlike := func(other *dom.Node) bool {
		others := fullName(other)
		return others != name && (t.shortName(other) == short || clipped && stem != "" && strings.Contains(others, stem))
	}
	if short != name && slices.ContainsFunc(t.controls, isAlike) {
		return name
	}
	return short
}

// shortName is a control's name if that is short, and else a sign or a word for its picture, or the start of the name.
func (t *toolbar) shortName(n *dom.Node) (short string) {
	if short, known := t.short[n]; known {
		return short
	}
	defer func() { t.short[n] = short }()
	name, hint, room := fullName(n), oneLine(n.Hint), iconName
	if t.crowded {
		room = crowdedIconName
	}
	switch sign := signFor(hint); {
	case n.Name != "" && cells(name) <= room:
		return name
	case sign != "":
		return sign
	case hint != "" && (n.Name == "" || cells(hint) <= iconName):
		return shorten(hint, iconName)
	}
	// The names in a toolbar tend to start alike: "Add a link", "Add a list".
	words := strings.Fields(name)
	startsAlike := func(other *dom.Node) bool { return other.Name != n.Name && strings.HasPrefix(other.Name, words[0]+" ") }
	if len(words) > 2 && slices.ContainsFunc(t.controls, startsAlike) {
		name = cmp.Or(strings.Join(slices.DeleteFunc(words[1:], func(word string) bool { return len(word) <= smallWord }), " "), name)
	}
	// A word is shown whole, since half of one says little.
	first, _, _ := strings.Cut(name, " ")
	return shorten(name, max(room, min(cells(first)+1, iconName)))
}
