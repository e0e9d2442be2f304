package page

import (
	"fmt"
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/draw"
	"cic/ui/internal/element"
	"cic/ui/internal/list"
	"cic/ui/internal/theme"
)

// Item is one line of the outline. A paragraph takes several.
type Item struct {
	browser.Element
	// Key is the item's identity across readings of one document.
	Key    string
	indent int
}

// Outline shows a page's elements.
type Outline struct {
	list.List[*Item]
	// Page is what is shown. Its Tab is set even when the page could not be read.
	Page browser.Page
	// Advice stands in for the elements when there are none.
	Advice string

	width, height int
	labels        map[string]*Item
	typed         string
}

// Set shows a page. The selection stays in place unless the address has changed.
func (o *Outline) Set(page browser.Page) {
	moved := page.Tab.ID != o.Page.Tab.ID || page.Tab.URL != o.Page.Tab.URL
	o.Page, o.labels = page, nil
	o.layOut()
	if moved {
		o.SetFilter("")
		o.Move(-o.Len())
	}
}

func (o *Outline) layOut() {
	var rows []list.Row[*Item]
	for _, e := range tidy(o.Page.Elements) {
		use, indent := element.UseOf(e), min(2*e.Depth, o.width/3)
		for part, piece := range o.pieces(e, indent) {
			key := piece.Ref
			if key == "" || part > 0 {
				key = "#" + strconv.Itoa(len(rows))
			}
			row := list.Row[*Item]{Key: key, Value: &Item{piece, key, indent}}
			row.Search = strings.ToLower(strings.TrimSpace(piece.Name + " " + piece.Placeholder))
			if use != element.Read {
				row.Search, row.Boost = row.Search+" "+piece.Role, 500
			}
			if row.Search == " "+piece.Role && !element.Secret(piece) { // an editor often has no name, and is known by its text
				row.Search += " " + strings.ToLower(piece.Value[:min(len(piece.Value), 200)])
			}
			rows = append(rows, row)
		}
	}
	o.SetRows(rows)
}

// pieces wraps running text, so that all of it can be read.
func (o *Outline) pieces(e browser.Element, indent int) []browser.Element {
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

// Label gives each interactive element on screen a short label, and counts them.
func (o *Outline) Label() int {
	const letters = "asdfghjklwertuiovbnm"
	var targets []*Item
	o.Window(o.height, func(item *Item, _ bool) {
		if element.UseOf(item.Element) != element.Read {
			targets = append(targets, item)
		}
	})
	o.labels, o.typed = map[string]*Item{}, ""
	for i, item := range targets[:min(len(targets), len(letters)*len(letters))] {
		label := string(letters[i%len(letters)])
		if len(targets) > len(letters) {
			label = string(letters[i/len(letters)]) + label
		}
		o.labels[label] = item
	}
	return len(o.labels)
}

// Labelled reports whether labels are showing.
func (o *Outline) Labelled() bool { return len(o.labels) > 0 }

// TypeLabel takes one letter of a label. It selects and returns the item once its label is whole, and reports false if
// no label starts so. The labels go away in both cases.
func (o *Outline) TypeLabel(letter string) (item *Item, possible bool) {
	o.typed += letter
	for label := range o.labels {
		possible = possible || strings.HasPrefix(label, o.typed)
	}
	item = o.labels[o.typed]
	if item != nil {
		o.Select(item.Key)
	}
	if item != nil || !possible {
		o.labels = nil
	}
	return item, possible
}

// Heading is the title of a pane that shows a tab.
func Heading(f draw.Frame, tab browser.Tab) string {
	if tab.ID == 0 {
		return f.Paint(theme.Strong, "Page")
	}
	name, address := f.TabName(tab.Title, tab.URL), f.Address(tab.URL)
	if strings.HasPrefix(address, name) {
		return f.Paint(theme.Strong, address)
	}
	return f.Paint(theme.Strong, draw.Cut(name, f.W/2)) + f.Paint(theme.Muted, " · "+address)
}

// Fit wraps the text again when the width has changed.
func (o *Outline) Fit(width, height int) {
	if o.width != width {
		o.width = width
		o.layOut()
	}
	o.height = height
	o.List.Fit(width, height)
}

// View draws the pane.
func (o *Outline) View(f draw.Frame) (title, note string, lines []string) {
	title = Heading(f, o.Page.Tab)
	if o.Len() == 0 && o.Filter() == "" {
		return title, "", f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(o.Advice)))
	}
	labelOf := map[string]string{}
	for label, item := range o.labels {
		if strings.HasPrefix(label, o.typed) {
			labelOf[item.Key] = label
		}
	}
	lines = o.NoMatch(f)
	o.Window(f.H, func(item *Item, selected bool) {
		text := render(f, item.Element)
		indent := ""
		if o.Filter() == "" {
			indent = strings.Repeat(" ", item.indent)
		}
		if label := labelOf[item.Key]; label != "" {
			lines = append(lines, indent+f.Paint(theme.Label, label)+" "+text)
		} else {
			lines = append(lines, f.Row(indent+text, selected && o.labels == nil))
		}
	})
	note = o.Note(f, f.H)
	if o.Page.Truncated {
		note = fmt.Sprint("cut short by the bridge ", note)
	}
	return title, note, lines
}
