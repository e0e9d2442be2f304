package page

import (
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/calls"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/layout"
	"cic/ui/internal/document/reader"
)

// panes holds the page as it was last read, in each of the ways to show it, and which of them is showing.
type panes struct {
	env     view.Env
	reader  reader.Pane
	outline outlinePane
	text    textPane
	words   pictureWords

	// covering is the pane that stands in for the page: the text, the picture, or 0 for neither.
	covering view.PaneID
	// asOutline and asArticle are other ways to show the page itself.
	asOutline, asArticle bool
	pictureBeside        bool
	// alone is the panel that has the whole pane.
	alone layout.Element
	// carrying is set while something has been picked up.
	carrying bool
}

// beside parts an area between the page and its picture.
func beside(area draw.Rect) (page, picture draw.Rect) { return area.Beside(area.W * 11 / 20) }

// tab is the current tab, as it was when the page on screen was read.
func (p *panes) tab() browser.Tab { return p.outline.Tab }

// layoutOptions is how the page should be laid out for its pane as that is now.
func (p *panes) layoutOptions() layout.Options {
	box, display := p.env.Panes.Body(), p.env.Display
	if p.pictureBeside && p.covering == 0 && !p.env.Panes.Single() {
		box, _ = beside(box)
	}
	return layout.Options{Width: box.Inner().W, Height: box.Inner().H, Only: p.alone, Article: p.asArticle, Pictures: p.pictures(), ShortURLs: !display.FullURLs, DropSpots: p.carrying}
}

func (p *panes) pictures() layout.Pictures {
	switch display := p.env.Display; {
	case p.env.Link.Browser().Lacks(browser.ReadImage) != "":
		return layout.AsText
	case display.Terminal.Protocol != picture.Blocks:
		return layout.AsPixels
	case display.Theme.Colour():
		return layout.AsBlocks
	}
	return layout.AsText
}

// onWords reports whether the picture stands in for the page, and has its words.
func (p *panes) onWords() bool { return p.covering == view.PicturePane && p.words.sheet != nil }

// showPage keeps the cursor on its control, if that is in the picture.
func (p *panes) showPage() {
	if control := p.words.cursor.Control; p.onWords() && control != nil {
		p.reader.Select(control)
	}
	p.words.clear()
	p.covering = 0
	p.env.Panes.Show(view.Page, view.PagePane)
}

// toggleOutline keeps the cursor on its element.
func (p *panes) toggleOutline() {
	selected, _ := p.selected()
	p.asOutline = !p.asOutline || p.covering != 0
	p.showPage()
	p.env.Panes.Fit()
	if p.asOutline {
		p.outline.Select(selected.Ref)
	} else if content := p.reader.Content(); content != nil {
		p.reader.Select(content.Control(selected.Ref))
	}
}

func (p *panes) toggleArticle() {
	p.asArticle, p.asOutline, p.alone = !p.asArticle, false, layout.Element{}
	p.showPage()
}

// showsOnePanel is false again once the page has dropped the panel.
func (p *panes) showsOnePanel() bool {
	content := p.reader.Content()
	wanted := p.alone.ID != 0 && content != nil
	return wanted && (content.Options.Only != p.alone || content.Alone() != nil)
}

// togglePanel gives the whole pane to the panel under the cursor, or back to the page.
func (p *panes) togglePanel() {
	if p.showsOnePanel() {
		p.alone = layout.Element{}
	} else if n := p.reader.PanelAtCursor(); n != nil {
		p.alone = layout.Element{Document: p.reader.Content().Doc.Key, ID: n.ID}
	} else {
		p.env.Status.Inform("The cursor is in no panel or column of the page.")
	}
}

// onFold reports whether Enter would open a folded column.
func (p *panes) onFold() bool { return p.covering == 0 && !p.asOutline && p.reader.FoldTitle() != "" }

// url is the current tab's address, from the page if that has been read.
func (p *panes) url() string {
	if current := p.env.Link.Current(); p.reader.Content() == nil || p.tab().ID != current.ID {
		return current.URL
	}
	return p.tab().URL
}

// step is the purpose of a call that browses the current tab.
func (p *panes) step(locator *browser.Locator) calls.Purpose {
	return calls.Purpose{Replay: &browser.Replay{Page: guard.ShortURL(p.url()), Element: locator}}
}

// listing is the laid-out page, or what is in its place.
func (p *panes) listing() labelled {
	if p.onWords() {
		return &p.words
	}
	if p.asOutline {
		return &p.outline
	}
	return &p.reader
}

func (p *panes) hasPassword() bool {
	if content := p.reader.Content(); content != nil && !content.Lifted() {
		return slices.ContainsFunc(content.TextFields(), func(n *dom.Node) bool { return content.Doc.Element(n).IsPassword() })
	}
	return slices.ContainsFunc(p.outline.Page().Elements, browser.Element.IsPassword)
}

// heading is the title of a pane that shows a tab.
func heading(f draw.Frame, tab browser.Tab) string {
	if tab.ID == 0 {
		return f.Paint(theme.Strong, "Page")
	}
	name, address := f.TabName(tab.Title, tab.URL), f.Address(tab.URL)
	if strings.HasPrefix(address, name) {
		return f.Paint(theme.Strong, address)
	}
	return f.Paint(theme.Strong, draw.Cut(name, f.W/2)) + f.Paint(theme.Muted, " · "+address)
}
