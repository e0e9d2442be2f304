package guard

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
)

func TestLineDropsWhatCouldDriveATerminal(t *testing.T) {
	if got := Line("a\x1b[2Jb\u009b1m\r\b\u202ec\u2066\nd\t日本\u200d"); got != "a[2Jb1mc d 日本\u200d" {
		t.Errorf("got %q", got)
	}
}

func TestShortURL(t *testing.T) {
	for url, want := range map[string]string{
		"https://ada:p@ss@shop.example:8443/a@b?token=1#x": "https://shop.example:8443/a@b",
		"HTTP://shop.example#frag":                         "http://shop.example",
		"https://shop.example/%zz?q":                       "https://shop.example/%zz",
		"file:///home/a.txt?x":                             "file:///home/a.txt",
		"about:blank#x":                                    "about:blank",
		"data:text/html;base64,AAAA":                       "data:text/html,[redacted]",
		"view-source:https://u:p@shop.example/?q":          "view-source:",
		"javascript:steal()":                               "javascript:",
		"/cart?next=http://x":                              "/cart",
		"":                                                 "",
	} {
		if got := ShortURL(url); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestShortURLsInText(t *testing.T) {
	got := ShortURLs(`Went to https://a.example/x?k=1. Note: {"url":"http://u:p@b.example/#t"} (data:image/png;base64,AA) metadata: x "127.0.0.1:80/u#t=1" and/or?x a.b/c?`)
	if want := `Went to https://a.example/x. Note: {"url":"http://b.example/"} (data:image/png,[redacted]) metadata: x "127.0.0.1:80/u" and/or?x a.b/c?`; got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzText(f *testing.F) {
	f.Add("see https://a.example/?q=\"x\" \x1b]0;t\a")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsFunc(Line(text), unicode.IsControl) {
			t.Error("a control character survived")
		}
		if quoted, _ := json.Marshal(text); !json.Valid([]byte(ShortURLs(string(quoted)))) {
			t.Error("shortening URLs broke JSON")
		}
	})
}
