package layout

import (
	"testing"

	"cic/session/browser"
)

func TestAnOutlineFlowsAsFarAsItTells(t *testing.T) {
	doc := browser.Page{Tab: browser.Tab{URL: "http://localhost/a/"}, Elements: []browser.Element{
		{Role: "heading", Name: "Tea shop"},
		{Role: "paragraph", Name: "See the list, then order."},
		{Depth: 1, Role: "link", Name: "the list", Ref: "e1", Href: "list"},
		{Role: "label", Name: "Name"},
		{Depth: 1, Role: "textbox", Name: "Name", Ref: "e2", Value: "Ann"},
		{Role: "textbox", Name: "Password", Ref: "e9", Value: "hunter2"},
		{Role: "text", Name: "Blend"},
		{Role: "combobox", Name: "Blend", Ref: "e3", Options: []browser.Option{{Label: "Green", Selected: true}}},
		{Role: "checkbox", Name: "Gift", Ref: "e4"},
		{Role: "checkbox", Name: "Cup", Ref: "e5", States: []string{"unchecked"}},
		{Role: "button", Name: "Artwork", Ref: "e6", Type: "file"},
		{Role: "table"},
		{Depth: 1, Role: "row", Name: "Tea Price"},
		{Depth: 2, Role: "columnheader", Name: "Tea"},
		{Depth: 2, Role: "columnheader", Name: "Price"},
		{Depth: 1, Role: "row"},
		{Depth: 2, Role: "cell", Name: "Sencha"},
		{Depth: 2, Role: "cell", Name: "4"},
		{Role: "list"},
		{Depth: 1, Role: "listitem", Name: "Fresh"},
		{Role: "button", Name: "Order", Ref: "e7"},
	}}.Document()
	page := Lay(doc, Options{Width: 40})
	const want = `## Tea shop

See the list, then order.

Name [Ann_________________]
Password [••••••••____________]
Blend [Green ▾]
[?] Gift
[ ] Cup
Artwork [⇪ Choose a file]

Tea     Price
──────  ─────
Sencha  4

• Fresh
[Order]`
	if got := textOf(&page.Block); got != want {
		t.Errorf("got:\n%s", got)
	}
	if link := page.Lines[2][1].Control; link == nil || link.URL != "http://localhost/a/list" || doc.Element(link).Ref != "e1" {
		t.Errorf("the link is %+v", link)
	}
}
