package schema

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestComposedObjectsShowEveryPropertyAndWhenItApplies(t *testing.T) {
	text, _ := os.ReadFile("testdata/composed.json")
	schemas := read[keywords](text)
	for name, want := range map[string]string{
		"union":       "by* choice [one of post, locker]; code* string | integer []; street string [only if by is post]",
		"beside":      "note string []; kind choice [one of a, b]; id string | number [required if kind is a]",
		"constraint":  "city* string []; postcode string [required if city is set]",
		"conditional": "country string []; zip string | integer []; state choice [only, and required, if country is US one of CA, NY]",
		"several":     "op choice [one of add, name]; value number | string [only if op is add or if op is name]",
		"either":      "a string [required in alternative 1]; b string [required in alternative 2]",
		"dependent":   "card string []; cvc string [only, and required, if card is set]",
		"refined":     "n* integer [≥ 1]; s string [length ≥ 2 date]; mode choice | string [one of auto]",
	} {
		var got []string
		for _, e := range Parse(schemas[name]).Outline() {
			got = append(got, fmt.Sprint(e.Name, map[bool]string{true: "*"}[e.Required], " ", e.Type, " ", e.Facts))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s is %s", name, strings.Join(got, "; "))
		}
	}
}

func TestAlternativesThatMultiplyStillEnd(t *testing.T) {
	const pair = `{"oneOf":[{"$ref":"#","properties":{"a%[1]d":{"$ref":"#"}}},{"properties":{"b%[1]d":{"anyOf":[{"$ref":"#"},{"$ref":"#/allOf/%[1]d"}]}}}]}`
	var parts []string
	for i := range 30 {
		parts = append(parts, fmt.Sprintf(pair, i))
	}
	raw := []byte(`{"properties":{"own":{"type":"string"}},"allOf":[` + strings.Join(parts, ",") + `]}`)
	if root := Parse(raw); root.Property("own") == nil || root.Given(map[string]string{"a1": "{}"}).Property("own") == nil || root.Outline() == nil {
		t.Error("the object has lost its own property")
	}
	if changes := CompareInputs(raw, bytes.Replace(raw, []byte("own"), []byte("other"), 1)); breaking(changes) == 0 {
		t.Errorf("losing a property breaks nothing: %v", changes)
	}
}

func TestCompare(t *testing.T) {
	const post, locker = `{"properties":{"by":{"const":"post"},"zip":{"type":"string"}}}`, `{"properties":{"by":{"const":"locker"}}}`
	const tree = `{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/properties/x"}},"n":{"type":%q}}}`
	// Each gives a member's schema before and after, and what is said of it as an input and as an output. ! marks a break.
	for _, c := range [][4]string{
		{`{"type":"string"}`, `{"type":"number"}`, "!x was string, and is number", "!x was string, and is number"},
		{`{"type":"integer"}`, `{"type":"number"}`, "x was integer, and is number", "!x was integer, and is number"},
		{`{"type":["string","null"]}`, `{"type":"string"}`, "!x can no longer be null", "x can no longer be null"},
		{`{"type":["string","null"]}`, `{"anyOf":[{"type":"null"},{"type":"string"}]}`, "", ""},
		{`{"enum":["a","b"]}`, `{"enum":["b","c"]}`, `!x can no longer be "a"; x can now be "c"`, `x can no longer be "a"; !x can now be "c"`},
		{`{"type":"string"}`, `{"enum":["a","b"]}`, "!x was string, and is one of a, b", "x was string, and is one of a, b"},
		{`{"enum":["a"]}`, `{"type":"string"}`, "x can now be string", "!x can now be string"},
		{`{"type":"number","maximum":9}`, `{"type":"number","maximum":5.0}`, "!x has the new limit: ≤ 5.0", "x has the new limit: ≤ 5.0"},
		{`{"type":"string","minLength":3}`, `{"type":"string","minLength":1}`, "x no longer has the limit: length ≥ 3", "!x no longer has the limit: length ≥ 3"},
		{`{"type":"string","default":"a"}`, `{"type":"string","description":"New."}`, `x its default was "a", and is none; x its description changed`, `x its default was "a", and is none; x its description changed`},
		{`{"properties":{"a":{},"b":{}},"required":["a"]}`, `{"properties":{"a":{},"c":{}},"required":["c"]}`,
			"x.a is no longer required; !x.b is gone; !x.c is new, and required", "!x.a is no longer required; !x.b is gone; x.c is new"},
		{`{"properties":{}}`, `{"properties":{},"additionalProperties":false}`, "!x no longer allows other members", "x no longer allows other members"},
		{`{"type":"array","items":{"type":"string"}}`, `{"type":"array","items":{"type":"boolean"}}`, "!x[] was string, and is boolean", "!x[] was string, and is boolean"},
		{`{"oneOf":[` + post + `,` + locker + `]}`, `{"oneOf":[` + locker + `,` + post + `]}`, "", ""},
		{`{"properties":{},"oneOf":[` + post + `,` + locker + `]}`, post, "!x can no longer be object whose by is locker", "x can no longer be object whose by is locker"},
		{`{"properties":{"a":{}}}`, `{"properties":{"a":{}},"not":{"required":["a"]}}`, `!x has a new or changed "not"`, `x has a new or changed "not"`},
		{fmt.Sprintf(tree, "string"), fmt.Sprintf(tree, "null"), "!x.n was string, and is null", "!x.n was string, and is null"},
	} {
		before, after := []byte(`{"properties":{"x":`+c[0]+`}}`), []byte(`{"properties":{"x":`+c[1]+`}}`)
		for i, changes := range [][]Change{CompareInputs(before, after), CompareOutputs(before, after)} {
			var got []string
			for _, change := range changes {
				got = append(got, map[bool]string{true: "!"}[change.Breaks]+change.Path+" "+change.What)
			}
			if strings.Join(got, "; ") != c[2+i] {
				t.Errorf("%s to %s: got %q, want %q", c[0], c[1], got, c[2+i])
			}
		}
	}
}
