package tools

import (
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
	"cic/ui/internal/draw"
	"cic/ui/internal/list"
	"cic/ui/internal/theme"
	"cic/ui/internal/viewer"
)

// List shows the tools by name.
type List struct {
	list.List[session.Tool]
	// Advice is shown while there are no tools.
	Advice string
	all    []session.Tool
}

// Set replaces the tools.
func (l *List) Set(tools []session.Tool) {
	rows := make([]list.Row[session.Tool], len(tools))
	for i, tool := range tools {
		rows[i] = list.Row[session.Tool]{Key: tool.Name, Search: strings.ToLower(tool.Name), Value: tool}
	}
	l.all = tools
	l.SetRows(rows)
}

// Named looks a tool up.
func (l *List) Named(name string) (session.Tool, bool) {
	if i := slices.IndexFunc(l.all, func(t session.Tool) bool { return t.Name == name }); i >= 0 {
		return l.all[i], true
	}
	return session.Tool{Name: name}, false
}

// View draws the pane.
func (l *List) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, fmt.Sprintf("Tools (%d)", len(l.all)))
	if len(l.all) == 0 {
		return title, "", f.Paragraph(theme.Muted, l.Advice)
	}
	return title, l.Note(f, f.H), l.Draw(f, func(tool session.Tool) string { return f.Safe(tool.Name) })
}

// Detail describes one tool.
type Detail struct {
	viewer.Viewer
	tool session.Tool
	raw  bool
}

// Set shows a tool. Setting the same one again keeps the scroll position.
func (d *Detail) Set(tool session.Tool) {
	if string(tool.Raw) != string(d.tool.Raw) {
		d.tool = tool
		d.layOut()
	}
}

// ToggleRaw switches between the description and the JSON as the bridge sent it.
func (d *Detail) ToggleRaw() {
	d.raw = !d.raw
	d.layOut()
}

func (d *Detail) layOut() {
	switch {
	case d.tool.Name == "":
		d.Show(nil)
	case d.raw:
		d.Show(viewer.Pretty(theme.Plain, string(d.tool.Raw), true))
	default:
		d.Show(Describe(d.tool))
	}
}

// View draws the pane.
func (d *Detail) View(f draw.Frame) (title, note string, lines []string) {
	return f.Paint(theme.Strong, f.Safe(d.tool.Name)), d.Note(f), d.Viewer.View(f)
}

// Describe sets out a tool's annotations, description and arguments.
func Describe(tool session.Tool) []viewer.Line {
	var lines []viewer.Line
	add := func(role theme.Role, indent, text string) {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, viewer.Lines(role, indent+strings.ReplaceAll(text, "\n", "\n"+indent), true)...)
		}
	}
	hints, role := schema.Hints(tool.Annotations), theme.Good
	if !slices.Contains(hints, "read-only") {
		role = theme.Warning
	}
	add(role, "", strings.Join(hints, " · "))
	add(theme.Plain, "", tool.Description)
	if lines != nil {
		lines = append(lines, viewer.Line{})
	}
	entries := schema.Parse(tool.InputSchema).Outline()
	if entries == nil {
		add(theme.Muted, "", "It declares no arguments.")
	}
	for _, entry := range entries {
		indent := strings.Repeat("    ", entry.Depth)
		name, kind := indent+guard.Line(entry.Name), entry.Type
		if entry.Required {
			kind += ", required"
		}
		lines = append(lines, viewer.Line{Text: name + "  " + guard.Line(kind), Role: theme.Muted, Head: len(name), HeadRole: theme.Key})
		add(theme.Plain, indent+"  ", entry.Description)
		add(theme.Literal, indent+"  ", strings.Join(entry.Facts, " · "))
	}
	return lines
}
