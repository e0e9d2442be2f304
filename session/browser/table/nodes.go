package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"cic/session/browser/dom"
)

func isShown(n *dom.Node) bool {
	return !n.Has(dom.Unseen) && (n.Tag != "" || !n.Has(dom.Invisible|dom.LineNumber))
}

func isHeading(n *dom.Node) bool { return n.Role == "heading" }

func isBlock(n *dom.Node) bool { return n.Tag != "" && !n.Style.Inline() }

func lettersIn(text *dom.Node) int {
	if !isShown(text) {
		return 0
	}
	return utf8.RuneCountInString(strings.TrimSpace(text.Text))
}

// addressOf is where a link leads, unless it only runs a script.
func addressOf(n *dom.Node) string {
	if n.Href == "#" || strings.HasPrefix(n.URL, "javascript:") {
		return ""
	}
	return n.URL
}

// standIn is what an element without text says: a field's value, a box's state, or a picture's name.
func standIn(n *dom.Node) string {
	switch n.Role {
	case "checkbox", "radio", "switch":
		if n.Has(dom.MaybeChecked) {
			return ""
		}
		return map[bool]string{true: "yes", false: "no"}[n.Has(dom.Checked)]
	case "img", "image", "link":
		return cmp.Or(n.Name, n.Hint)
	}
	var chosen []string
	for _, option := range n.Options {
		if option.Selected {
			chosen = append(chosen, option.Label)
		}
	}
	return cmp.Or(strings.Join(chosen, ", "), n.Value, n.Hint)
}

// textOf is what nodes show, on one line. The names of pictures count only where there are no words.
func textOf(nodes ...*dom.Node) string {
	for _, pictures := range []bool{false, true} {
		var out strings.Builder
		for _, n := range nodes {
			writeText(&out, n, pictures)
		}
		if text := strings.Join(strings.FieldsFunc(out.String(), isBlank), " "); text != "" {
			return text
		}
	}
	return ""
}

func isBlank(r rune) bool {
	isIcon := r >= 0xe000 && r <= 0xf8ff // a glyph of an icon font
	isBlank := r >= '\u00a0' && strings.ContainsRune("\u00a0\u200b\ufeff\u2028\u2029", r)
	return r <= ' ' || isBlank || isIcon
}

func writeText(out *strings.Builder, n *dom.Node, pictures bool) {
	if !isShown(n) {
		return
	}
	if n.Tag == "" {
		out.WriteString(n.Text)
		return
	}
	if isBlock(n) || n.Tag == "br" || n.Style.Padded || isChip(n) && !hasWords(n.Parent.Children) {
		out.WriteByte(' ')
		defer out.WriteByte(' ')
	}
	if isField := n.Value != "" || len(n.Options) > 0; isField && !n.Has(dom.Editable) {
		out.WriteString(standIn(n))
		return
	}
	out.WriteString(n.Opening)
	before := out.Len()
	for _, child := range n.Children {
		writeText(out, child, pictures)
	}
	if pictures && strings.TrimFunc(out.String()[before:], isBlank) == "" {
		out.WriteString(" " + standIn(n) + " ")
	}
	out.WriteString(n.Closing)
}

// linksOf returns the addresses of an item's links, each once. A link around the item counts too.
func linksOf(it item) []string {
	links, seen := []string{}, map[string]bool{"": true}
	add := func(n *dom.Node) {
		if address := addressOf(n); !seen[address] {
			links, seen[address] = append(links, address), true
		}
	}
	for n := it[0].Parent; n != nil; n = n.Parent {
		add(n)
	}
	var visit func(n *dom.Node)
	visit = func(n *dom.Node) {
		if n.Tag == "" || !isShown(n) {
			return
		}
		add(n)
		for _, child := range n.Children {
			visit(child)
		}
	}
	for _, n := range it {
		visit(n)
	}
	return slices.Clip(links)
}

// isWithin reports whether a node, or one around it, matches.
func isWithin(n *dom.Node, matches func(*dom.Node) bool) bool {
	for n != nil && !matches(n) {
		n = n.Parent
	}
	return n != nil
}
