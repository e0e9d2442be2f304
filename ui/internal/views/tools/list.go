package tools

import (
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/schema"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/list"
)

// listPane is the tools of the page and of the bridge, and the bridge's resources and prompts.
type listPane struct {
	list.List[entry]
	// Advice is shown while there is nothing to list.
	Advice string
	all    []entry
	// sizes holds that of each tool's definition, by its key.
	sizes map[string]schema.Size
	// cost is that of all the bridge's tools.
	cost schema.Size
}

// Set replaces the entries. New ones above the first come into sight, and the cursor stays on its own.
func (l *listPane) Set(entries []entry) {
	rows := make([]list.Row[entry], len(entries))
	l.all, l.sizes, l.cost = entries, map[string]schema.Size{}, 0
	for i, e := range entries {
		rows[i] = list.Row[entry]{Key: e.key(), Search: strings.ToLower(e.Name), Heading: e.kind == heading, Value: e}
		if e.kind == bridgeTool || e.kind == pageTool {
			l.sizes[e.key()] = schema.SizeOf(e.Raw)
		}
		if e.kind == bridgeTool {
			l.cost += l.sizes[e.key()]
		}
	}
	l.SetRowsFromTop(rows)
}

// Named looks an entry up by its key, which for a tool of the bridge is its name.
func (l *listPane) Named(key string) (entry, bool) {
	if i := slices.IndexFunc(l.all, func(e entry) bool { return e.key() == key }); i >= 0 {
		return l.all[i], true
	}
	return entry{Tool: session.Tool{Name: key}}, false
}

// Called finds the tool that a name on the command line means: the bridge's, or else the page's.
func (l *listPane) Called(name string) (entry, bool) {
	own, found := l.Named(name)
	if i := slices.IndexFunc(l.all, func(e entry) bool { return e.kind == pageTool && e.Name == name }); i >= 0 && !found {
		return l.all[i], true
	}
	return own, found
}

// View draws the pane.
func (l *listPane) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, fmt.Sprintf("Tools (%d)", len(l.sizes)))
	if len(l.all) == 0 {
		return title, "", f.Paragraph(theme.Muted, l.Advice)
	}
	if l.cost > 0 {
		title += f.Paint(theme.Muted, " · "+l.cost.String())
	}
	lines = l.NoMatch(f)
	l.Window(f.H, func(e entry, selected bool) {
		name, tag := f.Safe(e.Name), l.tag(e)
		switch {
		case e.kind == heading:
			lines = append(lines, f.Paint(theme.Heading, name))
		case draw.Width(name+" "+tag) > f.W-2: // the name matters more
			lines = append(lines, f.Row(name, selected))
		default:
			lines = append(lines, f.Row(draw.Spread(name, f.Paint(theme.Muted, tag), f.W-2), selected))
		}
	})
	return title, l.Note(f, f.H), lines
}

// tag stands at the end of a row. Under a filter there are no headings, so it also tells the kinds apart.
func (l *listPane) tag(e entry) string {
	size := fmt.Sprintf("%.1fk", float64(l.sizes[e.key()])/1000)
	switch {
	case e.kind == bridgeTool || e.kind == pageTool && l.Filter() == "":
		return size
	case l.Filter() == "":
		return ""
	}
	return map[kind]string{pageTool: "page", resource: "resource", resourceTemplate: "resource", prompt: "prompt"}[e.kind]
}
