package page

import (
	"cmp"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/draw"
	"cic/ui/internal/theme"
)

// Use is what acting on an element means.
type Use int

// The uses.
const (
	// Read is for text and structure, which may still be clicked if it has a ref.
	Read Use = iota
	Click
	Edit
	Pick
	Upload
)

// UseOf tells what an element calls for.
func UseOf(e browser.Element) Use {
	switch {
	case e.Ref == "":
		return Read
	case e.Type == "file":
		return Upload
	case e.Options != nil:
		return Pick
	case slices.Contains([]string{"submit", "button", "reset", "image", "checkbox", "radio"}, e.Type):
		return Click
	case e.Role == "combobox" && (slices.Contains(e.States, "readonly") || slices.Contains(e.States, "clickable")):
		return Click // a list that the page draws itself, and opens on a click
	}
	switch e.Role {
	case "textbox", "searchbox", "spinbutton", "slider", "combobox":
		return Edit
	case "link", "button", "checkbox", "radio", "switch", "tab", "option", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio":
		return Click
	}
	if slices.Contains(e.States, "clickable") {
		return Click
	}
	return Read
}

// Secret reports whether a field's value must not be seen.
func Secret(e browser.Element) bool {
	return e.Type == "password" || e.Value == "[redacted]" || e.Name == "[value redacted]" ||
		// Some bridges do not show a field's type.
		e.Type == "" && UseOf(e) == Edit && strings.Contains(strings.ToLower(e.Name), "passw")
}

// Title names an element for a person.
func Title(e browser.Element) string { return cmp.Or(e.Name, e.Placeholder, e.Role) }

// Placeholder is the page's own hint for a field or, for one that a browser fills with a picker, the form to type.
func Placeholder(e browser.Element) string {
	return cmp.Or(e.Placeholder, map[string]string{
		"date": "yyyy-mm-dd", "time": "hh:mm", "datetime-local": "yyyy-mm-ddThh:mm", "month": "yyyy-mm", "week": "yyyy-Www", "color": "#rrggbb",
	}[e.Type])
}

// landmark reports whether an element without a name is worth a line.
func landmark(role string) bool {
	return slices.Contains([]string{"navigation", "main", "form", "dialog", "alertdialog", "iframe", "banner", "contentinfo", "search", "table"}, role)
}

func render(f draw.Frame, e browser.Element) string {
	name, has := f.Safe(e.Name), func(state string) bool { return slices.Contains(e.States, state) }
	var text string
	switch use := UseOf(e); {
	case e.Role == "checkbox" || e.Role == "radio" || e.Role == "switch" || e.Type == "checkbox" || e.Type == "radio":
		text = f.Paint(theme.Accent, toggle(e.Role == "radio", has("checked"), has("unchecked"))) + " " + name
	case use == Upload:
		text = field(f, name, cmp.Or(f.Paint(theme.Good, f.Safe(e.Value)), f.Paint(theme.Muted, "choose a file")))
	case use == Pick || use == Click && e.Role == "combobox":
		text = field(f, name, f.Paint(theme.Good, f.Safe(chosen(e)))+" ▾")
	case use == Edit:
		value, hint := f.Safe(e.Value), f.Safe(Placeholder(e))
		if name == hint && value == "" {
			name = ""
		}
		if Secret(e) && value != "" {
			value = "••••••"
		}
		text = field(f, name, draw.Fit(cmp.Or(f.Paint(theme.Good, value), f.Paint(theme.Muted, hint)),
			max(16, min(draw.Width(cmp.Or(value, hint)), f.W/2))))
	case e.Role == "link":
		text = f.Paint(theme.Link, "→ "+cmp.Or(name, "link")) + "  " + f.Paint(theme.Muted, f.Address(e.Href))
	case use == Click:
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
