package schema

import (
	"encoding/json"
	"slices"
	"strconv"
)

// verdict is what can be said of a call that is still being written. The worse of two is the smaller.
type verdict int

const (
	failed verdict = iota
	undecided
	met
)

func verdictOf(holds bool) verdict {
	if holds {
		return met
	}
	return failed
}

func annotations() []string {
	return []string{"$ref", "allOf", "$comment", "title", "description", "default", "examples"}
}

// judge tests an object's values against a schema. A member that is not set may yet be, and so decides nothing.
func (p *parser) judge(parts []*part, values *given, depth int) verdict {
	p.work++
	if values == nil || depth > maxDepth || p.work > p.maxWork {
		return undecided
	}
	result := met
	for _, s := range parts {
		if s.says(append(annotations(), "type", "properties", "required", "not", "anyOf")...) {
			result = min(result, undecided)
		}
		for _, property := range s.properties {
			if text, set := values.get(property.Key); set {
				result = min(result, p.judgeValue(property.Value, text))
			} else {
				result = min(result, undecided)
			}
		}
		for _, name := range read[[]string](s.keywords["required"]) {
			if _, set := values.get(name); !set {
				result = min(result, undecided)
			}
		}
		if opposite := s.keywords["not"]; opposite != nil {
			result = min(result, met-p.judge(p.flatten(opposite), values, depth+1))
		}
		if s.keywords["anyOf"] != nil {
			best := failed
			for _, branch := range p.objectBranches(s.keywords["anyOf"]) {
				best = max(best, p.judge(branch, values, depth+1))
			}
			result = min(result, best)
		}
	}
	return result
}

// judgeValue knows fixed values and the bounds of numbers. A text does not show its type, so that decides nothing.
func (p *parser) judgeValue(schema json.RawMessage, text string) verdict {
	parts, result := p.flatten(schema), verdictOf(!isFalse(schema))
	isText := func(choice json.RawMessage) bool { return Plain(choice) == text }
	choices := choicesOf(parts)
	if choices != nil {
		return verdictOf(slices.ContainsFunc(choices, isText))
	}
	number, notNumber := strconv.ParseFloat(text, 64)
	for _, s := range parts {
		for keyword, raw := range s.keywords {
			limit, noLimit := strconv.ParseFloat(string(raw), 64)
			holds, isBound := map[string]bool{
				"minimum": number >= limit, "exclusiveMinimum": number > limit, "maximum": number <= limit, "exclusiveMaximum": number < limit,
			}[keyword]
			switch {
			case isBound && notNumber == nil && noLimit == nil:
				result = min(result, verdictOf(holds))
			case keyword == "not" && choicesOf(p.flatten(raw)) != nil:
				result = min(result, verdictOf(!slices.ContainsFunc(choicesOf(p.flatten(raw)), isText)))
			case keyword == "type" && notNumber == nil && read[string](raw) == "number":
			case !slices.Contains(annotations(), keyword):
				result = min(result, undecided)
			}
		}
	}
	return result
}

// stillOpen drops the branches that the values rule out, and those that know less of the values than another does, if
// only one may hold or they allow no other members. If that would leave none, all stay: a validator then says why.
func (p *parser) stillOpen(branches []branch, values *given, exclusive bool) []branch {
	open := slices.DeleteFunc(slices.Clone(branches), func(b branch) bool { return p.judge(b.parts, values, 0) == failed })
	if len(open) == 0 {
		return branches
	}
	most := 0
	for _, b := range open {
		most = max(most, b.knows(values))
	}
	return slices.DeleteFunc(open, func(b branch) bool { return (exclusive || closed(b.parts)) && b.knows(values) < most })
}

// knows counts the values that the branch names.
func (b branch) knows(values *given) (count int) {
	named := map[string]bool{}
	for _, s := range b.parts {
		for _, property := range s.properties {
			named[property.Key] = true
		}
		for _, name := range read[[]string](s.keywords["required"]) {
			named[name] = true
		}
	}
	for name := range named {
		if _, set := values.get(name); set {
			count++
		}
	}
	return count
}

// given is the members of an object that are set. It is nil where there is no value to go by.
type given struct {
	texts map[string]string
	// asked holds the names that have been looked up, and so all that the outcome depends on.
	asked map[string]bool
}

func (g *given) get(name string) (text string, set bool) {
	if g == nil {
		return "", false
	}
	g.asked[name] = true
	text, set = g.texts[name]
	return text, set
}
