package tools

import "testing"

func TestDestination(t *testing.T) {
	for typed, want := range map[string]string{
		" shop.example/a?b=c:d ": "https://shop.example/a?b=c:d", "shop.example:8443?x": "https://shop.example:8443?x",
		"localhost:3000/a": "http://localhost:3000/a", "[::1]:80": "http://[::1]:80", "HTTP://a.example": "http://a.example",
		"about:blank": "about:blank", "file:///a": "file:///a", "back": "back", "": "", "/path": "", "two words": "", "javascript:void(0)": "",
	} {
		if got, err := destination(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
	}
}
