// Package redact hides text on a screen.
package redact

import (
	"image"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cic/demo/internal/screen"
)

// Mark stands in each hidden cell.
const Mark = "▒"

// convincing is the length from which the start of a match is hidden even if other text follows it.
const convincing = 4

// Redactor hides matches in a series of frames.
//
// Text that is typed, printed in pieces or rubbed out shows in part on frames where nothing matches. The redactor
// notices that beside a match, and hides the part from then on. To hide it on earlier frames too, pass the series
// through the same redactor again.
type Redactor struct {
	// NoPictures, if set, says why the pictures of pages are left out.
	NoPictures string

	patterns []*regexp.Regexp
	traces   []trace
	// remembered holds secrets and matches, and sawCut says that some text was cut short.
	remembered []string
	sawCut     bool
	// last is the previous frame, as it was returned, and lastMatches what was found on it.
	last        *screen.Frame
	lastMatches []trace
}

// trace is the part of a match that lies in one row, and where it stood.
type trace struct {
	x, y int
	// left is the text before it, by which its row is known after a scroll.
	left  string
	cells []screen.Cell
}

// New returns a redactor of the patterns and of the secret values.
func New(patterns []*regexp.Regexp, secrets []string) *Redactor {
	r := &Redactor{patterns: slices.Clone(patterns)}
	for _, secret := range secrets {
		r.AddSecret(secret)
	}
	return r
}

// AddSecret hides one more value from now on.
func (r *Redactor) AddSecret(secret string) {
	r.remember(secret)
	spellings := append(strings.Split(secret, "\n"), url.QueryEscape(secret), url.PathEscape(secret))
	slices.Sort(spellings)
	for _, spelling := range slices.Compact(spellings) {
		if words := strings.Fields(regexp.QuoteMeta(strings.ToValidUTF8(spelling, "\ufffd"))); len(words) > 0 {
			r.patterns = append(r.patterns, regexp.MustCompile(strings.Join(words, `\s+`)))
		}
	}
}

// Active reports whether there is anything to look for.
func (r *Redactor) Active() bool { return len(r.patterns) > 0 }

// NeedsSecondPass reports whether frames that were returned earlier show part of a match.
func (r *Redactor) NeedsSecondPass() bool {
	return len(r.traces) > 0 || r.sawCut && len(r.remembered) > 0
}

// Find reports for each byte of text whether it is in a match.
func (r *Redactor) Find(text string) []bool {
	hidden := make([]bool, len(text))
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			for i := match[0]; i < match[1]; i++ {
				hidden[i] = true
			}
			r.remember(text[match[0]:match[1]])
		}
	}
	r.findCut(text, hidden)
	return hidden
}

// Text returns text with its matches hidden.
func (r *Redactor) Text(text string) string {
	var out strings.Builder
	hidden := r.Find(text)
	for i, character := range text {
		if hidden[i] {
			out.WriteString(Mark)
		} else {
			out.WriteRune(character)
		}
	}
	return out.String()
}

// Frame returns the next frame of the series with its matches hidden. The frame given is not changed.
func (r *Redactor) Frame(frame *screen.Frame) *screen.Frame {
	if !r.Active() {
		return frame
	}
	out := frame.Clone()
	out.Caption, out.Page.Address = r.Text(frame.Caption), r.Text(frame.Page.Address)
	out.Above, out.Below = "", ""
	if r.NoPictures != "" {
		leaveOutPictures(out, r.NoPictures)
	}
	matches := hideRuns(frame, out, r.search(frame))
	for _, t := range r.traces {
		t.hide(out)
	}
	for _, t := range r.lastMatches {
		if t.hide(out) {
			r.traces = append(r.traces, t)
		}
	}
	for _, t := range matches {
		if r.last != nil && t.hide(r.last) {
			r.traces = append(r.traces, t)
		}
	}
	r.last, r.lastMatches = out.Clone(), matches
	return out
}

// leaveOutPictures also covers the half-blocks that stand for a picture in the text.
func leaveOutPictures(frame *screen.Frame, reason string) {
	if frame.Page.Picture != nil {
		frame.Page.Picture, frame.Page.Missing = nil, reason
	}
	for _, inlay := range frame.Inlays {
		cells := inlay.Cells.Intersect(image.Rect(0, 0, frame.Columns, frame.Rows))
		for y := cells.Min.Y; y < cells.Max.Y; y++ {
			for x := cells.Min.X; x < cells.Max.X; x++ {
				frame.Row(y)[x] = screen.Cell{Text: Mark, Width: 1}
			}
		}
	}
	frame.Inlays = nil
}

// search reports for each cell whether it is in a match. It tries each row alone, rows that run on as one line, and
// those of a pane.
func (r *Redactor) search(frame *screen.Frame) []bool {
	hidden := make([]bool, len(frame.Cells))
	try := func(above string, from, to int, below string) {
		cells := frame.Cells[from*frame.Columns : to*frame.Columns]
		found := r.Find(strings.TrimRight(above+screen.Join(cells)+below, " "))
		at := len(above)
		for i, cell := range cells {
			if end := min(at+len(cell.Text), len(found)); at < end && slices.Contains(found[at:end], true) {
				for half := range int(cell.Width) {
					hidden[from*frame.Columns+i+half] = true
				}
			}
			at += len(cell.Text)
		}
	}
	above, start := frame.Above, 0
	for y := range frame.Rows {
		try("", y, y+1, "")
		if y+1 < frame.Rows && screen.RunsOn(frame.Row(y)) {
			continue
		}
		if start < y || above != "" {
			try(above, start, y+1, "")
		}
		if y+1 == frame.Rows && frame.Below != "" {
			try(above, start, y+1, frame.Below)
		}
		above, start = "", y+1
	}
	r.searchPanes(frame, hidden)
	return hidden
}

func hideRuns(frame, out *screen.Frame, hidden []bool) (runs []trace) {
	for y := range frame.Rows {
		for x := 0; x < frame.Columns; x++ {
			start := x
			for x < frame.Columns && hidden[y*frame.Columns+x] {
				x++
			}
			if x > start {
				runs = append(runs, trace{start, y, screen.Join(out.Row(y)[:start]), slices.Clone(frame.Row(y)[start:x])})
				cover(out.Row(y)[start:x])
			}
		}
	}
	return runs
}

func cover(cells []screen.Cell) {
	for i := range cells {
		cells[i].Text, cells[i].Width = Mark, 1
	}
}

// hide covers the start of the trace's text wherever it stands in the trace's place, and reports whether it did.
func (t trace) hide(frame *screen.Frame) (found bool) {
	for y := 0; y < frame.Rows && t.x < frame.Columns; y++ {
		row := frame.Row(y)[t.x:]
		same, shown := 0, 0
		for same < min(len(row), len(t.cells)) && (row[same].Text == t.cells[same].Text || row[same].Text == Mark) {
			same++
			if row[same-1].Text != Mark && row[same-1].Text != " " {
				shown = same
			}
		}
		standsAlone := same == len(row) || row[same].Text == " "
		isLikely := shown > 0 && (standsAlone || same >= convincing)
		if isLikely && (y == t.y || screen.Join(frame.Row(y)[:t.x]) == t.left) {
			cover(row[:shown])
			found = true
		}
	}
	return found
}
