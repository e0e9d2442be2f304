//go:build unix && wpt

package builtin

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// The cases are those of web-platform-tests, whose folder CIC_WPT names. Each is an element that states its own name.
func TestNamesInWebPlatformTests(t *testing.T) {
	root := os.Getenv("CIC_WPT")
	var pages []string
	for _, pattern := range []string{"accname/name/*.html", "accname/name/*/*.html", "html-aam/names.html", "svg-aam/name/*.html"} {
		found, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil || found == nil {
			t.Fatalf("CIC_WPT holds no %s", pattern)
		}
		pages = append(pages, found...)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	defer server.Close()
	k := open(t, server.URL).cockpit()
	right, all := 0, 0
	for _, page := range pages {
		if strings.Contains(page, ".tentative.") {
			continue
		}
		k.do("navigate", args{"url": server.URL + strings.TrimPrefix(page, root)})
		var cases []struct{ ID, Name, About string }
		check(t, json.Unmarshal([]byte(k.js(`[...document.querySelectorAll("[data-expectedlabel]")].map((element, i) =>
({ID: element.id ||= "case" + i, Name: element.dataset.expectedlabel, About: element.dataset.testname}))`)), &cases))
		doc, _, err := k.Document(t.Context(), browser.Action{Tab: k.id()})
		check(t, err)
		names := map[string]string{}
		for node := range doc.Root.All() {
			for _, anchor := range node.Anchors {
				if node.Has(dom.Listed) {
					names[anchor] = node.Name
				}
			}
		}
		for _, c := range cases {
			all++
			if strings.Join(strings.Fields(names[c.ID]), " ") == strings.Join(strings.Fields(c.Name), " ") {
				right++
			} else {
				t.Logf("%s: %s is %q, and not %q", filepath.Base(page), c.About, names[c.ID], c.Name)
			}
		}
	}
	t.Logf("%d of %d names are right", right, all)
	if right*378 < all*365 {
		t.Error("that is less than 365 in 378")
	}
}
