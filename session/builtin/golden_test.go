//go:build unix

package builtin

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The files pin the replies, which scripts rely on. Each starts on a new tab, so that the numbers of refs are pinned too.
func TestReadingsKeepTheirText(t *testing.T) {
	t.Parallel()
	html, err := os.ReadFile("testdata/reading/page.html")
	check(t, err)
	s := serve(t, map[string]string{"/": string(html)})
	for name, read := range map[string]func(*client) string{
		"all":         func(c *client) string { return c.do("read_page", nil) },
		"interactive": func(c *client) string { return c.do("read_page", args{"filter": "interactive"}) },
		"depth":       func(c *client) string { return c.do("read_page", args{"depth": 2}) },
		"ref":         func(c *client) string { return c.do("read_page", args{"ref_id": c.ref("Order")}) },
		"text":        func(c *client) string { return c.do("get_page_text", nil) },
		"find": func(c *client) (replies string) {
			for _, query := range []string{"search box", "password field", "deep link", "second line", "loose text", "checked", "framed", "quotes ref"} {
				replies += fmt.Sprintf("> %s\n%s\n", query, c.do("find", args{"query": query}))
			}
			return replies
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, _ := strings.Cut(strings.ReplaceAll(read(open(t, s.url)), s.url, "SITE"), "\nViewport: ")
			path := "testdata/reading/" + name + ".txt"
			if os.Getenv("UPDATE_GOLDEN") != "" {
				check(t, os.WriteFile(path, []byte(got), 0o644))
			}
			want, err := os.ReadFile(path)
			check(t, err)
			if got != string(want) {
				t.Errorf("the reply differs from %s:\n%s", path, got)
			}
		})
	}
}
