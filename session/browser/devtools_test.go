package browser

import (
	"fmt"
	"slices"
	"testing"
)

func TestDevToolsStringsKeepTheirQuotesAndNewlines(t *testing.T) {
	const snapshot = `## Latest page snapshot
uid=1_0 RootWebArea "Tea" url="http://shop.test/"
  uid=1_1 StaticText "say "hi"
## twice, as in a="b" c="d""
  uid=1_2 link "The "best" tea" url="http://shop.test/best"
    uid=1_3 textbox "Note" focusable multiline value="one "1"
two" required
  uid=1_4 button "12" pots" disableable disabled
## Console messages
none`
	var got []string
	for _, e := range (devTools{}).outline(snapshot) {
		got = append(got, fmt.Sprintf("%d %s %s|%s|%s%s|%v", e.Depth, e.Ref, e.Role, e.Name, e.Href, e.Value, e.States))
	}
	want := []string{
		"1 1_1 StaticText|say \"hi\"\n## twice, as in a=\"b\" c=\"d\"||[]",
		`1 1_2 link|The "best" tea|http://shop.test/best|[]`,
		"2 1_3 textbox|Note|one \"1\"\ntwo|[focusable multiline required]",
		`1 1_4 button|12" pots||[disableable disabled]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
