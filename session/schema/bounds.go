package schema

import (
	"cmp"
	"strconv"
	"strings"
)

// bound is a keyword that limits a value, with the words for it.
type bound struct {
	keyword, words string
	// tightens is 1 if a larger value allows less, -1 if a smaller one does, and 0 if any other may.
	tightens int
}

func bounds() []bound {
	return []bound{
		{"minimum", "≥ %", 1}, {"exclusiveMinimum", "> %", 1}, {"maximum", "≤ %", -1}, {"exclusiveMaximum", "< %", -1},
		{"multipleOf", "multiple of %", 0}, {"minLength", "length ≥ %", 1}, {"maxLength", "length ≤ %", -1},
		{"minItems", "items ≥ %", 1}, {"maxItems", "items ≤ %", -1}, {"minProperties", "members ≥ %", 1}, {"maxProperties", "members ≤ %", -1},
		{"uniqueItems", "no item twice", 0}, {"pattern", "matches %", 0}, {"format", "%", 0},
	}
}

// in gives the bound's values in the parts.
func (b bound) in(parts []*part) (values []string) {
	for _, raw := range all(parts, b.keyword) {
		// Generators bound every integer by JavaScript's largest, which tells a reader nothing.
		if value := Plain(raw); value != "" && value != "false" && !strings.HasSuffix(value, "9007199254740991") {
			values = append(values, value)
		}
	}
	return values
}

func (b bound) say(value string) string { return strings.Replace(b.words, "%", value, 1) }

func limits(parts []*part) (words []string) {
	for _, b := range bounds() {
		for _, value := range b.in(parts) {
			words = append(words, b.say(value))
		}
	}
	return words
}

// implies reports whether all that meets the bound with one value also meets it with the other.
func (b bound) implies(one, other string) bool {
	x, notX := strconv.ParseFloat(one, 64)
	y, notY := strconv.ParseFloat(other, 64)
	if notX != nil || notY != nil || b.tightens == 0 {
		return one == other
	}
	return cmp.Compare(x, y)*b.tightens >= 0
}
