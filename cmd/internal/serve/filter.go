package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cic/session/schema"
)

// Filter hides tools by name. The zero value hides none.
type Filter struct{ include, exclude []string }

// NewFilter takes lists of comma-separated globs. Exclusion wins.
func NewFilter(include, exclude []string) (Filter, error) {
	split := func(lists []string) []string {
		return strings.Fields(strings.ReplaceAll(strings.Join(lists, ","), ",", " "))
	}
	filter := Filter{split(include), split(exclude)}
	if len(include) > 0 && len(filter.include) == 0 {
		return filter, errors.New("--include names no tool")
	}
	for _, glob := range slices.Concat(filter.include, filter.exclude) {
		if _, err := path.Match(glob, ""); err != nil {
			return filter, fmt.Errorf("%q is not a glob: %w", glob, err)
		}
	}
	return filter, nil
}

func (f Filter) active() bool { return len(f.include)+len(f.exclude) > 0 }

func (f Filter) shows(name string) bool {
	// Autopilot's quick runs other tools from a script that cic cannot read, so it has to be asked for by name.
	if name == "quick" && f.active() && !slices.Contains(f.include, name) {
		return false
	}
	matches := func(glob string) bool {
		// A star in a path stops at a slash, which means nothing in a tool's name.
		matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
		return matched
	}
	return (len(f.include) == 0 || slices.ContainsFunc(f.include, matches)) && !slices.ContainsFunc(f.exclude, matches)
}

const maxBatchDepth = 4

// checkSteps refuses a batch with a step that is not offered. It goes by the shape of the arguments, and reads them
// as the laxest bridge might: any case of a key, every copy of a repeated one, and JSON wrapped in a string.
func checkSteps(arguments json.RawMessage, offered func(string) bool, depth int) error {
	members, _ := schema.Members(unwrapped(arguments))
	for _, member := range members {
		if !strings.EqualFold(member.Key, "actions") && !strings.EqualFold(member.Key, "steps") {
			continue
		}
		if depth == maxBatchDepth {
			return errors.New("its batches are nested too deeply to check")
		}
		list := unwrapped(member.Value)
		var steps []json.RawMessage
		if json.Unmarshal(list, &steps) != nil {
			steps = []json.RawMessage{list}
		}
		for i, step := range steps {
			if err := checkStep(step, offered, depth); err != nil {
				return fmt.Errorf("%s[%d]: %w", member.Key, i, err)
			}
		}
	}
	return nil
}

func checkStep(step json.RawMessage, offered func(string) bool, depth int) error {
	members, _ := schema.Members(unwrapped(step))
	for _, member := range members {
		if strings.EqualFold(member.Key, "name") || strings.EqualFold(member.Key, "tool") {
			if name := schema.Plain(member.Value); !offered(name) {
				return fmt.Errorf("this server does not offer the tool %q", name)
			}
		} else if err := checkSteps(member.Value, offered, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func unwrapped(value json.RawMessage) json.RawMessage {
	var text string
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return json.RawMessage(text)
	}
	return value
}
