package currenttab

import (
	"testing"

	"cic/session/browser"
)

func TestTheCurrentTabIsKnownAgainAmongRenumberedTabs(t *testing.T) {
	const cart, paid, help, mail = "https://shop.example/cart", "https://shop.example/paid", "https://shop.example/help", "https://mail.example/"
	numbered := func(urls []string) (group browser.Group) {
		for i, url := range urls {
			group = append(group, browser.Tab{ID: int64(i + 1), URL: url})
		}
		return group
	}
	// The current tab is the second of those before.
	for name, c := range map[string]struct {
		before, after []string
		want          int64
	}{
		"unchanged":                        {[]string{mail, cart}, []string{mail, cart}, 2},
		"in another order":                 {[]string{mail, cart}, []string{cart, mail}, 1},
		"swapped with one of its own site": {[]string{help, cart}, []string{cart, help}, 1},
		"gone on within its site":          {[]string{mail, cart}, []string{mail, paid}, 2},
		"gone on, beside its copy":         {[]string{cart, cart}, []string{cart, paid}, 2},
		"gone elsewhere, beside its copy":  {[]string{cart, cart}, []string{cart, mail}, 0},
		"closed":                           {[]string{mail, cart, help}, []string{mail, help}, 0},
		"closed, leaving its copy":         {[]string{cart, cart}, []string{cart}, 0},
	} {
		before := numbered(c.before)
		if got := Describe(before[1], before).IDAmong(numbered(c.after)); got != c.want {
			t.Errorf("%s: got tab %d, want %d", name, got, c.want)
		}
	}
}
