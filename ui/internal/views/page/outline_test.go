package page

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"cic/session/browser"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

func (o *outlinePane) screen() string {
	o.Fit(60, 40)
	_, _, lines := o.View(draw.Frame{Theme: theme.New(false, theme.Choices{}), W: 60, H: 40})
	return regexp.MustCompile(` +\n`).ReplaceAllString(ansi.Strip(strings.Join(lines, "\n")+"\n"), "\n")
}

func TestOutlineReadsLikeThePage(t *testing.T) {
	var o outlinePane
	o.show([]browser.Element{
		{Role: "table"},
		{Depth: 1, Role: "row"}, {Depth: 2, Role: "columnheader", Name: "Tea"}, {Depth: 2, Role: "columnheader", Name: "Tins"},
		{Depth: 1, Role: "row"}, {Depth: 2, Role: "cell", Name: "Sencha"}, {Depth: 2, Role: "cell", Name: "2"},
		{Depth: 2, Role: "cell", Name: "Remove"}, {Depth: 3, Role: "button", Name: "Remove", Ref: "a"},
		{Role: "text", Name: "."},
		{Role: "group", Name: "Size"}, {Depth: 1, Role: "text", Name: "Size"},
		{Depth: 1, Role: "radio", Name: "Small", Ref: "b", States: []string{"checked"}},
		{Role: "textbox", Name: "When", Type: "date", Ref: "c"},
	})
	want := `▸ · table
    Tea    │ Tins
    Sencha │ 2
    ‹ Remove ›
  Size
    (•) Small
  When [ yyyy-mm-dd       ]
`
	if got := o.screen(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWidgetsThatAPageDrawsItself(t *testing.T) {
	clickable := []string{"clickable"}
	var o outlinePane
	o.show([]browser.Element{
		{Role: "generic", Name: "Save", Ref: "a", States: clickable}, {Depth: 1, Role: "button", Name: "Save", Ref: "b"},
		{Role: "text", Name: "Pick one"},
		{Role: "generic", Ref: "c", States: clickable}, {Depth: 1, Role: "combobox", Name: "Tea", Value: "Assam", Ref: "d", States: []string{"readonly"}},
		{Role: "generic", Name: "Sencha Add", Ref: "e", States: clickable}, {Depth: 1, Role: "button", Name: "Add", Ref: "f"},
		{Role: "textbox", Value: "Dear all", Ref: "g"},
	})
	want := `▸ ‹ Save ›
  Pick one
  Tea [ Assam ▾ ]
  ‹ Sencha Add ›
    ‹ Add ›
  [ Dear all         ]
`
	if got := o.screen(); got != want {
		t.Errorf("got\n%s", got)
	}
	o.SetFilter("dear")
	if o.SelectedKey() != "g" {
		t.Errorf("the best match is %q", o.SelectedKey())
	}
}

func TestManyLabelsTakeTwoLettersAndInteractiveMatchesComeFirst(t *testing.T) {
	elements := []browser.Element{{Role: "heading", Name: "Item 29"}, {Role: "separator"}}
	for i := range 30 {
		elements = append(elements, browser.Element{Role: "link", Name: fmt.Sprint("Item ", i), Ref: fmt.Sprint(i)})
	}
	var o outlinePane
	o.show(elements)
	o.screen()
	o.Label(false)
	if o.TypeLabel("m") || !o.Labelled() {
		t.Error("the first of two letters chose something, or ended the labels")
	}
	if !o.TypeLabel("f") || o.SelectedKey() != "22" {
		t.Errorf("two letters chose %q", o.SelectedKey())
	}
	o.SetFilter("item 29")
	if o.SelectedKey() != "29" {
		t.Errorf("the best match is %q", o.SelectedKey())
	}
}

func (o *outlinePane) show(elements []browser.Element) {
	o.Set(browser.Tab{}, func() browser.Page { return browser.Page{Elements: elements} })
}
