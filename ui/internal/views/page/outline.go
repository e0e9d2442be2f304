package page

import (
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/element"
	"cic/ui/internal/widgets/labels"
	"cic/ui/internal/widgets/list"
)

// outlineItem is one line of the outline. A paragraph takes several.
type outlineItem struct {
	browser.Element
	// Key is the item's identity across readings of one document.
	Key    string
	indent int
}

// outlinePane shows a page's elements.
type outlinePane struct {
	list.List[*outlineItem]
	// Tab is set even when the page could not be read.
	Tab  browser.Tab
	page func() browser.Page
	// Advice stands in for the elements when there are none.
	Advice string
	// Remark says what is true of the page as a whole.
	Remark string

	width, height int
	labels        labels.Set[string]
	// outdated is set while the rows are those of an earlier reading, and moved if that was of another address.
	outdated, moved bool
}

// Set shows a page. Its rows are made only once the pane is on screen.
func (o *outlinePane) Set(tab browser.Tab, page func() browser.Page) {
	o.moved = o.moved || tab.ID != o.Tab.ID || tab.URL != o.Tab.URL
	o.Tab, o.page, o.outdated = tab, page, true
	o.labels.Clear()
}

// Page is what is shown.
func (o *outlinePane) Page() browser.Page {
	if o.page == nil {
		return browser.Page{}
	}
	return o.page()
}

func (o *outlinePane) layOut() {
	var rows []list.Row[*outlineItem]
	for _, e := range tidy(o.Page().Elements) {
		use, indent := element.UseOf(e), min(2*e.Depth, o.width/3)
		for part, piece := range o.pieces(e, indent) {
			key := piece.Ref
			if key == "" || part > 0 {
				key = "#" + strconv.Itoa(len(rows))
			}
			row := list.Row[*outlineItem]{Key: key, Value: &outlineItem{piece, key, indent}}
			row.Search = strings.ToLower(strings.TrimSpace(piece.Name + " " + piece.Placeholder))
			if use != element.Read {
				row.Search, row.Boost = row.Search+" "+piece.Role, 500
			}
			if row.Search == " "+piece.Role && !piece.IsPassword() { // an editor often has no name, and is known by its text
				row.Search += " " + strings.ToLower(piece.Value[:min(len(piece.Value), 200)])
			}
			rows = append(rows, row)
		}
	}
	o.SetRows(rows)
}

// pieces wraps running text, so that all of it can be read.
func (o *outlinePane) pieces(e browser.Element, indent int) []browser.Element {
	room := o.width - indent - 4
	if element.UseOf(e) != element.Read || len(e.Name) <= room || room < 10 {
		return []browser.Element{e}
	}
	var pieces []browser.Element
	name := guard.Line(guard.ShortURLs(e.Name))
	for _, span := range draw.Wrap(name, room, 0) {
		e.Name = name[span.From:span.To]
		pieces = append(pieces, e)
		if e.Role != "heading" {
			e.Role = "text"
		}
	}
	return pieces
}

// Label gives a short label to each interactive element in sight, or only to each link, and counts them.
func (o *outlinePane) Label(linksOnly bool) int {
	var keys []string
	o.Window(o.height, func(item *outlineItem, _ bool) {
		if element.UseOf(item.Element) != element.Read && (item.Href != "" || !linksOnly) {
			keys = append(keys, item.Key)
		}
	})
	o.labels.Assign(keys)
	return len(keys)
}

// Labelled reports whether labels are showing.
func (o *outlinePane) Labelled() bool { return o.labels.Showing() }

// TypeLabel takes one letter of a label, and reports whether that has selected an item.
func (o *outlinePane) TypeLabel(letter string) bool {
	key, whole := o.labels.Type(letter)
	return whole && o.Select(key)
}

// Fit makes the rows when the page or the width has changed. The selection stays on its element, or else goes to text.
func (o *outlinePane) Fit(width, height int) {
	if o.outdated || o.width != width {
		o.width = width
		before := o.SelectedKey()
		o.layOut()
		if o.moved {
			o.SetFilter("")
			o.Move(-o.Len())
		} else if o.SelectedKey() != before && before != "" && o.Filter() == "" {
			o.SelectNearest(func(item *outlineItem) bool { return element.UseOf(item.Element) == element.Read })
		}
	}
	o.height, o.outdated, o.moved = height, false, false
	o.List.Fit(width, height)
}

// View draws the pane.
func (o *outlinePane) View(f draw.Frame) (title, note string, lines []string) {
	title = heading(f, o.Tab)
	if o.Len() == 0 && o.Filter() == "" {
		return title, "", f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(o.Advice)))
	}
	lines = o.NoMatch(f)
	o.Window(f.H, func(item *outlineItem, selected bool) {
		text := render(f, item.Element)
		indent := ""
		if o.Filter() == "" {
			indent = strings.Repeat(" ", item.indent)
		}
		if label := o.labels.Of(item.Key); label != "" {
			lines = append(lines, indent+f.Paint(theme.Label, label)+" "+text)
		} else {
			lines = append(lines, f.Row(indent+text, selected && !o.Labelled()))
		}
	})
	return title, notes("outline", o.Remark, o.Note(f, f.H)), lines
}
