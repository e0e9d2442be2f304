package layout

import (
	gocontext "context"
	"testing"

	"cic/session"
	"cic/session/browser"
)

// outlineBridge has one tab, and answers as Claude's bridge does, with an outline and no tree.
type outlineBridge string

func (outline outlineBridge) Call(_ gocontext.Context, call session.Call) (*session.Result, error) {
	text := string(outline)
	if call.Tool == "tabs_context_mcp" {
		text = `{"availableTabs":[{"tabId":1,"url":"http://localhost/a/"}]}`
	}
	return &session.Result{Content: []session.Part{{Type: "text", Text: text}}}, nil
}

func TestAnOutlineFlowsAsFarAsItTells(t *testing.T) {
	bridge := outlineBridge(`heading "Tea shop"
paragraph "See the list, then order."
 link "the list" [ref_1] href="list"
label "Name"
 textbox "Name" [ref_2] value="Ann"
textbox "Password" [ref_9] value="hunter2"
text "Blend"
combobox "Blend" [ref_3]
 option "Green" (selected)
checkbox "Gift" [ref_4]
checkbox "Cup" [ref_5] unchecked
button "Artwork" [ref_6] type="file"
table
 row "Tea Price"
  columnheader "Tea"
  columnheader "Price"
 row
  cell "Sencha"
  cell "4"
list
 listitem "Fresh"
button "Order" [ref_7]`)
	doc, _, err := browser.New(bridge, nil).Document(t.Context(), browser.Action{Tab: 1})
	if err != nil {
		t.Fatal(err)
	}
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
	if link := page.Lines[2][1].Control; link == nil || link.URL != "http://localhost/a/list" || doc.Element(link).Ref != "ref_1" {
		t.Errorf("the link is %+v", link)
	}
}
