package layout

import (
	"slices"
	"strings"

	"cic/session/browser/dom"
	"cic/session/guard"
)

func (b *builder) addText(c *container, n *dom.Node, ctx context) {
	if n.Has(dom.Caret) {
		c.paragraph().add(run{kind: caret, node: n.Parent, control: ctx.control})
		return
	}
	blank := strings.TrimSpace(n.Text) == ""
	if spacesCount := keepsSpaces(n) || ctx.editing; blank && c.line == nil && !spacesCount {
		return
	}
	p := c.paragraph()
	apart := n.Has(dom.Generated) && (n.Style.Padded || n.Style.Display != "inline")
	p.space = p.space || apart
	if n.Has(dom.Generated) {
		guess := generatedRect(n)
		p.cover(guess, guess.height())
	}
	if !blank && n.Style.WhiteSpace == "normal" && c.startsAtLeft() {
		p.indentLine(rectOf(n), run{node: n.Parent})
	}
	if ctx.notation != rubyText && n.Parent.Notation != dom.Initial {
		p.cover(rectOf(n), lineHeight(n))
	}
	before := len(p.runs)
	text := n.Text
	if b.ShortURLs && !ctx.editing {
		text = guard.ShortURLs(text)
	}
	style := b.palette.textStyle(n.Style, ctx)
	if n.Has(dom.Selected) {
		style = selectedStyle
	}
	p.addText(text, n.Style.WhiteSpace, run{node: n.Parent, control: ctx.control, style: style, notation: ctx.notation, lineNumber: n.Has(dom.LineNumber)})
	if !blank && len(p.runs) > before {
		b.noteWords(ctx)
	}
	isBareNumber := n.Has(dom.LineNumber) && !strings.HasSuffix(text, " ")
	p.space = p.space || apart || isBareNumber
}

// noteWords notes that words have been added.
func (b *builder) noteWords(ctx context) {
	if ctx.control != nil {
		b.reached[ctx.control] = true
	}
}

func (b *builder) addElement(c *container, n *dom.Node, ctx context) {
	inline := liesInLine(n)
	switch {
	case n.Tag == "br":
		c.paragraph().add(run{kind: newline, node: n.Parent, control: ctx.control})
		if r := rectOf(n); ctx.editing {
			c.line.cover(rect{r.left, r.top, r.right + 1, r.bottom}, lineHeight(n))
		}
		return
	case b.isPartOfLine(n):
		b.addInline(c, n, ctx)
		return
	}
	made := b.block(n, ctx)
	floats := n.Style.Float != "" || isOutOfFlow(n)
	switch {
	case made == nil && inline:
	case made == nil:
		if !floats {
			b.flush(c)
		}
	case inline && made.kind == iconSpaceBox:
		c.paragraph().cover(made.ink, made.ink.height())
	case inline && !fillsLine(n, c.node) && fitsInLine(made):
		p := c.paragraph()
		if n.Style.Padded || made.ink.top >= p.last.bottom && !p.last.empty() {
			p.separate()
		}
		flattenInto(p, made)
		p.apart = p.apart || n.Style.Padded
	default:
		if !floats {
			b.flush(c)
		}
		c.boxes = append(c.boxes, made)
		if floats || n.Style.Position == "sticky" {
			made.placed = n
		}
	}
}

func liesInLine(n *dom.Node) bool {
	display := n.Style.Display
	return n.Style.Inline() && display != "contents" || slices.Contains([]string{"none", "math"}, display)
}

// isPartOfLine reports whether an element needs no box of its own.
func (b *builder) isPartOfLine(n *dom.Node) bool {
	if n.Style.Display == "contents" {
		return !isControl(n) || b.flows(n)
	}
	return liesInLine(n) && !strings.HasPrefix(n.Style.Display, "inline-") && b.flows(n)
}

// fitsInLine reports whether a box loses nothing by becoming words of a paragraph.
func fitsInLine(b *box) bool {
	isUnbroken := b.kind == textBox && !b.text.broken
	return isUnbroken || isPlainLine(b) && !hasWideGap(b)
}

// fillsLine reports whether an inline box is so wide that the browser gave it a line of its own.
func fillsLine(n, container *dom.Node) bool {
	return n.Box.W > leastBlock && n.Box.W > percent(container.Box.W, nearlyAll)
}

// flows reports whether an inline element is no more than its content.
func (b *builder) flows(n *dom.Node) bool {
	isDrawn := isPicture(n) || n.Diagram || isFrame(n)
	takesInput := isField(n) || n.Has(dom.Editable) || b.editors[n] != nil
	if isDrawn || takesInput {
		return false
	}
	hasBlock := slices.ContainsFunc(n.Children, func(child *dom.Node) bool {
		return child.Tag != "" && !child.Has(dom.Unseen) && !strings.HasPrefix(child.Style.Display, "inline")
	})
	needsNoMark := !isControl(n) && n.Level == 0 && !b.isHidden[b.labelled[n]]
	return needsNoMark || n.Role == "link" && !hasBlock
}

func (b *builder) addInline(c *container, n *dom.Node, outer context) {
	ctx := b.enter(n, outer)
	var opening, closing run
	switch {
	case ctx.control == n && n.Has(dom.Current|dom.Disabled):
		mark, _ := marks(n)
		opening = ctx.decoration(n, strings.TrimPrefix(mark, "["), markStyle(n, ctx))
	case b.Bare && ctx.attrs&^outer.attrs&Strike != 0:
		opening = ctx.decoration(n, "~~", faint)
		closing = opening
	}
	if n.Notation != "" && n.Notation != dom.Formula {
		b.addNotation(c, n, ctx)
		return
	}
	if n.Style.Padded && c.line != nil && n.Style.Background == 0 {
		c.line.separate()
	}
	if opening.text != "" {
		c.paragraph().cover(rectOf(n), lineHeight(n))
		c.line.add(opening)
		c.line.last = rect{}
	}
	b.addChildren(c, n, ctx)
	if closing.text != "" {
		c.paragraph().add(closing)
	}
	if ctx.control == n && !b.reached[n] {
		if icon := b.iconControl(n, ctx); icon != nil {
			c.paragraph().join(icon.text)
		}
	}
	if n.Style.Padded && c.line != nil && n.Style.Background == 0 {
		c.line.separate()
	}
}

// addNotation adds a power, an index, a ruby reading or a drop cap, which touch their word wherever the browser put them.
func (b *builder) addNotation(c *container, n *dom.Node, ctx context) {
	p := c.paragraph()
	mark := func(text string) {
		if text != "" {
			c.paragraph().add(ctx.decoration(n, oneLine(text), faint))
		}
	}
	p.last = rect{}
	mark(n.Opening)
	b.addChildren(c, n, ctx)
	mark(n.Closing)
	if n.Notation == dom.Initial {
		p.ink = p.ink.union(rect{n.Box.X, n.Box.Y, n.Box.X + 1, n.Box.Y + 1})
	}
	if ctx.control == n && !b.reached[n] {
		if icon := b.iconControl(n, ctx); icon != nil {
			c.paragraph().join(icon.text)
		}
	}
	c.paragraph().last = rect{}
}
