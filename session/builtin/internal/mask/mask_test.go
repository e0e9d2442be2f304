package mask

import "testing"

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
