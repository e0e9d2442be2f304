package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
)

// toolsDiff is all that has changed.
type toolsDiff struct {
	// Breaks is set if any change does.
	Breaks  bool         `json:"breaks"`
	Changes []toolChange `json:"changes"`
}

// toolChange is one difference.
type toolChange struct {
	Tool string `json:"tool"`
	// In is input or output, and is empty for the tool itself.
	In     string `json:"in,omitempty"`
	Path   string `json:"path,omitempty"`
	What   string `json:"what"`
	Breaks bool   `json:"breaks"`
}

// savedTools reads what `cic list --json` has printed, or only the list in it.
func savedTools(text []byte) ([]session.Tool, error) {
	var value json.RawMessage
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, fmt.Errorf("it is not the JSON that `cic list --json` prints: %w", err)
	}
	if bytes.HasPrefix(value, []byte("[")) {
		value = schema.Object([]schema.Member{{Key: "tools", Value: value}})
	}
	tools, _, err := session.ParseTools(value)
	if err != nil {
		return nil, errors.New("it is not what `cic list --json` prints: " + strings.Replace(err.Error(), "the result", "it", 1))
	}
	return tools, nil
}

// byName keeps the first of two tools with one name.
func byName(tools []session.Tool) map[string]session.Tool {
	all := make(map[string]session.Tool, len(tools))
	for _, tool := range slices.Backward(tools) {
		all[tool.Name] = tool
	}
	return all
}

// compareTools reports in the saved list's order, and then the new tools.
func compareTools(saved, live []session.Tool) toolsDiff {
	report := toolsDiff{Changes: []toolChange{}}
	then, now := byName(saved), byName(live)
	for _, before := range saved {
		if after, stays := now[before.Name]; stays {
			report.Changes = append(report.Changes, compareTool(before, after)...)
		} else {
			report.Changes = append(report.Changes, toolChange{Tool: before.Name, What: "is gone", Breaks: true})
		}
	}
	for _, after := range live {
		if _, known := then[after.Name]; !known {
			report.Changes = append(report.Changes, toolChange{Tool: after.Name, What: "is new"})
		}
	}
	report.Breaks = slices.ContainsFunc(report.Changes, func(change toolChange) bool { return change.Breaks })
	return report
}

func compareTool(before, after session.Tool) (changes []toolChange) {
	add := func(in string, found ...schema.Change) {
		for _, change := range found {
			changes = append(changes, toolChange{before.Name, in, change.Path, change.What, change.Breaks})
		}
	}
	if before.Description != after.Description {
		add("", schema.Change{What: "its description changed"})
	}
	if was, is := schema.Hints(before.Annotations), schema.Hints(after.Annotations); !slices.Equal(was, is) {
		add("", schema.Change{What: fmt.Sprintf("its hints were [%s], and are [%s]", strings.Join(was, ", "), strings.Join(is, ", "))})
	}
	add("input", schema.CompareInputs(before.InputSchema, after.InputSchema)...)
	switch was, is := before.OutputSchema(), after.OutputSchema(); {
	case was != nil && is != nil:
		add("output", schema.CompareOutputs(was, is)...)
	case was != nil:
		add("output", schema.Change{What: "is no longer declared", Breaks: true})
	case is != nil:
		add("output", schema.Change{What: "is now declared"})
	}
	return changes
}

// String lays the report out for a person, safe for a terminal.
func (r toolsDiff) String() string {
	var out strings.Builder
	breaks := 0
	for _, change := range r.Changes {
		mark := "      "
		if change.Breaks {
			mark = "BREAKS"
			breaks++
		}
		place := strings.TrimSpace(change.Tool + " " + change.In + " " + change.Path)
		fmt.Fprintf(&out, "%s  %s: %s\n", mark, guard.Line(place), guard.Line(change.What))
	}
	switch len(r.Changes) {
	case 0:
		return "Nothing has changed.\n"
	case 1:
		return out.String() + fmt.Sprintf("\n1 change; %d would break a caller.\n", breaks)
	}
	return out.String() + fmt.Sprintf("\n%d changes; %d would break a caller.\n", len(r.Changes), breaks)
}
