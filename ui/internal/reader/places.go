package reader

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/browser/dom"
	"cic/ui/internal/layout"
	"cic/ui/internal/picture"
)

const (
	// reactionTime is how long after an action whatever appears is taken for its result.
	reactionTime = 3 * time.Second
	mostPlaces   = 2000
	mostOpened   = 20_000
)

// places keeps the reader's place while the page changes, and for when they come back to it.
type places struct {
	// visited holds where the reader was in each entry of each tab's history.
	visited map[string]place
	// arrive, if set, finds the place to start at. It runs on each reading until the user moves, since a page comes in parts.
	arrive func()
	// acted is the ID of the control that was last acted on, or 0 if an action had none.
	acted   int64
	actedAt time.Time
	// openedBy gives the control whose action made a control or a layer appear.
	openedBy map[int64]int64
	// form is the ID of the form that was last filled in.
	form int64
}

func (s *places) settle() { s.arrive = nil }

// place is where the reader is, told by what is there and not by its line.
type place struct {
	url    string
	cursor mark
	// row is the cursor's in the pane.
	row int
	// sights holds some of the text in sight, in case what the cursor is on goes.
	sights []mark
	top    int
}

// mark describes a span.
type mark struct {
	spot
	layer, node int64
	text        string
	// control is nil for text. down counts the lines from its first to the mark.
	control *controlMark
	down    int
}

type controlMark struct {
	id         int64
	role, name string
}

// Acted notes that the user has acted on a control, or with no ref on the page, so that what opens next is taken for
// the result.
func (p *Pane) Acted(ref string) {
	p.places.acted, p.places.actedAt = 0, time.Now()
	if p.content == nil || ref == "" {
		return
	}
	n := p.content.Control(ref)
	if n == nil {
		return
	}
	p.places.settle()
	p.places.acted = n.ID
	if form := formOf(n); form != nil && IsField(n) {
		p.places.form = form.ID
	}
}

func formOf(n *dom.Node) *dom.Node {
	return ancestor(n, func(a *dom.Node) bool { return a.Tag == "form" || a.Role == "form" || a.Role == "dialog" })
}

func entryOf(c *Content) string { return fmt.Sprint(c.Doc.Tab.ID, " ", c.Doc.Entry) }

// Clear leaves the page, and keeps the place in it.
func (p *Pane) Clear() {
	if p.content != nil {
		p.remember()
	}
	p.window = window{width: p.width, height: p.height}
	p.search, p.selection, p.Images = search{}, nil, nil
	p.labels.Clear()
}

func (p *Pane) remember() {
	if p.places.visited == nil || len(p.places.visited) > mostPlaces {
		p.places.visited = map[string]place{}
	}
	if _, known := p.places.visited[entryOf(p.content)]; !known || p.places.arrive == nil {
		p.places.visited[entryOf(p.content)] = p.place()
	}
}

// Show replaces the page. The line being read stays where it is, unless the tab has gone elsewhere.
func (p *Pane) Show(c *Content) {
	old := p.content
	sameDocument := old != nil && old.Doc.Tab.ID == c.Doc.Tab.ID && old.Doc.Key == c.Doc.Key
	sameEntry := sameDocument && old.Doc.Entry == c.Doc.Entry
	var was place
	if old != nil {
		was = p.place()
	}
	if !sameDocument {
		p.Clear()
		p.floats, p.aside, p.offsets = map[int64]int{}, map[int64]bool{}, map[int64]int{}
		p.Images, p.places.openedBy, p.places.acted, p.places.form = map[int64]*picture.Image{}, map[int64]int64{}, 0, 0
		old = nil
	} else if !sameEntry {
		p.remember()
	}
	p.content, p.cursor, p.selection = c, cursor{}, nil
	p.labels.Clear()
	for id := range p.floats {
		if _, open := c.blockOf(id); !open {
			delete(p.floats, id)
		}
	}
	p.arrange()
	if !sameEntry {
		p.places.arrive = p.arrival(old)
	}
	if sameDocument {
		p.keep(was, old)
	}
	if p.Typing && sameEntry {
		p.places.settle()
	}
	if p.places.arrive != nil {
		clear(p.floats)
		p.places.arrive()
		clear(p.floats) // they go where the reader now is
		p.arrange()
	}
	p.greet(old)
	p.search.refresh(c)
}

// arrival chooses how to find the first place in a new entry of the history. from is set if the document is the same.
func (p *Pane) arrival(from *Content) func() {
	url := p.content.Doc.Tab.URL
	if saved, known := p.places.visited[entryOf(p.content)]; known && saved.url == url {
		return func() { p.restore(saved) }
	}
	_, fragment, _ := strings.Cut(url, "#")
	_, anchored := p.content.page.Anchor(fragment)
	isRoute := strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
	if from != nil && pathOf(from.Doc.Tab.URL) == pathOf(url) && !isRoute && (fragment == "" || !anchored) {
		return nil // the page has only noted its state in the address
	}
	fresh := time.Since(p.places.actedAt) > reactionTime
	return func() {
		if fragment == "" || !p.showAnchor(fragment) {
			p.startAtMain()
			// After an action, a second Enter must not press whatever the next page starts with.
			if n := p.content.spanAt(p.cursor.spot).Control; n != nil && (fresh || TakesText(n)) {
				p.cursor.control = n
			}
		}
	}
}

func pathOf(url string) string { return url[:strings.IndexAny(url+"?", "?#")] }

func (w *window) startAtMain() {
	line := w.content.page.Main()
	w.openAt(line, func(n *dom.Node) bool { return n.Role == "main" })
	if line < w.height/2 {
		w.top = 0
	}
	if n := w.content.Focused(); n != nil && TakesText(n) {
		if c, _ := w.content.control(n.ID); w.row(c.spot) >= w.top && w.row(c.spot) < w.top+w.height {
			w.jump(c.cursor())
		}
	}
}

func (w *window) place() place {
	here := place{url: w.content.Doc.Tab.URL, cursor: w.mark(w.cursor), row: w.row(w.cursor.spot) - w.top, top: w.top}
	for line := w.top; line < w.top+w.height && len(here.sights) < 4; line += max(1, w.height/6) {
		for _, s := range w.content.line(0, line) {
			if !s.Decoration && s.Node != nil {
				here.sights = append(here.sights, w.mark(cursor{spot: spot{0, line, s.Col}}))
				break
			}
		}
	}
	return here
}

func (w *window) mark(at cursor) mark {
	s := w.content.spanAt(at.spot)
	m := mark{spot: at.spot, layer: w.content.layerID(at.block), text: s.Text}
	if s.Node != nil {
		m.node = s.Node.ID
	}
	if n := at.control; n != nil {
		c, _ := w.content.control(n.ID)
		m.control, m.down = &controlMark{n.ID, n.Role, n.Name}, at.line-c.line
	}
	return m
}

// find looks for a marked span, outwards from where it was. With byID, it must be of the same element.
func (c *Content) find(m mark, byID, byText bool) (at spot, s layout.Span, found bool) {
	block, open := c.blockOf(m.layer)
	if !open || m.node == 0 {
		return at, s, false
	}
	for distance := range max(m.line+1, len(c.blocks[block].Lines)-m.line) {
		for _, line := range [2]int{m.line + distance, m.line - distance} {
			for _, s := range c.line(block, line) {
				if s.Node != nil && isStop(s) && (!byID || s.Node.ID == m.node) && (!byText || s.Text == m.text) {
					return spot{block, line, s.Col}, s, true
				}
			}
		}
	}
	return at, s, false
}

// locate finds marked text in a later reading of the same document: the same words of the same element, else the
// element, else the words, as when a page has drawn itself anew.
func (c *Content) locate(m mark) (spot, bool) {
	for _, by := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		if at, _, found := c.find(m, by[0], by[1]); found {
			return at, true
		}
	}
	return spot{}, false
}

// same finds the control that a mark is on. Another bridge may have given its ref to something else.
func (c *Content) same(m *controlMark) (control, bool) {
	now, found := c.control(m.id)
	if found && c.Lifted() {
		found = now.node.Role == m.role && (now.node.Name == m.name || IsField(now.node))
	}
	return now, found
}

// keep puts the cursor and the window back after the document has changed.
func (p *Pane) keep(was place, old *Content) {
	c, m := p.content, was.cursor
	to, found := cursor{}, false
	if m.control == nil {
		to.spot, found = c.locate(m)
	} else if now, stays := c.same(m.control); stays {
		to, found = now.cursor(), true
		for _, s := range c.line(now.block, now.line+m.down) {
			if m.down > 0 && s.Control == now.node {
				to.line, to.col = now.line+m.down, s.Col
				break
			}
		}
	}

	top := was.top
	if _, floating := p.floats[m.layer]; found && !floating {
		top = p.row(to.spot) - was.row
	} else {
		for _, sight := range was.sights {
			if at, seen := c.locate(sight); seen {
				top += at.line - sight.line
				break
			}
		}
	}
	for id, line := range p.floats {
		p.floats[id] = max(0, line+top-was.top)
	}
	p.arrange()
	p.scrollTo(top)
	p.noteOpened(old)

	if opener, known := p.opener(m); !found && known {
		p.jump(opener.cursor())
		return
	}
	p.cursor = to
	if !found {
		p.restOnText(p.top + was.row)
	}
}

// noteOpened records which action the controls and layers that are new have come from.
func (p *Pane) noteOpened(old *Content) {
	s := &p.places
	if s.acted == 0 || time.Since(s.actedAt) > reactionTime {
		return
	}
	if len(s.openedBy) > mostOpened {
		clear(s.openedBy)
	}
	for id := range p.content.byID {
		if _, known := old.byID[id]; !known && id != s.acted {
			s.openedBy[id] = s.acted
		}
	}
	for _, layer := range p.content.page.Layers {
		if _, known := old.blockOf(layer.Node.ID); !known {
			s.openedBy[layer.Node.ID] = s.acted
		}
	}
}

// opener finds the control that opened what a mark is on, or what opened that.
func (p *Pane) opener(m mark) (control, bool) {
	if _, open := p.content.blockOf(m.layer); open && m.layer != 0 {
		return control{}, false
	}
	id := m.layer
	if id == 0 && m.control != nil {
		id = m.control.id
	}
	const deepestMenu = 8
	for range deepestMenu {
		id = p.places.openedBy[id]
		if c, found := p.content.control(id); found && !p.content.Lifted() {
			return c, true
		}
	}
	return control{}, false
}

// restOnText puts the cursor on the text that is nearest to a line, and on no control.
func (w *window) restOnText(row int) {
	block := w.content.firstOpen
	w.cursor = cursor{spot: spot{block, max(0, min(row-w.origins[block].line, len(w.content.blocks[block].Lines)-1)), 0}}
	for distance := range w.height {
		for _, near := range [2]int{row - distance, row + distance} {
			texts := slices.DeleteFunc(w.stops(near), func(s stop) bool { return s.Control != nil })
			if len(texts) > 0 && near >= w.top && near < w.top+w.height {
				w.rest(nearest(texts, w.goal))
				return
			}
		}
	}
}

// restore returns to a place in an entry of the history, whose document may have been loaded again.
func (p *Pane) restore(saved place) {
	m := saved.cursor
	at, s, found := p.content.find(m, false, true)
	if !found {
		p.scrollTo(saved.top)
		p.restOnText(p.top + saved.row)
		return
	}
	p.cursor = cursor{spot: at}
	if n := s.Control; n != nil && m.control != nil && n.Role == m.control.role && n.Name == m.control.name {
		p.cursor.control = n
	}
	p.scrollTo(p.row(at) - saved.row)
	p.goal = p.column(at)
}

// greet moves the cursor to a dialog or a menu that has just opened, or to a field that an action has focused.
func (p *Pane) greet(old *Content) {
	c, reacting := p.content, old != nil && time.Since(p.places.actedAt) < reactionTime
	for b := len(c.blocks) - 1; b > 0 && b >= c.firstOpen; b-- {
		isNew := old == nil
		if old != nil {
			_, known := old.blockOf(c.layerID(b))
			isNew = !known
		}
		modal := c.layer(b).Modal
		if modal && p.cursor.block < b || isNew && reacting && !p.Typing && c.hasControls(b) {
			p.enter(b)
			return
		}
	}
	if item, found := p.newMenuItem(old); found && reacting && !p.Typing {
		p.jump(item.cursor())
		return
	}
	n := c.Focused()
	if n == nil || old == nil {
		return
	}
	before := old.Focused()
	moved := before == nil || before.ID != n.ID
	if p.Typing || reacting && moved && TakesText(n) && n.ID != p.places.acted && p.cursor.control != nil && p.cursor.control.ID == p.places.acted {
		p.followCaret(n)
	}
}

// newMenuItem finds the first item of a menu that has opened in the page's own flow, from the control under the cursor.
func (p *Pane) newMenuItem(old *Content) (control, bool) {
	if n := p.cursor.control; old == nil || n == nil || n.ID != p.places.acted || !n.Has(dom.Expandable) {
		return control{}, false
	}
	for _, c := range p.content.controls {
		if _, known := old.byID[c.node.ID]; !known && (strings.HasPrefix(c.node.Role, "menuitem") || c.node.Role == "option") {
			return c, true
		}
	}
	return control{}, false
}

func (c *Content) hasControls(block int) bool {
	return slices.ContainsFunc(c.controls, func(control control) bool { return control.block == block })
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
		if at := slices.IndexFunc(c.controls, func(c control) bool { return c.block == block && wanted(c.node) }); at >= 0 {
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
