package tree

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cic/session/browser/dom"
)

// Line is one entry of an outline: an element, or the text between two.
type Line struct {
	Depth           int
	Role, Name, Ref string
	// Node is nil for text.
	Node *dom.Node
	// Indent is the depth of text in a thread, which the page may show by nothing but its place.
	Indent int
}

// Lines yields what is in a document's root as an outline does.
func Lines(root *dom.Node) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		o := outliner{yield: yield}
		o.content(root, 0)
	}
}

type outliner struct {
	yield   func(Line) bool
	stopped bool
	// run is inline text that has no line yet.
	run    []byte
	runRef string
	indent int
	// inItem is set inside an item of a list that lies in another.
	inItem bool
}

func (o *outliner) add(line Line) { o.stopped = o.stopped || !o.yield(line) }

func (o *outliner) content(root *dom.Node, depth int) {
	for _, child := range root.Children {
		o.visit(child, depth)
	}
	o.endRun(depth)
}

func (o *outliner) endRun(depth int) {
	if len(o.run) == 0 {
		return
	}
	if o.inItem {
		o.indent = 0 // the outline's own nesting tells
	}
	if text := squeeze(string(o.run)); text != "" {
		o.add(Line{Depth: depth, Role: "text", Name: text, Ref: o.runRef, Indent: o.indent})
	}
	o.run, o.runRef, o.indent = o.run[:0], "", 0
}

func (o *outliner) visit(n *dom.Node, depth int) {
	switch {
	case n.Has(dom.Unlisted):
	case n.Tag == "":
		o.run, o.runRef, o.indent = append(o.run, n.Text...), cmp.Or(o.runRef, n.Ref), max(o.indent, n.Level)
	case n.Has(dom.Listed):
		o.endRun(depth)
		o.add(Line{Depth: depth, Role: n.Role, Name: n.Name, Ref: n.Ref, Node: n})
		if isFrame(n) && len(n.Children) == 1 {
			n = n.Children[0]
		}
		outer := o.inItem
		o.inItem = outer || n.Role == "list" && n.Parent.Role == "listitem"
		o.content(n, depth+1)
		o.inItem = outer
	case !isInline(n):
		o.endRun(depth)
		o.content(n, depth)
	case n.Opening != "" && isAllText(n):
		o.run = append(o.run, n.Opening...)
		for _, child := range n.Children {
			o.visit(child, depth)
		}
		o.run = append(o.run, n.Closing...)
	default:
		o.run = append(o.run, gapBeside(n)...)
		for _, child := range n.Children {
			o.visit(child, depth)
		}
		o.run = append(o.run, gapBeside(n)...)
	}
}

// isAllText reports whether an element adds text to the outline, and no line of its own.
func isAllText(n *dom.Node) (hasText bool) {
	for inner := range n.All() {
		if inner.Has(dom.Listed) {
			return false
		}
		hasText = hasText || inner.Text != "" && !inner.Has(dom.Unlisted)
	}
	return hasText
}

func isInline(n *dom.Node) bool { return n.Tag != "br" && n.Style.Inline() }

// isNumbered reports whether an item has a number or a letter, by which a text may refer to it.
func isNumbered(n *dom.Node) bool { return strings.HasSuffix(n.Marker, ".") }

// gapBeside is the space that stands for the gap beside an inline box. One with no gap may be a single letter of a word.
func gapBeside(n *dom.Node) string {
	if n.Style.Padded && n.Style.Display != "inline" {
		return " "
	}
	return ""
}

// isSpace is JavaScript's \s.
func isSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

func squeeze(text string) string {
	text = strings.TrimFunc(text, isSpace)
	spaced := false
	for _, r := range text {
		isOtherSpace := (r < ' ' || r > '~') && isSpace(r)
		if isOtherSpace || r == ' ' && spaced {
			return strings.Join(strings.FieldsFunc(text, isSpace), " ")
		}
		spaced = r == ' '
	}
	return text
}

// Attributes yields what follows an element's ref. The value is empty for a bare word such as "checked".
func (l Line) Attributes() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		n, more := l.Node, true
		if n == nil {
			_ = l.Indent > 0 && yield("indent", strconv.Itoa(l.Indent))
			return
		}
		text := func(key, value string) { more = more && (value == "" || yield(key, value)) }
		word := func(key string, state dom.State) { more = more && (!n.Has(state) || yield(key, "")) }
		switch n.Role {
		case "heading":
			text("level", strconv.Itoa(n.Level))
		case "link":
			text("href", n.Href)
		case "listitem":
			if isNumbered(n) {
				text("marker", n.Marker)
			}
		case "progressbar", "meter":
			text("value", n.Value)
		}
		if n.Name == "" && n.Has(dom.Control) {
			text("icon", n.Hint)
		}
		word("clickable", dom.Clickable)
		word("expanded", dom.Expanded)
		if Interactive(n.Role) {
			text("type", n.Type)
			text("value", n.Value)
			word("truncated", dom.Truncated)
			text("placeholder", n.Placeholder)
		}
		word("multiline", dom.Multiline)
		word("checked", dom.Checked)
		word("mixed", dom.Mixed)
		word("selected", dom.Selected)
		word("pressed", dom.Pressed)
		word("required", dom.Required)
		word("readonly", dom.ReadOnly)
		word("disabled", dom.Disabled)
		for _, state := range n.States {
			key, value, _ := strings.Cut(state, "=")
			more = more && yield(key, value)
		}
		word("focused", dom.Focused)
	}
}

// Interactive reports whether the role is that of a control.
func Interactive(role string) bool {
	switch role {
	case "button", "link", "checkbox", "radio", "switch", "textbox", "searchbox", "combobox", "listbox", "option", "slider",
		"spinbutton", "tab", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio":
		return true
	}
	return false
}

// Head writes the line's role, name and ref.
func (l Line) Head() string { return string(l.appendHead(nil)) }

func (l Line) appendHead(out []byte) []byte {
	out = append(out, l.Role...)
	if l.Name != "" {
		out = appendQuoted(append(out, ' '), l.Name)
	}
	if l.Ref != "" {
		out = append(append(append(out, " ["...), l.Ref...), ']')
	}
	return out
}

// goesWithoutSaying reports whether someone who only has to choose an element can do without the attribute.
func (l Line) goesWithoutSaying(key, value string) bool {
	switch key {
	case "href":
		return l.Name != ""
	case "type":
		return slices.Contains([]string{l.Role, "text", "submit", "search"}, value)
	case "placeholder":
		return value == l.Name
	}
	return false
}

// Outline writes the text of read_page, down to a depth, and reports whether the tree has lines below that. A brief one
// has no address for a link that has a name.
func Outline(root *dom.Node, maxDepth int, brief bool) (outline string, deeper bool) {
	var out []byte
	start := func(depth int, role string) { out = append(append(out, strings.Repeat(" ", depth)...), role...) }
	for line := range Lines(root) {
		if line.Depth >= maxDepth {
			deeper = true
			continue
		}
		start(line.Depth, "")
		out = line.appendHead(out)
		for key, value := range line.Attributes() {
			if brief && line.goesWithoutSaying(key, value) {
				continue
			}
			out = append(append(out, ' '), key...)
			if value != "" {
				out = appendQuoted(append(out, '='), value)
			}
		}
		out = append(out, '\n')
		if line.Node == nil {
			continue
		}
		if line.Depth+1 >= maxDepth {
			deeper = deeper || len(line.Node.Options) > 0
			continue
		}
		for _, option := range line.Node.Options {
			start(line.Depth+1, "option ")
			out = append(appendOption(out, option), '\n')
		}
	}
	return string(out), deeper
}

func appendOption(out []byte, option dom.Option) []byte {
	out = appendQuoted(out, option.Label)
	if option.Selected {
		out = append(out, " (selected)"...)
	}
	out = appendQuoted(append(out, " value="...), option.Value)
	if option.Disabled {
		out = append(out, " disabled"...)
	}
	return out
}

// appendQuoted quotes page text as JSON does, and so that it can pass for neither a line nor a ref.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	needsEscape := func(r rune) bool {
		isSyntax := r == '"' || r == '\\' || r == '['
		return r < ' ' || r > '~' || isSyntax
	}
	if !strings.ContainsFunc(text, needsEscape) {
		return append(append(out, text...), '"')
	}
	for at, r := range text {
		switch short := strings.IndexRune("\"\\\b\f\n\r\t", r); {
		case short >= 0:
			out = append(out, '\\', `"\bfnrt`[short])
		case unicode.IsControl(r), r == '\u2028', r == '\u2029', r == '[' && strings.HasPrefix(text[at:], "[ref_"):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}
