package ui

import (
	"slices"

	"cic/ui/internal/action"
	"cic/ui/internal/draw"
)

type view int

const (
	tabsView view = iota
	pageView
	toolsView
	logView
	viewCount
)

func (v view) String() string { return [...]string{"Tabs", "Page", "Tools", "Log"}[v] }

// paneID is one bit, so that a set of panes is an action's scope.
type paneID = action.Scope

const (
	groupPane paneID = 1 << iota
	openPane
	outlinePane
	textPane
	shotPane
	drawerPane
	toolsPane
	detailPane
	formPane
	logPane
	entryPane
	stderrPane
	resultPane

	everywhere  = resultPane<<1 - 1
	notTyping   = everywhere &^ formPane
	tabPanes    = groupPane | openPane
	pagePanes   = outlinePane | textPane | shotPane | drawerPane
	toolPanes   = toolsPane | detailPane
	resultPanes = resultPane | entryPane
)

// pageMode is what the Page view's main pane shows.
type pageMode int

const (
	// outlineMode has the picture beside the outline on a wide terminal; bareOutlineMode never does.
	outlineMode pageMode = iota
	bareOutlineMode
	textMode
	pictureMode
)

const (
	fullWidth, fullHeight = 80, 24
	wideWidth             = 130
)

// arrangement is everything that the layout depends on.
type arrangement struct {
	width, height int
	view          view
	focus         paneID
	zoomed        bool
	pageMode      pageMode
	// pageBottom is the pane under the page, or 0.
	pageBottom paneID
	formOpen   bool
	// resultRows is how many rows the result pane could fill.
	resultRows int
}

type placed struct {
	id paneID
	draw.Rect
}

// body is the space between the header above and the status line and footer below.
func (a arrangement) body() draw.Rect { return draw.Rect{Y: 1, W: a.width, H: max(0, a.height-3)} }

// panes lists the view's panes in the order of the Tab key, as a full-sized terminal shows them.
func (a arrangement) panes() []placed {
	body := a.body()
	under := func(id paneID) (top draw.Rect, bottom placed) {
		least, height := max(4, body.H/8), body.H*2/5
		switch {
		case a.focus == id:
			height = body.H * 3 / 5
		case id == stderrPane || a.view == toolsView:
			height = least
		case a.view == tabsView:
			height = body.H * 4 / 7
		}
		if id == resultPane {
			height = max(least, min(height, a.resultRows+2))
		}
		top = body
		top.H -= height
		return top, placed{id, draw.Rect{Y: top.Y + top.H, W: body.W, H: height}}
	}
	switch a.view {
	case tabsView:
		top, bottom := under(resultPane)
		return append(beside(top, min(top.W/3, 48), groupPane, openPane), bottom)
	case pageView:
		if a.pageBottom == 0 {
			return a.pagePanes(body)
		}
		top, bottom := under(a.pageBottom)
		return append(a.pagePanes(top), bottom)
	case toolsView:
		top, bottom := under(resultPane)
		if a.formOpen {
			return []placed{{formPane, top}, bottom}
		}
		return append(beside(top, min(top.W*3/8, 36), toolsPane, detailPane), bottom)
	default:
		top, bottom := under(stderrPane)
		if a.width >= wideWidth {
			return append(beside(top, top.W/2, logPane, entryPane), bottom)
		}
		calls, entry := top, top
		calls.H = top.H / 2
		entry.Y, entry.H = top.Y+calls.H, top.H-calls.H
		return []placed{{logPane, calls}, {entryPane, entry}, bottom}
	}
}

func (a arrangement) pagePanes(area draw.Rect) []placed {
	switch {
	case a.pageMode == textMode:
		return []placed{{textPane, area}}
	case a.pageMode == pictureMode:
		return []placed{{shotPane, area}}
	case a.pageMode == outlineMode && a.width >= wideWidth:
		return beside(area, area.W*9/20, outlinePane, shotPane)
	}
	return []placed{{outlinePane, area}}
}

func beside(area draw.Rect, leftWidth int, left, right paneID) []placed {
	l, r := area, area
	l.W, r.X, r.W = leftWidth, leftWidth, area.W-leftWidth
	return []placed{{left, l}, {right, r}}
}

func (a arrangement) single() bool { return a.zoomed || a.width < fullWidth || a.height < fullHeight }

// shown lists the panes on screen: on a small or zoomed one, only the focused pane.
func (a arrangement) shown() []placed {
	if a.single() {
		return []placed{{a.focus, a.body()}}
	}
	return a.panes()
}

func indexOf(panes []placed, id paneID) int {
	return slices.IndexFunc(panes, func(p placed) bool { return p.id == id })
}

func (m *model) arrangement() arrangement {
	a := arrangement{
		width: m.width, height: m.height, view: m.view, focus: m.focused(), zoomed: m.zoomed, pageMode: m.browsing.mode,
		formOpen: m.form != nil, resultRows: m.result.Height(m.width-4, m.height),
	}
	if m.adoption != nil && m.view == tabsView {
		a.resultRows = 5
	}
	if m.browsing.showResult {
		a.pageBottom = resultPane
	} else if m.drawer.Open {
		a.pageBottom = drawerPane
	}
	return a
}

func (m *model) pane(id paneID) pane {
	switch id {
	case groupPane:
		return &m.group
	case openPane:
		return &m.open
	case outlinePane:
		return &m.outline
	case textPane:
		return &m.text
	case shotPane:
		return &m.shot
	case drawerPane:
		return &m.drawer
	case toolsPane:
		return &m.tools
	case detailPane:
		return &m.detail
	case formPane:
		return m.form
	case logPane:
		return &m.log
	case entryPane:
		return &m.entry
	case stderrPane:
		return &m.stderr
	}
	if m.adoption != nil && m.view == tabsView {
		return m.adoption
	}
	return &m.result
}

func (m *model) focused() paneID { return m.focus[m.view] }

func (m *model) show(v view, id paneID) { m.view, m.focus[v] = v, id }

func (m *model) cycleFocus(direction int) {
	panes := m.arrangement().panes()
	m.focus[m.view] = panes[(indexOf(panes, m.focused())+direction+len(panes))%len(panes)].id
}

func (m *model) keepFocusOnScreen() {
	if panes := m.arrangement().panes(); indexOf(panes, m.focused()) < 0 {
		m.focus[m.view] = panes[0].id
	}
}

func (m *model) onScreen(id paneID) bool { return indexOf(m.arrangement().shown(), id) >= 0 }
