package callline

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"cic/session"
)

const testSchema = `{"type":"object","properties":{
	"text":{"type":"string"},"id":{"type":"integer"},"ratio":{"type":"number"},"on":{"type":"boolean"},
	"mode":{"enum":["fast","very slow"]},"value":{"type":["string","boolean","number"]},
	"point":{"type":"array","items":{"type":"number"},"minItems":2,"maxItems":2},"paths":{"type":"array","items":{"type":"string"}}}}`

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		``:                                    `{}`,
		`{"z": 1, "a": 2}`:                    `{"z": 1, "a": 2}`,
		`text=42 id=9007199254740993 on=true`: `{"text":"42","id":9007199254740993,"on":true}`,
		`text='a "b" c' mode="very slow"`:     `{"text":"a \"b\" c","mode":"very slow"}`,
		`text=f('x')<1 ratio=-1.5e3`:          `{"text":"f('x')<1","ratio":-1.5e3}`,
		`text="C:\dir" paths=["a b", "c"]`:    `{"text":"C:\\dir","paths":["a b", "c"]}`,
		`point=10,20 paths=/tmp/a text=`:      `{"point":[10,20],"paths":["/tmp/a"],"text":""}`,
		`value=true`:                          `{"value":true}`,
		`value=12`:                            `{"value":12}`,
		`value=007`:                           `{"value":"007"}`,
		`value=12345678901234567890`:          `{"value":"12345678901234567890"}`,
		`other=5 more=five`:                   `{"other":5,"more":"five"}`,
	} {
		if got, err := Parse(line, []byte(testSchema)); err != nil || string(got) != want {
			t.Errorf("%s: got %s (%v), want %s", line, got, err, want)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for line, want := range map[string]string{
		`id=1.5`: "id takes integer", `on=yes`: "on takes boolean", `id=1 id=2`: "twice", `word`: "key=value",
		`text='open`: "not closed", `{"a":}`: "not a JSON object", `point=1,2,3`: "point takes", `ratio=`: "ratio takes",
	} {
		if _, err := Parse(line, []byte(testSchema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestComplete(t *testing.T) {
	tools := []session.Tool{{Name: "try", InputSchema: []byte(testSchema)}, {Name: "trim"}}
	for line, want := range map[string][]string{
		"tr":              {"try ", "trim "},
		"try point=1,2 p": {"try point=1,2 paths="},
		"try on=":         {"try on=true ", "try on=false "},
		"try mode=":       {"try mode=fast ", `try mode="very slow" `},
		"other ":          nil,
	} {
		if got := Complete(line, tools); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", line, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`text="a b" point=1,2 value=[1] other={"a":1}`, testSchema)
	f.Add(`a=1`, `{"properties":{"a":{"$ref":"#/properties/a"},"b":{"anyOf":[{"$ref":"#"}]}}}`)
	f.Fuzz(func(t *testing.T, line, inputSchema string) {
		if got, err := Parse(line, []byte(inputSchema)); err == nil && (!json.Valid(got) || got[0] != '{') {
			t.Errorf("made %s", got)
		}
		Complete("t "+line, []session.Tool{{Name: "t", InputSchema: []byte(inputSchema)}})
	})
}
