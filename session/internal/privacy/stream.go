package privacy

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"cic/session/internal/mask"
	"cic/session/internal/spelling"
)

const (
	// reach is the longest stretch in which something to hide, and what gives it away, can lie: a large private key.
	reach = 16 << 10
	// Any large file has by chance a secret that is shorter, and what looks like a shorter token.
	shortestInBinary, shortestTokenInBinary = 6, 12
)

// ErrInBinary stops a file that could only be cleaned by damaging it.
var ErrInBinary = errors.New("BLOCKED_BY_POLICY: the body holds a secret, a password or a masked value, and is no text in which that could be replaced")

// Stream takes what a filter hides out of a body that comes in parts, wherever they are cut.
type Stream struct {
	// Hidden counts the places that have been replaced.
	Hidden int

	filter *Filter
	// recordEnd, if set, ends a record that nothing reaches beyond, so a live feed is not held back.
	recordEnd     string
	begun, binary bool
	json          jsonState
	// passed is the end of what has been given out, as it came. held has not been given out.
	passed, held string
}

// NewStream is for a body of that media type.
func (s *Filter) NewStream(contentType string) *Stream {
	stream, contentType := &Stream{filter: s}, strings.ToLower(contentType)
	stream.json.is = strings.Contains(contentType, "json")
	if strings.Contains(contentType, "event-stream") {
		stream.recordEnd = "\n\n"
	} else if strings.Contains(contentType, "ndjson") {
		stream.recordEnd = "\n"
	}
	return stream
}

// Pass takes the next part, and returns all that can be given out so far.
func (st *Stream) Pass(part []byte, last bool) ([]byte, error) {
	if st.held == "" && !st.filter.Seeks() && !st.filter.Masks.Tokens {
		return part, nil
	}
	text, from := st.passed+st.held+string(part), len(st.passed)
	until := len(text)
	if !last {
		until = max(from, len(text)-reach)
		if end := strings.LastIndex(text, st.recordEnd); st.recordEnd != "" && end >= 0 {
			until = max(until, end+len(st.recordEnd))
		}
	}
	var out []byte
	if until > from {
		if !st.begun {
			st.begun, st.binary = true, isBinary(text)
		}
		places := st.places(text, from)
		if st.binary && (len(places) > 0 || st.inWideText(text)) {
			return nil, ErrInBinary
		}
		out, until = st.replace(text, from, until, places)
	}
	st.passed, st.held = text[max(0, until-reach):until], text[until:]
	return out, nil
}

func isBinary(start string) bool {
	kind := http.DetectContentType([]byte(start[:min(len(start), 512)]))
	return !strings.HasPrefix(kind, "text/") || strings.Contains(kind, "utf-16")
}

// inWideText finds what is written in UTF-16, as some spreadsheets' exports are.
func (st *Stream) inWideText(text string) bool {
	return strings.Count(text, "\x00") > len(text)/4 && len(st.places(strings.ReplaceAll(text, "\x00", ""), 0)) > 0
}

type place struct {
	spelling.Span
	standIn string
}

// places lists in order those that end after from.
func (st *Stream) places(text string, from int) (places []place) {
	secrets, masked := st.filter.Find(text)
	for _, span := range secrets {
		found := text[span.Start:span.End]
		standIn := st.filter.Scrub(found)
		if standIn == found { // it is one piece of several
			standIn = Hidden
		}
		places = append(places, place{span, standIn})
	}
	for _, span := range masked {
		if !st.binary || startsAsToken(text[span.Start:span.End]) {
			places = append(places, place{span, mask.Masked})
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.Start, b.Start) })
	return slices.DeleteFunc(places, func(p place) bool { return p.End <= from || st.binary && p.End-p.Start < shortestInBinary })
}

func startsAsToken(value string) bool {
	return len(value) >= shortestTokenInBinary && !strings.ContainsFunc(value[:shortestTokenInBinary], func(r rune) bool { return r < ' ' || r > '~' })
}

// replace writes out a stretch of the text. It ends later than until if a place lies across that.
func (st *Stream) replace(text string, from, until int, places []place) (out []byte, end int) {
	for _, p := range places {
		if p.Start >= max(from, until) {
			break
		}
		if p.Start >= from {
			out = append(out, text[from:p.Start]...)
			st.json.read(text[from:p.Start])
			out = append(out, st.json.asValue(p.standIn)...)
			st.Hidden++
		}
		st.json.read(text[max(from, p.Start):max(from, p.End)])
		from = max(from, p.End)
	}
	end = max(from, until)
	st.json.read(text[from:end])
	return append(out, text[from:end]...), end
}

// jsonState knows whether a stream of JSON is within a string, so that a hidden number can become one.
type jsonState struct{ is, inString, escaped bool }

func (j *jsonState) read(text string) {
	for i := 0; j.is && i < len(text); i++ {
		j.inString = j.inString != (text[i] == '"' && !j.escaped)
		j.escaped = text[i] == '\\' && !j.escaped
	}
}

func (j *jsonState) asValue(standIn string) string {
	if j.is && !j.inString {
		return `"` + standIn + `"`
	}
	return standIn
}
