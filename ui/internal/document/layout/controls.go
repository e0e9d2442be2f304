package layout

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser/dom"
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
	current := pick(dom.Current|dom.Selected, "● ", "")
	if n.Has(dom.MaybeChecked) {
		return off + "[?] ", ""
	}
	switch n.Role {
	case "checkbox", "menuitemcheckbox":
		return off + pick(dom.Mixed, "[-] ", pick(dom.Checked, "[x] ", "[ ] ")), ""
	case "radio", "menuitemradio":
		return off + pick(dom.Checked, "(•) ", "( ) "), ""
	case "switch":
		return off + pick(dom.Checked, "[on] ", "[off] "), ""
	case "menuitem", "option":
		if arrow != "" {
			break
		}
		return cmp.Or(off, pick(dom.Selected|dom.Checked, "✓ ", "› ")), arrow
	case "treeitem":
		return off + pick(dom.Expanded, "▾ ", pick(dom.Expandable, "▸ ", "› ")) + pick(dom.Selected, "✓ ", ""), ""
	case "combobox":
		return "[" + off, pick(dom.Expanded, " ▴]", " ▾]")
	case "tab":
		return "‹" + off + current, "›"
	case "link":
		if !looksLikeButton(n) {
			return off + current, ""
		}
	case "button":
		if n.Tag == "summary" {
			return pick(dom.Expanded, "▾ ", "▸ "), ""
		}
	case "listbox", "textbox", "searchbox", "spinbutton", "slider":
	default:
		if n.Tag != "label" && !looksLikeButton(n) && arrow == "" {
			return "‹" + off + current, "›"
		}
	}
	return "[" + off + pick(dom.Pressed, "✓ ", current), arrow + "]"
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

// mostMarked is the height, in pixels, past which something that takes a click is an area, and gets no mark.
const mostMarked = 8 * linePixels

// control puts its marks on the content of a control, or of a label that stands for one.
func (b *builder) control(n *dom.Node, made *box, ctx context) *box {
	control := ctx.control
	if control != n && !b.isHidden[control] {
		return made // the input draws the mark
	}
	if made == nil || made.kind == iconSpaceBox {
		return b.iconControl(n, ctx)
	}
	opening, closing := marks(control)
	isArea := !made.single && made.ink.height() > mostMarked
	style := markStyle(control, ctx)
	switch {
	case !b.reached[control] && passesClicksOn(n):
		return made
	case !b.reached[control]:
		// All its text belongs to controls inside it.
		b.reached[control] = true
		return marked(n, made, ctx.decoration(n, "›", style))
	case opening == "", control.Role == "generic" && holdsField(made):
		return made
	case closing != "" && (isPlainLine(made) || made.kind == textBox):
		return b.enclose(n, made, ctx.decoration(n, opening, style), ctx.decoration(n, closing, style))
	case closing != "" && control.Role == "generic" && isArea:
		return made
	case closing != "":
		opening = cmp.Or(strings.Trim(opening, "[‹"), "›")
	}
	return marked(n, made, ctx.decoration(n, strings.TrimSuffix(opening, " "), style))
}

// atom makes a box of a paragraph that stands for a whole element.
func (b *builder) atom(n *dom.Node, p *paragraph) *box {
	p.ink = rectOf(n)
	if b.geometry {
		p.ink.right, p.ink.bottom = max(p.ink.right, p.ink.left+1), max(p.ink.bottom, p.ink.top+1)
	}
	p.lineHeight, p.apart = p.ink.height(), true
	return b.textBox(n, p)
}

// passesClicksOn reports whether a click in the middle of a control lands on another inside it.
func passesClicksOn(n *dom.Node) bool {
	x, y := n.Box.X+n.Box.W/2, n.Box.Y+n.Box.H/2
	return slices.ContainsFunc(nearby(n, func(*dom.Node) bool { return false }), func(inner *dom.Node) bool {

		return inner != n && isShownControl(inner) && rectOf(inner).holds(x, y)
	})
}
