package browser

import (
	"reflect"
	"testing"

	"cic/session"
)

const playwrightSnapshot = "```yaml\n" + `- main [ref=f1e7]:
  - link "Shop" [ref=e3] [cursor=pointer]:
    - /url: /
  - 'heading "Note: it''s new" [level=1] [ref=e8]'
  - 'button "a: b" [ref=e9]': Go
  - paragraph [ref=e10]: "12 tins: left"
  - textbox "Label" [ref=e11]:
    - /placeholder: printed
    - text: "a: \"b\""
  - combobox "Blend" [ref=e13]:
    - option "Sencha" [selected]
  - checkbox "Wrap" [ref=e15]
` + "```"

func TestAnAddressThatPlaywrightCannotShowClearlyIsNotTrusted(t *testing.T) {
	bridge := &canned{texts: []string{"### Result\n- 0: (current) [Bank](https://bank.example/#](https://ok.example/)"}}
	if tabs, err := New(bridge, []session.Tool{{Name: "browser_tabs"}, {Name: "browser_snapshot"}}).Touched(t.Context(), Subject{}); err == nil {
		t.Errorf("got %+v", tabs)
	}
}

func TestAriaOutline(t *testing.T) {
	want := []Element{
		{Role: "main", Ref: "f1e7"},
		{Depth: 1, Role: "link", Name: "Shop", Ref: "e3", Href: "/", States: []string{"clickable"}},
		{Depth: 1, Role: "heading", Name: "Note: it's new", Ref: "e8"},
		{Depth: 1, Role: "button", Name: "a: b Go", Ref: "e9"},
		{Depth: 1, Role: "paragraph", Name: "12 tins: left", Ref: "e10"},
		{Depth: 1, Role: "textbox", Name: "Label", Ref: "e11", Placeholder: "printed", Value: `a: "b"`},
		{Depth: 1, Role: "combobox", Name: "Blend", Ref: "e13", Options: []Option{{"Sencha", "Sencha", true}}},
		{Depth: 1, Role: "checkbox", Name: "Wrap", Ref: "e15", States: []string{"unchecked"}},
	}
	if got := ariaOutline(playwrightSnapshot); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
