package cast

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

	"cic/demo/internal/screen"
)

// The file beside a cast holds what asciicast has no place for: pictures, clicks and keys.

const (
	version       = 1
	maxExtrasLine = 64 << 20
)

// ExtrasPath names the file that goes with a cast.
func ExtrasPath(castPath string) string {
	return strings.TrimSuffix(castPath, filepath.Ext(castPath)) + ".pictures.jsonl"
}

// ExtrasHeader is the first line.
type ExtrasHeader struct {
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

// ExtrasEvent is one change. Keys come last in the file, and so are not in the order of time with the rest.
type ExtrasEvent struct {
	At     time.Duration
	Page   *screen.Page
	Inlays *[]screen.Inlay
	Click  *screen.Spot
	Key    string
}

// ExtrasWriter writes nothing, not even the header, until there is something to keep.
type ExtrasWriter struct {
	open   func() (io.Writer, error)
	header ExtrasHeader
	to     io.Writer
	last   screen.Extras
}

// NewExtrasWriter calls open once, if at all. Each line is one write.
func NewExtrasWriter(open func() (io.Writer, error), header ExtrasHeader) *ExtrasWriter {
	header.Version = version
	return &ExtrasWriter{open: open, header: header}
}

func (w *ExtrasWriter) write(at time.Duration, l line) (err error) {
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
func (w *ExtrasWriter) Add(at time.Duration, now screen.Extras) error {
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
func (w *ExtrasWriter) Click(at time.Duration, spot screen.Spot) error {
	return w.write(at, line{Click: &[2]float64{math.Round(spot.X*1e4) / 1e4, math.Round(spot.Y*1e4) / 1e4}})
}

// Key writes the name of a key.
func (w *ExtrasWriter) Key(at time.Duration, name string) error { return w.write(at, line{Key: name}) }

// ExtrasReader reads the file line by line.
type ExtrasReader struct {
	ExtrasHeader ExtrasHeader
	lines        *bufio.Scanner
	number       int
	inlays       []screen.Inlay
}

// NewExtrasReader reads the header.
func NewExtrasReader(source io.Reader) (*ExtrasReader, error) {
	r := &ExtrasReader{lines: bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))}
	r.lines.Buffer(nil, maxExtrasLine)
	if !r.scan() || json.Unmarshal(r.lines.Bytes(), &r.ExtrasHeader) != nil || r.ExtrasHeader.Version < 1 {
		return nil, errors.New("it has no header")
	}
	if r.ExtrasHeader.Version > version {
		return nil, fmt.Errorf("it has version %d, and needs a newer cic", r.ExtrasHeader.Version)
	}
	return r, nil
}

func (r *ExtrasReader) scan() bool {
	for r.lines.Scan() {
		r.number++
		if slices.ContainsFunc(r.lines.Bytes(), func(b byte) bool { return b > ' ' }) {
			return true
		}
	}
	return false
}

// Next returns the next event, or io.EOF. A last line that a crash has torn is passed over.
func (r *ExtrasReader) Next() (ExtrasEvent, error) {
	if !r.scan() {
		return ExtrasEvent{}, cmp.Or(r.lines.Err(), io.EOF)
	}
	var l line
	if err := fastjson.Unmarshal(r.lines.Bytes(), &l); err != nil {
		number := r.number
		if !r.scan() {
			return ExtrasEvent{}, io.EOF
		}
		return ExtrasEvent{}, fmt.Errorf("line %d: %w", number, err)
	}
	event := ExtrasEvent{At: time.Duration(min(max(0, l.Seconds), MaxLength.Seconds()) * float64(time.Second)).Round(time.Microsecond), Key: screen.Printable(l.Key)}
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

func (r *ExtrasReader) resolve(written []inlay) (inlays []screen.Inlay) {
	for _, in := range written {
		picture := &screen.Picture{Data: in.Picture}
		if in.Same > 0 && in.Same <= len(r.inlays) {
			picture = r.inlays[in.Same-1].Picture
		}
		inlays = append(inlays, screen.Inlay{Picture: picture, Cells: image.Rect(in.Cells[0], in.Cells[1], in.Cells[2], in.Cells[3])})
	}
	return inlays
}
