package layout

import "strings"

const (
	tabWidth = 4
	// leastFiller is what a field keeps of its empty part when room is short.
	leastFiller = 2
)

// piece is a part of a run that is not broken unless it is wider than a line.
type piece struct {
	run      int32
	from, to int32
	width    int32
	// blank marks spaces, which vanish where a line is broken. Those before a run have no text in it.
	blank bool
	// breakable says that a line may start with it.
	breakable bool
}

// split cuts the runs into pieces.
func (p *paragraph) split() {
	p.pieces = make([]piece, 0, 2*len(p.runs))
	col, breakable := 0, false
	for i := range p.runs {
		r := &p.runs[i]
		add := func(from, to, width int, blank bool) {
			p.pieces = append(p.pieces, piece{int32(i), int32(from), int32(to), int32(width), blank, breakable && !blank})
			col, breakable = col+width, blank
		}
		if r.spaced {
			add(0, 0, 1, true)
			breakable = i == 0 || !staysWith(r, &p.runs[i-1])
		}
		switch r.kind {
		case newline:
			add(0, 0, 0, false)
			col = 0
			continue
		case unbroken, filler, caret:
			add(0, len(r.text), cells(r.text), false)
			continue
		case verbatim:
			r.text = expandTabs(r.text, col)
		case flowing:
		}
		for from := 0; from < len(r.text); {
			to, width, wide := nextPiece(r.text, from)
			breakable = breakable || wide && !startsWithAny(r.text[from:], "、。，．！？：；）」』")
			add(from, to, width, r.text[from] == ' ')
			breakable, from = breakable || wide, to
		}
	}
}

// staysWith tells two parts of one control that belong on one line.
func staysWith(r, before *run) bool {
	return r.kind == unbroken && before.kind == unbroken && r.control == before.control
}

// nextPiece finds the end of a word, of a stretch of spaces, or of a wide character, around which lines may break.
func nextPiece(text string, from int) (to, width int, wide bool) {
	blank := text[from] == ' '
	for to = from; to < len(text) && blank == (text[to] == ' '); {
		character, w := firstCharacter(text[to:])
		if w > 1 && to > from {
			break
		}
		to, width = to+len(character), width+w
		if w > 1 {
			return to, width, true
		}
	}
	return to, width, false
}

func expandTabs(text string, col int) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\t")
		if !found {
			return out.String() + text
		}
		col += cells(before)
		out.WriteString(before + strings.Repeat(" ", tabWidth-col%tabWidth))
		col, text = col+tabWidth-col%tabWidth, after
	}
}

// word measures the pieces from the i-th up to the next place where a line may break. give is how much it can shrink.
func (p *paragraph) word(i int) (end, width, give int) {
	spaces := 0
	for end = i; end < len(p.pieces) && (end == i || !p.pieces[end].breakable); end++ {
		piece := p.pieces[end]
		if piece.blank {
			spaces += int(piece.width)
			continue
		}
		switch p.runs[piece.run].kind {
		case newline:
			return end + 1, width, give
		case filler:
			give += max(0, int(piece.width)-leastFiller)
		default:
		}
		width, spaces = width+spaces+int(piece.width), 0
	}
	return end, width, give
}

// widths returns those of the longest word and of the longest line.
func (p *paragraph) widths() (least, natural int) {
	for i, col := 0, 0; i < len(p.pieces); {
		end, width, give := p.word(i)
		least, natural = max(least, width-give), max(natural, col+width)
		for _, piece := range p.pieces[i:end] {
			col += int(piece.width)
		}
		if last := p.pieces[end-1]; !last.blank && p.runs[last.run].kind == newline {
			col = 0
		}
		i = end
	}
	return least, natural
}

// wrapper draws a paragraph.
type wrapper struct {
	*canvas
	*paragraph
	x, width int
	y, col   int
	// open is the run whose text the line's last span shows from the byte `from`, or -1.
	open, from int32
	// blanks wait for a word to follow them on their line.
	blanks []piece
	// code says that a line that had to be broken is marked.
	code bool
	// start is the column at which the line's text starts.
	start int
}

// drawText returns the number of lines that it took.
func (c *canvas) drawText(p *paragraph, x, y, width int) int {
	w := wrapper{canvas: c, paragraph: p, x: x, y: y, width: width, open: -1}
	for i := 0; i < len(p.pieces); {
		end, need, give := p.word(i)
		for _, blank := range w.blanks {
			need += int(blank.width)
		}
		// A word that no line can hold starts where it is, to waste no room.
		isBetterBelow := need-give <= width+1 || width-w.col < minWidth
		if w.col > w.start && w.col+need-give > width && isBetterBelow {
			w.breakLine()
			_, need, _ = p.word(i)
		}
		excess := min(give, max(0, w.col+need-width))
		for _, piece := range p.pieces[i:end] {
			excess -= w.draw(piece, excess)
		}
		i = end
	}
	if w.col > 0 || w.y == y || p.runs[len(p.runs)-1].kind == caret {
		w.y++
	}
	return w.y - y
}

func (w *wrapper) newLine() {
	w.y, w.col, w.start, w.open, w.blanks = w.y+1, 0, 0, -1, w.blanks[:0]
}

func (w *wrapper) breakLine() {
	w.newLine()
	if w.code && w.width >= 2*minWidth {
		w.put(w.y, Span{Col: w.x, Width: 1, Text: "↪", Style: faint, Decoration: true})
		w.col, w.start = 2, 2
	}
}

// draw places one piece, and returns by how much it shrank it.
func (w *wrapper) draw(p piece, excess int) (shrunk int) {
	r := &w.runs[p.run]
	switch {
	case p.blank:
		w.blanks = append(w.blanks, p)
		return 0
	case r.kind == newline:
		w.newLine()
		return 0
	case r.kind == filler:
		shrunk = max(0, min(excess, int(p.width)-leastFiller))
		p.to, p.width = p.to-int32(shrunk), p.width-int32(shrunk)
	}
	for _, blank := range w.blanks {
		w.drawBlank(blank)
	}
	w.blanks = w.blanks[:0]
	w.code = r.kind == verbatim && r.node.Style.Monospace
	if r.kind == caret {
		col := w.x + w.col
		if w.region == 0 {
			col = min(col, w.Width-1)
		}
		w.Caret = &Caret{Line: w.y, Col: col, Region: w.region, Control: r.control}
		w.grow(w.y + 1)
		return 0
	}
	for w.col+int(p.width) > w.width {
		head, width := cutCells(r.text[p.from:p.to], w.width-w.col)
		if head == "" && w.col == w.start {
			return shrunk // a wide character has no room in a column of one cell
		}
		w.emit(piece{run: p.run, from: p.from, to: p.from + int32(len(head)), width: int32(width)})
		p.from, p.width = p.from+int32(len(head)), p.width-int32(width)
		w.breakLine()
	}
	w.emit(p)
	return shrunk
}

func (w *wrapper) drawBlank(p piece) {
	r := &w.runs[p.run]
	switch {
	case w.col+int(p.width) > w.width:
		w.col, w.open = w.width, -1
	case p.to > p.from:
		w.emit(p)
	default:
		// The space between two runs takes what they have in common, so that one link has one underline.
		before := &w.runs[max(0, p.run-1)]
		shared := Style{Colour: r.style.Colour, Attrs: r.style.Attrs & before.style.Attrs}
		if isLined := r.control != nil || shared.Attrs&Strike != 0; isLined && w.col > 0 && r.control == before.control {
			shared.Attrs &^= Reverse
			w.put(w.y, Span{Col: w.x + w.col, Width: 1, Text: " ", Style: shared, Node: r.node, Control: r.control, Decoration: r.decoration || before.decoration})
		}
		w.col, w.open = w.col+1, -1
	}
}

func (w *wrapper) emit(p piece) {
	r := &w.runs[p.run]
	switch {
	case p.to == p.from:
	case w.open == p.run:
		line := w.Lines[w.y]
		span := &line[len(line)-1]
		span.Text, span.Width = r.text[w.from:p.to], span.Width+int(p.width)
	default:
		w.put(w.y, Span{Col: w.x + w.col, Width: int(p.width), Text: r.text[p.from:p.to], Style: r.style, Node: r.node, Control: r.control, Decoration: r.decoration})
		w.open, w.from = p.run, p.from
	}
	w.col += int(p.width)
}
