package layout

import (
	"slices"
	"strings"

	"cic/session/browser/dom"
)

// iconControl shows a control that has no text of its own by a short form of its name. It returns nil for one that
// the page does not show either.
func (b *builder) iconControl(n *dom.Node, ctx context) *box {
	control := ctx.control
	if b.geometry && isBlank(n) {
		return nil
	}
	b.dependOn(n, neighbourhood(n, anywhere))
	opening, closing := marks(control)
	toolbar := b.toolbarOf(n)
	text := run{text: toolbar.label(control), node: n, control: control, style: Style{Colour: ctx.tint, Attrs: ctx.attrs &^ Underline}, kind: unbroken}
	if control.Role == "link" && closing == "" {
		text.style = Style{Colour: linkColour, Attrs: Underline}
		opening, closing = "‹"+opening, "›"
	}
	if text.text == "" || control.Role == "link" && saidNearby(n, oneLine(control.Name)) {
		text.text, text.decoration = "•", true
	}
	p, style := new(paragraph), markStyle(control, ctx)
	switch {
	case isToggle(control) || closing == "" && text.decoration:
		p.add(ctx.decoration(n, strings.TrimSpace(opening), style))
	case text.decoration && control.Role == "generic" && toolbar.crowded:
		p.add(ctx.decoration(n, text.text, style))
	default:
		p.add(ctx.decoration(n, opening, style))
		p.add(text)
		p.add(ctx.decoration(n, closing, style))
	}
	b.reached[control] = true
	return b.atom(n, p)
}

// isBlank reports whether an element has no size, or holds only what is invisible until the mouse comes.
func isBlank(n *dom.Node) bool {
	waitsForMouse := len(n.Children) == 1 && n.Children[0].Has(dom.Invisible) && n.Style.Background == 0
	return rectOf(n).empty() || waitsForMouse
}

func isToggle(n *dom.Node) bool {
	return n.Role == "checkbox" || n.Role == "radio" || n.Role == "switch"
}

// signFor knows the pictures that nearly every set of icons has, under the names that they usually give them.
func signFor(hint string) string {
	words := strings.Fields(hint)
	has := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	switch {
	case has("kebab", "ellipsis", "dots", "more"):
		return "…"
	case has("close", "times", "x", "xmark"):
		return "×"
	case has("plus", "add"):
		return "+"
	case has("check"):
		return "✓"
	case has("minus"):
		return "-"
	case has("bars", "menu", "hamburger"):
		return "≡"
	case !has("chevron", "caret", "angle", "arrow", "triangle", "fold"):
		return ""
	case has("up"):
		return "↑"
	case has("down"):
		return "↓"
	case has("left"):
		return "←"
	case has("right"):
		return "→"
	}
	return ""
}

// mostNearby is how many nodes around an icon are looked at, and nearbyLevels how far up.
const mostNearby, nearbyLevels = 100, 3

func anywhere(*dom.Node) bool { return true }

func neighbourhood(n *dom.Node, within func(*dom.Node) bool) *dom.Node {
	return climb(n, nearbyLevels, within)
}

// climb goes up so many levels, but not into a list that is too long to be looked through.
func climb(n *dom.Node, levels int, within func(*dom.Node) bool) *dom.Node {
	for range levels {
		if n.Parent == nil || len(n.Parent.Children) >= mostNearby || !within(n.Parent) {
			break
		}
		n = n.Parent
	}
	return n
}

// nearby returns the first nodes of a node's neighbourhood.
func nearby(n *dom.Node, within func(*dom.Node) bool) (nodes []*dom.Node) {
	for other := range neighbourhood(n, within).All() {
		if len(nodes) == mostNearby {
			break
		}
		nodes = append(nodes, other)
	}
	return nodes
}

// saidNearby reports whether text close to a node already says its name, as it does beside most avatars.
func saidNearby(n *dom.Node, name string) bool {
	return name != "" && slices.ContainsFunc(nearby(n, anywhere), func(other *dom.Node) bool {
		return other.Tag == "" && !other.Has(dom.Unseen) && strings.EqualFold(strings.TrimSpace(other.Text), name)
	})
}

// largeImage is the size, in pixels, from which an image is more than an icon.
const largeImage = 48

func isTick(n *dom.Node) bool { return n.Hint == "check" && !isControl(n) }

func isPicture(n *dom.Node) bool {
	switch n.Tag {
	case "i":
		return isTick(n)
	case "img", "canvas", "video", "audio", "embed", "object":
		return true
	case "svg":
		for part := range n.All() {
			if hasMeaning := isControl(part) || hasTag(part, "text", "foreignObject"); hasMeaning && part != n && !part.Has(dom.Unseen) {
				return false
			}
		}
		return true
	}
	return n.Role == "image" && !slices.ContainsFunc(n.Children, func(child *dom.Node) bool { return child.Tag == "" })
}

// isStatusLight tells a nameless drawing whose colour is its own, which often tells a state.
func isStatusLight(n, control *dom.Node) bool {
	hasOwnColour := control == nil || control.Style.Color != n.Style.Color && control.Role == "link"
	return n.Tag == "svg" && oneLine(n.Name) == "" && hasOwnColour
}

func (b *builder) picture(n *dom.Node, ctx context) *box {
	own, name := rectOf(n), oneLine(n.Name)
	large := own.width() >= largeImage && own.height() >= largeImage
	icon := own.width() < largeImage && b.geometry
	if icon && name != "" {
		b.dependOn(n, neighbourhood(n, anywhere))
	}
	p, style := new(paragraph), b.palette.textStyle(&dom.Style{}, ctx)
	if style.Colour == NoColour {
		style = faint
	}
	switch colour := hue(n.Style.Color, vividChroma); {
	case b.geometry && own.empty():
		return nil
	case isTick(n) && (ctx.control == nil || ctx.control.Box.W > largeImage):
		p.add(ctx.decoration(n, "✓", Style{Colour: colour}))
		return b.atom(n, p)
	case icon && colour != NoColour && isStatusLight(n, ctx.control):

		p.add(ctx.decoration(n, "●", Style{Colour: colour}))
		return b.atom(n, p)
	case icon && (ctx.control != nil || saidNearby(n, name)), name == "" && (!large || n.Tag == "svg"):
		return &box{kind: iconSpaceBox, ink: own}
	case icon:
		name = firstWords(name, iconName)
	case name == "" && n.Tag != "img":
		name = n.Tag
	}
	p.add(ctx.decoration(n, "▣", Style{Colour: style.Colour, Attrs: style.Attrs &^ Underline}))
	if name != "" {
		p.add(run{text: name, node: n, control: ctx.control, style: style, spaced: true})
	}
	b.noteWords(ctx)
	made := b.atom(n, p)
	made.single = own.height() < 2*largeImage
	if b.Pictures.draws(n) {
		return around(imageBox, n, made)
	}
	return made
}
