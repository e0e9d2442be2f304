package target

import (
	"context"
	"strings"
	"testing"
	"time"
)

// fixedPage has one selector, which is also the tag of its only match.
type fixedPage []Element

func (p fixedPage) Outline(context.Context) ([]Element, error) { return p, nil }

func (fixedPage) Select(_ context.Context, selector string) ([]Element, int, error) {
	switch strings.ToLower(selector) {
	case "code", "#go":
		return []Element{{Ref: "selected"}}, 0, nil
	case ".hidden":
		return nil, 2, nil
	case "#4", "[":
		return nil, 0, ErrNoSelector
	}
	return nil, 0, nil
}

func TestWhatATargetMeans(t *testing.T) {
	page := fixedPage{
		{Role: "heading", Name: "Sign in", Ref: "heading"}, {Role: "button", Name: "Sign in", Ref: "button"}, {Role: "link", Name: "Sign In", Ref: "link"},
		{Role: "link", Name: "Email", Ref: "mailto"}, {Role: "textbox", Name: "Email address *", Ref: "email", Placeholder: "you@example.com"},
		{Role: "link", Name: "Edit", Ref: "edit1"}, {Role: "link", Name: "Edit", Ref: "edit2"}, {Role: "button", Name: "Delete account", Ref: "delete"},
		{Role: "menuitem", Name: "Open", Ref: "item"}, {Depth: 1, Role: "link", Name: "Open", Ref: "open"},
		{Role: "button", Name: `Say "hi"`, Ref: "hi"}, {Role: "button", Name: "👍\u00a0Don’t cafe\u0301…", Ref: "cafe"}, {Role: "link", Name: "#4", Ref: "four"},
		{Role: "link", Name: "C++", Ref: "cpp"}, {Role: "link", Name: "link me", Ref: "me"}, {Role: "textbox", Ref: "nameless"},
		{Role: "text", Name: "Saved at noon", Ref: "saved"}, {Role: "button", Name: "削除", Ref: "sakujo"},
		{Role: "button", Name: "OK", Ref: "behind"}, {Role: "dialog", Modal: true}, {Depth: 1, Role: "button", Name: "OK", Ref: "inside"},
	}
	for _, c := range []struct {
		target string
		want   Want
		result string
	}{
		{"Sign in", Control, "button"}, {"Sign In", Control, "link"}, {"sign in", Control, "2 elements match"},
		{`heading "Sign in"`, Control, "heading"}, {"link sign in", Control, "link"}, {"button:Sign in", Control, "button"}, {`"sign in"`, Control, "no element"},
		{"Email", Control, "mailto"}, {"Email", Field, "email"}, {"email address", Field, "email"}, {"you@example.com", Field, "email"}, {"Em", Field, "no element"},
		{"Edit", Control, "\n  link \"Edit\" [edit1]\n  link \"Edit\" [edit2]"}, {`link "Edit" #2`, Control, "edit2"}, {`link "Edit" #3`, Control, "no element"},
		{"Delete", Control, `button "Delete account" [delete]`}, {"delete*", Control, "delete"}, {"*acc*t", Control, "delete"}, {"Open", Control, "open"},
		{`Say "hi"`, Control, "hi"}, {`button "Say \"hi\""`, Control, "hi"}, {`button 'Say "hi"'`, Control, "hi"}, {"don't café", Control, "cafe"},
		{"#4", Control, "four"}, {"C", Control, "no element"}, {"link me", Control, "me"}, {`textbox ""`, Field, "nameless"}, {"削除", Control, "sakujo"},
		{"#go", Control, "selected"}, {"code", Control, "selected"}, {"Code", Control, "no element"}, {"css=CODE", Control, "selected"},
		{".hidden", Control, "2 that cannot be seen"}, {"css=[", Control, "no valid CSS"}, {"edit2", Control, "edit2"}, {"ref_9", Control, "has no ref_9"},
		{"Saved at noon", Control, "no element"}, {"Saved at noon", Anything, "saved"}, {"saved at", Sign, "saved"}, {"Edit", Sign, "edit1"},
		{"heading", Anything, "heading"}, {"menuitem", Control, "item"}, {"textbox", Field, "2 elements"}, {"text", Control, "no element"},
		{"OK", Control, "inside"}, {"Email", Box, "no element"},
		{" ", Control, "is empty"}, {strings.Repeat("a", 5000), Control, "longer than"},
	} {
		search, err := New(c.target, c.want, time.Hour)
		var e Element
		found := false
		if err == nil {
			e, found, err = search.Look(t.Context(), page)
		}
		if err == nil && !found {
			err = search.Missing()
		}
		if found && e.Ref != c.result || !found && (!strings.Contains(c.result, " ") || !strings.Contains(err.Error(), c.result)) {
			t.Errorf("%.40q: got %q, %v; want %q", c.target, e.Ref, err, c.result)
		}
	}
}
