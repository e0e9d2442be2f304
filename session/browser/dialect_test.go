package browser

import (
	"slices"
	"strings"
	"testing"

	"cic/session"
	"cic/session/internal/method"
)

// everyAbility is a bridge that offers every tool and has declared everything.
func everyAbility() offer {
	o := offer{tool: func(string) bool { return true }, listed: true, abilities: []string{builtinTools, inputArguments}}
	for _, m := range method.All {
		o.abilities = append(o.abilities, m.Name)
	}
	return o
}

// A family that could type without the guard knowing would let an agent into password fields.
func TestTheGuardKnowsEveryWayInWhichAFamilyTypes(t *testing.T) {
	const text = "§"
	for _, family := range families() {
		b := &Browser{dialect: family.matches(everyAbility())}
		for _, verb := range []Verb{Fill, Type, Press, Submit, Edit} {
			calls, lack := b.spell(Action{Verb: verb, Tab: 1, Ref: "r1", Text: text})
			typing := slices.IndexFunc(calls, func(call session.Call) bool { return strings.Contains(string(call.Args), text) })
			if typing < 0 {
				if verb != Edit {
					t.Errorf("%T cannot spell verb %d: %s", family, verb, lack)
				}
				continue
			}
			call := calls[typing]
			before, _, _ := strings.Cut(string(call.Args), `":"`+text)
			argument := before[strings.LastIndex(before, `"`)+1:]
			subject, err := SubjectOf(call)
			if err != nil || !subject.Types && !subject.Keys || b.MeaningOf(call.Tool, argument) != TypedText || verb == Fill && subject.Ref != "r1" {
				t.Errorf("%T types by %s %s, which the guard reads as %+v (%v)", family, call.Tool, call.Args, subject, err)
			}
		}
	}
}

type declaring struct {
	session.Caller
	name      string
	abilities []string
}

func (d declaring) Server() session.Server { return session.Server{Name: d.name} }
func (d declaring) Abilities() []string    { return d.abilities }

func TestAbilitiesAreDeclaredAndNeverGuessedFromATool(t *testing.T) {
	tools := []session.Tool{{Name: "tabs_context_mcp"}, {Name: "handle_dialog"}}
	for name, c := range map[string]struct {
		conn           declaring
		takes, watches bool
	}{
		"the host":                  {declaring{name: "cic-builtin", abilities: everyAbility().abilities}, true, true},
		"one that declares nothing": {declaring{name: "cic"}, false, false},
		"serve": {declaring{name: "cic", abilities: slices.DeleteFunc(everyAbility().abilities, func(ability string) bool {
			return !Shareable(ability, everyAbility().tool)
		})}, false, true},
	} {
		b := New(Judged(c.conn), tools)
		if takes := b.Lacks(Take) == "" || b.Lacks(Release) == "" || b.Lacks(listOpenTabs) == ""; takes != c.takes {
			t.Errorf("%s reaches outside the group: %t", name, takes)
		}
		if watches := b.Lacks(watchPage) == ""; watches != c.watches || b.Lacks(AcceptDialog) != "" {
			t.Errorf("%s watches: %t; of dialogs it says %q", name, watches, b.Lacks(AcceptDialog))
		}
	}
}
