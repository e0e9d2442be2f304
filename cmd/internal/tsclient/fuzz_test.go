package tsclient

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"cic/session/guard"
)

// FuzzServerText checks that a server's text stays a string, a comment or a name in the client.
func FuzzServerText(f *testing.F) {
	for _, text := range []string{"get-sum", "", "1 */ evil() /* @ts-nocheck", "*\x1b/", "\"\\\u2028\U000e0041", "/"} {
		f.Add(text)
	}
	name := regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)
	f.Fuzz(func(t *testing.T, text string) {
		var decoded string
		if err := json.Unmarshal([]byte(quote(text)), &decoded); err != nil || utf8.ValidString(text) && decoded != text || guard.Line(quote(text)) != quote(text) {
			t.Errorf("%q is quoted as %s (%v)", text, quote(text), err)
		}
		if c := comment("", text); c != "" && strings.Index(c, "*/") != len(c)-len("*/\n") {
			t.Errorf("%q ends its comment early: %q", text, c)
		}
		if !name.MatchString(identifier(text)) {
			t.Errorf("%q is named %q", text, identifier(text))
		}
	})
}
