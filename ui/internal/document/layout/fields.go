package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"cic/session/browser/dom"
	"cic/session/guard"
)

// The widths of fields and gauges, in cells.
const (
	leastField = 4
	usualField = 20
	mostField  = 60
	gaugeWidth = 12
)

// isField reports whether an element is drawn from its value, and not from its children.
func isField(n *dom.Node) bool {
	switch n.Tag {
	case "input", "select", "textarea", "progress", "meter":
		return true
	}
	isEmptyGauge := n.Role == "progressbar" && n.Value != "" && len(n.Children) == 0
	return n.Role == "slider" || isEmptyGauge
}

func (b *builder) field(n *dom.Node, ctx context) *box {
	if n.Role == "" {
		return nil
	}
	b.reached[n] = true
	p, style := new(paragraph), markStyle(n, context{tint: ctx.tint})
	mark := func(text string) { p.add(ctx.decoration(n, text, style)) }
	say := func(text string, style Style) {
		p.add(run{text: text, node: n, control: ctx.control, style: style, kind: unbroken})
	}
	opening, closing := marks(n)
	label := run{text: b.ownLabel(n), node: n, control: ctx.control, spaced: true}
	if label.text != "" && !isToggle(n) {
		label.spaced = false
		p.add(label)
		p.space = true
	}
	switch {
	case n.Role == "slider" || n.Role == "progressbar" || n.Role == "meter":
		bar, reading := gauge(n)
		mark(bar)
		p.space = true
		say(reading, Style{})
	case n.Tag == "select" && n.Role == "listbox" && b.geometry:
		return b.listBox(n, ctx)
	case n.Tag == "select":
		mark("[" + strings.TrimPrefix(opening, "["))
		say(shorten(chosen(n), mostField), Style{})
		mark(" ▾]")
	case isToggle(n):
		mark(strings.TrimSpace(opening))
		if label.text != "" {
			p.add(label)
		}
	case n.Type == "file":
		mark(opening + "⇪ ")
		say(shorten(oneLine(cmp.Or(n.Value, "Choose a file")), mostField), Style{})
		mark(closing)
	case n.Role == "button":
		mark(opening)
		say(shorten(oneLine(n.Name), mostField), Style{Colour: ctx.tint, Attrs: ctx.attrs})
		mark(closing)
	case n.Has(dom.Multiline) && b.showsLines(n):
		return b.textArea(n, ctx)
	default:
		b.addLineField(p, n, ctx, style)
	}
	return b.atom(n, p)
}

// showsLines is false for a text area that the page passes off as a field of one line.
func (b *builder) showsLines(n *dom.Node) bool {
	return !b.geometry || n.Box.H > 2*linePixels || strings.Contains(n.Value, "\n")
}

// ownLabel is the name that a field shows beside itself. Only an outline needs one, as it leaves labels out.
func (b *builder) ownLabel(n *dom.Node) string {
	name := oneLine(n.Name)
	drawsItsName := n.Role == "button" && n.Type != "file" || n.Has(dom.Multiline)
	isSaidAnyway := drawsItsName || name == oneLine(n.Placeholder) || name == chosen(n)
	if b.geometry || isSaidAnyway {
		return ""
	}
	return name
}

// listBox shows the rows of a select that is drawn open.
func (b *builder) listBox(n *dom.Node, ctx context) *box {
	if len(n.Options) == 0 {
		return b.fieldFrame(n, n, nil)
	}
	rows := make([]*box, len(n.Options))
	for i, option := range n.Options {
		mark, style := "›", Style{Attrs: ctx.attrs}
		switch {
		case option.Selected:
			mark, style.Attrs = "✓", style.Attrs|Bold
		case option.Disabled:
			mark, style = "⊘", faint
		}
		p := new(paragraph)
		p.add(run{text: oneLine(option.Label), node: n, control: ctx.control, style: style})
		rows[i] = marked(n, b.atom(n, p), ctx.decoration(n, mark, markStyle(n, context{})))
	}
	list := group(stackBox, rows)
	if len(rows) > leastPanelLines {
		list = b.windowed(n, list)
	}
	return b.fieldFrame(n, n, list)
}

func chosen(n *dom.Node) string {
	var labels []string
	for _, option := range n.Options {
		if option.Selected {
			labels = append(labels, oneLine(option.Label))
		}
	}
	return strings.Join(labels, ", ")
}

func gauge(n *dom.Node) (bar, reading string) {
	number := func(text string, otherwise float64) float64 {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
		return otherwise
	}
	const whole = 100.0
	top := whole
	if n.Tag == "progress" || n.Tag == "meter" {
		top = 1
	}
	low := number(n.Min, 0)
	share := (number(n.Value, low) - low) / (number(n.Max, top) - low)
	if math.IsNaN(share) {
		share = 0
	}
	share = max(0, min(1, share))
	done := int(math.Round(share * gaugeWidth))
	if n.Role == "slider" {
		return "├" + strings.Repeat("─", done) + "●" + strings.Repeat("─", gaugeWidth-done) + "┤", oneLine(n.Value)
	}
	return strings.Repeat("█", done) + strings.Repeat("░", gaugeWidth-done), strconv.Itoa(int(math.Round(whole*share))) + "%"
}

// aroundCaret parts a field's value where the caret is.
func (b *builder) aroundCaret(n *dom.Node) (before, after string) {
	if n.Type == "password" && n.Value != "" {
		return "••••••••", ""
	}
	if b.ShortURLs && !n.Has(dom.Focused) {
		return "", guard.ShortURLs(n.Value)
	}
	value := []rune(n.Value)
	at := max(0, min(n.Caret, len(value)))
	return string(value[:at]), string(value[at:])
}

// addValue adds a field's text, in runs like the given one, with its caret and its selection.
func addValue(p *paragraph, like run, before, after string, add func(run)) {
	n, head, tail := like.node, []rune(before), []rune(after)
	from, to := max(0, len(head)+min(n.Selection, 0)), min(len(tail), max(n.Selection, 0))
	part := func(text []rune, style Style) {
		like.text, like.style = string(text), style
		if len(text) > 0 {
			add(like)
		}
	}
	plain := like.style
	part(head[:from], plain)
	part(head[from:], selectedStyle)
	if n.Has(dom.Focused) {
		p.add(run{kind: caret, node: n, control: like.control})
	}
	part(tail[:to], selectedStyle)
	part(tail[to:], plain)
}

func (b *builder) addLineField(p *paragraph, n *dom.Node, ctx context, style Style) {
	line := strings.NewReplacer("\n", " ", "\t", " ")
	before, after := b.aroundCaret(n)
	before, after = line.Replace(safe(before)), line.Replace(safe(after))
	// A long value is shown around its caret.
	if extra := cells(before) - twoThirds(mostField); extra > 0 && cells(before+after) > mostField {
		head, _ := cutCells(before, extra)
		before = "…" + before[len(head):]
	}
	text := run{node: n, control: ctx.control, kind: unbroken, style: Style{Attrs: ctx.attrs & Faint}}
	if n.Value == "" {
		after, text.style = oneLine(cmp.Or(n.Placeholder, formatOf(n.Type))), Style{Attrs: Faint | Italic}
	}
	after = shorten(after, max(mostField-cells(before), 2))
	width := usualField
	if n.Box.W > 0 {
		width = max(leastField, min(n.Box.W/cellPixels-2, mostField))
	}
	opening, closing := "[", "]"
	switch {
	case n.Has(dom.Disabled | dom.ReadOnly):
		opening = "[⊘ "
	case n.Has(dom.Invalid):
		opening = "[! "
	}
	if n.Role == "combobox" {
		closing = " ▾]"
	}
	p.add(ctx.decoration(n, opening, style))
	addValue(p, text, before, after, func(r run) { p.add(r) })
	fill := ctx.decoration(n, strings.Repeat("_", max(1, width-cells(before+after))), faint)
	fill.kind = filler
	p.add(fill)
	p.add(ctx.decoration(n, closing, style))
}

// formatOf is the form in which an input takes its value.
func formatOf(inputType string) string {
	return map[string]string{"date": "yyyy-mm-dd", "time": "hh:mm", "month": "yyyy-mm", "week": "yyyy-Www", "datetime-local": "yyyy-mm-ddThh:mm"}[inputType]
}

func (b *builder) textArea(n *dom.Node, ctx context) *box {
	p, text := new(paragraph), run{node: n, control: ctx.control}
	before, after := b.aroundCaret(n)
	if n.Value == "" {
		after, text.style = n.Placeholder, Style{Attrs: Faint | Italic}
	}
	addValue(p, text, before, after, func(r run) { p.addText(r.text, "pre-wrap", r) })
	return b.fieldFrame(n, n, b.atom(n, p))
}

// mostEmptyRows is the height that a tall field keeps while it has fewer lines.
const mostEmptyRows = 4

// fieldFrame draws the border of a field of several lines. n is the element that the browser drew it in.
func (b *builder) fieldFrame(n, control *dom.Node, content *box) *box {
	if content == nil || content.kind == iconSpaceBox {
		content = b.atom(n, new(paragraph))
	}
	content.outer = rectOf(n)
	made := around(frameBox, n, content)
	title := oneLine(control.Name)
	if b.hasLabel[control] || title == oneLine(control.Placeholder) {
		title = ""
	}
	if control.Has(dom.Disabled | dom.ReadOnly) {
		title = strings.TrimSpace("⊘ " + title)
	}
	made.mark = context{control: control}.decoration(control, title, markStyle(control, context{}))
	made.ink, made.rows = rectOf(n), max(1, min(n.Box.H/linePixels-1, mostEmptyRows))
	b.reached[control] = true
	return made
}

func (b *builder) richEditor(n *dom.Node, ctx context) *box {
	ctx.editing = true
	return b.fieldFrame(n, n, b.content(n, ctx))
}

// writeInto moves text that a page lays over an empty field, as its placeholder or its choice, into the field.
func writeInto(field, over *box) bool {
	areLines := field.text != nil && over.text != nil && over.single
	if !areLines || field.node.Value != "" {
		return false
	}
	if liesInside := field.ink.union(over.ink) == field.ink; !liesInside || holdsField(over) {
		return false
	}
	at := slices.IndexFunc(field.text.runs, func(r run) bool { return r.kind == filler })
	if at < 0 || slices.ContainsFunc(over.text.runs, func(r run) bool { return r.decoration }) {
		return false
	}
	// The cache may hold the field as it was.
	field.text, field.from = new(*field.text), nil
	field.text.runs, field.text.pieces = slices.Clone(field.text.runs), nil
	fill := &field.text.runs[at]
	fill.text = fill.text[:max(1, len(fill.text)-cells(wordsOf(over)))]
	field.text.runs = slices.Insert(field.text.runs, at, over.text.runs...)
	return true
}
