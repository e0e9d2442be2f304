package layout

import (
	"slices"

	"cic/session/browser/dom"
)

// survey is what has to be known of the whole page before any part of it is built.
type survey struct {
	layers []foundLayer
	// footers are fixed to the bottom of the window, and follow the rest of the page.
	footers []*dom.Node
	// isLayer holds both, which the flow leaves out.
	isLayer map[*dom.Node]bool
	// labelled gives the checkbox, radio button or file input that a label operates.
	labelled map[*dom.Node]*dom.Node
	hasLabel map[*dom.Node]bool
	// isHidden holds the fields that cannot be seen, so that their labels have to show their state.
	isHidden map[*dom.Node]bool
	// editors gives the hidden field of each editor that draws its own text.
	editors       map[*dom.Node]*dom.Node
	isEditorInput map[*dom.Node]bool
	// omitted holds what the article mode leaves out.
	omitted map[*dom.Node]bool
}

type foundLayer struct {
	node  *dom.Node
	modal bool
}

type surveyor struct {
	survey
	root     *dom.Node
	viewport rect
	// known holds the facts of large elements, which may be from an earlier version of the document.
	known map[*dom.Node]facts
	// reaches holds those of the children of long lists, in the page.
	reaches map[*dom.Node][]rect
	// positions is in the order in which the browser paints them.
	positions []*dom.Node
	labels    []*dom.Node
	fields    map[int64]*dom.Node
}

// facts let a survey pass an element by.
type facts struct {
	// reach bounds the boxes in it, from its own corner.
	reach rect
	// plain says that it has no field, no label and nothing positioned in it.
	plain bool
	size  int
}

func (s *surveyor) factsOf(n *dom.Node) facts {
	if len(n.Children) > 0 {
		if f, known := s.known[n]; known {
			return f
		}
	}
	f := facts{reach: rectOf(n), size: 1}
	takesInput := isControl(n) && (isField(n) || n.Has(dom.Multiline))
	f.plain = n.Tag == "" || !slices.Contains([]bool{takesInput, n.For != 0, isOutOfFlow(n), isDialog(n)}, true)
	for _, child := range n.Children {
		inner := s.factsOf(child)
		f.reach, f.plain, f.size = f.reach.union(inner.reach.moved(child.Box.X, child.Box.Y)), f.plain && inner.plain, f.size+inner.size
	}
	f.reach = f.reach.moved(-n.Box.X, -n.Box.Y)
	if f.size >= manyBoxes || f.size > 1 && n.Parent != nil && len(n.Parent.Children) >= manyChildren {
		s.known[n] = f
	}
	return f
}

func isOutOfFlow(n *dom.Node) bool {
	return n.Style.Position == "absolute" || n.Style.Position == "fixed"
}

func surveyOf(root *dom.Node, viewport rect, known map[*dom.Node]facts) survey {
	type set = map[*dom.Node]bool
	s := surveyor{viewport: viewport, known: known, reaches: map[*dom.Node][]rect{}, fields: map[int64]*dom.Node{}}
	s.survey = survey{isLayer: set{}, hasLabel: set{}, isHidden: set{}, isEditorInput: set{}, labelled: map[*dom.Node]*dom.Node{}, editors: map[*dom.Node]*dom.Node{}}
	s.factsOf(root)
	s.visit(root, false)
	sortByPaintOrder(s.positions)
	s.root = root
	for _, label := range s.labels {
		field := s.fields[label.For]
		if field == nil {
			continue
		}
		s.hasLabel[field] = true
		if field.Type == "checkbox" || field.Type == "radio" || field.Type == "file" && s.isHidden[field] {
			s.labelled[label] = field
		}
	}
	s.findLayers()
	return s.survey
}

func (s *surveyor) visit(n *dom.Node, positioned bool) {
	if len(n.Children) > 0 && s.known[n].plain {
		return
	}
	if isControl(n) && isField(n) {
		s.fields[n.ID] = n
	}
	if n.Has(dom.Unseen) {
		s.noteHidden(n)
		return
	}
	if n.Tag == "" {
		return
	}
	if n.For != 0 && n.Box.H > 0 && !n.Has(dom.Invisible) {
		s.labels = append(s.labels, n)
	}
	if editor := editorAround(n); editor != nil {
		s.editors[editor], s.isEditorInput[n] = n, true
		return
	}
	own := isOutOfFlow(n)
	if own || positioned && isDialog(n) {
		s.positions = append(s.positions, n)
	}
	for _, child := range n.Children {
		s.visit(child, positioned || own)
	}
}

func (s *surveyor) noteHidden(n *dom.Node) {
	for inner := range n.All() {
		if isControl(inner) && isField(inner) {
			s.fields[inner.ID], s.isHidden[inner] = inner, true
		}
	}
}

// editorAround returns the editor that a field takes the keys for, if the field is too small to be used itself.
func editorAround(n *dom.Node) *dom.Node {
	if !isControl(n) || !n.Has(dom.Multiline) || n.Style.Position != "absolute" {
		return nil
	}
	tiny := n.Box.W <= 2*cellPixels || n.Box.H <= 2 || n.Parent.Box.W <= cellPixels || n.Has(dom.Editable) && n.Box.H <= 2*linePixels && n.Style.Clips
	for around := n.Parent; tiny && around != nil && around.Parent != nil; around = around.Parent {
		if around.Box.W < largeImage || around.Box.H < linePixels/2 {
			continue
		}
		if holdsOtherEditor(around, n) {
			break
		}
		return around
	}
	return nil
}

// holdsOtherEditor tells that a hidden field is only a helper of rich text, as for its clipboard.
func holdsOtherEditor(around, field *dom.Node) bool {
	for n := range around.All() {
		if n != field && n.Has(dom.Editable) && !n.Has(dom.Unseen) && n.Box.W >= largeImage && n.Box.H >= linePixels/2 {
			return true
		}
	}
	return false
}

func isDialog(n *dom.Node) bool { return n.Role == "dialog" || n.Role == "alertdialog" }

func isPopup(n *dom.Node) bool { return n.Role == "menu" || n.Role == "listbox" || n.Role == "tooltip" }

func contains(outer, n *dom.Node) bool {
	for n != nil && n != outer {
		n = n.Parent
	}
	return n != nil
}

// These bound the search for what covers what, on pages that position everything. What is past them stays in the flow.
const (
	maxCoverTests = 200
	maxLayers     = 16
)

func (s *surveyor) findLayers() {
	var backdrop *dom.Node
	tests := 0
	for _, n := range s.positions {
		if s.inEditor(n) || len(s.layers) > 0 && isOnlyContent(n, s.layers[len(s.layers)-1].node) {
			continue
		}
		if alpha := n.Style.Background & 255; s.fillsWindow(n) && alpha > 16 && alpha < 250 && !n.Has(dom.Invisible) {
			backdrop = n
		}
		face := surface(n)
		found := foundLayer{node: n, modal: n.Has(dom.Modal)}
		switch {
		case n.Has(dom.Invisible):
			continue
		case n.Has(dom.Popup) || isDialog(n):
			found.modal = found.modal || backdrop != nil
		case n.Style.Position == "fixed" && backdrop == nil && s.isDocked(n) && n.Box.Y > s.viewport.height()/2:
			s.footers, s.isLayer[n] = append(s.footers, n), true
			continue
		case len(s.layers) >= maxLayers, face == nil || face.Box.H < linePixels*3/2 && !isPopup(face):
			continue
		case backdrop != nil && (n.Style.Position == "fixed" || contains(backdrop, n)) && !s.underModal(n):
			found.modal = true
		case s.isDocked(n):
			continue
		case (face.Style.Shadow || isPopup(face)) && (n.Style.Position == "fixed" || sticksOut(face, n.Parent)):
		case tests < maxCoverTests:
			tests++
			if !s.covers(n, face) {
				continue
			}
			found.modal = s.fillsWindow(face)
		default:
			continue
		}
		s.layers, s.isLayer[n] = append(s.layers, found), true
	}
}

func (s *surveyor) inEditor(n *dom.Node) bool {
	for ; n != nil && len(s.editors) > 0; n = n.Parent {
		if s.editors[n] != nil {
			return !isPopup(n)
		}
	}
	return false
}

func (s *surveyor) underModal(n *dom.Node) bool {
	return slices.ContainsFunc(s.layers, func(l foundLayer) bool { return l.modal && contains(l.node, n) })
}

// isOnlyContent reports whether a layer holds nothing but n.
func isOnlyContent(n, layer *dom.Node) bool {
	for layer != nil && layer != n {
		layer = onlyChild(layer)
	}
	return layer != nil
}

func onlyChild(n *dom.Node) (only *dom.Node) {
	for _, child := range n.Children {
		if child.Has(dom.Unseen) || len(child.Children) == 0 && !isControl(child) && (child.Tag != "" || child.Box.W == 0) {
			continue
		}
		if only != nil {
			return nil
		}
		only = child
	}
	return only
}

// surface finds the box that a positioned element is seen as: itself or all its content, if that hides what is behind.
func surface(n *dom.Node) *dom.Node {
	for ; n != nil && n.Tag != ""; n = onlyChild(n) {
		if len(n.Children) > 0 && (opaque(n.Style.Background) || isPopup(n) || isDialog(n)) {
			return n
		}
	}
	return nil
}

func (s *surveyor) fillsWindow(n *dom.Node) bool {
	return n.Box.W >= s.viewport.width()*9/10 && n.Box.H >= s.viewport.height()*9/10
}

// isDocked tells a bar or a side panel that runs along an edge of the window.
func (s *surveyor) isDocked(n *dom.Node) bool {
	own := rectOf(n)
	across := own.width() >= s.viewport.width()*2/3 && (own.top <= 0 || abs(own.bottom-s.viewport.bottom) <= 2)
	down := own.height() >= s.viewport.height()*2/3 && (own.left <= 0 || abs(own.right-s.viewport.right) <= 20)
	return (across || down) && !s.fillsWindow(n)
}

func sticksOut(n, parent *dom.Node) bool {
	return rectOf(n).intersect(rectOf(parent)).height() < n.Box.H-8 || parent.Parent == nil
}

// covers reports whether a positioned element hides a good part of some text or field that is not its own.
func (s *surveyor) covers(n, face *dom.Node) bool {
	const far = 1 << 30
	own := rectOf(face)
	var search func(other *dom.Node, clip rect) bool
	search = func(other *dom.Node, clip rect) bool {
		if other == n || other.Has(dom.Unseen) || s.isLayer[other] && !contains(other, n) {
			return false
		}
		if other.Tag == "" || isField(other) {
			if seen := rectOf(other).intersect(clip); hidesMuch(own, seen) && paintedOver(n, other) {
				return true
			}
		}
		if other.Content != (dom.Rect{}) || isFrame(other) {
			clip = clip.intersect(rectOf(other))
		}
		return slices.ContainsFunc(s.childrenNear(other, own), func(child *dom.Node) bool { return search(child, clip) })
	}
	return face.Box.H >= 2*linePixels+4 && search(s.root, rect{-far, -far, far, far})
}

func hidesMuch(cover, seen rect) bool {
	both := cover.intersect(seen)
	return !seen.empty() && both.width() >= min(seen.width(), 3*cellPixels) && both.height() >= min(seen.height(), linePixels)*2/3
}

// childrenNear leaves out those of a long list that have nothing in an area.
func (s *surveyor) childrenNear(n *dom.Node, area rect) (near []*dom.Node) {
	if len(n.Children) < manyChildren {
		return n.Children
	}
	reaches := s.reaches[n]
	if reaches == nil {
		for _, child := range n.Children {
			reaches = append(reaches, s.factsOf(child).reach.moved(child.Box.X, child.Box.Y))
		}
		s.reaches[n] = reaches
	}
	for i, reach := range reaches {
		if !reach.intersect(area).empty() {
			near = append(near, n.Children[i])
		}
	}
	return near
}
