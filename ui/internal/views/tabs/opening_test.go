package tabs

import "testing"

func TestAddressesAreToldFromWords(t *testing.T) {
	for text, want := range map[string]string{
		"example.com/a?b=c": "https://example.com/a?b=c", "localhost:8080/x": "http://localhost:8080/x", "127.0.0.1": "http://127.0.0.1",
		"[::1]:80": "http://[::1]:80", "intranet/": "https://intranet/", "wiki:8443": "https://wiki:8443", "about:blank": "about:blank",
		"example.com?q=a b": "https://example.com?q=a b", "ftp://a.example": "ftp://a.example",
		"tea": "", "green tea": "", "what is 1.5 + 2": "", "std::vector": "", "os.path.join(a)": "", "see https://a.example": "", "why?": "",
	} {
		if got, certain := withScheme(text); certain != (want != "") || certain && got != want {
			t.Errorf("%q gave %q, %v", text, got, certain)
		}
	}
}
