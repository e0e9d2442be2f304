// Package callline reads and completes a call written on one line: `tool {json}` or `tool key=value …`.
package callline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"cic/session"
	"cic/session/schema"
)

// Split parts a line into the tool's name and the text of its arguments.
func Split(line string) (tool, arguments string) {
	line = strings.TrimSpace(line)
	if i := strings.IndexFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '{' }); i >= 0 {
		return line[:i], strings.TrimSpace(line[i:])
	}
	return line, ""
}

// Parse reads the arguments' text: a JSON object, which stays as written, or pairs that the schema gives types to.
// A value with spaces is put in single or double quotes.
func Parse(arguments string, inputSchema json.RawMessage) (json.RawMessage, error) {
	if strings.HasPrefix(arguments, "{") {
		var members map[string]json.RawMessage
		if err := json.Unmarshal([]byte(arguments), &members); err != nil {
			return nil, fmt.Errorf("the arguments are not a JSON object: %w", err)
		}
		return json.RawMessage(arguments), nil
	}
	pairs, closed := words(arguments)
	if !closed {
		return nil, errors.New("a quote or bracket is not closed")
	}
	return Pairs(pairs, inputSchema)
}

// Pairs turns key=value words into a JSON object, in their order, with each value typed by the schema.
func Pairs(pairs []string, inputSchema json.RawMessage) (json.RawMessage, error) {
	root := schema.Parse(inputSchema)
	narrowed := root.Given(valuesOf(pairs))
	var members []schema.Member
	for _, pair := range pairs {
		key, text, found := strings.Cut(pair, "=")
		if !found || key == "" {
			return nil, fmt.Errorf("%q is neither key=value nor a JSON object", pair)
		}
		if slices.ContainsFunc(members, func(m schema.Member) bool { return m.Key == key }) {
			return nil, fmt.Errorf("%s is given twice", key)
		}
		node := cmp.Or(narrowed.Property(key), root.Property(key), root.Rest, &schema.Node{})
		value, ok := typed(text, node, 0)
		if !ok {
			return nil, fmt.Errorf("%s takes %s, not %q", key, node.TypeName(), text)
		}
		members = append(members, schema.Member{Key: key, Value: value})
	}
	return schema.Object(members), nil
}

func valuesOf(pairs []string) map[string]string {
	values := map[string]string{}
	for _, pair := range pairs {
		if key, text, found := strings.Cut(pair, "="); found {
			values[key] = text
		}
	}
	return values
}

func typed(text string, node *schema.Node, depth int) (json.RawMessage, bool) {
	if depth > 8 {
		return nil, false
	}
	for _, choice := range node.AllChoices() {
		if schema.Plain(choice) == text {
			return choice, true
		}
	}
	if node.Variants != nil {
		return typedVariant(text, node.Cases(), depth)
	}
	literal := json.RawMessage(strings.TrimSpace(text))
	valid := json.Valid(literal)
	switch node.Type {
	case "string":
		return schema.String(text), true
	case "number":
		return literal, valid && strings.ContainsAny(string(literal[:1]), "-0123456789")
	case "integer":
		return literal, valid && strings.Trim(string(literal), "-0123456789") == ""
	case "boolean":
		return literal, text == "true" || text == "false"
	case "null":
		return literal, text == "null"
	case "object":
		return literal, valid && literal[0] == '{'
	case "array":
		if valid && literal[0] == '[' {
			return literal, true
		}
		return typedList(text, node, depth)
	}
	if valid {
		return literal, true
	}
	return schema.String(text), true
}

// typedVariant falls back on a string last, because any text is one. A number that a string would also suit stays
// text unless it reads back the same, so 1.10 and a long account number are not rounded by the bridge.
func typedVariant(text string, variants []*schema.Node, depth int) (json.RawMessage, bool) {
	// No fixed value has matched, so the variants that are free decide, if there are any.
	if free := slices.DeleteFunc(slices.Clone(variants), func(v *schema.Node) bool { return v.Choices != nil }); len(free) > 0 {
		variants = free
	}
	takesText := slices.ContainsFunc(variants, func(v *schema.Node) bool { return v.Type == "string" })
	for _, variant := range variants {
		value, ok := typed(text, variant, depth+1)
		if !ok || variant.Type == "string" {
			continue
		}
		var number float64
		if takesText && variant.Type == "number" && json.Unmarshal(value, &number) == nil {
			if again, _ := json.Marshal(number); string(again) != text {
				continue
			}
		}
		// Beside several plain types a list is the exception, so "Hello, world" stays text.
		amongSeveral := takesText && len(variants) > 2
		if amongSeveral && variant.Type == "array" && !isCompactList(text) {
			continue
		}
		return value, true
	}
	return schema.String(text), takesText
}

// isCompactList reports whether the text is a JSON list of strings that would be written back the same.
func isCompactList(text string) bool {
	var list []string
	err := json.Unmarshal([]byte(text), &list)
	again, _ := json.Marshal(list) // strings always encode
	return err == nil && list != nil && string(again) == text
}

// typedList reads the short form of an array, such as 10,20.
func typedList(text string, node *schema.Node, depth int) (json.RawMessage, bool) {
	if text == "" {
		return json.RawMessage("[]"), true
	}
	var values []string
	for i, item := range strings.Split(text, ",") {
		itemNode := node.Rest
		if i < len(node.Tuple) {
			itemNode = node.Tuple[i]
		}
		if itemNode == nil {
			return nil, false
		}
		value, ok := typed(item, itemNode, depth+1)
		if !ok {
			return nil, false
		}
		values = append(values, string(value))
	}
	return json.RawMessage("[" + strings.Join(values, ",") + "]"), true
}

// Complete lists the whole lines that the last word of line could grow into: a tool, a key or a choice.
func Complete(line string, tools []session.Tool) []string {
	start := strings.LastIndexByte(line, ' ') + 1
	var candidates []string
	name, _ := Split(line)
	for _, tool := range tools {
		if strings.TrimSpace(line[:start]) == "" {
			candidates = append(candidates, tool.Name+" ")
		} else if tool.Name == name {
			candidates = argumentWords(line[:start], line[start:], schema.Parse(tool.InputSchema))
		}
	}
	var lines []string
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, line[start:]) {
			lines = append(lines, line[:start]+candidate)
		}
	}
	return lines
}

func argumentWords(earlier, word string, root *schema.Node) []string {
	var candidates []string
	key, _, hasKey := strings.Cut(word, "=")
	given, _ := words(earlier)
	for _, property := range root.Given(valuesOf(given)).Properties {
		switch {
		case !hasKey && !strings.Contains(earlier, " "+property.Name+"="):
			candidates = append(candidates, property.Name+"=")
		case hasKey && property.Name == key && property.Type == "boolean":
			candidates = append(candidates, key+"=true ", key+"=false ")
		case hasKey && property.Name == key:
			for _, choice := range property.AllChoices() {
				if strings.Contains(string(choice), " ") {
					candidates = append(candidates, key+"="+string(choice)+" ")
				} else {
					candidates = append(candidates, key+"="+schema.Plain(choice)+" ")
				}
			}
		}
	}
	return candidates
}
