//go:build unix

package layout

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"cic/session/browser"
)

// A flat way indents each reply by so many pixels, and a nested way wraps a reply's text and its answers.
var (
	flatThreads = map[string]string{
		"margins":        `<div style="margin-left:%dpx">%s</div>`,
		"padding":        `<div style="padding-left:%dpx;border-bottom:1px solid">%s</div>`,
		"spacers":        `<div style="display:flex"><span style="flex:none;width:%dpx;height:16px"></span><div>%s</div></div>`,
		"tables":         `<table><tr><td><div style="width:%dpx;height:1px"></div><td valign=top><a href=#>▲</a><td>%s</table>`,
		"cards":          `<div style="margin:4px 0 4px %dpx;border:1px solid;padding:4px">%s</div>`,
		"cells of a row": `<div style="display:flex"><div style="box-sizing:border-box;width:1000px;padding-left:%dpx">%s</div><div>now</div></div>`,
	}
	nestedThreads = map[string]string{
		"nested margins": `<div>%s<div style="margin-left:12px">%s</div></div>`,
		"lists":          `<ul style="padding-left:20px"><li>%s%s</ul>`,
		"quotations":     `<blockquote style="margin:0;border-left:3px solid;padding-left:9px">%s%s</blockquote>`,
		"nested cards":   `<div style="border:1px solid;padding:6px;margin-top:4px">%s%s</div>`,
		"avatars":        `<div style="display:flex;gap:4px"><img width=24 height=24 style="flex:none"><div>%s%s</div></div>`,
		"votes":          `<div style="display:flex;gap:4px;align-items:start"><a href=#>▲</a><div>%s%s</div></div>`,
	}
)

func replyText(i int) string {
	return fmt.Sprintf("<div>r%d.</div><p style='margin:6px 0'>Words enough to wrap in a narrow pane, and more.</p>", i)
}

// nest writes the replies from one on that lie at a depth or below, and returns the first that does not.
func nest(format string, depths []int, from, depth int) (html string, next int) {
	for next = from; next < len(depths) && depths[next] == depth; {
		answers, after := nest(format, depths, next+1, depth+1)
		html, next = html+fmt.Sprintf(format, replyText(next), answers), after
	}
	return html, next
}

var replyOrLabel = regexp.MustCompile(`↳ \+(\d+)|r(\d+)\.`)

// replyPlaces gives the column of each reply, with the levels added that a label stands for.
func replyPlaces(lines []string) map[int]int {
	places, hidden, labelledAt := map[int]int{}, 0, 0
	for y, line := range lines {
		// A label holds until something stands before it.
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if y > 0 && line != "" && indent < labelledAt && !strings.Contains(lines[y-1], "↳") {
			hidden = 0
		}
		for _, at := range replyOrLabel.FindAllStringSubmatchIndex(line, -1) {
			if at[2] >= 0 {
				hidden, _ = strconv.Atoi(line[at[2]:at[3]])
				labelledAt = max(indent, 1)
				continue
			}
			reply, _ := strconv.Atoi(line[at[4]:at[5]])
			places[reply] = cells(line[:at[0]]) + hidden
		}
	}
	return places
}

func TestEachReplyStandsFurtherInThanItsParent(t *testing.T) {
	t.Parallel()
	tab, random := newTab(t), rand.New(rand.NewPCG(1, 3))
	tab.open("")
	depths := []int{0}
	for len(depths) < 60 {
		last := depths[len(depths)-1]
		depths = append(depths, min(24, oneOf(random, last+1, last+1, last+1, last+1, last+1, last+1, last, max(0, last-2))))
	}
	depths = append(depths, 1, 2, 0, 1)
	pages := map[string]string{}
	for way, format := range flatThreads {
		for i, depth := range depths {
			pages[way] += fmt.Sprintf(format, 20*depth, replyText(i))
		}
	}
	for way, format := range nestedThreads {
		pages[way], _ = nest(format, depths, 0, 0)
	}
	for way, html := range pages {
		doc := tab.after(fmt.Sprintf("void (document.body.innerHTML = %q)", html))
		for _, width := range []int{24, 40, 80, 200} {
			page := Lay(doc, Options{Width: width, Print: true})
			checkCells(t, page, width)
			checkDepths(t, fmt.Sprint(way, " at ", width), depths, textOf(&page.Block))
		}
		report, err := tab.browser.Do(t.Context(), browser.Action{Verb: browser.ReadText, Tab: tab.id})
		tab.check(err)
		checkDepths(t, way+" as text", depths, strings.NewReplacer("▲\t", "").Replace(report.Text))
		checkDepths(t, way+" as Markdown", depths, Markdown(doc, false))
	}
}

func checkDepths(t *testing.T, what string, depths []int, text string) {
	t.Helper()
	places, parents := replyPlaces(strings.Split(text, "\n")), map[int]int{}
	same(t, what+": replies", len(places), len(depths))
	for i, depth := range depths {
		parents[depth] = i
		if parent := parents[depth-1]; depth > 0 && cmp.Compare(places[i], places[parent]) <= 0 {
			at := max(0, strings.Index(text, fmt.Sprintf("r%d.", parent)))
			t.Errorf("%s: reply %d is no further in than reply %d:\n%.700s", what, i, parent, text[strings.LastIndex(text[:at], "\n")+1:])
			return
		}
	}
}
