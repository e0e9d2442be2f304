// Package timeline says when each moment of a recording is shown, once parts have been cut and the speed changed.
package timeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Span is the times from From on, up to To.
type Span struct{ From, To time.Duration }

// Timeline maps recorded times to shown ones.
type Timeline struct {
	speed float64
	// gone is in order, with no two touching. goneBefore sums up the lengths of those before each.
	gone       []Span
	goneBefore []time.Duration
}

// New leaves out the spans, which may overlap.
func New(gone []Span, speed float64) Timeline {
	t, sum := Timeline{speed: speed}, time.Duration(0)
	for _, span := range slices.SortedFunc(slices.Values(gone), func(a, b Span) int { return cmp.Compare(a.From, b.From) }) {
		if last := len(t.gone) - 1; last >= 0 && span.From <= t.gone[last].To {
			t.gone[last].To = max(t.gone[last].To, span.To)
		} else if span.To > span.From {
			t.gone = append(t.gone, span)
		}
	}
	for _, span := range t.gone {
		t.goneBefore, sum = append(t.goneBefore, sum), sum+span.To-span.From
	}
	return t
}

// Shown returns when a recorded moment is shown. All of a span that is left out falls on one moment, and is not kept.
func (t Timeline) Shown(at time.Duration) (shown time.Duration, kept bool) {
	after, _ := slices.BinarySearchFunc(t.gone, at+1, func(span Span, at time.Duration) int { return cmp.Compare(span.From, at) })
	kept = true
	if i := after - 1; i >= 0 {
		kept = at >= t.gone[i].To
		at -= t.goneBefore[i] + min(at, t.gone[i].To) - t.gone[i].From
	}
	return time.Duration(float64(at) / t.speed), kept
}

// Caption is one that begins at a time.
type Caption struct {
	At   time.Duration
	Text string
}

// Landmarks is what a person can name in a recording.
type Landmarks struct {
	Length   time.Duration
	Captions []Caption
}

// Cuts returns where the recording ends, and the spans to leave out before that. Each of cuts is a caption, or two
// places with ".." between them. A place is a time or a caption.
func (l Landmarks) Cuts(from, to string, cuts []string) (end time.Duration, gone []Span, err error) {
	whole, err := l.between(from, to)
	if err != nil {
		return 0, nil, err
	}
	gone = []Span{{0, whole.From}}
	for _, cut := range cuts {
		span, err := l.cut(cut)
		if err != nil {
			return 0, nil, fmt.Errorf("--cut %s: %w", cut, err)
		}
		if span.From > 0 && span.To >= whole.To {
			whole.To = min(whole.To, span.From)
		} else {
			gone = append(gone, span)
		}
	}
	if left, _ := New(gone, 1).Shown(min(whole.To, l.Length)); left <= 0 && from+to+strings.Join(cuts, "") != "" {
		return 0, nil, errors.New("nothing of the recording would be left")
	}
	return whole.To, gone, nil
}

func (l Landmarks) cut(text string) (Span, error) {
	section, err := l.section(text)
	if from, to, isRange := strings.Cut(text, ".."); isRange && err != nil {
		return l.between(from, to)
	}
	if _, isTime := parseTime(text); isTime {
		return Span{}, errors.New("a cut by time needs both ends, as in 3..7.5")
	}
	return section, err
}

// between takes an empty place for the start or the end.
func (l Landmarks) between(from, to string) (span Span, err error) {
	span.To = l.Length + 1
	if from != "" {
		span.From, err = l.place(from)
	}
	if to != "" && err == nil {
		span.To, err = l.place(to)
	}
	switch {
	case err != nil:
	case span.From > l.Length:
		err = fmt.Errorf("%s is past the end, which is at %.1f s", from, l.Length.Seconds())
	case span.To <= span.From:
		err = fmt.Errorf("%q does not come after %q", to, cmp.Or(from, "0"))
	}
	return span, err
}

func (l Landmarks) place(text string) (time.Duration, error) {
	if at, isTime := parseTime(text); isTime {
		return at, nil
	}
	section, err := l.section(text)
	return section.From, err
}

// section is the time during which a caption shows. It is named by a part of its text, or by all of it.
func (l Landmarks) section(text string) (Span, error) {
	for _, matches := range []func(caption, text string) bool{strings.EqualFold, strings.Contains} {
		var found []Span
		for i, caption := range l.Captions {
			if text == "" || !matches(strings.ToLower(caption.Text), strings.ToLower(text)) {
				continue
			}
			found = append(found, Span{caption.At, l.Length + 1})
			if i+1 < len(l.Captions) {
				found[len(found)-1].To = l.Captions[i+1].At
			}
		}
		if len(found) > 1 {
			return Span{}, fmt.Errorf("%d captions hold %q, the first two at %.1f and %.1f s", len(found), text, found[0].From.Seconds(), found[1].From.Seconds())
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	return Span{}, fmt.Errorf("%q is no time, such as 7.5, 1:20 or 500ms, and no caption holds it", text)
}

func parseTime(text string) (time.Duration, bool) {
	if minutes, seconds, found := strings.Cut(text, ":"); found {
		text = minutes + "m" + seconds + "s"
	} else if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	at, err := time.ParseDuration(text)
	return at, err == nil && at >= 0
}
