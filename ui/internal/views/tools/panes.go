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

// List is the tools of the page and of the bridge, and the bridge's resources and prompts.
type List struct {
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
func (l *List) Set(entries []entry) {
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
func (l *List) Named(key string) (entry, bool) {
	if i := slices.IndexFunc(l.all, func(e entry) bool { return e.key() == key }); i >= 0 {
		return l.all[i], true
	}
	return entry{Tool: session.Tool{Name: key}}, false
}

// Called finds the tool that a name on the command line means: the bridge's, or else the page's.
func (l *List) Called(name string) (entry, bool) {
	own, found := l.Named(name)
	if i := slices.IndexFunc(l.all, func(e entry) bool { return e.kind == pageTool && e.Name == name }); i >= 0 && !found {
		return l.all[i], true
	}
	return own, found
}

// View draws the pane.
func (l *List) View(f draw.Frame) (title, note string, lines []string) {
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
func (l *List) tag(e entry) string {
	size := fmt.Sprintf("%.1fk", float64(l.sizes[e.key()])/1000)
	switch {
	case e.kind == bridgeTool || e.kind == pageTool && l.Filter() == "":
		return size
	case l.Filter() == "":
		return ""
	}
	return map[kind]string{pageTool: "page", resource: "resource", resourceTemplate: "resource", prompt: "prompt"}[e.kind]
}

// Detail describes one entry.
type Detail struct {
	viewer.Viewer
	entry entry
	// remark is said before the description.
	remark string
	raw    bool
}

// Set shows an entry. Setting the same one again keeps the scroll position.
func (d *Detail) Set(e entry, remark string) {
	if string(e.Raw) != string(d.entry.Raw) || remark != d.remark {
		d.entry, d.remark = e, remark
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
	case d.entry.Name == "":
		d.Show(nil)
	case d.raw:
		d.Show(viewer.Pretty(theme.Plain, string(d.entry.Raw), true))
	default:
		var text description
		text.add(theme.Warning, "", d.remark)
		text.describe(d.entry)
		d.Show(text)
	}
}

// View draws the pane.
func (d *Detail) View(f draw.Frame) (title, note string, lines []string) {
	return f.Paint(theme.Strong, f.Safe(d.entry.Name)), d.Note(f), d.Viewer.View(f)
}

// Describe sets out a tool's annotations, size, description, arguments and output.
func Describe(tool session.Tool) []viewer.Line {
	var text description
	text.describe(entry{Tool: tool})
	return text
}

type description []viewer.Line

func (d *description) add(role theme.Role, indent, text string) {
	if text = strings.TrimSpace(text); text != "" {
		*d = append(*d, viewer.Lines(role, indent+strings.ReplaceAll(text, "\n", "\n"+indent), true)...)
	}
}

func (d *description) gap() {
	if len(*d) > 0 {
		*d = append(*d, viewer.Line{})
	}
}

func (d *description) describe(e entry) {
	hints, role := schema.Hints(e.Annotations), theme.Good
	if !slices.Contains(hints, "read-only") {
		role = theme.Warning
	}
	d.add(role, "", strings.Join(hints, " · "))
	if e.kind == pageTool {
		d.add(theme.Link, "", "Declared by "+map[bool]string{true: "a frame of "}[e.frame != ""]+e.address)
	} else {
		d.add(theme.Link, "", strings.TrimSuffix(e.address+" · "+e.mimeType, " · "))
	}
	d.add(theme.Plain, "", e.Description)
	if e.kind == resource {
		return
	}
	d.gap()
	d.outline(schema.Parse(e.InputSchema), "It declares no arguments.")
	if e.kind != bridgeTool && e.kind != pageTool {
		return
	}
	if declared := e.OutputSchema(); declared != nil {
		output := schema.Parse(declared)
		d.gap()
		d.add(theme.Heading, "", "Returns "+guard.Line(output.TypeName()))
		d.outline(output, strings.Join(output.Facts(), " · "))
	}
	size := schema.SizeOf(e.Raw)
	d.gap()
	d.add(theme.Muted, "", fmt.Sprintf("Its definition has %d bytes, about %d tokens.", size, size.Tokens()))
}

func (d *description) outline(root *schema.Node, otherwise string) {
	entries := root.Outline()
	if entries == nil {
		d.add(theme.Muted, "", otherwise)
	}
	for _, entry := range entries {
		indent := strings.Repeat("    ", entry.Depth)
		name, kind := indent+guard.Line(entry.Name), entry.Type
		if entry.Required {
			kind += ", required"
		}
		*d = append(*d, viewer.Line{Text: name + "  " + guard.Line(kind), Role: theme.Muted, Head: len(name), HeadRole: theme.Key})
		d.add(theme.Plain, indent+"  ", entry.Description)
		d.add(theme.Literal, indent+"  ", strings.Join(entry.Facts, " · "))
	}
}
