// Package assist gives the generic form what it cannot know about browsers.
package assist

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"cic/session"
	"cic/session/browser"
	"cic/session/schema"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/form"
	"cic/ui/internal/widgets/input"
)

// Surroundings is the cockpit's state at the moment that a form asks.
type Surroundings struct {
	Browser  *browser.Browser
	Tools    []session.Tool
	Group    browser.Group
	Current  int64
	Elements []browser.Element
	Secrets  []string
}

// Assistant implements form.Assistant for one tool.
type Assistant struct {
	tool      string
	now       func() Surroundings
	shapes    map[string]*schema.Node
	passwords PasswordFields
}

// New returns the assistant for a form of that tool.
func New(tool string, now func() Surroundings) *Assistant {
	a := &Assistant{tool: tool, now: now, shapes: map[string]*schema.Node{}}
	a.LearnPasswordFields()
	return a
}

// owner is the tool that a field is an argument of: the form's own, or that of the batch step around the field.
func (a *Assistant) owner(place form.Place) string {
	for outer, ok := place.Parent(); ok; outer, ok = outer.Parent() {
		if a.now().Browser.MeaningOf(a.tool, outer.Key()) == browser.StepInput {
			return outer.Sibling("name")
		}
	}
	return a.tool
}

// Suggest implements form.Assistant.
func (a *Assistant) Suggest(place form.Place) (all []form.Suggestion) {
	now := a.now()
	add := func(value, label string) { all = append(all, form.Suggestion{Value: value, Label: label}) }
	switch now.Browser.MeaningOf(a.owner(place), place.Key()) {
	case browser.TabID:
		for _, tab := range now.Group {
			add(strconv.FormatInt(tab.ID, 10), draw.Frame{}.TabName(tab.Title, tab.URL))
		}
	case browser.ElementRef:
		for _, element := range now.Elements {
			if element.Ref != "" {
				add(element.Ref, strings.TrimSpace(element.Role+" "+element.Name))
			}
		}
	case browser.FilePath:
		for _, typed := range input.CompletePath(place.Text()) {
			// The bridge does not share our working directory.
			if path, err := input.ExpandPath(typed); err == nil {
				add(path+typed[len(strings.TrimSuffix(typed, "/")):], typed)
			}
		}
	case browser.TypedText:
		for _, name := range now.Secrets {
			add("{{secret:"+name+"}}", "secret "+name)
		}
	case browser.StepTool:
		for _, tool := range now.Tools {
			if tool.Name != a.tool {
				add(tool.Name, tool.Name)
			}
		}
	default:
	}
	return all
}

// Need implements form.Assistant. A field that has a value always shows, so nothing is sent or dropped unseen.
func (a *Assistant) Need(place form.Place) (relevant, required bool) {
	parent, ok := place.Parent()
	if !ok || parent.Key() == place.Key() {
		return true, false
	}
	needed, allowed, known := browser.Needs(a.owner(place), place.Sibling("action"))
	if !known { // a tool that sets a field must be told which, in one of two ways
		return true, place.Key() == "ref" && place.Sibling("target") == "" && browser.NeedsElement(a.owner(place))
	}
	required = slices.Contains(needed, place.Key())
	return required || slices.Contains(allowed, place.Key()) || place.Text() != "", required
}

// Shape implements form.Assistant: a batch step's input takes the form of the tool that the step names.
func (a *Assistant) Shape(place form.Place) (*schema.Node, json.RawMessage) {
	now := a.now()
	name := place.Sibling("name")
	_, nested := place.Parent()
	if !nested {
		name = a.tool
	}
	wanted := browser.NeedsElement(name)
	if nested {
		wanted = now.Browser.MeaningOf(a.owner(place), place.Key()) == browser.StepInput
	}
	if !wanted {
		return nil, nil
	}
	i := slices.IndexFunc(now.Tools, func(t session.Tool) bool { return t.Name == name })
	if i < 0 {
		return nil, nil
	}
	if a.shapes[name] == nil {
		a.shapes[name] = schema.Parse(now.Tools[i].InputSchema)
		// The ref leads, though a target may replace it and so the schema does not require it.
		properties := a.shapes[name].Properties
		if at := slices.IndexFunc(properties, func(p schema.Property) bool { return p.Name == "ref" }); at > 0 && browser.NeedsElement(name) {
			a.shapes[name].Properties = slices.Concat(properties[at:at+1], properties[:at], properties[at+1:])
		}
	}
	if !nested {
		return a.shapes[name], nil
	}
	return a.shapes[name], now.Browser.Prefill(now.Tools[i], nil, now.Current)
}
