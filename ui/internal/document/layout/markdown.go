package layout

import (
	"slices"
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/session/browser/dom"
)

// What CommonMark allows.
const (
	deepestHeading = 6
	leastFence     = 3
	mostListNumber = 999_999_999
)

// Markdown writes a document in CommonMark, with GitHub's tables. Nothing that the page says becomes markup.
func Markdown(doc *browser.Document, article bool) string {
	b := newBuilder(doc, Options{Article: article}, nil)
	blocks := markdownOf(b.page())
	for _, layer := range b.layers {
		if content := markdownOf(b.layerContent(layer.node)); content != nil {
			blocks = append(append(blocks, mdBlock{text: thematicBreak}), content...)
		}
	}
	if len(blocks) == 0 {
		return ""
	}
	return joinBlocks(blocks, false) + "\n"
}

// thematicBreak is not "---", which after a bullet or under a line would mean something else.
const thematicBreak = "***"

// mdBlock is a block of Markdown, or an item of a list, whose bullet is still to be chosen.
type mdBlock struct {
	text string
	// item is the element of an item, and content what it holds.
	item    *dom.Node
	content []mdBlock
}

// markdownOf returns a box as blocks.
func markdownOf(b *box) []mdBlock {
	if b == nil {
		return nil
	}
	content := markdownInside(b)
	if b.item == nil || len(content) == 0 {
		return content
	}
	return []mdBlock{{item: b.item, content: content}}
}

func markdownInside(b *box) []mdBlock {
	if code, language, found := listingOf(b); found {
		return textBlock(fenced(code, language))
	}
	switch {
	case b.kind == ruleBox:
		return textBlock(thematicBreak)
	case b.kind == markedBox && b.bar, isNestedCard(b):
		return quoted(markdownOf(b.kids[0]))
	case isItem(b):
		return markdownOf(b.kids[0])
	case b.level > 0:
		return textBlock(strings.Repeat("#", min(b.level, deepestHeading)) + " " + inlineMarkdown(flattened(b), Bold, inHeading))
	case b.kind == tableBox && holdsData(b.table):
		return textBlock(markdownTable(b.table))
	case b.kind == textBox || b.single && !holdsBlock(b):
		return textBlock(paragraphMarkdown(flattened(b)))
	case b.kind == stackBox:
		if b.levels == nil {
			b.findLevels()
		}
		blocks, _ := threadMarkdown(b, 0, 0)
		return blocks
	case b.kind == rowBox && hasGutter(b):
		findAnswers(b)
	}
	var blocks []mdBlock
	parts := b.parts()
	if b.table != nil && b.table.bands != nil {
		parts = b.table.bands
	}
	for _, part := range parts {
		blocks = append(blocks, markdownOf(part)...)
	}
	// The mark of a control that holds blocks, such as a box that is ticked, goes before the first.
	if b.kind == markedBox && b.mark.control == b.node && b.mark.control.Role != "link" {
		return append(textBlock(paragraphMarkdown([]run{b.mark})), blocks...)
	}
	return blocks
}

func textBlock(text string) []mdBlock {
	if text == "" {
		return nil
	}
	return []mdBlock{{text: text}}
}

func quoted(blocks []mdBlock) []mdBlock {
	if len(blocks) == 0 {
		return nil
	}
	return textBlock(prefixed("> ", "> ", joinBlocks(blocks, false)))
}

// threadMarkdown writes a stack's boxes from one on, for as long as they are at a depth or below it. What lies deeper
// goes into the item before it, or else is quoted. It returns the first box that it has not written.
func threadMarkdown(stack *box, from, depth int) (blocks []mdBlock, next int) {
	depthOf := func(kid int) int {
		if l := stack.levelOf(kid); l.threaded && !stack.kids[kid].bar {
			return l.depth
		}
		return 0
	}
	for next = from; next < len(stack.kids) && depthOf(next) >= depth; {
		if depthOf(next) == depth {
			blocks, next = append(blocks, markdownOf(stack.kids[next])...), next+1
			continue
		}
		var deeper []mdBlock
		deeper, next = threadMarkdown(stack, next, depth+1)
		switch last := len(blocks) - 1; {
		case last >= 0 && blocks[last].item != nil:
			blocks[last].content = append(blocks[last].content, deeper...)
		case len(deeper) > 0 && deeper[0].item != nil:
			blocks = append(blocks, deeper...)
		default:
			blocks = append(blocks, quoted(deeper)...)
		}
	}
	return blocks, next
}

// findAnswers gives a level to the answers in a reply, which only their gutters indent.
func findAnswers(reply *box) {
	body := reply.kids[len(reply.kids)-1]
	for i, kid := range body.kids {
		if body.kind == stackBox && startsWithGutter(kid) && itemSignatureOf(kid.first) == itemSignatureOf(reply.first) {
			body.levels = append(body.levels, make([]level, len(body.kids)-len(body.levels))...)
			body.levels[i] = level{depth: 1, threaded: true}
		}
	}
}

func startsWithGutter(b *box) bool {
	switch {
	case b.kind == stackBox:
		return startsWithGutter(b.kids[0])
	case b.table != nil && b.table.bands != nil:
		return hasGutter(b.table.bands[0])
	}
	return b.kind == rowBox && hasGutter(b)
}

func isNestedCard(b *box) bool {
	isCard := b.kind == frameBox && b.rows == 0 && b.item == nil
	return isCard && liesInItsLike(b.node)
}

func holdsBlock(b *box) bool {
	isBlock := func(kid *box) bool { return kid.level > 0 || kid.bar || isItem(kid) }
	return slices.ContainsFunc(b.kids, isBlock) || slices.ContainsFunc(b.kids, holdsBlock)
}

// joinBlocks parts blocks by blank lines, but for the items of a list. In an item, a list follows its first line at once.
func joinBlocks(blocks []mdBlock, inItem bool) string {
	var out strings.Builder
	for i, alternate := 0, false; i < len(blocks); {
		text, end := blocks[i].text, i+1
		if blocks[i].item != nil {
			for end < len(blocks) && blocks[end].item != nil && isSameList(blocks[i].item, blocks[end].item) {
				end++
			}
			// Two lists with one kind of bullet would be read as one.
			alternate = i > 0 && blocks[i-1].item != nil && !alternate
			text = markdownList(blocks[i:end], alternate)
		}
		followsProse := i == 1 && blocks[0].item == nil && !strings.HasPrefix(blocks[0].text, "|")
		interrupts := blocks[i].item != nil && (strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "1. "))
		switch {
		case i == 0:
		case inItem && followsProse && interrupts:
			out.WriteString("\n")
		default:
			out.WriteString("\n\n")
		}
		out.WriteString(text)
		i = end
	}
	return out.String()
}

func isSameList(a, b *dom.Node) bool { return a.Parent == b.Parent }

// markdownList numbers its items only if CommonMark would count them as the page does. Other markers become text.
func markdownList(items []mdBlock, alternate bool) string {
	bullet, dot := "- ", ". "
	if alternate {
		bullet, dot = "+ ", ") "
	}
	first, err := strconv.Atoi(strings.TrimSuffix(items[0].item.Marker, "."))
	counts := err == nil && first >= 0 && first+len(items) <= mostListNumber
	for i, item := range items {
		counts = counts && item.item.Marker == strconv.Itoa(first+i)+"."
	}
	lines := make([]string, len(items))
	for i, item := range items {
		content, marker := item.content, oneLine(item.item.Marker)
		if counts {
			bullet = strconv.Itoa(first+i) + dot
		} else if !isBullet(marker) {
			content = withMarker(paragraphMarkdown([]run{{text: marker}}), content)
		}
		lines[i] = prefixed(bullet, strings.Repeat(" ", len(bullet)), joinBlocks(content, true))
	}
	return strings.Join(lines, "\n")
}

func isBullet(marker string) bool {
	return slices.Contains([]string{"", "•", "◦", "▪", "-"}, marker)
}

// withMarker puts a marker at the start of the first paragraph, or on a line of its own before any other block.
func withMarker(marker string, content []mdBlock) []mdBlock {
	opensBlock := func(start string) bool { return strings.HasPrefix(content[0].text, start) }
	if content[0].item != nil || slices.ContainsFunc([]string{"#", ">", "|", "```", thematicBreak}, opensBlock) {
		return append(textBlock(marker), content...)
	}
	return append(textBlock(marker+" "+content[0].text), content[1:]...)
}

func prefixed(first, rest, text string) string {
	lines := strings.Split(text, "\n")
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

func fenced(code, language string) string {
	if strings.TrimSpace(code) == "" {
		return ""
	}
	fence := ticksFor(code, leastFence)
	return fence + strings.ReplaceAll(oneLine(language), "`", "") + "\n" + code + "\n" + fence
}

// listingOf returns the code of a box that is a listing: a <pre>, or else lines of code in an editor or a table.
func listingOf(b *box) (code, language string, found bool) {
	if b.listing != nil {
		return Text(b.listing), b.listing.Language, true
	}
	if isBlock := !b.single && b.element != nil && b.level == 0; !isBlock || !isAllCode(b) {
		return "", "", false
	}
	var lines []string
	var addLines func(b *box)
	addLines = func(b *box) {
		if b.text != nil {
			lines = append(lines, codeOf(b.text))
		}
		for _, part := range b.parts() {
			addLines(part)
		}
	}
	if addLines(b); b.rows == 0 || b.element.Has(dom.Editable) {
		return Text(b.element), "", true
	}
	return strings.Join(lines, "\n"), "", true // a field, or an editor that draws its own lines
}

// isAllCode reports whether a box holds nothing but code and the numbers of its lines, and no <pre> in it says more.
func isAllCode(b *box) bool {
	if hasHeaders := b.kind == tableBox && b.table.headers > 0; hasHeaders || b.listing != nil || isItem(b) {
		return false
	}
	isProse := func(r run) bool {
		isCode := r.kind == verbatim && r.node.Style.Monospace
		isAdded := r.decoration || r.lineNumber
		return !isCode && !isAdded && strings.TrimSpace(r.text) != ""
	}
	if b.text != nil {
		return !slices.ContainsFunc(b.text.runs, isProse)
	}
	parts := b.parts()
	startsWithCode := len(parts) > 0 && b.first != nil && b.first.Style.Monospace
	return startsWithCode && all(parts, isAllCode)
}

func codeOf(p *paragraph) string {
	var out strings.Builder
	for _, r := range p.runs {
		if r.kind == newline {
			out.WriteByte('\n')
		}
		out.WriteString(r.text)
	}
	return out.String()
}
