package browser

import (
	"cmp"
	"hash/fnv"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"cic/session/browser/dom"
	"cic/session/internal/tree"
)

// lift makes a tree of an outline. It has no geometry, and only the structure that the roles tell.
func (p Page) lift() *Document {
	l := lifter{rest: p.Elements, uses: map[string]int{}, styles: map[string]*dom.Style{}}
	l.base, _ = url.Parse(p.Tab.URL) // without one, links stay as they were written
	root := &dom.Node{ID: 1, Tag: "body", Style: l.style("block"), Details: new(dom.Details)}
	l.adopt(root, l.children(-1))
	return &Document{Tab: p.Tab, Key: p.Tab.URL, Entry: p.Tab.URL, Cut: p.Truncated, Root: root, lifted: p.Elements}
}

type lifter struct {
	rest   []Element
	base   *url.URL
	uses   map[string]int
	styles map[string]*dom.Style
}

func (l *lifter) style(display string) *dom.Style {
	if l.styles[display] == nil {
		l.styles[display] = &dom.Style{Display: display, WhiteSpace: "normal"}
	}
	return l.styles[display]
}

// children takes the elements that lie deeper than their parent.
func (l *lifter) children(depth int) (nodes []*dom.Node) {
	for len(l.rest) > 0 && l.rest[0].Depth > depth {
		e := l.rest[0]
		l.rest = l.rest[1:]
		n, children := l.node(e), l.children(e.Depth)
		l.adopt(n, l.weave(n, children))
		// A field shows its name, so the label that gave it need not.
		if last := len(nodes) - 1; last >= 0 && labels(nodes[last], n) {
			nodes = nodes[:last]
		} else if last >= 0 && labels(n, nodes[last]) {
			continue
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func labels(text, field *dom.Node) bool {
	isField := field.Tag == "input" || field.Tag == "select"
	oneText := len(text.Children) == 1 && text.Children[0].Tag == ""
	onlyText := oneText && text.Level == 0 && !tree.Interactive(text.Role)
	namesField := text.Name == field.Name && text.Name != field.Placeholder
	return isField && onlyText && namesField
}

func (l *lifter) node(e Element) *dom.Node {
	tag, display := markupOf(e.Role)
	n := &dom.Node{ID: l.id(e), Tag: tag, Role: e.Role, Name: e.Name, Ref: e.Ref, State: stateOf(e), Style: l.style(display)}
	n.Href, n.URL = e.Href, e.Href
	n.Details = &dom.Details{Type: e.Type, Value: e.Value, Placeholder: e.Placeholder}
	if target, err := url.Parse(e.Href); err == nil && l.base != nil && e.Href != "" {
		n.URL = l.base.ResolveReference(target).String()
	}
	for _, option := range e.Options {
		n.Options = append(n.Options, dom.Option{Label: option.Label, Value: option.Value, Selected: option.Selected})
	}
	// Some bridges give a password's value, and not its field's type.
	if e.IsPassword() {
		n.Type = "password"
		if n.Value != "" {
			n.Value = "[redacted]"
		}
	}
	switch {
	case e.Type == "file":
		n.Tag, n.Style = "input", l.style("block")
	case e.Options != nil:
		n.Tag = "select"
	case e.Role == "heading":
		n.Level = 2
	case e.Role == "listitem":
		n.Marker = "•"
	case e.Role == "img":
		n.Role = "image"
	}
	return n
}

// id follows the ref, or else the words, so that it lasts while the page changes around the element.
func (l *lifter) id(e Element) int64 {
	key := cmp.Or(e.Ref, e.Role+" "+e.Name)
	l.uses[key]++
	hash := fnv.New64a()
	hash.Write([]byte(key + " " + strconv.Itoa(l.uses[key])))
	return int64(hash.Sum64()>>1) | 2
}

func markupOf(role string) (tag, display string) {
	switch role {
	case "table", "grid", "treegrid":
		return "table", "table"
	case "row":
		return "tr", "table-row"
	case "rowgroup":
		return "tbody", "table-row-group"
	case "cell", "gridcell":
		return "td", "table-cell"
	case "columnheader", "rowheader":
		return "th", "table-cell"
	case "paragraph":
		return "p", "block"
	case "blockquote":
		return role, "block"
	case "separator":
		return "hr", "block"
	case "list":
		return "ul", "block"
	case "listitem":
		return "li", "list-item"
	case "textbox", "searchbox", "spinbutton", "slider", "combobox", "checkbox", "radio", "switch":
		return "input", "block"
	case "image", "img":
		return "img", "inline"
	case "link":
		return "a", "inline"
	case "code", "strong":
		return role, "inline"
	case "emphasis":
		return "em", "inline"
	case "deletion":
		return "del", "inline"
	case "text", "StaticText", "label", "button", "tab", "insertion", "time":
		return "span", "inline"
	}
	return "div", "block"
}

func stateOf(e Element) (state dom.State) {
	bits := map[string]dom.State{
		"focused": dom.Focused, "active": dom.Focused, "checked": dom.Checked, "mixed": dom.Mixed, "selected": dom.Selected,
		"pressed": dom.Pressed, "expanded": dom.Expanded | dom.Expandable, "required": dom.Required, "readonly": dom.ReadOnly,
		"disabled": dom.Disabled, "multiline": dom.Multiline, "truncated": dom.Truncated, "clickable": dom.Clickable,
	}
	for _, word := range e.States {
		state |= bits[word]
	}
	if slices.Contains([]string{"checkbox", "radio", "switch"}, e.Role) && !slices.Contains(e.States, "unchecked") && state&(dom.Checked|dom.Mixed) == 0 {
		state |= dom.MaybeChecked
	}
	if e.Ref != "" && (tree.Interactive(e.Role) || state&dom.Clickable != 0) {
		state |= dom.Control
	}
	return state
}

// weave gives an element its name as text. Outlines often repeat parts of a name as children, which then take the
// places of those parts.
func (l *lifter) weave(n *dom.Node, children []*dom.Node) (woven []*dom.Node) {
	labelled := []string{"table", "tr", "tbody", "ul", "input", "select", "img"}
	landmarks := []string{"main", "navigation", "banner", "contentinfo", "complementary", "region", "form", "search", "group", "RootWebArea"}
	if slices.Contains(labelled, n.Tag) || slices.Contains(landmarks, n.Role) {
		return children
	}
	rest := n.Name
	say := func(text string) {
		text = strings.TrimSpace(text)
		if text != "" {
			woven = append(woven, &dom.Node{Text: text, Style: n.Style, Details: new(dom.Details)})
		}
	}
	for _, child := range children {
		before, after, _ := strings.Cut(rest, firstName(child))
		say(before)
		woven, rest = append(woven, child), after
		for part := range child.All() {
			if part.Tag == "" {
				rest = strings.TrimPrefix(strings.TrimSpace(rest), strings.TrimSpace(part.Text))
			}
		}
	}
	say(rest)
	return woven
}

func firstName(n *dom.Node) string {
	for n.Name == "" && len(n.Children) > 0 {
		n = n.Children[0]
	}
	return n.Name
}

// adopt puts back the spaces that an outline drops. Two texts in a row came from different blocks.
func (l *lifter) adopt(parent *dom.Node, children []*dom.Node) {
	isText := func(n *dom.Node) bool { return n.Role == "text" || n.Role == "StaticText" }
	for i, child := range children {
		between := &dom.Node{Parent: parent, Text: " ", Style: parent.Style, Details: new(dom.Details)}
		if i > 0 && isText(child) && isText(children[i-1]) {
			between.Tag, between.Text, between.Style = "br", "", l.style("inline")
		}
		if i > 0 && strings.IndexAny(child.Name+child.Text, ".,;:!?)") != 0 {
			parent.Children = append(parent.Children, between)
		}
		child.Parent, parent.Children = parent, append(parent.Children, child)
	}
}
