package page

import (
	"cmp"
	"slices"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/document/element"
)

// target is an element as the user saw it when choosing it.
type target struct {
	browser.Element
	// node is nil if the outline shows the element and the laid-out page does not.
	node *dom.Node
	// tab has the address at which it was read.
	tab   browser.Tab
	title string
}

// name is for the status line.
func (t target) name() string { return "“" + draw.Cut(t.title, 50) + "”" }

// use is what acting on the element means. Whatever the laid-out page lets the cursor rest on takes a click.
func (t target) use() element.Use {
	if use := element.UseOf(t.Element); use != element.Read || t.node == nil {
		return use
	}
	return element.Click
}

// selected is the element under the cursor.
func (p *panes) selected() (target, bool) {
	content := p.reader.Content()
	if content == nil {
		return target{}, false
	}
	if p.onWords() && p.words.cursor.Control == nil {
		return target{}, p.words.cursor.Node != nil
	}
	if p.onWords() {
		t := p.targetOf(p.words.cursor.Control)
		t.title = cmp.Or(t.title, p.words.cursor.Words)
		return t, true
	}
	if p.asOutline {
		item, found := p.outline.Selected()
		if !found {
			return target{}, false
		}
		return target{item.Element, content.Control(item.Ref), p.tab(), element.Title(item.Element)}, true
	}
	if n := p.reader.Selected(); n != nil {
		return p.targetOf(n), true
	}
	return target{}, true
}

func (p *panes) targetOf(n *dom.Node) target {
	content := p.reader.Content()
	return target{content.Doc.Element(n), n, p.tab(), content.Title(n)}
}

// isEditor reports whether a field is rich text or a code editor. Setting its value whole would destroy what a plain
// text cannot hold, so it takes keys.
func (p *panes) isEditor(t target) bool {
	return t.node != nil && p.reader.Content().IsEditor(t.node)
}

// on aims an action at a target.
func (p *panes) on(t target, verb browser.Verb) operation {
	var page browser.Page
	if content := p.reader.Content(); content != nil {
		page = content.Doc.Alike(t.Element)
	}
	return operation{
		Action: browser.Action{Verb: verb, Tab: t.tab.ID, Ref: t.Ref, PageURL: t.tab.URL}, name: t.name(),
		locator: page.Locate(t.Ref), element: script.Describe(page, t.Element, cmp.Or(t.node, &dom.Node{}).Tag),
	}
}

func (p *panes) needsElement(verb browser.Verb) func() string {
	return func() string {
		switch t, found := p.selected(); {
		case p.env.Link.NeedsTab(verb)() != "":
			return p.env.Link.NeedsTab(verb)()
		case p.env.Panes.Focused() == view.PicturePane && !p.onWords():
			return p.env.Say("this picture takes only the mouse; {labels} labels the page's controls")
		case !found:
			return p.env.Say("nothing is selected; {next-control} goes to a link or control")
		case t.Ref == "":
			return p.env.Say("that is only text; {pointer-menu} can click it all the same, and {next-control} goes to the next control")
		case slices.Contains(t.States, "disabled"):
			return "the page has disabled it, and may want something else done first"
		}
		return ""
	}
}

// enterHint says what act would do.
func (p *panes) enterHint() string {
	if p.onFold() {
		return "open “" + p.reader.FoldTitle() + "”"
	}
	t, _ := p.selected()
	verb := "click"
	switch use := t.use(); {
	case slices.Contains(t.States, "disabled"):
		return "does nothing: " + t.name() + " is disabled"
	case use == element.Edit && p.isEditor(t):
		verb = "type in"
	case use == element.Edit:
		verb = "edit"
	case use == element.Pick:
		verb = "choose"
	case use == element.Upload:
		verb = "give a file to"
	case t.Role == "link":
		verb = "follow"
	case t.Role == "radio":
		verb = "choose"
	case slices.Contains(t.States, "checked"):
		verb = "untick"
	case slices.Contains(t.States, "unchecked"):
		verb = "tick"
	}
	hint := verb + " “" + draw.Cut(guard.Line(guard.ShortURLs(t.title)), max(16, p.env.Panes.Width/3)) + "”"
	if where := p.reader.Context(); where != "" && !p.asOutline && !p.onWords() {
		hint += " in “" + draw.Cut(guard.Line(guard.ShortURLs(where)), max(12, p.env.Panes.Width/5)) + "”"
	}
	return hint
}

// fieldPlace returns the function that finds a field on the screen, wherever the page has moved it.
func (p *panes) fieldPlace(t target, leastWidth int) func() draw.Rect {
	return func() draw.Rect {
		pane := p.env.Panes.FocusedPane()
		laidOut := !p.asOutline && pane.ID == view.PagePane
		if !laidOut || t.node == nil || p.tab().URL != t.tab.URL {
			return draw.Rect{}
		}
		at := p.reader.FieldPlace(t.node.ID, leastWidth)
		at.X, at.Y = at.X+pane.Inner().X, at.Y+pane.Inner().Y
		return at
	}
}
