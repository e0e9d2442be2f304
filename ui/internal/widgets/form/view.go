package form

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/input"
	"cic/ui/internal/widgets/pager"
)

const (
	fieldRows    = 6
	helpRows     = 4
	previewWidth = 64 // the narrowest pane that has room for the JSON beside the fields
)

func indented(value json.RawMessage) string {
	var out bytes.Buffer
	_ = json.Indent(&out, value, "", "  ") // the form only makes valid JSON
	return out.String()
}

// Click focuses the field on a line of the pane.
func (form *Form) Click(line int) bool {
	line += form.top - form.prefaceRows
	if line >= form.top && line < len(form.lineOf) && slices.Contains(form.stops(), form.lineOf[line]) {
		form.focus = form.lineOf[line]
	}
	return false
}

// View draws the fields, with the exact JSON beside them.
func (form *Form) View(f draw.Frame) (title, note string, lines []string) {
	preface := form.preface(f)
	f.H -= len(preface)
	title, note, lines = form.body(f)
	return title, note, append(preface, lines...)
}

// preface takes at most half of the pane, with the blank row below it.
func (form *Form) preface(f draw.Frame) []string {
	if form.Preface == "" || f.H < 3 {
		return nil
	}
	rows := f.Paragraph(theme.Strong, strings.TrimSpace(guard.Text(form.Preface)))
	if most := max(1, f.H/2-1); len(rows) > most {
		rows = append(rows[:most-1], draw.Cut(rows[most-1]+" …", f.W))
	}
	return append(rows, "")
}

func (form *Form) body(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, f.Safe(form.Tool.Name))
	if form.Raw() {
		return title + f.Paint(theme.Muted, " · as JSON"), "", form.whole.View(f)
	}
	call := string(form.JSON())
	call = input.Dotted(call, form.assistant.Passwords(call))
	if f.W < previewWidth {
		return title, draw.Cut(guard.Line(call), f.W), form.fields(f)
	}
	left, right := f, f
	left.W = fieldsWidth(f.W)
	right.W = f.W - left.W - 3
	var preview pager.Pager
	preview.Show(pager.Pretty(theme.Plain, call, true))
	preview.Fit(right.W, right.H)
	lines, beside := make([]string, f.H), make([]string, f.H)
	copy(lines, form.fields(left))
	copy(beside, preview.View(right))
	for i := range lines {
		lines[i] = draw.Fit(lines[i], left.W) + f.Paint(theme.Border, " │ ") + beside[i]
	}
	return title, "* required", lines
}

func fieldsWidth(paneWidth int) int {
	if paneWidth < previewWidth {
		return paneWidth
	}
	return paneWidth * 5 / 8
}

// Fit scrolls to the focused field, and notes which field each line belongs to.
func (form *Form) Fit(width, height int) {
	// Colours take no room, so any theme gives the same lines.
	form.prefaceRows = len(form.preface(draw.Frame{Theme: new(theme.Theme), W: width, H: height}))
	height -= form.prefaceRows
	_, form.lineOf = form.lines(draw.Frame{Theme: new(theme.Theme), W: fieldsWidth(width), H: height, Focused: true})
	from := slices.IndexFunc(form.lineOf, func(s stop) bool { return s.field == form.focus.field })
	to := from
	for to >= 0 && to < len(form.lineOf) && form.lineOf[to].field == form.focus.field {
		to++
	}
	form.top = max(0, min(max(form.top, to-height), from, len(form.lineOf)-height))
}

func (form *Form) fields(f draw.Frame) []string {
	lines, _ := form.lines(f)
	return lines[min(len(lines), form.top):min(len(lines), form.top+max(0, f.H))]
}

func (form *Form) lines(f draw.Frame) (lines []string, lineOf []stop) {
	stops, labelWidth := form.stops(), 8
	for _, s := range stops {
		labelWidth = max(labelWidth, min(f.W*2/5, draw.Width(form.label(f, s.field))+1))
	}
	for _, s := range stops {
		if s.onKey {
			continue
		}
		rows := form.rows(f, s.field, labelWidth)
		lines, lineOf = append(lines, rows...), append(lineOf, slices.Repeat([]stop{s}, len(rows))...)
	}
	return lines, lineOf
}

func (form *Form) label(f draw.Frame, field *field) string {
	indent := strings.Repeat("  ", max(0, field.depth()-1))
	switch {
	case field.parent == nil:
		return "(call)"
	case field.keyEditor != nil:
		f.W, f.H, f.Focused = 24, 1, f.Focused && form.focus == stop{field, true}
		if field.name() == "" && !f.Focused {
			return indent + `""`
		}
		return indent + field.keyEditor.View(f)[0]
	case field.parent.kind() != object:
		return fmt.Sprintf("%s%d.", indent, slices.Index(field.parent.children, field)+1)
	case form.required(field):
		return indent + guard.Line(field.key) + f.Paint(theme.Warning, "*")
	}
	return indent + guard.Line(field.key)
}

// rows draws one field: its control, then its error, then its help, of which only the focused field shows all.
func (form *Form) rows(f draw.Frame, field *field, labelWidth int) []string {
	focused := field == form.focus.field
	marker, label := "  ", form.label(f, field)
	if focused {
		marker, label = f.Paint(theme.Accent, "▸ "), f.Paint(theme.Key, label)
	}
	control := f
	control.W, control.H, control.Focused = max(1, f.W-labelWidth-3), fieldRows, f.Focused && focused && !form.focus.onKey
	rows := form.control(control, field)
	if field.problem != "" {
		rows = append(rows, control.Paragraph(theme.Bad, "✗ "+guard.Line(field.problem))...)
	}
	description := strings.Join(strings.Fields(guard.Text(field.node.Description)), " ")
	if focused {
		if offered := form.Offered[field.key]; offered != nil {
			rows = append(rows, f.Paint(theme.Literal, draw.Cut(guard.Line(strings.Join(offered, " · ")), control.W)))
		}
		help := control.Paragraph(theme.Muted, strings.TrimSpace(description+" ("+guard.Line(form.facts(field))+")"))
		if len(help) > helpRows {
			help = append(help[:helpRows-1], draw.Cut(help[helpRows-1]+" …", control.W))
		}
		rows = append(rows, help...)
	} else if description != "" && field.value(form.relevant) == nil && field.problem == "" {
		rows[0] = draw.Cut(rows[0]+f.Paint(theme.Muted, " · "+description), control.W)
	}
	for i := range rows {
		rows[i] = marker + draw.Fit(label, labelWidth) + " " + rows[i]
		marker, label = "  ", ""
	}
	return rows
}

func (form *Form) facts(field *field) string {
	facts := field.node.Facts()
	if field.kind() == choice {
		facts = slices.DeleteFunc(facts, func(fact string) bool { return strings.HasPrefix(fact, "one of") })
	}
	if field.when != "" {
		facts = append(facts, field.when)
	}
	return strings.Join(append([]string{field.node.TypeName()}, facts...), "; ")
}

func (form *Form) control(f draw.Frame, field *field) []string {
	unset := f.Paint(theme.Muted, "unset")
	if field.node.Default != nil {
		unset = f.Paint(theme.Muted, "default "+guard.Line(string(compact(field.node.Default))))
	}
	var rows []string
	isEmpty, isMap := field.children == nil && !field.set, field.grows() && field.shape.Properties == nil
	switch k := field.kind(); {
	case k <= number:
		rows = form.textControl(f, field, unset)
	case k == choice:
		rows = choiceControl(f, field, unset)
	case field.parent == nil && !field.grows() && len(field.shapes) == 1:
		return []string{f.Paint(theme.Muted, "takes no arguments")}
	case isEmpty && f.Focused && isMap:
		rows = []string{unset + f.Paint(theme.Accent, "  Space adds an entry")}
	case field.value(form.relevant) == nil && f.Focused && k != tuple:
		rows = []string{unset + f.Paint(theme.Accent, "  Space opens it")}
	case field.value(form.relevant) == nil:
		rows = []string{unset}
	case k == object && len(field.shapes) > 1:
		rows = []string{""} // its tag says it all
	case k == array:
		rows = []string{f.Paint(theme.Muted, fmt.Sprintf("list of %d", len(field.children)))}
	default:
		rows = []string{f.Paint(theme.Muted, field.shape.TypeName())}
	}
	if len(field.shapes) > 1 && field.kind() != choice || field.kind() == rawJSON {
		tag := guard.Line(field.shape.Label())
		if field.kind() == rawJSON {
			tag = "JSON"
		}
		if tagged := rows[0] + f.Paint(theme.Accent, " ‹"+tag+"›"); rows[0] == "" {
			rows[0] = draw.Cut(f.Paint(theme.Accent, "‹"+tag+"›"), f.W)
		} else if draw.Width(tagged) <= f.W {
			rows[0] = tagged
		}
	}
	return rows
}

func (form *Form) textControl(f draw.Frame, field *field, unset string) []string {
	rows := field.editor.View(f)
	switch typed := field.editor.Text(); {
	case typed == "" && !f.Focused:
		rows[0] = ""
		fallthrough
	case typed == "":
		if field.set {
			unset = f.Paint(theme.Good, `""`)
		}
		rows[0] += unset
	case len(rows) == 1 && field.kind() == number || strings.HasPrefix(typed, "ref_"):
		for _, suggestion := range form.assistant.Suggest(Place{field}) {
			if suggestion.Value == typed {
				rows[0] += f.Paint(theme.Muted, f.Safe(suggestion.Label))
			}
		}
	}
	return rows
}

func choiceControl(f draw.Frame, field *field, unset string) []string {
	word := func(i int) string { return guard.Line(field.node.Word(field.shape.Choices[i])) }
	current := unset
	if field.set {
		current = f.Paint(theme.Good, word(field.chosen))
	}
	if !f.Focused {
		return []string{current}
	}
	var words []string
	for i := range field.shape.Choices {
		words = append(words, word(i))
	}
	others := f.Paragraph(theme.Literal, strings.Join(words, " · "))
	return append([]string{f.Paint(theme.Key, "‹ ") + current + f.Paint(theme.Key, " ›")}, others[:min(len(others), fieldRows)]...)
}
