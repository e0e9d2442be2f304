package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cic/session/browser/dom"
)

// field is one value of a row.
type field struct {
	// key is where in the item it stands and how it looks. Several fields of a row may have the same.
	key string
	// label is the page's name for it.
	label, text string
	// kind is what it seems to be, and names a column that has no label.
	kind  string
	box   dom.Rect
	color dom.Color
	// isCell is set where the key alone says which column it is in.
	isCell bool
	// isTerm is set where the markup makes it the label of the next field.
	isTerm bool
	// beginsPair is set where it shares an element with the next field alone.
	beginsPair bool
	// isLoose is set for words that stand between elements, with none of their own.
	isLoose bool
	isChip  bool
	// unlabelled is what it was made of, if its label was a field or a part of one.
	unlabelled []field
}

const (
	plainText, title = "text", "title"
	longestLabel     = 30
	longestAmount    = 32
)

var kinds = sync.OnceValue(func() map[string]*regexp.Regexp {
	const month, amount = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`, `\d[\d., ]*`
	return map[string]*regexp.Regexp{
		"price":  regexp.MustCompile(`^-?(?:[A-Z]{0,3}\p{Sc} ?-?` + amount + `|` + amount + `(?:\p{Sc}|USD|EUR|GBP|CHF|円|元|원)|(?:USD|EUR|GBP|CHF) ` + amount + `)$`),
		"number": regexp.MustCompile(`^[-+]?\d+(?:,\d{3})*(?:[.,]\d+)?%?$`),
		"date":   regexp.MustCompile(`(?i)^(?:\d{4}-\d\d-\d\d.*|\d{4}[年/.]\d\d?[月/.]\d\d?日?|\d\d?[./-]\d\d?[./-]\d{2,4}|(?:\d\d? )?` + month + `(?: \d\d?,?)? \d{4}|\d+ \pL+ ago)$`),
	}
})

// kindOf is empty for ordinary words.
func kindOf(text string) string {
	name, host, _ := strings.Cut(text, "@")
	if name != "" && strings.Contains(host, ".") && !strings.ContainsAny(text, " /") {
		return "email"
	}
	if len(text) > longestAmount || !strings.ContainsAny(text, "0123456789") {
		return ""
	}
	for _, kind := range []string{"number", "price", "date"} {
		if kinds()[kind].MatchString(text) {
			return kind
		}
	}
	return ""
}

// fieldsOf cuts an item into its values: one for each block, and for each inline element that stands apart.
func fieldsOf(it item) []field {
	var c cutter
	c.siblings(it, "")
	return withTerms(c.fields)
}

type cutter struct{ fields []field }

func (c *cutter) siblings(nodes []*dom.Node, way string) {
	hasWords := hasWords(nodes)
	start := 0
	flush := func(end int) {
		c.run(nodes[start:end], way)
		start = end + 1
	}
	for i, n := range nodes {
		switch {
		case !isShown(n):
		case n.Tag == "br", n.Tag == "" && !hasWords && isSeparator(n.Text):
			flush(i)
		case n.Tag != "" && (holdsBlock(n) || !hasWords && (n.Style.Padded || isChip(n))):
			flush(i)
			c.element(n, way)
		}
	}
	flush(len(nodes))
}

func hasWords(nodes []*dom.Node) bool {
	return slices.ContainsFunc(nodes, func(n *dom.Node) bool { return n.Tag == "" && isShown(n) && hasLetters(n.Text) })
}

func hasLetters(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func isSeparator(text string) bool {
	return text != "" && strings.Trim(text, " \t\r\n\u00a0\u200b·•|") == ""
}

func holdsBlock(n *dom.Node) bool {
	return isShown(n) && (isBlock(n) || slices.ContainsFunc(n.Children, holdsBlock))
}

// run takes inline nodes that stand together.
func (c *cutter) run(nodes []*dom.Node, way string) {
	nodes = slices.DeleteFunc(slices.Clone(nodes), func(n *dom.Node) bool { return !isShown(n) })
	if len(nodes) == 1 && nodes[0].Tag != "" {
		c.element(nodes[0], way)
	} else if len(nodes) > 0 {
		before := len(c.fields)
		c.add(nodes, nodes[0].Parent, way, textOf(nodes...))
		if len(c.fields) > before {
			c.fields[before].isLoose = len(nodes) == 1 && slices.ContainsFunc(nodes[0].Parent.Children, isBlock)
		}
	}
}

func (c *cutter) element(n *dom.Node, way string) {
	if !isShown(n) {
		return
	}
	if isBlock(n) { // pasted text comes in any number of spans
		way += "/" + n.Tag
	}
	isTerm := n.Tag == "dt" || n.Tag == "dd"
	isControl := len(n.Options) > 0 || n.Value != ""
	isCaption := isHeading(n) || isTerm
	isWhole := isCaption || isPicture(n) || isControl
	isInlineLink := n.URL != "" && !slices.ContainsFunc(n.Children, holdsBlock) && !slices.ContainsFunc(n.Children, isPadded)
	switch {
	case isWhole || isInlineLink || len(n.Children) == 0:
		c.add([]*dom.Node{n}, n, way, textOf(n))
	case c.addTags(n, way):
	default:
		before := len(c.fields)
		c.siblings(n.Children, way)
		if len(c.fields) == before+2 {
			c.fields[before].beginsPair = true
		}
	}
}

func isPicture(n *dom.Node) bool { return n.Tag == "img" || n.Tag == "svg" || n.Tag == "picture" }

func isPadded(n *dom.Node) bool { return n.Tag != "" && n.Style.Padded }

// addTags makes one value of a list within an item, unless its entries have labels.
func (c *cutter) addTags(n *dom.Node, way string) bool {
	if n.Tag != "ul" && n.Tag != "ol" {
		return false
	}
	var tags []string
	for _, child := range n.Children {
		if isLabelled(item{child}) {
			return false
		}
		if text := textOf(child); text != "" {
			tags = append(tags, text)
		}
	}
	c.add([]*dom.Node{n}, n, way, strings.Join(tags, ", "))
	return true
}

func isLabelled(it item) bool {
	label, _ := cutLabel(textOf(it...))
	return label != ""
}

func (c *cutter) add(nodes []*dom.Node, in *dom.Node, way, text string) {
	if text == "" || isSeparator(text) {
		return
	}
	f := field{text: text, box: in.Box, color: in.Style.Color, kind: cmp.Or(kindOf(text), plainText), isTerm: in.Tag == "dt" || in.Tag == "th" || in.Tag == "label"}
	f.key = fmt.Sprintf("%s %d %t", way, in.Style.FontSize, in.Style.Bold)
	if f.isChip = inChip(in); f.isChip {
		f.key += " chip"
	}
	switch {
	case f.kind == "price" && in.Style.Strike:
		f.kind, f.key = "old price", f.key+" struck"
	case in.Role == "checkbox" && len(in.Children) == 0:
		f.kind = "checked"
	case isHeading(in):
		f.kind = title
	case isPicture(in):
		f.kind = "picture"
	case in.Tag == "time":
		f.kind = "date"
	case in.URL != "" && f.kind == plainText && !f.isChip:
		f.kind = "link"
	}
	// A label in an element of its own is one for certain.
	if first := slices.IndexFunc(nodes, func(n *dom.Node) bool { return n.Tag != "" || lettersIn(n) > 0 }); len(nodes) > 1 && first >= 0 && nodes[first].Tag != "" {
		if label, value := cutLabel(text); label != "" && strings.TrimRight(textOf(nodes[first]), ": ") == label {
			f.unlabelled, f.label, f.text = []field{f}, label, value
		}
	}
	c.fields = append(c.fields, f)
}

// cutLabel parts "Size: 4 l". The label is empty if the text has none.
func cutLabel(text string) (label, value string) {
	label, value, found := strings.Cut(text+" ", ": ")
	if !found {
		label, value, found = strings.Cut(text, "：")
	}
	if !found || utf8.RuneCountInString(label) > longestLabel || !strings.ContainsFunc(label, unicode.IsLetter) {
		return "", text
	}
	return strings.TrimSpace(label), strings.TrimSpace(value)
}

// withTerms makes a field that is only a label the label of the next one.
func withTerms(fields []field) (out []field) {
	termOf := func(i int) string {
		label, value := cutLabel(fields[i].text)
		switch {
		case fields[i].label != "":
			return ""
		case label != "" && value == "":
			return label
		case fields[i].isTerm && i > 0: // the first is what the row is about
			return fields[i].text
		}
		return ""
	}
	for i := 0; i < len(fields); i++ {
		f := fields[i]
		if term := termOf(i); term != "" {
			start := i
			f.text = ""
			if next := i + 1; next < len(fields) && termOf(next) == "" && fields[next].label == "" {
				f, i = fields[next], next
			}
			f.label, f.unlabelled = term, fields[start:i+1]
		}
		out = append(out, f)
	}
	return out
}
