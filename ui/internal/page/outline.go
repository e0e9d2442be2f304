// Package page draws the current tab: its outline, its text, its picture, and its console and network logs.
package page

import (
	"fmt"
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/draw"
	"cic/ui/internal/list"
	"cic/ui/internal/tabs"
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

	width   int
	visible []*Item
	labels  map[string]*Item
	typed   string
}

// Set shows a page. The selection stays in place unless the address has changed.
func (o *Outline) Set(page browser.Page) {
	moved := page.Tab.ID != o.Page.Tab.ID || page.Tab.URL != o.Page.Tab.URL
	o.Page, o.labels = page, nil
	if o.layOut(); moved {
		o.SetFilter("")
		o.Move(-o.Len())
	}
}

func (o *Outline) layOut() {
	var rows []list.Row[*Item]
	for _, element := range tidy(o.Page.Elements) {
		use, indent := UseOf(element), min(2*element.Depth, o.width/3)
		for part, piece := range o.pieces(element, indent) {
			key := piece.Ref
			if key == "" || part > 0 {
				key = "#" + strconv.Itoa(len(rows))
			}
			row := list.Row[*Item]{Key: key, Value: &Item{piece, key, indent}}
			row.Search = strings.ToLower(strings.TrimSpace(piece.Name + " " + piece.Placeholder))
			if use != Read {
				row.Search, row.Boost = row.Search+" "+piece.Role, 500
			}
			if row.Search == " "+piece.Role && !Secret(piece) { // an editor often has no name, and is known by its text
				row.Search += " " + strings.ToLower(piece.Value[:min(len(piece.Value), 200)])
			}
			rows = append(rows, row)
		}
	}
	o.SetRows(rows)
}

// pieces wraps running text, so that all of it can be read.
func (o *Outline) pieces(element browser.Element, indent int) []browser.Element {
	room := o.width - indent - 4
	if UseOf(element) != Read || len(element.Name) <= room || room < 10 {
		return []browser.Element{element}
	}
	var pieces []browser.Element
	name := guard.Line(guard.ShortURLs(element.Name))
	for _, span := range draw.Wrap(name, room, 0) {
		element.Name = name[span.From:span.To]
		pieces = append(pieces, element)
		if element.Role != "heading" {
			element.Role = "text"
		}
	}
	return pieces
}

// Label gives each interactive element on screen a short label, and counts them.
func (o *Outline) Label() int {
	const letters = "asdfghjklwertuiovbnm"
	var targets []*Item
	for _, item := range o.visible {
		if UseOf(item.Element) != Read {
			targets = append(targets, item)
		}
	}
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
	if item = o.labels[o.typed]; item != nil {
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
	name, address := tabs.Name(f, tab.Title, tab.URL), f.Address(tab.URL)
	if strings.HasPrefix(address, name) {
		return f.Paint(theme.Strong, address)
	}
	return f.Paint(theme.Strong, draw.Cut(name, f.W/2)) + f.Paint(theme.Muted, " · "+address)
}

// View draws the pane.
func (o *Outline) View(f draw.Frame) (title, note string, lines []string) {
	if o.width != f.W {
		o.width = f.W
		o.layOut()
	}
	title, o.visible = Heading(f, o.Page.Tab), nil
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
		o.visible = append(o.visible, item)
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
	if note = o.Note(f, f.H); o.Page.Truncated {
		note = fmt.Sprint("cut short by the bridge ", note)
	}
	return title, note, lines
}
