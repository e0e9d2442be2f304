package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"cic/session/browser/dom"
)

// mdPlace says where inline text stands, by what breaks a line there.
type mdPlace string

const (
	inParagraph mdPlace = "\\\n"
	inHeading   mdPlace = " "
	inCell      mdPlace = "<br>"
)

// wordBreak shows nothing. It lets emphasis start or end where CommonMark would not, as between a colon and a letter.
const wordBreak = "<!-- -->"

// wrapping is something that Markdown puts around text: a link, emphasis, or a raised or lowered place.
type wrapping struct{ opening, closing string }

func (w wrapping) isEmphasis() bool { return w.opening == w.closing }

// phrase is text that is all wrapped alike.
type phrase struct {
	text      string
	wrappings []wrapping
	// before is the white space or the line break that comes first.
	before string
	code   bool
	// written says that the text is Markdown already.
	written bool
}

func paragraphMarkdown(runs []run) string {
	if len(runs) == 1 && texOf(runs[0]) != "" && !runs[0].node.Style.Inline() {
		tex := texOf(runs[0])
		if isPlainTeX(tex) {
			return "$$" + tex + "$$"
		}
		return fenced(tex, "math")
	}
	return lineStart().ReplaceAllString(inlineMarkdown(runs, 0, inParagraph), `$1\$2`)
}

// lineStart finds what would make a list item, a heading's underline or a table's rule of a line.
var lineStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(\d+)?([-+=.):])`) })

func texOf(r run) string {
	if r.node == nil || r.decoration {
		return ""
	}
	return oneLine(r.node.TeX)
}

// isPlainTeX reports whether a formula comes through Markdown unharmed, without the quotes of code.
func isPlainTeX(tex string) bool { return !markupInTeX().MatchString(tex) }

var markupInTeX = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[*`<>&$~|\\[\\]]|\\\\[[:punct:]]|\\\\$|[^[:alnum:]]_|_[^[:alnum:]]|^_|_$")
})

func texMarkdown(tex string, place mdPlace) string {
	if isPlainTeX(tex) {
		return "$" + tex + "$"
	}
	return "$" + codeSpan(tex, place) + "$"
}

func wrappingsOf(r run, implied Attrs, italic string) (wrappings []wrapping) {
	if target := linkTarget(r.control); target != "" {
		wrappings = append(wrappings, wrapping{"[", "](" + target + ")"})
	}
	if !r.decoration {
		for _, e := range []struct {
			attr Attrs
			mark string
		}{{Strike, "~~"}, {Bold, "**"}, {Italic, italic}} {
			if r.style.Attrs&^implied&e.attr != 0 {
				wrappings = append(wrappings, wrapping{e.mark, e.mark})
			}
		}
	}
	switch r.notation {
	case raised:
		return append(wrappings, wrapping{"<sup>", "</sup>"})
	case lowered:
		return append(wrappings, wrapping{"<sub>", "</sub>"})
	default:
		return wrappings
	}
}

// isUnwritten tells the marks that Markdown has its own way to make, or no use for.
func isUnwritten(r run) bool {
	inLink := r.control != nil && r.control.Role == "link"
	isShift := r.notation == raised || r.notation == lowered
	isLinkMark := inLink && r.notation == plain && r.text != "•"
	hasOwnSyntax := r.decoration && (isShift || isLinkMark)
	return r.kind == filler || r.lineNumber || hasOwnSyntax
}

// phrasesOf gathers runs into phrases, with the white space at their edges outside their wrappings.
func phrasesOf(runs []run, implied Attrs, place mdPlace) (phrases []phrase) {
	// Stars alone cannot always tell where bold ends and italics start.
	italic := "*"
	if slices.ContainsFunc(runs, func(r run) bool { return r.style.Attrs&^implied&Bold != 0 }) {
		italic = "_"
	}
	before := ""
	for _, r := range runs {
		if r.kind == newline {
			before = strings.TrimRightFunc(before, isInlineSpace) + string(place)
		} else if r.spaced && before == "" {
			before = " "
		}
		core := strings.TrimFunc(r.text, unicode.IsSpace)
		if isUnwritten(r) {
			continue
		}
		leading, trailing, _ := strings.Cut(r.text, core)
		if before += leading; core == "" {
			before += trailing
			continue
		}
		next := phrase{text: core, wrappings: wrappingsOf(r, implied, italic), before: before}
		isPagesOwn := !r.decoration && r.node != nil && !isField(r.node)
		next.code = isPagesOwn && r.node.Style.Monospace
		if tex := texOf(r); tex != "" {
			next.text, next.code, next.written = texMarkdown(tex, place), false, true
		}
		if last := len(phrases) - 1; last >= 0 && phrases[last].goesOnWith(next, place) {
			phrases[last].text += before + core
		} else {
			phrases = append(phrases, next)
		}
		before = trailing
	}
	return phrases
}

func isInlineSpace(r rune) bool { return r != '\n' && unicode.IsSpace(r) }

func (p phrase) goesOnWith(next phrase, place mdPlace) bool {
	sameLine := place == inHeading || !strings.Contains(next.before, string(place))
	isAlike := p.code == next.code && slices.Equal(p.wrappings, next.wrappings)
	isWritten := p.written || next.written
	return sameLine && isAlike && !isWritten
}

// token is a piece of Markdown. Those of emphasis work only next to the right characters.
type token struct {
	text          string
	opens, closes bool
}

// inlineMarkdown writes runs without the attributes that their place implies.
func inlineMarkdown(runs []run, implied Attrs, place mdPlace) string {
	phrases := phrasesOf(runs, implied, place)
	var tokens []token
	var open []wrapping
	closeFrom := func(first int) {
		for _, w := range slices.Backward(open[first:]) {
			tokens = append(tokens, token{text: w.closing, closes: w.isEmphasis()})
		}
		open = open[:first]
	}
	for i, p := range phrases {
		if ended := slices.IndexFunc(open, func(w wrapping) bool { return !slices.Contains(p.wrappings, w) }); ended >= 0 {
			closeFrom(ended)
		}
		if i > 0 && p.before != "" {
			tokens = append(tokens, token{text: indentKept(p.before)})
		}
		for _, w := range longestFirst(phrases[i:], open) {
			tokens, open = append(tokens, token{text: w.opening, opens: w.isEmphasis()}), append(open, w)
		}
		tokens = append(tokens, token{text: p.markdown(place)})
	}
	closeFrom(0)
	return joinTokens(tokens)
}

// indentKept keeps the spaces at the start of a line, which Markdown would drop.
func indentKept(space string) string {
	end := strings.LastIndexAny(space, "\n>") + 1
	if end == 0 {
		return space
	}
	return space[:end] + strings.Repeat("&nbsp;", cells(expandTabs(space[end:], 0)))
}

// longestFirst returns the wrappings that start with the first phrase, so that those which end sooner lie inside.
func longestFirst(phrases []phrase, open []wrapping) []wrapping {
	length := func(w wrapping) int {
		if end := slices.IndexFunc(phrases, func(p phrase) bool { return !slices.Contains(p.wrappings, w) }); end >= 0 {
			return end
		}
		return len(phrases)
	}
	starting := slices.DeleteFunc(slices.Clone(phrases[0].wrappings), func(w wrapping) bool { return slices.Contains(open, w) })
	slices.SortStableFunc(starting, func(a, b wrapping) int { return length(b) - length(a) })
	return starting
}

func joinTokens(tokens []token) string {
	var out strings.Builder
	for i, t := range tokens {
		before, after := ' ', ' '
		if i > 0 {
			before, _ = utf8.DecodeLastRuneInString(tokens[i-1].text)
		}
		if i+1 < len(tokens) {
			after, _ = utf8.DecodeRuneInString(tokens[i+1].text)
		}
		if t.opens && !canFlank(t.text, before, after) {
			out.WriteString(wordBreak)
		}
		// Some parsers miss a line break after an escaped backslash, and the end of struck text after an escaped tilde.
		if head, found := strings.CutSuffix(t.text, `\`+string(after)); found && (after == '\\' || after == '~') {
			t.text = fmt.Sprintf("%s&#%d;", head, after)
		}
		out.WriteString(t.text)
		if t.closes && !canFlank(t.text, after, before) {
			out.WriteString(wordBreak)
		}
	}
	return out.String()
}

// canFlank reports whether a mark of emphasis works between two characters. CommonMark's versions differ on symbols
// outside ASCII, so those count against it on either side.
func canFlank(mark string, outside, inside rune) bool {
	isBlank := unicode.Is(unicode.Zs, outside) || outside == '\n'
	isSign := unicode.IsPunct(outside) || outside < utf8.RuneSelf && unicode.IsSymbol(outside)
	if isBlank || isSign {
		return true
	}
	return mark != "_" && !unicode.IsPunct(inside) && !unicode.IsSymbol(inside)
}

var markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&$!]") })

func (p phrase) markdown(place mdPlace) string {
	switch {
	case p.written:
		return p.text
	case p.code:
		return codeSpan(p.text, place)
	}
	return markup().ReplaceAllString(p.text, `\$0`)
}

func codeSpan(code string, place mdPlace) string {
	if place == inCell {
		code = strings.ReplaceAll(code, "|", `\|`) // a bar would end the cell, even in code
	}
	ticks := ticksFor(code, 1)
	if len(ticks) > 1 {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

// linkTarget is empty for what is no link, and for one that would run a script or carry data.
func linkTarget(link *dom.Node) string {
	if link == nil || link.Role != "link" {
		return ""
	}
	scheme, _, _ := strings.Cut(link.URL, ":")
	if !slices.Contains([]string{"http", "https", "mailto", "file"}, scheme) {
		return ""
	}
	return entity().ReplaceAllString(unsafeInTarget().Replace(oneLine(link.URL)), "&amp;$1")
}

var (
	unsafeInTarget = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "|", "%7C", "`", "%60")
	})
	entity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&(#?\w+;)`) })
)
