// Package extras reads and writes the file beside a cast, which holds what asciicast has no place for: pictures, clicks
// and keys. It is JSON Lines: a Header, and then one line for each change.
package extras

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cic/demo/internal/cast"
	"cic/demo/internal/screen"
)

const (
	version = 1
	maxLine = 64 << 20
)

// Beside names the file that goes with a cast.
func Beside(castPath string) string {
	return strings.TrimSuffix(castPath, filepath.Ext(castPath)) + ".pictures.jsonl"
}

// Header is the first line.
type Header struct {
	Version int `json:"version"`
	// Timestamp is the cast's, which tells that the two belong together.
	Timestamp int64 `json:"timestamp"`
	// Browser is "right" or "below" if the browser was filmed.
	Browser string `json:"browser,omitempty"`
	// Covered says that secrets were covered in the pictures, which the first release did not do.
	Covered bool `json:"covered,omitempty"`
}

type line struct {
	Seconds float64     `json:"t"`
	Page    *page       `json:"page,omitempty"`
	Inlays  *[]inlay    `json:"inlays,omitempty"`
	Click   *[2]float64 `json:"click,omitempty"`
	Key     string      `json:"key,omitempty"`
}

type page struct {
	Address string `json:"address,omitempty"`
	Missing string `json:"missing,omitempty"`
	Picture []byte `json:"picture,omitempty"`
}

type inlay struct {
	// Cells is the left, top, right and bottom.
	Cells [4]int `json:"cells"`
	// Same counts from 1 among the inlays before, for a picture that has only moved.
	Same    int    `json:"same,omitempty"`
	Picture []byte `json:"picture,omitempty"`
}

// Event is one change. Keys come last in the file, and so are not in the order of time with the rest.
type Event struct {
	At     time.Duration
	Page   *screen.Page
	Inlays *[]screen.Inlay
	Click  *screen.Spot
	Key    string
}

// Writer writes nothing, not even the header, until there is something to keep.
type Writer struct {
	open   func() (io.Writer, error)
	header Header
	to     io.Writer
	last   screen.Extras
}

// NewWriter calls open once, if at all. Each line is one write.
func NewWriter(open func() (io.Writer, error), header Header) *Writer {
	header.Version = version
	return &Writer{open: open, header: header}
}

func (w *Writer) write(at time.Duration, l line) (err error) {
	if w.to == nil {
		w.to, err = w.open()
		if err == nil {
			err = json.NewEncoder(w.to).Encode(w.header)
		}
		if err != nil {
			return err
		}
	}
	l.Seconds = at.Round(time.Microsecond).Seconds()
	return json.NewEncoder(w.to).Encode(l)
}

// Add writes how the pictures differ from the last.
func (w *Writer) Add(at time.Duration, now screen.Extras) error {
	var l line
	if now.Page != w.last.Page {
		l.Page = &page{now.Page.Address, now.Page.Missing, cmp.Or(now.Page.Picture, &screen.Picture{}).Data}
	}
	if !slices.Equal(now.Inlays, w.last.Inlays) {
		l.Inlays = &[]inlay{}
		for _, in := range now.Inlays {
			written := inlay{Cells: [4]int{in.Cells.Min.X, in.Cells.Min.Y, in.Cells.Max.X, in.Cells.Max.Y}}
			written.Same = 1 + slices.IndexFunc(w.last.Inlays, func(old screen.Inlay) bool { return old.Picture == in.Picture })
			if written.Same == 0 {
				written.Picture = in.Picture.Data
			}
			*l.Inlays = append(*l.Inlays, written)
		}
	}
	w.last = now
	if l.Page == nil && l.Inlays == nil {
		return nil
	}
	return w.write(at, l)
}

// Click writes a click.
func (w *Writer) Click(at time.Duration, spot screen.Spot) error {
	return w.write(at, line{Click: &[2]float64{math.Round(spot.X*1e4) / 1e4, math.Round(spot.Y*1e4) / 1e4}})
}

// Key writes the name of a key.
func (w *Writer) Key(at time.Duration, name string) error { return w.write(at, line{Key: name}) }

// Reader reads the file line by line.
type Reader struct {
	Header Header
	lines  *bufio.Scanner
	number int
	inlays []screen.Inlay
}

// NewReader reads the header.
func NewReader(source io.Reader) (*Reader, error) {
	r := &Reader{lines: bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))}
	r.lines.Buffer(nil, maxLine)
	if !r.scan() || json.Unmarshal(r.lines.Bytes(), &r.Header) != nil || r.Header.Version < 1 {
		return nil, errors.New("it has no header")
	}
	if r.Header.Version > version {
		return nil, fmt.Errorf("it has version %d, and needs a newer cic", r.Header.Version)
	}
	return r, nil
}

func (r *Reader) scan() bool {
	for r.lines.Scan() {
		r.number++
		if slices.ContainsFunc(r.lines.Bytes(), func(b byte) bool { return b > ' ' }) {
			return true
		}
	}
	return false
}

// Next returns the next event, or io.EOF. A last line that a crash has torn is passed over.
func (r *Reader) Next() (Event, error) {
	if !r.scan() {
		return Event{}, cmp.Or(r.lines.Err(), io.EOF)
	}
	var l line
	if err := fastjson.Unmarshal(r.lines.Bytes(), &l); err != nil {
		number := r.number
		if !r.scan() {
			return Event{}, io.EOF
		}
		return Event{}, fmt.Errorf("line %d: %w", number, err)
	}
	event := Event{At: time.Duration(min(max(0, l.Seconds), cast.MaxLength.Seconds()) * float64(time.Second)).Round(time.Microsecond), Key: screen.Printable(l.Key)}
	if l.Page != nil {
		event.Page = &screen.Page{Address: screen.Printable(l.Page.Address), Missing: screen.Printable(l.Page.Missing)}
		if l.Page.Picture != nil {
			event.Page.Picture = &screen.Picture{Data: l.Page.Picture}
		}
	}
	if l.Inlays != nil {
		r.inlays = r.resolve(*l.Inlays)
		event.Inlays = new(r.inlays)
	}
	if l.Click != nil {
		event.Click = &screen.Spot{X: min(max(0, l.Click[0]), 1), Y: min(max(0, l.Click[1]), 1)}
	}
	return event, nil
}

func (r *Reader) resolve(written []inlay) (inlays []screen.Inlay) {
	for _, in := range written {
		picture := &screen.Picture{Data: in.Picture}
		if in.Same > 0 && in.Same <= len(r.inlays) {
			picture = r.inlays[in.Same-1].Picture
		}
		inlays = append(inlays, screen.Inlay{Picture: picture, Cells: image.Rect(in.Cells[0], in.Cells[1], in.Cells[2], in.Cells[3])})
	}
	return inlays
}
