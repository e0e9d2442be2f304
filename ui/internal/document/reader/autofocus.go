package reader

import (
	"slices"
	"strings"
	"time"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

// focusOpened moves the cursor to a dialog or a menu that has just opened, or to a field that an action has focused.
func (s *places) focusOpened(w *window, old *Content, typing bool) {
	c, reacting := w.content, old != nil && time.Since(s.actedAt) < reactionTime
	for b := len(c.blocks) - 1; b > 0 && b >= c.firstOpen; b-- {
		if c.layer(b) == nil {
			continue
		}
		isNew := old == nil
		if old != nil {
			_, known := old.blockOf(c.layerID(b))
			isNew = !known
		}
		modal := c.layer(b).Modal
		askedFor := isNew && reacting && !typing
		opened := askedFor && c.hasControls(b) && !isTipOrToast(c.layer(b).Node)
		if modal && w.cursor.block < b || opened {
			w.enter(b)
			return
		}
	}
	if item, found := s.newMenuItem(w, old); found && reacting && !typing {
		w.jump(item.cursor())
		return
	}
	n := c.Focused()
	if n == nil || old == nil {
		return
	}
	before := old.Focused()
	moved := before == nil || before.ID != n.ID
	byAction := reacting && moved
	offered := byAction && TakesText(n) && n.ID != s.acted
	if typing || offered && !s.strayed {
		w.followCaret(n)
	}
}

// isTipOrToast reports whether a layer is a tip or a toast, which nobody has asked to work in.
func isTipOrToast(layer *dom.Node) bool {
	tells := func(n *dom.Node) bool { return slices.Contains([]string{"tooltip", "alert", "status"}, n.Role) }
	for n := range layer.All() {
		if n.Has(dom.Control) || tells(n) {
			return tells(n)
		}
	}
	return false
}

// newMenuItem finds the first item of a menu that has opened in the page's own flow, from the control under the cursor.
func (s *places) newMenuItem(w *window, old *Content) (control, bool) {
	n := w.cursor.control
	onOpener := n != nil && n.ID == s.acted && n.Has(dom.Expandable)
	if old == nil || !onOpener {
		return control{}, false
	}
	for _, c := range w.content.controls {
		if _, known := old.byID[c.node.ID]; !known && (strings.HasPrefix(c.node.Role, "menuitem") || c.node.Role == "option") {
			return c, true
		}
	}
	return control{}, false
}

func (c *Content) hasControls(block int) bool {
	return slices.ContainsFunc(c.controls, func(control control) bool { return c.within(control.block, block) })
}

// enter puts the cursor in a layer. In a dialog it takes no button, which a second Enter would press unseen.
func (w *window) enter(block int) {
	c := w.content
	layer := c.layer(block)
	if top := w.origins[block].line; top < w.top || top+len(layer.Lines) > w.top+w.height {
		w.scrollTo(min(top-2, top+len(layer.Lines)-w.height))
	}
	isDialog := layer.Modal || strings.HasSuffix(layer.Node.Role, "dialog")
	for _, wanted := range []func(*dom.Node) bool{
		func(n *dom.Node) bool { return n.Has(dom.Focused) && (!isDialog || IsField(n)) },
		func(n *dom.Node) bool { return !isDialog && !n.Has(dom.Disabled) },
	} {
		if at := slices.IndexFunc(c.controls, func(k control) bool { return c.within(k.block, block) && wanted(k.node) }); at >= 0 {
			w.jump(c.controls[at].cursor())
			return
		}
	}
	to := cursor{spot: spot{block: block}}
	for y, line := range layer.Lines {
		if at := slices.IndexFunc(line, func(s layout.Span) bool { return isStop(s) && s.Control == nil }); at >= 0 {
			to.line, to.col = y, line[at].Col
			break
		}
	}
	w.jump(to)
}

// followCaret keeps the cursor on the page's focus, and its caret in sight.
func (w *window) followCaret(n *dom.Node) {
	c, found := w.content.control(n.ID)
	if !found {
		return
	}
	to, caret := c.cursor(), w.content.blocks[c.block].Caret
	if caret != nil {
		to.line, to.col = caret.Line, caret.Col
	}
	w.jump(to)
	if caret != nil {
		w.revealSideways(layout.Span{Col: caret.Col, Width: 1, Region: caret.Region})
	}
}
