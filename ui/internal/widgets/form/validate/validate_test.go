package validate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// expand fills each S of the template with a random schema, and each V with a random value.
func (g generator) expand(template string, depth int) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(template) {
		switch word {
		case "S":
			word = g.schema(depth + 1)
		case "V":
			word = g.value(depth + 1)
		}
		out.WriteString(word)
	}
	return out.String()
}

func (g generator) value(depth int) string {
	if depth < 3 && g.IntN(2) == 0 {
		return g.expand(g.pick(`[]`, `[ V ]`, `[ V , V ]`, `{}`, `{"a": V }`, `{"a": V ,"b": V }`, `{"bb": V }`), depth)
	}
	return g.pick(`null`, `true`, `0`, `1`, `1.0`, `0.3`, `2`, `-4`, `""`, `"a"`, `"éé"`, `"abc"`)
}

func (g generator) schema(depth int) string {
	if depth > 2 {
		return g.pick(`true`, `false`, `{"type":"integer"}`, `{"minLength":2}`, `{"$ref":"#/$defs/small"}`)
	}
	keywords := []string{
		`"type":"object"`, `"enum":[ V ,"z"]`, `"const": V`, `"minimum":1`, `"exclusiveMaximum":1`, `"multipleOf":0.1`, `"maxLength":2`,
		`"pattern":"^a"`, `"items": S`, `"prefixItems":[ S ]`, `"contains": S`, `"maxContains":1`, `"uniqueItems":true`, `"minItems":1`,
		`"properties":{"a": S }`, `"patternProperties":{"^b": S }`, `"additionalProperties": S`, `"propertyNames": S`, `"required":["a"]`,
		`"maxProperties":1`, `"dependentRequired":{"a":["b"]}`, `"dependentSchemas":{"a": S }`, `"allOf":[ S , S ]`, `"anyOf":[ S , S ]`,
		`"oneOf":[ S , S ]`, `"not": S`, `"if": S ,"then": S ,"else": S`, `"unevaluatedProperties": S`, `"unevaluatedItems": S`,
	}
	g.Shuffle(len(keywords), func(i, j int) { keywords[i], keywords[j] = keywords[j], keywords[i] })
	return g.expand("{ "+strings.Join(keywords[:1+g.IntN(4)], " , ")+" }", depth)
}

func TestAgreesWithAnIndependentValidator(t *testing.T) {
	g, verdicts := generator{rand.New(rand.NewPCG(1, 1))}, map[bool]int{}
	for range 400 {
		schema := `{"$defs":{"small":{"type":["number","array"],"maximum":1}},` + g.schema(0)[1:]
		compiler := jsonschema.NewCompiler()
		document, _ := decode([]byte(schema))
		if err := compiler.AddResource("mem:test", document); err != nil {
			t.Fatal(err)
		}
		compiled := compiler.MustCompile("mem:test")
		for range 20 {
			value := g.value(0)
			instance, _ := decode([]byte(value))
			valid := compiled.Validate(instance) == nil
			verdicts[valid]++
			if got := Check([]byte(schema), []byte(value)); valid != (len(got) == 0) {
				t.Fatalf("%s on %s: valid is %t, but got %v", schema, value, valid, got)
			}
		}
	}
	if verdicts[true] < 1000 || verdicts[false] < 1000 {
		t.Errorf("the verdicts are one-sided: %v", verdicts)
	}
}

func TestViolationsSayWhereAndWhy(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`
	for _, c := range [][3]string{
		{`{"properties":{"a":{"items":{"minimum":1}}}}`, `{"a":[1,0]}`, "[a 1] minimum: got 0, want 1"},
		{`{"anyOf":[{"type":"null"},{"type":"string","maxLength":1}]}`, `"ab"`, "[] maxLength: got 2, want 1"},
		{`{"minimum":1,"exclusiveMinimum":true}`, `1`, "[] exclusiveMinimum: got 1, want 1"},
		{`{"items":[{"type":"string"}],"additionalItems":false}`, `["a",1]`, "[1] is not allowed"},
		{`{` + draft7 + `"format":"uri"}`, `"no scheme"`, "[] is not a valid uri"},
		{`{` + draft7 + `"format":"date-time"}`, `"2020-02-03T04:05:06.7Z"`, ""},
		{`{"format":"uri"}`, `"no scheme"`, ""},
		{`{"type":"string","not":{"$ref":"#"}}`, `"circular"`, ""},
		{`{"maximum":1}`, `1e999999999`, ""},
	} {
		got := ""
		for _, violation := range Check([]byte(c[0]), []byte(c[1])) {
			got += fmt.Sprintf("%v %s", violation.Path, violation.Message)
		}
		if got != c[2] {
			t.Errorf("%s on %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

// FuzzCheck checks that every violation has words, and a path that leads to a value.
func FuzzCheck(f *testing.F) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for range 10 {
		f.Add(g.schema(0), g.value(0))
	}
	f.Add(`{"anyOf":[{"$ref":"#"},{"items":{"multipleOf":1e-9,"format":"uuid"}}],"$schema":"/draft-07"}`, `[1e3,"a"]`)
	f.Fuzz(func(t *testing.T, schema, value string) {
		for _, violation := range Check([]byte(schema), []byte(value)) {
			at, _ := decode([]byte(value))
			for _, step := range violation.Path {
				member, found := as[object](at)[step]
				if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(as[list](at)) {
					member, found = as[list](at)[i], true
				}
				if !found {
					t.Fatalf("%+v leads nowhere", violation)
				}
				at = member
			}
			if violation.Message == "" {
				t.Errorf("%+v has no words", violation)
			}
		}
	})
}
