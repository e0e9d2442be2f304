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
	inLongList := n.Parent != nil && len(n.Parent.Children) >= manyChildren
	if f.size >= manyBoxes || f.size > 1 && inLongList {
		s.known[n] = f
	}
	return f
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
		if isTicked := field.Type == "checkbox" || field.Type == "radio"; isTicked || field.Type == "file" && s.isHidden[field] {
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
	isSliver := n.Box.W <= 2*cellPixels || n.Box.H <= slack || n.Parent.Box.W <= cellPixels
	isClippedLine := n.Has(dom.Editable) && n.Box.H <= 2*linePixels && n.Style.Clips
	tiny := isSliver || isClippedLine
	for around := n.Parent; tiny && around != nil && around.Parent != nil; around = around.Parent {
		if !couldHoldText(around) {
			continue
		}
		if holdsOtherEditor(around, n) {
			break
		}
		return around
	}
	return nil
}

func couldHoldText(n *dom.Node) bool { return n.Box.W >= largeImage && n.Box.H >= linePixels/2 }

// holdsOtherEditor tells that a hidden field is only a helper of rich text, as for its clipboard.
func holdsOtherEditor(around, field *dom.Node) bool {
	for n := range around.All() {
		if isEditor := n.Has(dom.Editable) && !n.Has(dom.Unseen); isEditor && n != field && couldHoldText(n) {
			return true
		}
	}
	return false
}

func isDialog(n *dom.Node) bool { return n.Role == "dialog" || n.Role == "alertdialog" }

func isPopup(n *dom.Node) bool { return n.Role == "menu" || n.Role == "listbox" || n.Role == "tooltip" }
