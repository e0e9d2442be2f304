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
func (p *parser) judge(parts []*part, values map[string]string, depth int) verdict {
	p.work++
	if values == nil || depth > maxDepth || p.work > maxWork {
		return undecided
	}
	result := met
	for _, s := range parts {
		if s.says(append(annotations(), "type", "properties", "required", "not", "anyOf")...) {
			result = min(result, undecided)
		}
		for _, property := range s.properties {
			if text, set := values[property.Key]; set {
				result = min(result, p.judgeValue(property.Value, text))
			} else {
				result = min(result, undecided)
			}
		}
		for _, name := range read[[]string](s.keywords["required"]) {
			if _, set := values[name]; !set {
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
func (p *parser) stillOpen(branches []branch, values map[string]string, exclusive bool) []branch {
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
func (b branch) knows(values map[string]string) (count int) {
	for name := range values {
		if slices.ContainsFunc(b.parts, func(s *part) bool {
			return slices.ContainsFunc(s.properties, func(m Member) bool { return m.Key == name }) ||
				slices.Contains(read[[]string](s.keywords["required"]), name)
		}) {
			count++
		}
	}
	return count
}
