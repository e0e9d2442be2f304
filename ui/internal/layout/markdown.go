package layout

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// Markdown writes a document in GitHub's dialect. Nothing that the page says becomes markup.
func Markdown(doc *browser.Document, article bool) string {
	b := newBuilder(doc, Options{Article: article}, nil)
	blocks := markdownOf(b.page())
	for _, layer := range b.layers {
		if content := markdownOf(b.layerContent(layer.node)); content != nil {
			blocks = append(append(blocks, "---"), content...)
		}
	}
	if len(blocks) == 0 {
		return ""
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

// markdownOf returns a box as blocks, between which go blank lines.
func markdownOf(b *box) (blocks []string) {
	switch {
	case b == nil:
		return nil
	case b.kind == ruleBox:
		return []string{"---"}
	case b.kind == markedBox && b.node.Tag == "pre":
		return []string{fenced(Text(b.node))}
	case b.kind == markedBox && b.bar:
		return []string{prefixed("> ", "> ", markdownOf(b.kids[0]))}
	case b.kind == markedBox && b.node.Marker != "" && b.mark.control != b.node:
		bullet := "- "
		if listNumber().MatchString(b.node.Marker) {
			bullet = b.node.Marker + " "
		}
		return []string{prefixed(bullet, strings.Repeat(" ", len(bullet)), markdownOf(b.kids[0]))}
	case b.level > 0:
		return []string{strings.Repeat("#", min(b.level, 6)) + " " + inlineOf(b, Bold)}
	case b.kind == tableBox && (b.table.bands == nil || b.table.bands[0].single):
		return []string{markdownTable(b.table)}
	case b.kind == textBox || b.single && !holdsHeading(b):
		if text := inlineMarkdown(flattened(b), 0, "\\\n"); text != "" {
			return []string{text}
		}
		return nil
	}
	parts := b.parts()
	for i, part := range parts {
		more := markdownOf(part)
		// The items of a list follow one another without a blank line.
		if i > 0 && isItem(part) && isItem(parts[i-1]) && len(blocks) > 0 && len(more) > 0 {
			blocks[len(blocks)-1] += "\n" + more[0]
			more = more[1:]
		}
		blocks = append(blocks, more...)
	}
	return blocks
}

func holdsHeading(b *box) bool { return b.level > 0 || slices.ContainsFunc(b.kids, holdsHeading) }

var listNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d{1,9}\.$`) })

func prefixed(first, rest string, blocks []string) string {
	lines := strings.Split(strings.Join(blocks, "\n\n"), "\n")
	for i, line := range lines {
		if i > 0 {
			first = rest
		}
		lines[i] = first + line
		if line == "" {
			lines[i] = strings.TrimRight(first, " ")
		}
	}
	return strings.Join(lines, "\n")
}

// ticksFor returns more backticks in a row than the text has.
func ticksFor(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += ticks
	}
	return ticks
}

func fenced(code string) string {
	fence := ticksFor(code, 3)
	return fence + "\n" + code + "\n" + fence
}

func markdownTable(t *table) string {
	var lines []string
	line := func(texts []string) { lines = append(lines, "| "+strings.Join(texts, " | ")+" |") }
	rule := slices.Repeat([]string{"---"}, len(t.columns))
	if t.headers == 0 {
		line(make([]string, len(t.columns)))
		line(rule)
	}
	for i, row := range t.rows {
		texts := make([]string, len(t.columns))
		for _, cell := range row {
			if cell.box != nil && i < t.headers {
				texts[cell.col] = inlineOf(cell.box, Bold)
			} else if cell.box != nil {
				texts[cell.col] = inlineOf(cell.box, 0)
			}
		}
		line(texts)
		if i == 0 && t.headers > 0 {
			line(rule)
		}
	}
	return strings.Join(lines, "\n")
}

// flattened returns all the runs of a box, with the marks of its controls.
func flattened(b *box) (runs []run) {
	if b.kind == markedBox && b.mark.control == b.node {
		runs = append(runs, b.mark)
	}
	if b.text != nil {
		runs = append(runs, b.text.runs...)
	}
	for _, part := range b.parts() {
		first := len(runs)
		runs = append(runs, flattened(part)...)
		if first < len(runs) {
			runs[first].spaced = true
		}
	}
	return runs
}

// inlineOf writes a box on one line, without the attributes that its place implies.
func inlineOf(b *box, implied Attrs) string { return inlineMarkdown(flattened(b), implied, " ") }

// emphasis is what Markdown can say about a run.
type emphasis struct {
	link  *dom.Node
	attrs Attrs
	code  bool
}

func emphasisOf(r run, implied Attrs) (e emphasis) {
	if r.control != nil && r.control.Role == "link" {
		e.link = r.control
	}
	if !r.decoration {
		e.attrs = r.style.Attrs & (Bold | Italic | Strike) &^ implied
		// A bar would end a table's cell, even in code.
		e.code = r.node != nil && r.node.Style.Monospace && !isField(r.node) && !strings.Contains(r.text, "|")
	}
	return e
}

func inlineMarkdown(runs []run, implied Attrs, lineBreak string) string {
	var out strings.Builder
	for len(runs) > 0 {
		e, n := emphasisOf(runs[0], implied), 1
		for n < len(runs) && emphasisOf(runs[n], implied).link == e.link {
			n++
		}
		text := emphasised(runs[:n], implied, lineBreak)
		if runs[0].spaced && out.Len() > 0 {
			out.WriteByte(' ')
		}
		if target := linkTarget(e.link); target != "" && text != "" {
			text = "[" + text + "](" + target + ")"
		}
		out.WriteString(text)
		runs = runs[n:]
	}
	text := strings.TrimSpace(out.String())
	for strings.HasSuffix(text+"\n", lineBreak) && endsInBreak(text) {
		text = strings.TrimSpace(text[:len(text)-1])
	}
	return lineStart().ReplaceAllString(text, `$1\$2`)
}

// endsInBreak tells the backslash of a line break from an escaped one.
func endsInBreak(text string) bool { return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 }

// lineStart finds what would make a list item or a heading's underline of a line.
var lineStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ *(\d+)?([-+=.)])`) })

func emphasised(runs []run, implied Attrs, lineBreak string) string {
	var out strings.Builder
	for i := 0; i < len(runs); {
		if runs[i].spaced && i > 0 {
			out.WriteByte(' ')
		}
		if runs[i].kind == newline {
			out.WriteString(lineBreak)
			i++
			continue
		}
		e, text := emphasisOf(runs[i], implied), ""
		for first := i; i < len(runs) && runs[i].kind != newline && emphasisOf(runs[i], implied) == e; i++ {
			if runs[i].spaced && i > first {
				text += " "
			}
			if runs[i].kind != filler && (e.link == nil || !runs[i].decoration || runs[i].text == "•") {
				text += runs[i].text
			}
		}
		out.WriteString(e.wrap(text))
	}
	return strings.TrimLeft(out.String(), " ")
}

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&$!]") })

func (e emphasis) wrap(text string) string {
	core := strings.TrimSpace(text)
	if core == "" {
		return text
	}
	before, after, _ := strings.Cut(text, core)
	if ticks := ticksFor(core, 1); e.code && len(ticks) > 1 {
		core = ticks + " " + core + " " + ticks
	} else if e.code {
		core = ticks + core + ticks
	} else {
		core = markup().ReplaceAllString(core, `\$0`)
	}
	for _, mark := range []struct {
		attr Attrs
		text string
	}{{Italic, "*"}, {Bold, "**"}, {Strike, "~~"}} {
		if e.attrs&mark.attr != 0 {
			core = mark.text + core + mark.text
		}
	}
	return before + core + after
}

// linkTarget is empty for a link that would run a script or carry data.
func linkTarget(link *dom.Node) string {
	if link == nil {
		return ""
	}
	scheme, _, _ := strings.Cut(link.URL, ":")
	if !slices.Contains([]string{"http", "https", "mailto", "file"}, scheme) {
		return ""
	}
	return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C", "`", "%60").Replace(oneLine(link.URL))
}
