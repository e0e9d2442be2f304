package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// schemaMaker builds a schema from a fuzzer's bytes, each of which chooses a keyword. Random text would seldom be JSON.
type schemaMaker struct{ choices []byte }

func (m *schemaMaker) next(among int) int {
	if len(m.choices) == 0 {
		return 0
	}
	choice := int(m.choices[0]) % among
	m.choices = m.choices[1:]
	return choice
}

// make writes another schema in the place of each S.
func (m *schemaMaker) make(depth int) string {
	keywords := []string{
		`"type":"string"`, `"type":"object"`, `"type":"array"`, `"type":["integer","null"]`, `"type":["array","object"]`, `"const":1`, `"enum":["a",[1],{}]`,
		`"minimum":2`, `"minItems":2,"maxItems":2`, `"required":["a"]`, `"required":["b","c"]`, `"$ref":"#"`, `"$ref":"#/properties/a"`, `"default":1`,
		`"additionalProperties":false`, `"dependentRequired":{"a":["b"]}`, `"properties":{"a":S}`, `"properties":{"b":S,"a":S}`, `"items":S`,
		`"prefixItems":[S,S]`, `"anyOf":[S,S]`, `"oneOf":[S,S]`, `"allOf":[S,S]`, `"not":S`, `"if":S,"then":S,"else":S`, `"patternProperties":{"^x":S}`,
	}
	var chosen []string
	for range m.next(4) {
		pieces := strings.Split(keywords[m.next(len(keywords))], "S")
		for i := range pieces[1:] {
			if depth < 4 {
				pieces[i] += m.make(depth + 1)
			} else {
				pieces[i] += "true"
			}
		}
		chosen = append(chosen, strings.Join(pieces, ""))
	}
	return "{" + strings.Join(chosen, ",") + "}"
}

func addChoices(f *testing.F) {
	f.Add([]byte{1, 16, 2, 2, 6, 1, 16, 1, 0})
	f.Add([]byte{3, 17, 1, 5, 1, 11, 21, 1, 9, 1, 10, 15, 2, 24, 1, 9, 1, 10, 0, 14})
}

func FuzzComposed(f *testing.F) {
	addChoices(f)
	f.Fuzz(func(t *testing.T, choices []byte) {
		raw := (&schemaMaker{choices}).make(0)
		root := Parse([]byte(raw))
		for _, shape := range append(root.Cases(), root.Given(map[string]string{"a": "1"})) {
			names := map[string]bool{}
			for i, property := range shape.Properties {
				if names[property.Name] || i > 0 && property.Required && !shape.Properties[i-1].Required {
					t.Errorf("%s has %q twice, or out of its order", raw, property.Name)
				}
				names[property.Name] = true
			}
			if shape.Label() == "" || slices.ContainsFunc(shape.Outline(), func(e Entry) bool { return e.Type == "" }) {
				t.Errorf("%s has a value without a type", raw)
			}
		}
	})
}

func FuzzCompare(f *testing.F) {
	addChoices(f)
	f.Fuzz(func(t *testing.T, choices []byte) {
		maker := &schemaMaker{choices}
		one, other := maker.make(0), maker.make(0)
		// The comment makes it another text, which has to be compared keyword by keyword.
		members, _ := Members([]byte(one))
		same := Object(append(members, Member{"$comment", String("the same")}))
		for _, compare := range []func(before, after json.RawMessage) []Change{CompareInputs, CompareOutputs} {
			if changes := compare([]byte(one), same); breaking(changes) > 0 && !strings.Contains(fmt.Sprint(changes), "too intricate") {
				t.Errorf("%s breaks its own callers: %v", one, changes)
			}
			if changes := compare([]byte(one), []byte(other)); slices.ContainsFunc(changes, func(c Change) bool { return c.What == "" }) {
				t.Errorf("a change from %s to %s has no words: %v", one, other, changes)
			}
		}
	})
}
