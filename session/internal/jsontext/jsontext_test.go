package jsontext

import (
	"encoding/json"
	"testing"
)

const sample = `{"z": ["a", {"k" : "b\"", "n": 9007199254740993}, "c"], "t": true, "a": "d"}`

func TestRewriteKnowsEachStringsKey(t *testing.T) {
	got := Rewrite([]byte(sample), func(key, value string) string { return key + value })
	if want := `{"z": ["za", {"k" : "kb\"", "n": 9007199254740993}, "zc"], "t": true, "a": "ad"}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func FuzzRewrite(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Rewrite([]byte(text), func(_, value string) string { return value + `"` }); json.Valid([]byte(text)) && !json.Valid(got) {
			t.Errorf("made %s", got)
		}
	})
}
