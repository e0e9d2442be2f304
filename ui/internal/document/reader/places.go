package reader

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/browser/dom"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/document/layout"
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
	// strayed says that the user has moved the cursor since, from where it was left.
	strayed bool
	left    spot
	// openedBy gives the control whose action made a control or a layer appear.
	openedBy map[int64]int64
	// form is the ID of the form that was last filled in.
	form int64
}

func (s *places) settle() { s.arrive = nil }

// Acted notes that the user has acted on a control, or with no ref on the page, so that what opens next is taken for
// the result.
func (p *Pane) Acted(ref string) {
	p.places.acted, p.places.actedAt, p.places.strayed, p.places.left = 0, time.Now(), false, p.cursor.spot
	if p.content == nil || ref == "" {
		return
	}
	n := p.content.Control(ref)
	if n == nil {
		return
	}
	p.places.settle()
	p.places.acted, p.places.strayed = n.ID, p.cursor.control != n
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
		p.places.remember(&p.window)
	}
	p.window = window{viewport: viewport{width: p.width, height: p.height}}
	p.search, p.selection, p.Images, p.suggester = search{}, nil, nil, suggester{}
	p.labels.Clear()
}

func (s *places) remember(w *window) {
	if s.visited == nil || len(s.visited) > mostPlaces {
		s.visited = map[string]place{}
	}
	if _, known := s.visited[entryOf(w.content)]; !known || s.arrive == nil {
		s.visited[entryOf(w.content)] = w.place()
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
		p.places.strayed = p.places.strayed || p.cursor.spot != p.places.left
	}
	if !sameDocument {
		p.Clear()
		p.floats, p.aside, p.offsets, p.scrolls = map[int64]int{}, map[int64]bool{}, map[int64]int{}, map[int64]scrolling{}
		p.Images, p.places.openedBy, p.places.acted, p.places.form = map[int64]*picture.Image{}, map[int64]int64{}, 0, 0
		p.pictured, old = map[int64]string{}, nil
	} else if !sameEntry {
		p.places.remember(&p.window)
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
		p.places.arrive = p.places.arrival(&p.window, old)
	}
	if sameDocument {
		p.places.keep(&p.window, was, old)
	}
	followsEnd := sameEntry && was.atEnd && !p.Typing
	if followsEnd && !old.Doc.Loading && !old.Doc.Cut {
		p.places.followEnd(&p.window, was, p.lazyLoader)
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
	if c.settled() {
		p.places.settle()
	}
	p.places.focusOpened(&p.window, old, p.Typing)
	p.places.left = p.cursor.spot
	if !sameDocument { // what comes later in a new page is no answer to the action
		p.places.actedAt = time.Time{}
	}
	p.suggester.find(&p.window, p.Typing)
	p.search.refresh(c)
}

// arrival chooses how to find the first place in a new entry of the history. from is set if the document is the same.
func (s *places) arrival(w *window, from *Content) func() {
	url := w.content.Doc.Tab.URL
	if saved, known := s.visited[entryOf(w.content)]; known && saved.url == url {
		return func() { w.restore(saved) }
	}
	_, fragment, _ := strings.Cut(url, "#")
	_, anchored := w.content.page.Anchor(fragment)
	isRoute := strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
	samePage := from != nil && pathOf(from.Doc.Tab.URL) == pathOf(url) && !isRoute
	if samePage && (fragment == "" || !anchored) {
		return nil // the page has only noted its state in the address
	}
	fresh := time.Since(s.actedAt) > reactionTime
	return func() {
		if fragment == "" || !w.showAnchor(fragment) {
			w.startAtMain()
			// After an action, a second Enter must not press whatever the next page starts with.
			if n := w.content.spanAt(w.cursor.spot).Control; n != nil && (fresh || TakesText(n)) {
				w.cursor.control = n
			}
		}
	}
}

func pathOf(url string) string { return url[:strings.IndexAny(url+"?", "?#")] }

func (w *window) startAtMain() {
	main := w.content.page.Main()
	// A panel starts where the browser has it.
	for w.content.panel(main.Part) != nil {
		main = layout.Place{Part: w.content.blocks[main.Part].In, Line: w.content.panel(main.Part).Line}
	}
	w.openAt(main, func(n *dom.Node) bool { return n.Role == "main" })
	if inMain := w.firstStopOfMain(main.Line); inMain.Node != nil {
		w.jump(cursor{spot: inMain.at})
	}
	if main.Line < w.height/2 {
		w.top = 0
	}
	if n := w.content.Focused(); n != nil && TakesText(n) {
		c, _ := w.content.control(n.ID)
		if row := w.row(c.spot); row >= w.top && row < w.top+w.height && w.isOpen(c.block) {
			w.jump(c.cursor())
		}
	}
}

// firstStopOfMain finds where to start on the first lines of the main content, if those belong to panels or folds.
func (w *window) firstStopOfMain(line int) stop {
	if s := w.content.spanAt(w.cursor.spot); s.Node != nil && !s.Fold {
		return stop{}
	}
	for row := line; row < line+w.height/2; row++ {
		if stops := slices.DeleteFunc(w.stops(row), func(s stop) bool { return s.Fold }); len(stops) > 0 {
			return slices.MaxFunc(stops, func(a, b stop) int { return w.content.blocks[a.at.block].Width - w.content.blocks[b.at.block].Width })
		}
	}
	return stop{}
}

// keep puts the cursor and the window back after the document has changed.
func (s *places) keep(w *window, was place, old *Content) {
	c, m := w.content, was.cursor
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

	if found {
		to = w.keepInPanel(to, m)
		w.cursor = to
	}
	top := was.top
	if _, floating := w.floats[m.layer]; found && !floating {
		top = w.row(to.spot) - was.row
	} else {
		for _, sight := range was.sights {
			if at, seen := c.locate(sight); seen && at.block == 0 {
				top += at.line - sight.line
				break
			}
		}
	}
	for id, line := range w.floats {
		w.floats[id] = max(0, line+top-was.top)
	}
	w.arrange()
	w.scrollTo(top)
	s.noteOpened(w, old)

	if opener, known := s.opener(w, m); !found && known {
		w.jump(opener.cursor())
		return
	}
	w.cursor = to
	if !found {
		w.restOnText(w.top + was.row)
	}
}

// keepInPanel scrolls a panel so that the cursor's line stays on its row. In one that follows its end, as a chat
// does, it is the cursor that stays in sight, unless it holds a control.
func (w *window) keepInPanel(to cursor, was mark) cursor {
	if !w.content.scrolls(to.block) {
		return to
	}
	w.cursor = to
	panel := w.content.panel(to.block)
	first, last := w.scrollOf(panel), len(panel.Lines)-panel.Height
	follows := was.panelAtEnd && first == last && panel.Node.Content.Y > 0
	switch {
	case follows && to.line >= first:
	case follows && to.control == nil:
		w.restInPanel(to.block, first+was.panelRow, 1)
		w.cursor.control = nil
	case was.panel == panel.Node.ID:
		w.scrollPanel(to.block, to.line-was.panelRow-first)
	default:
		w.revealInPanels()
	}
	return w.cursor
}

// followEnd keeps the end of a growing page in sight, as a chat does.
func (s *places) followEnd(w *window, was place, pulled lazyLoader) {
	end := w.length() - w.height
	// What the reader has asked for, such as the next part of an endless list, is read from its start.
	asked := min(time.Since(s.actedAt), time.Since(pulled.at)) < reactionTime && end-w.top > w.height/2
	midway := time.Since(pulled.at) < reactionTime && !pulled.toEnd // in a virtual list
	losesCursor := w.row(w.cursor.spot) < end
	holdsCursor := w.cursor.block > 0 || w.cursor.control != nil && !was.onLastLine
	wouldLoseCursor := losesCursor && holdsCursor
	readerScrolled := asked || midway
	if end <= w.top || readerScrolled || wouldLoseCursor {
		return
	}
	w.scrollTo(end)
	inField := w.cursor.control != nil && IsField(w.cursor.control)
	switch {
	case was.onLastLine && (losesCursor || !inField):
		w.restOnText(w.length() - 1)
	case losesCursor:
		w.restOnText(w.top)
	}
}

// noteOpened records which action the controls and layers that are new have come from.
func (s *places) noteOpened(w *window, old *Content) {
	if s.acted == 0 || time.Since(s.actedAt) > reactionTime {
		return
	}
	if len(s.openedBy) > mostOpened {
		clear(s.openedBy)
	}
	for id := range w.content.byID {
		if _, known := old.byID[id]; !known && id != s.acted {
			s.openedBy[id] = s.acted
		}
	}
	for _, layer := range w.content.page.Layers {
		if _, known := old.blockOf(layer.Node.ID); !known {
			s.openedBy[layer.Node.ID] = s.acted
		}
	}
}

// opener finds the control that opened what a mark is on, or what opened that.
func (s *places) opener(w *window, m mark) (control, bool) {
	if _, open := w.content.blockOf(m.layer); open && m.layer != 0 {
		return control{}, false
	}
	id := m.layer
	if id == 0 && m.control != nil {
		id = m.control.id
	}
	const deepestMenu = 8
	for range deepestMenu {
		id = s.openedBy[id]
		if c, found := w.content.control(id); found && !w.content.Lifted() {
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
func (w *window) restore(saved place) {
	m := saved.cursor
	at, s, found := w.content.find(m, false, true)
	if !found {
		w.scrollTo(saved.top)
		w.restOnText(w.top + saved.row)
		return
	}
	w.cursor = cursor{spot: at}
	n := s.Control
	bothControls := n != nil && m.control != nil
	if bothControls && n.Role == m.control.role && n.Name == m.control.name {
		w.cursor.control = n
	}
	w.revealInPanels()
	w.scrollTo(w.row(at) - saved.row)
	w.goal = w.column(at)
}
