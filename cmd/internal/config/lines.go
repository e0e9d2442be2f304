package config

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lines maps places such as "rules.0.sites.1" to their lines, which the decoder does not keep.
type lines struct {
	parser unstable.Parser
	places map[string]int
	// line is that of the byte at offset. Places come in the order of the text.
	offset uint32
	line   int
}

// linesOf takes a text that has been decoded without an error.
func linesOf(text []byte) map[string]int {
	l := lines{places: map[string]int{}, line: 1}
	l.parser.Reset(text)
	table, counts := "", map[string]int{}
	for l.parser.NextExpression() {
		switch node := l.parser.Expression(); node.Kind {
		case unstable.ArrayTable:
			name := l.key("", node)
			table = name + "." + strconv.Itoa(counts[name])
			l.places[table] = l.line
			counts[name]++
		case unstable.Table:
			table = l.key("", node)
		default:
			l.value(l.key(table, node), node.Value())
		}
	}
	return l.places
}

func (l *lines) key(place string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		place = strings.TrimPrefix(place+"."+strings.ToLower(string(parts.Node().Data)), ".")
		l.note(place, parts.Node())
	}
	return place
}

func (l *lines) value(place string, node *unstable.Node) {
	l.note(place, node)
	for i, children := 0, node.Children(); children.Next(); i++ {
		if child := children.Node(); node.Kind == unstable.InlineTable {
			l.value(l.key(place, child), child.Value())
		} else {
			l.value(place+"."+strconv.Itoa(i), child)
		}
	}
}

func (l *lines) note(place string, node *unstable.Node) {
	if start := node.Raw.Offset; start > l.offset {
		l.line += strings.Count(string(l.parser.Data()[l.offset:start]), "\n")
		l.offset = start
	}
	if _, known := l.places[place]; !known {
		l.places[place] = l.line
	}
}
