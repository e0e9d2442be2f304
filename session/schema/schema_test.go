package schema

import (
	"fmt"
	"strings"
	"testing"
)

const tree = `{"type":"object","required":["size"],"properties":{
	"zebra":{"type":["string","null"],"default":"z","maxLength":3},
	"size":{"type":"integer","minimum":1,"maximum":9007199254740991,"description":"How many."},
	"node":{"$ref":"#/$defs/a~1b","description":"The root."},
	"mixed":{"allOf":[{"properties":{"x":{"const":1}}},{"properties":{"y":{"enum":["a","b"]}},"required":["y"]}]},
	"env":{"type":"object","additionalProperties":{"type":"string"}},
	"far":{"$ref":"https://schemas.example/x"}},
	"$defs":{"a/b":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/a~1b"}}}}}}`

func TestOutline(t *testing.T) {
	var got strings.Builder
	for _, e := range Parse([]byte(tree)).Outline() {
		fmt.Fprintln(&got, e.Depth, e.Name, e.Type, e.Required, e.Facts, e.Description+"|")
	}
	want := `0 size integer true [≥ 1] How many.|
0 zebra string | null false [default "z" length ≤ 3] |
0 node object false [] The root.|
1 kids list of object false [] |
2 kids list of object false [] |
0 mixed object false [] |
1 y choice true [one of a, b] |
1 x choice false [always 1] |
0 env map of string false [] |
0 far any false [] |
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(tree)
	f.Add(`{"$ref":"#"}`)
	f.Add(`{"properties":{"pair":{"type":"array","enum":[[1,2],[3,4]]}}}`)
	f.Add(`{"type":"array","prefixItems":[{"$ref":"#"}],"anyOf":[{"$ref":"#/anyOf/0"}]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		if changes := CompareInputs([]byte(tree), []byte(raw)); changes == nil && !strings.Contains(raw, "zebra") {
			t.Error("a property has gone unnoticed")
		}
		for _, entry := range Parse([]byte(raw)).Outline() {
			if entry.Type == "" {
				t.Errorf("%q has no type", entry.Name)
			}
		}
	})
}
