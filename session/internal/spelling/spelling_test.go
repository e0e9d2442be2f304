package spelling

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAValueIsFoundUnderAnyTwoEncoders(t *testing.T) {
	inner := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	encoders := map[string]func(string) string{
		"plain": strings.Clone, "query": url.QueryEscape, "path": url.PathEscape, "html": html.EscapeString,
		"encodeURIComponent": func(s string) string {
			return strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(url.QueryEscape(s))
		},
		"innerHTML": strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,
		"go":        func(s string) string { return inner(strconv.Quote(s)) },
		"json": func(s string) string {
			quoted, _ := json.Marshal(s)
			return inner(string(quoted))
		},
	}
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`aZ09 !'()*"\/&<>%+=@#~é€😀`)
	for range 40 {
		secret := "s"
		for range 12 {
			secret += string(alphabet[random.IntN(len(alphabet))])
		}
		secret += "t"
		set := Set{}.With(secret, "[hidden]")
		for first, encode := range encoders {
			for second, again := range encoders {
				if got := set.Replace("a" + again(encode(secret)) + "z"); got != "a[hidden]z" {
					t.Fatalf("%q under %s and %s became %q", secret, first, second, got)
				}
			}
		}
		for _, user := range []string{"a:", "ab:", "abc:"} {
			if got := set.Replace(base64.StdEncoding.EncodeToString([]byte(user + secret))); !strings.Contains(got, "[hidden]") {
				t.Fatalf("%q in base64 became %q", secret, got)
			}
		}
	}
}

func TestShortValuesCutsAndJSON(t *testing.T) {
	set := Set{}.With("217", "{{secret:CVC}}").With("p@ssw0rd-long", "{{secret:PW}}").With("secret", "{{secret:WORD}}")
	for text, want := range map[string]string{
		"ref_217 1217 2170 3.217 217.5 a217 217px": "ref_217 1217 2170 3.217 217.5 a217 217px",
		`value="217" cvc=217&x cvc%3D217 is 217.`:  `value="{{secret:CVC}}" cvc={{secret:CVC}}&x cvc%3D{{secret:CVC}} is {{secret:CVC}}.`,
		`{"cvc":217,"n":[217,"217"]}`:              `{"cvc":"{{secret:CVC}}","n":["{{secret:CVC}}","{{secret:CVC}}"]}`,
		"p@ssw0… p%40ssw0rd%2… p@ssw0 p@…":         "{{secret:PW}}… {{secret:PW}}… p@ssw0 p@…",
		"is p@ssw\n[output truncated at 8":         "is {{secret:PW}}\n[output truncated at 8",
	} {
		if got := set.Replace(set.Replace(text)); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAValueIsFoundInPiecesAndInOtherForms(t *testing.T) {
	set := Set{}.With("Tr0ub4dor&3", "[hidden]").With("481592", "[hidden]").With("gitea", "[hidden]").With("caffè latte", "[hidden]")
	for text, want := range map[string]string{
		"TR0UB4DOR&3 tr0ub4dor%263":                        "[hidden] [hidden]",
		"547230756234646F722633":                           "[hidden]",
		`\u0054r0ub&#52;dor&amp;3`:                         "[hidden]",
		"T r 0 u b 4 d o r & 3, Tr0u\u200bb4do-r&3":        "[hidden], [hidden]",
		"is Tr0ub\n4dor&3.":                                "is [hidden]\n.",
		"<td>Tr0ub</td><td class=\"a\">4dor&amp;3</td>":    "<td>[hidden]</td><td class=\"a\"></td>",
		"cell \"Tr0ub\" [ref_1]\n cell \"4dor&3\" [ref_2]": "cell \"[hidden]\" [ref_1]\n cell \"\" [ref_2]",
		`["4","8","1","5","9","2"] 481 592 1481 592`:       `["[hidden]","","","","",""] [hidden] 1481 592`,
		"1. caffè\n  2. latte, Tr0ub^(4)dor&3":             "1. [hidden]\n  2. , [hidden]",
		"Tr0ub and 4dor&3":                                 "Tr0ub and 4dor&3",
		"caffe\u0300  latte":                               "[hidden]",
		"https://gitea.example/?p=gitea http://gitea@a/":   "https://gitea.example/?p=[hidden] http://[hidden]@a/",
	} {
		if got := set.Replace(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := set.With("a-b*c|d-e", "[hidden]").Replace("a\n-\nb\n*\nc\n|\nd\n-\ne"); strings.TrimSpace(got) != "[hidden]" {
		t.Errorf("a letter a line: %q", got)
	}
	if got := set.ReplaceAll([]string{"div", "Key: Tr0", "td", "cell", "ub4dor&3 here", "p"}); strings.Join(got, "|") != "div|Key: [hidden]|td|cell| here|p" {
		t.Errorf("over several strings: %q", got)
	}
}

// BenchmarkReplace scrubs 50 kB of outline. "learn" makes the set, as the host does for each call that needs one.
func BenchmarkReplace(b *testing.B) {
	const secret = `c0rrect "h@rse"!`
	page, set := strings.Repeat(`link "Cart & checkout" [ref_12] href="/cart?from=a%20b"`+"\n", 900), Set{}.With(secret, "[hidden]")
	b.Run("scrub", func(b *testing.B) {
		for b.Loop() {
			set.Replace(page)
		}
	})
	b.Run("learn", func(b *testing.B) {
		for b.Loop() {
			Set{}.With(secret, "[hidden]")
		}
	})
}

// FuzzReplace checks that a long value is hidden wherever it stands.
func FuzzReplace(f *testing.F) {
	f.Add(`s3c"ret\é&%`, "a%", "…")
	f.Add("12345678", "1.", "e3")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		if utf8.RuneCountInString(secret) < long || len(secret) > 100 || !utf8.ValidString(secret+before+after) || strings.ContainsAny(secret, "[]") {
			return
		}
		set := Set{}.With(secret, "[hidden]")
		if got := set.Replace(before + secret + after); strings.Contains(got, secret) {
			t.Errorf("%q is still in %q", secret, got)
		}
	})
}
