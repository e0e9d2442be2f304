package mask

import (
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.example/?q=1&access_token=abc#id_token=d":      "https://a.example/?q=1&access_token=[masked]#id_token=[masked]",
		"author=ada&user%5Bpassword%5D=x&passenger=2&keyboard=us": "author=ada&user%5Bpassword%5D=[masked]&passenger=2&keyboard=us",
		`{"a": {"apiKey": "x\"y", "pin": 1234, "name": "token"}}`: `{"a": {"apiKey": "[masked]", "pin": "[masked]", "name": "token"}}`,
		`{"password":"cut off`: `{"password":"[masked]`,
		"Content-Disposition: form-data; name=\"pwd\"\r\n\r\nx\r\n-": "Content-Disposition: form-data; name=\"pwd\"\r\n\r\n[masked]\r\n-",
	} {
		if got := (Masker{}).Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRevealKeepsPasswordsHidden(t *testing.T) {
	if got := (Masker{Reveal: true}).Text("token=a&password=b"); got != "token=a&password=[masked]" {
		t.Error(got)
	}
}

func TestHeadersAndValues(t *testing.T) {
	m := Masker{}
	for _, pair := range [][2]string{
		{m.Header("proxy-authorization", "Basic x"), Masked}, {m.Header("x-api-key", "x"), Masked}, {m.Header("x-csrf-token", "x"), Masked},
		{m.Header(":authority", "a.example"), "a.example"}, {m.Header("access-control-allow-credentials", "true"), "true"},
		{m.Header("location", "/back?code=1"), "/back?code=" + Masked}, {m.Value("connect.sid", "x"), Masked},
		{m.Value("state", `{"u":"eyJhbGciOiJub25lIn0.eyJhIjoxfQ."}`), `{"u":"[masked]"}`}, {m.Value("layout", "two-columns-with-a-wide-sidebar"), "two-columns-with-a-wide-sidebar"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}

func TestCredentialsInURLsAreMaskedAndTheRestStays(t *testing.T) {
	for _, want := range []string{
		"https://a.example/cb?code=§&state=xyz", "see (https://a.example/#access_token=§&expires_in=60).", `href="/f?X-Amz-Signature=§&amp;page=2"`,
		"https://§@a.example/x", "a.example/cb?sig=§", `{"url":"/x?a=1\u0026token=§"}`, "/cart;jsessionid=§?n=1", "?pwd=§",
		"/login?next=https%3A%2F%2Fa.example%2Fcb%3Fcode%3D§%26tab%3D2&lang=de", "postgres://§@db/x", "[Tea](https://a.example/?api_key=§)",
		"https://a.example/?country_code=DE&q=token&sort_key=name&response_type=code", "ssh://git@a.example/x", "ann@a.example", "i=0;key=next", "?token={{secret:A}}",
	} {
		credential := "4/0Ab-c"
		if strings.Contains(want, "§@") {
			credential = "ann:p%40ss"
		}
		text, want := strings.ReplaceAll(want, "§", credential), strings.ReplaceAll(want, "§", Masked)
		shapes := NewShapes(true, nil)
		if got := shapes.Mask(shapes.Mask(text)); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("https://u:p@a.example/?next=%2F%3Fcode%3D1%2&amp;key=")
	f.Fuzz(func(t *testing.T, text string) {
		for _, span := range NewShapes(true, nil).Find(text) {
			if span.Start < 0 || span.Start >= span.End || span.End > len(text) {
				t.Errorf("%v is no part of %q", span, text)
			}
		}
	})
}
