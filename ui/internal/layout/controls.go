package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// How much of an icon's name is shown, in cells: alone, and in a toolbar.
const (
	iconName        = 16
	crowdedIconName = 9
)

// marks returns what goes around a control's text to show its kind and state, with or without colour.
func marks(n *dom.Node) (opening, closing string) {
	pick := func(state dom.State, yes, no string) string {
		if n.Has(state) {
			return yes
		}
		return no
	}
	arrow := pick(dom.Expanded, " ▴", pick(dom.Expandable, " ▾", ""))
	off := pick(dom.Disabled, "⊘ ", "")
	switch n.Role {
	case "checkbox", "menuitemcheckbox":
		return off + pick(dom.Mixed, "[-] ", pick(dom.Checked, "[x] ", "[ ] ")), ""
	case "radio", "menuitemradio":
		return off + pick(dom.Checked, "(•) ", "( ) "), ""
	case "switch":
		return off + pick(dom.Checked, "[on] ", "[off] "), ""
	case "menuitem", "option":
		return cmp.Or(off, pick(dom.Selected|dom.Checked, "✓ ", "› ")), arrow
	case "treeitem":
		return off + pick(dom.Expanded, "▾ ", pick(dom.Expandable, "▸ ", "› ")) + pick(dom.Selected, "✓ ", ""), ""
	case "combobox":
		return "[" + off, pick(dom.Expanded, " ▴]", " ▾]")
	case "tab":
		return "‹" + off + pick(dom.Selected, "● ", ""), "›"
	case "link":
		if !looksLikeButton(n) {
			return off, ""
		}
	case "button":
		if n.Tag == "summary" {
			return pick(dom.Expanded, "▾ ", "▸ "), ""
		}
	case "listbox", "textbox", "searchbox", "spinbutton", "slider":
	default:
		if n.Tag != "label" && !looksLikeButton(n) {
			return "‹" + off, arrow + "›"
		}
	}
	return "[" + off + pick(dom.Pressed, "✓ ", ""), arrow + "]"
}

func markStyle(n *dom.Node, ctx context) Style {
	switch {
	case n.Has(dom.Disabled):
		return faint
	case n.Has(dom.Invalid):
		return Style{Colour: Red, Attrs: Bold}
	}
	return Style{Colour: cmp.Or(ctx.tint, controlColour)}
}

// control puts its marks on the content of a control, or of a label that stands for one.
func (b *builder) control(n *dom.Node, made *box, ctx context) *box {
	control := ctx.control
	if control != n && control.Type != "file" {
		return made // the input draws the mark
	}
	if made == nil || made.kind == ghostBox {
		return b.iconControl(n, ctx)
	}
	opening, closing := marks(control)
	style := markStyle(control, ctx)
	switch {
	case !b.reached[control]:
		// All its text belongs to controls inside it.
		b.reached[control] = true
		return marked(n, made, ctx.decoration(n, "›", style))
	case opening == "":
		return made
	case closing != "" && flattens(made) && (made.single || made.kind == textBox):
		return b.enclose(n, made, ctx.decoration(n, opening, style), ctx.decoration(n, closing, style))
	case closing != "" && control.Role == "generic" && !made.single && made.ink.height() > 8*linePixels:
		return made
	case closing != "":
		opening = cmp.Or(strings.Trim(opening, "[‹"), "›")
	}
	return marked(n, made, ctx.decoration(n, strings.TrimSuffix(opening, " "), style))
}

// iconControl shows a control that has no text of its own by a short form of its name.
func (b *builder) iconControl(n *dom.Node, ctx context) *box {
	control := ctx.control
	room := iconName
	if isCrowded(n) {
		room = crowdedIconName
	}
	name := oneLine(cmp.Or(control.Name, control.Hint))
	opening, closing := marks(control)
	text := run{text: shorten(name, room), node: n, control: control, style: Style{Colour: ctx.tint, Attrs: ctx.attrs &^ Underline}, kind: unbroken}
	if control.Role == "link" && opening == "" {
		text.style = Style{Colour: linkColour, Attrs: Underline}
		opening, closing = "‹", "›"
	}
	if name == "" || control.Role == "link" && saidNearby(n, name) {
		text.text, text.decoration = "•", true
	}
	p := new(paragraph)
	if closing == "" && (text.decoration || b.hasLabel[control] || strings.ContainsAny(opening, "])")) {
		p.add(ctx.decoration(n, strings.TrimSpace(opening), markStyle(control, ctx)))
	} else {
		p.add(ctx.decoration(n, opening, markStyle(control, ctx)))
		p.add(text)
		p.add(ctx.decoration(n, closing, markStyle(control, ctx)))
	}
	b.reached[control] = true
	return b.atom(n, p)
}

// atom makes a box of a paragraph that stands for a whole element.
func (b *builder) atom(n *dom.Node, p *paragraph) *box {
	p.ink = rectOf(n)
	p.lineHeight, p.apart = p.ink.height(), true
	b.words++
	return b.textBox(n, p)
}

// isCrowded reports whether a control is one of many in a small space.
func isCrowded(n *dom.Node) bool {
	around := n
	for i := 0; i < 3 && around.Parent != nil && around.Parent.Box.H <= 3*max(n.Box.H, linePixels); i++ {
		around = around.Parent
	}
	icons, visited := 0, 0
	for other := range around.All() {
		if isControl(other) && other.Box.W > 0 && other.Box.W <= 2*other.Box.H && !other.Has(dom.Unseen) {
			icons++
		}
		if visited++; icons > 4 || visited > 200 {
			break
		}
	}
	return icons > 4
}

// saidNearby reports whether text close to a node already says its name, as it does beside most avatars.
func saidNearby(n *dom.Node, name string) bool {
	around := n
	for i := 0; i < 3 && around.Parent != nil; i++ {
		around = around.Parent
	}
	visited := 0
	for other := range around.All() {
		if other.Tag == "" && !other.Has(dom.Unseen) && strings.EqualFold(strings.TrimSpace(other.Text), name) {
			return true
		}
		if visited++; visited > 100 {
			break
		}
	}
	return false
}

// largeImage is the size, in pixels, from which an image is more than an icon.
const largeImage = 48

func isPicture(n *dom.Node) bool {
	switch n.Tag {
	case "img", "canvas", "video", "audio", "embed", "object":
		return true
	case "svg":
		for part := range n.All() {
			if part != n && (isControl(part) || part.Tag == "text" || part.Tag == "foreignObject") && !part.Has(dom.Unseen) {
				return false
			}
		}
		return true
	}
	return n.Role == "image" && !slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return child.Tag == "" })
}

func (b *builder) picture(n *dom.Node, ctx context) *box {
	own, name := rectOf(n), oneLine(n.Name)
	large := own.width() >= largeImage && own.height() >= largeImage
	icon := own.width() < largeImage && !own.empty()
	p, style := new(paragraph), b.textStyle(&dom.Style{}, ctx)
	if style.Colour == NoColour {
		style = faint
	}
	switch colour := hue(n.Style.Color, vividChroma); {
	case icon && n.Tag == "svg" && name == "" && colour != NoColour && (ctx.control == nil || ctx.control.Style.Color != n.Style.Color && ctx.control.Role == "link"):
		// The colour of an icon often tells a state.
		p.add(ctx.decoration(n, "●", Style{Colour: colour}))
		return b.atom(n, p)
	case icon && (ctx.control != nil || saidNearby(n, name)), name == "" && (!large || n.Tag == "svg"):
		return &box{kind: ghostBox, ink: own}
	}
	p.add(ctx.decoration(n, "▣", Style{Colour: style.Colour, Attrs: style.Attrs &^ Underline}))
	if name == "" && n.Tag != "img" {
		name = n.Tag
	}
	if name != "" {
		p.add(run{text: name, node: n, control: ctx.control, style: style, spaced: true})
	}
	b.said(ctx)
	made := b.atom(n, p)
	made.single = own.height() < 2*largeImage
	if large && b.Pixels && n.Ref != "" {
		return around(imageBox, n, made)
	}
	return made
}
