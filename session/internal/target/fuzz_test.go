package target

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzTarget checks that an element is found by its role and quoted name, which is how errors and exported scripts
// write it, and that no text makes a search pick an element without a ref.
func FuzzTarget(f *testing.F) {
	for _, name := range []string{"Sign in", `Say "hi" #2`, "css=a", "ref_1", "*", `link 'x'`, "cafe\u0301\u00a0…", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		page := fixedPage{{Role: "heading", Name: name}, {Role: "link", Name: name, Ref: "link"}, {Role: "button", Name: name, Ref: "button"}}
		written := "button " + strconv.Quote(name)
		if !utf8.ValidString(name) || len(written) > maxLength {
			return
		}
		search, err := New(written, Control, 0)
		if err != nil {
			t.Fatal(err)
		}
		if e, _, err := search.Look(t.Context(), page); e.Ref != "button" {
			t.Errorf("%s found %v (%v)", written, e, err)
		}
		search, err = New(name, Anything, 0)
		if err != nil {
			return
		}
		if e, found, _ := search.Look(t.Context(), page); found && e.Ref == "" || !strings.HasPrefix(search.Missing().Error(), "no element matches") {
			t.Errorf("%q found %v", name, e)
		}
	})
}
