package page

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/element"
)

// landmark reports whether an element without a name is worth a line.
func landmark(role string) bool {
	return slices.Contains([]string{"navigation", "main", "form", "dialog", "alertdialog", "iframe", "banner", "contentinfo", "search", "table"}, role)
}

func render(f draw.Frame, e browser.Element) string {
	name, has := f.Safe(e.Name), func(state string) bool { return slices.Contains(e.States, state) }
	var text string
	switch use := element.UseOf(e); {
	case slices.Contains([]string{"checkbox", "radio", "switch"}, e.Role), e.Type == "checkbox", e.Type == "radio":
		text = f.Paint(theme.Accent, toggle(e.Role == "radio", has("checked"), has("unchecked"))) + " " + name
	case use == element.Upload:
		text = field(f, name, cmp.Or(f.Paint(theme.Good, f.Safe(e.Value)), f.Paint(theme.Muted, "choose a file")))
	case use == element.Pick || use == element.Click && e.Role == "combobox":
		text = field(f, name, f.Paint(theme.Good, f.Safe(chosen(e)))+" ▾")
	case use == element.Edit:
		value, hint := f.Safe(e.Value), f.Safe(element.Placeholder(e))
		if name == hint && value == "" {
			name = ""
		}
		if e.IsPassword() && value != "" {
			value = "••••••"
		}
		text = field(f, name, draw.Fit(cmp.Or(f.Paint(theme.Good, value), f.Paint(theme.Muted, hint)),
			max(16, min(draw.Width(cmp.Or(value, hint)), f.W/2))))
	case e.Role == "link":
		text = f.Paint(theme.Link, "→ "+cmp.Or(name, "link")) + "  " + f.Paint(theme.Muted, f.Address(e.Href))
	case use == element.Click:
		text = f.Paint(theme.Key, "‹ "+cmp.Or(name, strings.Replace(e.Role, "generic", "unnamed", 1))+" ›")
	case e.Role == "heading":
		text = f.Paint(theme.Heading, "# "+name)
	case landmark(e.Role) || e.Role == "img" || e.Role == "image":
		text = f.Paint(theme.Muted, strings.TrimSpace("· "+f.Safe(e.Role)+" "+name))
	case e.Role == "listitem":
		text = "• " + name
	default:
		text = name
	}
	for _, state := range []string{"disabled", "expanded", "selected"} {
		if has(state) {
			text += " " + f.Paint(theme.Muted, state)
		}
	}
	return text
}

func toggle(round, checked, unchecked bool) string {
	marks := []string{"[?]", "[x]", "[ ]"}
	if round {
		marks = []string{"(?)", "(•)", "( )"}
	}
	return marks[max(0, slices.Index([]bool{false, checked, unchecked}, true))]
}

func field(f draw.Frame, name, value string) string {
	return strings.TrimPrefix(name+" ", " ") + f.Paint(theme.Accent, "[ ") + value + f.Paint(theme.Accent, " ]")
}

func chosen(e browser.Element) string {
	var labels []string
	for _, option := range e.Options {
		if option.Selected {
			labels = append(labels, option.Label)
		}
	}
	return cmp.Or(strings.Join(labels, ", "), e.Value)
}
