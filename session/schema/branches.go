package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// branch is one of an object's alternatives.
type branch struct {
	parts []*part
	// condition says in words when it applies.
	condition string
}

// alternatives gives, for each of a part's choices between branches, those that the values leave open.
func (p *parser) alternatives(s *part, values *given) (groups [][]branch) {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		var branches []branch
		for i, parts := range p.objectBranches(s.keywords[keyword]) {
			title := read[string](first(parts, "title"))
			branches = append(branches, branch{parts, cmp.Or(p.condition(parts, false), "in "+cmp.Or(title, fmt.Sprint("alternative ", i+1)))})
		}
		if branches != nil {
			groups = append(groups, p.stillOpen(branches, values, keyword == "oneOf"))
		}
	}
	if test := s.keywords["if"]; test != nil {
		groups = append(groups, p.conditional(test, s.keywords["then"], s.keywords["else"], values))
	}
	for _, keyword := range []string{"dependentRequired", "dependentSchemas", "dependencies"} {
		dependents, _ := Members(s.keywords[keyword])
		for _, dependent := range dependents {
			then := dependent.Value
			if then[0] == '[' {
				then = Object([]Member{{"required", then}})
			}
			groups = append(groups, p.conditional(fmt.Appendf(nil, `{"required":[%s]}`, String(dependent.Key)), then, nil, values))
		}
	}
	return groups
}

// objectBranches gives the parts of each schema in a list that an object could meet.
func (p *parser) objectBranches(list json.RawMessage) (branches [][]*part) {
	for _, raw := range read[[]json.RawMessage](list) {
		parts := p.flatten(raw)
		if types := typesOf(parts); types == nil || slices.Contains(types, "object") {
			branches = append(branches, parts)
		}
	}
	return branches
}

func (p *parser) conditional(test, then, otherwise json.RawMessage, values *given) []branch {
	parts := p.flatten(test)
	condition := cmp.Or(p.condition(parts, true), "if a condition holds")
	both := []branch{{p.flatten(then), condition}, {p.flatten(otherwise), "unless" + strings.TrimPrefix(condition, "if")}}
	switch p.judge(parts, values, 0) {
	case met:
		return both[:1]
	case failed:
		return both[1:]
	default:
		return both
	}
}

// condition puts the fixed values that the parts ask for into words, and perhaps the members that must be set.
func (p *parser) condition(parts []*part, withRequired bool) string {
	var clauses []string
	named := map[string]bool{}
	for _, s := range parts {
		for _, property := range s.properties {
			var words []string
			for _, choice := range choicesOf(p.flatten(property.Value)) {
				words = append(words, Plain(choice))
			}
			if len(words) == 1 || len(words) > 1 && withRequired {
				clauses = append(clauses, property.Key+" is "+strings.Join(words, " or "))
			} else if withRequired {
				return ""
			}
			named[property.Key] = true
		}
		for _, name := range read[[]string](s.keywords["required"]) {
			if withRequired && !named[name] {
				clauses = append(clauses, name+" is set")
			}
		}
	}
	if clauses == nil {
		return ""
	}
	return "if " + strings.Join(clauses, " and ")
}
