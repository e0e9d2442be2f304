package tools

import (
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/guard"
	"cic/session/schema"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/pager"
)

// detailPane describes one entry.
type detailPane struct {
	pager.Pager
	entry entry
	// remark is said before the description.
	remark string
	raw    bool
}

// Set shows an entry. Setting the same one again keeps the scroll position.
func (d *detailPane) Set(e entry, remark string) {
	if string(e.Raw) != string(d.entry.Raw) || remark != d.remark {
		d.entry, d.remark = e, remark
		d.layOut()
	}
}

// ToggleRaw switches between the description and the JSON as the bridge sent it.
func (d *detailPane) ToggleRaw() {
	d.raw = !d.raw
	d.layOut()
}

func (d *detailPane) layOut() {
	switch {
	case d.entry.Name == "":
		d.Show(nil)
	case d.raw:
		d.Show(pager.Pretty(theme.Plain, string(d.entry.Raw), true))
	default:
		var text description
		text.add(theme.Warning, "", d.remark)
		text.describe(d.entry)
		d.Show(text)
	}
}

// View draws the pane.
func (d *detailPane) View(f draw.Frame) (title, note string, lines []string) {
	return f.Paint(theme.Strong, f.Safe(d.entry.Name)), d.Note(f), d.Pager.View(f)
}

// Describe sets out a tool's annotations, size, description, arguments and output.
func Describe(tool session.Tool) []pager.Line {
	var text description
	text.describe(entry{Tool: tool})
	return text
}

type description []pager.Line

func (d *description) add(role theme.Role, indent, text string) {
	text = strings.TrimSpace(text)
	if text != "" {
		*d = append(*d, pager.Lines(role, indent+strings.ReplaceAll(text, "\n", "\n"+indent), true)...)
	}
}

func (d *description) gap() {
	if len(*d) > 0 {
		*d = append(*d, pager.Line{})
	}
}

func (d *description) describe(e entry) {
	hints, role := schema.Hints(e.Annotations), theme.Good
	if !slices.Contains(hints, "read-only") {
		role = theme.Warning
	}
	d.add(role, "", strings.Join(hints, " · "))
	switch {
	case e.kind == pageTool && e.frame != "":
		d.add(theme.Link, "", "Declared by a frame of "+e.address)
	case e.kind == pageTool:
		d.add(theme.Link, "", "Declared by "+e.address)
	default:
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
		*d = append(*d, pager.Line{Text: name + "  " + guard.Line(kind), Role: theme.Muted, Head: len(name), HeadRole: theme.Key})
		d.add(theme.Plain, indent+"  ", entry.Description)
		d.add(theme.Literal, indent+"  ", strings.Join(entry.Facts, " · "))
	}
}
