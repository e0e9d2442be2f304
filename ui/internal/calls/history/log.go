package history

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/list"
	"cic/ui/internal/widgets/pager"
)

const (
	maxRecords     = 1000
	maxBytes       = 32 << 20
	maxStderrLines = 2000
)

// Log lists the calls, newest last.
type Log struct {
	list.List[*Record]
	rows   []list.Row[*Record]
	lastID int
}

// Add appends a record, and selects it if the selection was on the newest one.
func (l *Log) Add(record *Record) {
	selected, _ := l.Selected()
	following := selected == nil || selected.ID == l.lastID
	l.lastID++
	record.ID = l.lastID
	row := list.Row[*Record]{Key: strconv.Itoa(record.ID), Search: record.searchText(), Value: record}
	l.rows = append(l.rows, row)
	l.Trim()
	if following {
		l.Select(row.Key)
	}
}

func (r *Record) searchText() string {
	text := r.Name() + " " + r.Client + " " + r.summary(draw.Frame{})
	return strings.ToLower(text[:min(len(text), 300)])
}

// Reindex is for a record whose call has changed.
func (l *Log) Reindex(record *Record) {
	if at := slices.IndexFunc(l.rows, func(row list.Row[*Record]) bool { return row.Value == record }); at >= 0 {
		l.rows[at].Search = record.searchText()
	}
}

// Trim bounds memory: old results go first, and then old calls. The newest call always stays whole.
func (l *Log) Trim() {
	results, arguments, first := 0, 0, max(0, len(l.rows)-maxRecords)
	for i := len(l.rows) - 2; i >= first; i-- {
		record := l.rows[i].Value
		arguments += len(record.Call.Args)
		if arguments > maxBytes {
			first = i + 1
		}
		if record.Result != nil {
			results += len(record.Result.Raw)
			if results > maxBytes {
				record.Result, record.Dropped = nil, true
			}
		}
	}
	if first > 0 {
		l.rows = slices.Clone(l.rows[first:])
	}
	l.SetRows(l.rows)
}

// Running finds another client's call by its id in the audit log.
func (l *Log) Running(auditID string) *Record {
	for _, row := range slices.Backward(l.rows) {
		if row.Value.AuditID == auditID {
			return row.Value
		}
	}
	return nil
}

// Chosen returns the marked calls, or all of ours that worked if none is marked, and counts those that cannot be repeated.
func (l *Log) Chosen() (records []*Record, leftOut int) {
	anyMarked := slices.ContainsFunc(l.rows, func(row list.Row[*Record]) bool { return row.Value.Marked })
	for _, row := range l.rows {
		switch record := row.Value; {
		case anyMarked && !record.Marked || record.Preparing:
		case !anyMarked && (record.Client != "" || record.Err != nil):
		case record.Incidental && record.Call.Method != "":
			if reading, reads := record.asTool(); reads {
				records = append(records, reading)
			}
		case record.Unrepeatable() != "":
			leftOut++
		default:
			records = append(records, record)
		}
	}
	return records, leftOut
}

// Steps is Chosen for a script. It leaves out the cockpit's own readings, and counts the private calls that were made by name.
func (l *Log) Steps() (steps []script.Step, private int) {
	anyMarked := slices.ContainsFunc(l.rows, func(row list.Row[*Record]) bool { return row.Value.Marked })
	var last *script.Step
	for _, row := range l.rows {
		record := row.Value
		unwanted := record.Err != nil
		if anyMarked {
			unwanted = !record.Marked
		}
		switch {
		case unwanted || record.Client != "":
		case record.Step != nil && record.Step != last:
			steps, last = append(steps, *record.Step), record.Step
		case record.Step != nil, record.Preparing, record.Incidental, record.Replay != nil, record.Call.Method != "":
		case record.Call.Private:
			private++
		default:
			subject, _ := browser.SubjectOf(record.Call) // what could be read of it is enough
			steps = append(steps, script.Step{Action: browser.Action{Tab: max(0, subject.Tab)}, Call: &record.Call})
		}
	}
	return steps, private
}

// View draws the pane.
func (l *Log) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, fmt.Sprintf("Calls (%d)", len(l.rows)))
	if len(l.rows) == 0 {
		return title, "", f.Paragraph(theme.Muted, "No calls yet. Everything that you do in the other views is listed here, ready to be repeated, copied or exported.")
	}
	lines = l.Draw(f, func(r *Record) string {
		role, symbol, word, took := r.Status()
		mark, client := " ", ""
		if r.Marked {
			mark = f.Paint(theme.Warning, "+")
		}
		if r.Client != "" {
			client = f.Paint(theme.Heading, f.Safe(r.Client)) + " "
		}
		call := f.Paint(theme.Strong, f.Safe(r.Name())) + " " + r.summary(f)
		if r.Incidental {
			call = f.Paint(theme.Muted, f.Safe(r.Name()))
		}
		left := mark + f.Paint(theme.Muted, r.Started.Format("15:04:05")) + " " + f.Paint(role, symbol) + " " + client + call
		return draw.Spread(left, f.Paint(role, word)+f.Paint(theme.Muted, fmt.Sprintf("%8s", took)), f.W-2)
	})
	return title, l.Note(f, f.H), lines
}

// Stderr shows what the bridge has written to its stderr.
type Stderr struct {
	pager.Pager
	lines []pager.Line
}

// Add appends whole lines, and lets the oldest go.
func (s *Stderr) Add(text string) {
	s.lines = append(s.lines, pager.Lines(theme.Plain, strings.TrimSuffix(text, "\n"), false)...)
	s.lines = s.lines[max(0, len(s.lines)-maxStderrLines):]
	s.Follow(s.lines)
}

// View draws the pane.
func (s *Stderr) View(f draw.Frame) (title, note string, lines []string) {
	lines = s.Pager.View(f)
	if lines == nil {
		lines = f.Paragraph(theme.Muted, "The bridge has written nothing.")
	}
	return f.Paint(theme.Strong, "Bridge stderr"), s.Note(f), lines
}
