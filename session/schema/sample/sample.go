// Package sample makes schemas and lists of tools of any size, for the tests and benchmarks of how work grows with them.
package sample

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Shapes are the ways in which Schema can write its properties.
func Shapes() []string { return []string{"flat", "refs", "conditional"} }

// Schema has that many required properties, each described by a note. With refs each is an object in $defs.
func Schema(shape string, count int, note string) json.RawMessage {
	var properties, required, definitions []string
	for i := range count {
		kind := []string{`"type":"string"`, `"type":"boolean"`, `"enum":["a","b"]`, `"anyOf":[{"type":"number"},{"type":"null"}]`}[i%4]
		property := fmt.Sprintf(`{%s,"description":"%s %d"}`, kind, note, i)
		if shape == "refs" {
			definitions = append(definitions, fmt.Sprintf(`"d%d":{"type":"object","properties":{"inner":%s}}`, i, property))
			property = fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i)
		}
		properties, required = append(properties, fmt.Sprintf(`"p%d":%s`, i, property)), append(required, fmt.Sprintf(`"p%d"`, i))
	}
	condition := ""
	if shape == "conditional" {
		condition = `"if":{"properties":{"p2":{"const":"a"}}},"then":{"properties":{"extra":{"type":"string"}}},`
	}
	return fmt.Appendf(nil, `{"type":"object",%s"properties":{%s},"required":[%s],"$defs":{%s}}`,
		condition, strings.Join(properties, ","), strings.Join(required, ","), strings.Join(definitions, ","))
}

// Tools is a result of tools/list, with that many tools of one schema.
func Tools(count int, schema json.RawMessage) json.RawMessage {
	tools := make([]string, count)
	for i := range tools {
		tools[i] = fmt.Sprintf(`{"name":"tool_%d","inputSchema":%s}`, i, schema)
	}
	return fmt.Appendf(nil, `{"tools":[%s]}`, strings.Join(tools, ","))
}
