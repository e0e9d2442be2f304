package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// schema is the JSON Schema of a tool's arguments, or of one of them. It is read from the tags of a Go struct:
//
//	json      the name
//	required  "true" if it is
//	doc       the description
//	enum      the allowed words, separated by spaces
//	range     "MIN MAX": bounds for a number, or for the length of a list
//	default   the value, as JSON, of an argument that is left out
type schema struct {
	Type        any             `json:"type"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Minimum     *float64        `json:"minimum,omitempty"`
	Maximum     *float64        `json:"maximum,omitempty"`
	MinItems    *float64        `json:"minItems,omitempty"`
	MaxItems    *float64        `json:"maxItems,omitempty"`
	Items       *schema         `json:"items,omitempty"`
	Properties  properties      `json:"properties,omitzero"`
	Required    []string        `json:"required,omitempty"`
	Values      *schema         `json:"additionalProperties,omitempty"`

	name string
}

// properties keep their declared order, which forms follow.
type properties []*schema

func (p properties) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(p))
	for i, property := range p {
		encoded, err := json.Marshal(property)
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", property.name, encoded)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// scalar is an argument that may be a string, a boolean or a number.
type scalar any

// scalarOrList is an argument that may also be a list of strings.
type scalarOrList any

func scalarText(value scalar) string {
	if list, is := value.([]any); is {
		text, _ := json.Marshal(list) // it was decoded from JSON
		return string(text)
	}
	if number, is := value.(float64); is {
		return plain(number)
	}
	return fmt.Sprint(value)
}

func schemaOf(t reflect.Type) *schema {
	switch {
	case t == reflect.TypeFor[scalar]():
		return &schema{Type: []string{"string", "boolean", "number"}}
	case t == reflect.TypeFor[scalarOrList]():
		return &schema{Type: []string{"string", "boolean", "number", "array"}, Items: &schema{Type: "string"}}
	case t == reflect.TypeFor[json.RawMessage]():
		return &schema{Type: "object"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &schema{Type: "object", Values: schemaOf(t.Elem())}
	case reflect.Struct:
		s := &schema{Type: "object", Properties: properties{}}
		for _, field := range reflect.VisibleFields(t) {
			if !field.Anonymous {
				s.addProperty(field)
			}
		}
		return s
	default:
		return &schema{Type: map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number"}[t.Kind()]}
	}
}

func (s *schema) addProperty(field reflect.StructField) {
	p := schemaOf(field.Type)
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	required := field.Tag.Get("required") == "true"
	p.name, p.Description, p.Enum = name, field.Tag.Get("doc"), strings.Fields(field.Tag.Get("enum"))
	p.Default = json.RawMessage(field.Tag.Get("default"))
	if low, high, bounded := strings.Cut(field.Tag.Get("range"), " "); bounded {
		minimum, _ := strconv.ParseFloat(low, 64)
		maximum, _ := strconv.ParseFloat(high, 64)
		if p.Items != nil {
			p.MinItems, p.MaxItems = &minimum, &maximum
		} else {
			p.Minimum, p.Maximum = &minimum, &maximum
		}
	}
	s.Properties = append(s.Properties, p)
	if required {
		s.Required = append(s.Required, name)
	}
}

// decode checks the arguments, fills in defaults, and stores them in the struct that the schema was read from.
func (s *schema) decode(arguments json.RawMessage, target any) error {
	var value any
	if len(arguments) > 0 {
		if err := json.Unmarshal(arguments, &value); err != nil {
			return err
		}
	}
	if value == nil {
		value = map[string]any{}
	}
	if err := s.check("the arguments", value); err != nil {
		return err
	}
	complete, err := json.Marshal(value)
	return errors.Join(err, json.Unmarshal(complete, target))
}

func (s *schema) accepts(kind string) bool {
	kinds, several := s.Type.([]string)
	if several {
		return slices.Contains(kinds, kind)
	}
	return s.Type == kind
}

func (s *schema) check(name string, value any) error {
	within := func(n float64, low, high *float64, what string) error {
		if low != nil && (n < *low || n > *high) {
			return fmt.Errorf("%s%s must be from %s to %s", what, name, plain(*low), plain(*high))
		}
		return nil
	}
	switch v := value.(type) {
	case bool:
		if s.accepts("boolean") {
			return nil
		}
	case string:
		if len(s.Enum) > 0 && !slices.Contains(s.Enum, v) {
			return fmt.Errorf("%s must be one of %s", name, strings.Join(s.Enum, ", "))
		} else if s.accepts("string") {
			return nil
		}
	case float64:
		if s.accepts("number") || s.accepts("integer") && v == float64(int32(v)) {
			return within(v, s.Minimum, s.Maximum, "")
		}
	case []any:
		if s.accepts("array") {
			err := within(float64(len(v)), s.MinItems, s.MaxItems, "the length of ")
			for i := 0; err == nil && i < len(v); i++ {
				err = s.Items.check(fmt.Sprintf("%s[%d]", name, i), v[i])
			}
			return err
		}
	case map[string]any:
		if s.accepts("object") {
			return s.checkMembers(v)
		}
	}
	return fmt.Errorf("%s must be of type %v", name, s.Type)
}

func plain(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// checkMembers refuses unknown names. Go would match them whatever their case, which a guard in front of us does not.
func (s *schema) checkMembers(members map[string]any) error {
	var names []string
	for _, p := range s.Properties {
		names = append(names, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var err error
		if i := slices.Index(names, name); i >= 0 && members[name] != nil {
			err = s.Properties[i].check(name, members[name])
		} else if s.Values != nil {
			err = s.Values.check(name, members[name])
		} else if i < 0 && s.Properties != nil {
			err = fmt.Errorf("%q is unknown; the arguments are [%s]", name, strings.Join(names, ", "))
		}
		if err != nil {
			return err
		}
	}
	for _, p := range s.Properties {
		if members[p.name] == nil && len(p.Default) > 0 {
			members[p.name] = p.Default
		} else if members[p.name] == nil && p.Properties != nil {
			inner := map[string]any{} // for its own defaults
			members[p.name] = inner
			if err := p.checkMembers(inner); err != nil {
				return err
			}
		} else if members[p.name] == nil && slices.Contains(s.Required, p.name) {
			return fmt.Errorf("%s is required", p.name)
		}
	}
	return nil
}
