package layout

import (
	"slices"
	"strings"
	"unicode/utf8"

	"cic/session/browser/dom"
)

type runKind uint8

const (
	flowing  runKind = iota // its spaces may become line breaks
	unbroken                // stays on one line if it can
	verbatim                // preformatted: every space counts
	filler                  // the empty part of a field, which shrinks to fit
	newline
	caret
)

// run is safe text of one style and origin.
type run struct {
	text          string
	node, control *dom.Node
	style         Style
	kind          runKind
	decoration    bool
	// spaced says that a space comes before it.
	spaced bool
	// lineNumber marks what only numbers a line of code.
	lineNumber bool
	notation   notation
}

// notation is a place off the line, which marks around the text stand for.
type notation uint8

const (
	plain notation = iota
	raised
	lowered
	rubyText
)

// paragraph is what flows from line to line.
type paragraph struct {
	runs []run
	ink  rect
	// lineHeight is that of its tallest part, in pixels.
	lineHeight int
	broken     bool
	// lead is as in a box, and next is where the latest part starts.
	lead, next int
	// last is where the latest part lies, if that is on one line.
	last rect
	// space says that white space has come since, and apart that the latest part likes to have some after it.
	space, apart bool

	pieces []piece
	// moved is as in a box.
	moved int
}

const (
	// mostLine is the height of one line, in percent of its usual one. Powers and icons make it taller.
	mostLine = 150
	// leastSpace is the pixels that stand for a space.
	leastSpace = 3
)

func (p *paragraph) single() bool {
	return !p.broken && p.ink.height() <= percent(p.lineHeight, mostLine)
}

// add appends a run, with a space before it if one is due.
func (p *paragraph) add(r run) {
	if n := len(p.runs); n > 0 && p.runs[n-1].kind != newline && r.kind != newline {
		wantsRoom := p.apart && !startsWithAny(r.text, closingMarks) && r.kind != caret
		r.spaced = r.spaced || p.space || wantsRoom
	}
	if len(p.runs) == 0 {
		p.lead = max(0, p.next-p.ink.left)
	}
	p.space, p.apart = false, false
	p.broken = p.broken || r.kind == newline
	p.runs = append(p.runs, r)
}

const (
	openingMarks = "([{“‘/#@$"
	closingMarks = ".,;:!?)]}”’'…"
)

func startsWithAny(text, marks string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(marks, first)
}

func (p *paragraph) endsWithAny(marks string) bool {
	if len(p.runs) == 0 {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(p.runs[len(p.runs)-1].text)
	return strings.ContainsRune(marks, last)
}

// separate asks for a space here, unless punctuation is next to it.
func (p *paragraph) separate() { p.apart = p.apart || !p.endsWithAny(openingMarks) }

// cover notes where the next part lies. A gap before it stands for a space, as margins often do.
func (p *paragraph) cover(r rect, lineHeight int) {
	if r.empty() {
		return
	}
	oneLine := r.height() <= percent(lineHeight, mostLine)
	onSameLine := oneLine && !p.last.empty() && r.top < p.last.bottom
	if onSameLine && (r.left-p.last.right >= leastSpace || r.right <= p.last.left) {
		p.separate()
	}
	p.ink, p.lineHeight, p.last = p.ink.union(r), max(p.lineHeight, min(lineHeight, r.height())), rect{}
	p.next = r.left
	if oneLine {
		p.last = r
	}
}

// indentLine keeps the indent of a line that follows a line break, if its text lies at r.
func (p *paragraph) indentLine(r rect, like run) {
	atLineStart := len(p.runs) > 0 && p.runs[len(p.runs)-1].kind == newline
	if pixels := r.left - p.ink.left; atLineStart && !p.ink.empty() && pixels >= leastIndent {
		like.text, like.kind, like.decoration = strings.Repeat("\u00a0", min(pixels/cellPixels, readable)), unbroken, true
		p.add(like)
	}
}

// addText appends a page's text, and treats its white space as the style says.
func (p *paragraph) addText(text, whiteSpace string, r run) {
	text = safe(text)
	keepsSpaces := slices.Contains([]string{"pre", "pre-wrap", "break-spaces"}, whiteSpace) || strings.HasPrefix(whiteSpace, "preserve ")
	if !keepsSpaces && whiteSpace != "pre-line" {
		p.addFlowing(text, r)
		return
	}
	for more := true; more; {
		r.text, text, more = strings.Cut(text, "\n")
		if !keepsSpaces {
			p.addFlowing(r.text, r)
		} else if r.text != "" {
			r.kind, r.text = verbatim, strings.ReplaceAll(r.text, "\u00a0", " ")
			p.apart = p.apart && (len(p.runs) == 0 || p.runs[len(p.runs)-1].kind != verbatim)
			p.add(r)
		}
		if more {
			p.add(run{kind: newline, node: r.node, control: r.control})
		}
	}
}

func (p *paragraph) addFlowing(text string, r run) {
	if text == "" {
		return
	}
	// A lone no-break space at the end only keeps the next thing at a distance.
	if head, found := strings.CutSuffix(text, "\u00a0"); found && !strings.HasSuffix(head, "\u00a0") && head != "" {
		text = head + " "
	}
	p.space = p.space || isSpace(rune(text[0]))
	r.text = squeeze(text)
	if r.text != "" {
		p.add(r)
		p.space = isSpace(rune(text[len(text)-1]))
	}
}

// join appends another paragraph.
func (p *paragraph) join(other *paragraph) {
	p.cover(other.ink, other.lineHeight)
	p.next += other.lead
	for i, r := range other.runs {
		if i == 0 && r.decoration {
			p.separate()
		}
		p.add(r)
	}
	p.apart = other.apart
}

// hasWords reports whether there is more to it than white space.
func (p *paragraph) hasWords() bool {
	for _, r := range p.runs {
		if strings.TrimSpace(r.text) != "" {
			return true
		}
	}
	return false
}
