package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"time"

	"cic/demo/internal/cast"
	"cic/demo/internal/look"
	"cic/demo/internal/picture"
	"cic/demo/internal/redact"
	"cic/demo/internal/screen"
	"cic/demo/internal/tape"
	"cic/demo/internal/timeline"
)

// castFile is a cast that has been checked and measured. It is read again for each use, and never held in memory.
type castFile struct {
	file *os.File
	// pictures is the file beside the cast, or nil.
	pictures *os.File
	redactor *redact.Redactor

	header cast.Header
	// browser is the side on which the browser was filmed, if it was.
	browser string
	// covered says that secrets were covered in its pictures.
	covered  bool
	window   picture.Window
	events   int
	cutShort bool
	// magnified is how much larger the pictures of the browser are shown, or 0.
	magnified float64

	timeline timeline.Timeline
	// end is a recorded time, and length how long all before it is shown.
	end, length time.Duration
	cues        timeline.Cues
}

func openCastFile(path string, redactor *redact.Redactor, o Options) (*castFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &castFile{file: file, redactor: redactor}
	f.pictures, err = os.Open(cast.ExtrasPath(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		tell(o.Warn, fmt.Sprintf("the pictures are left out: %v", err))
	}
	err = f.measure(o)
	if bad, ok := errors.AsType[badPictures](err); ok {
		tell(o.Warn, fmt.Sprintf("%s is left out: %v", f.pictures.Name(), bad.error))
		_ = f.pictures.Close()
		*f = castFile{file: file, redactor: redactor}
		err = f.measure(o)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// measure reads the recording once, to learn its size and what the options leave of it.
func (f *castFile) measure(o Options) error {
	var landmarks timeline.Landmarks
	var pauses []timeline.Span
	count, w := 0, &f.window
	err := f.eachEvent(func(e recorded) error {
		count++
		if e.extra.Key != "" {
			f.cues.Keys = append(f.cues.Keys, timeline.Key{At: e.extra.At, Name: e.extra.Key})
			return nil
		}
		limit := cmp.Or(o.IdleLimit, time.Duration(min(max(0, f.header.IdleLimit), cast.MaxLength.Seconds())*float64(time.Second)), cast.MaxLength)
		if e.At-landmarks.Length > limit {
			pauses = append(pauses, timeline.Span{From: landmarks.Length + limit, To: e.At})
		}
		landmarks.Length = e.At
		w.Columns, w.Rows = max(w.Columns, e.Columns), max(w.Rows, e.Rows)
		switch {
		case e.Kind == cast.Marker:
			w.Captioned = w.Captioned || e.Data != ""
			landmarks.Captions = append(landmarks.Captions, timeline.Caption{At: e.At, Text: e.Data})
		case e.extra.Click != nil:
			f.cues.Clicks = append(f.cues.Clicks, timeline.Click{At: e.At, Spot: *e.extra.Click})
		case e.extra.Page != nil && w.PageShape == 0:
			w.PageShape = picture.Shape(e.extra.Page.Picture)
		}
		return nil
	})
	if err != nil {
		return err
	}
	end, cuts, err := landmarks.Cuts(o.From, o.To, o.Cuts)
	if err != nil {
		return err
	}
	f.events, f.end, f.timeline = count, end, timeline.New(append(cuts, pauses...), cmp.Or(o.Speed, 1))
	f.length, _ = f.timeline.Shown(min(end, landmarks.Length))
	if f.redactor.Active() {
		f.redactKeys() // before a cut takes some keys of a match away
	}
	f.cues = f.cues.On(f.timeline, end)
	w.Columns, w.Rows, w.Keyed = max(w.Columns, f.header.Columns), max(w.Rows, f.header.Rows), f.cues.Keys != nil
	return nil
}

// openCast opens a cast from anywhere, whose text has yet to be redacted.
func openCast(ctx context.Context, path string, o Options) (*castFile, error) {
	if _, err := o.apply(tape.Standard()); err != nil {
		return nil, err
	}
	f, err := openCastFile(path, o.redactor(), o)
	if err != nil {
		return nil, InputError{err}
	}
	if f.cutShort {
		tell(o.Warn, path+" ends in the middle of a line; everything before it is used")
	}
	base := tape.Standard()
	base.Title, base.Browser = f.header.Title, f.browser
	if f.header.Theme != nil {
		if theme, err := look.FromCast(*f.header.Theme); err != nil {
			tell(o.Warn, fmt.Sprintf("the theme of %s is ignored: %v", path, err))
		} else {
			base.Theme = theme
		}
	}
	base, _ = o.apply(base) // which has been checked
	if base.Browser != "" && f.browser == "" {
		tell(o.Warn, "the browser is left out, since "+cast.ExtrasPath(path)+" holds no film of it")
		base.Browser = ""
	}
	err = f.takeLook(base, o)
	// A picture can be covered only as it is taken, while its page can be asked where the text lies.
	if isUncovered := len(o.Redact) > 0 || f.redactor.Active() && !f.covered; f.pictures != nil && isUncovered {
		f.redactor.NoPictures = "left out: it was taken without what is to be hidden"
		tell(o.Warn, "the pictures of pages are left out, since they were taken without the patterns or secrets that are to be hidden; record again with those")
	}
	if err == nil && f.redactor.Active() {
		err = f.findMatches(ctx)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

// takeLook does with a finished recording what the settings would have done as it was made, as far as that goes.
func (f *castFile) takeLook(s tape.Settings, o Options) error {
	w := &f.window
	s, err := o.fit(s, w.Columns, w.Rows)
	if err != nil {
		return err
	}
	if s.Columns < w.Columns || s.Rows < w.Rows {
		tell(o.Warn, fmt.Sprintf("the recording has %d×%d cells, and is cut to %d×%d", w.Columns, w.Rows, s.Columns, s.Rows))
	}
	w.Look, w.Columns, w.Rows, w.Sized = s.Look, s.Columns, s.Rows, o.setsSize()
	switch {
	case s.ShowKeys && !w.Keyed:
		tell(o.Warn, "no keys are shown, since it was recorded without --show-keys")
	case o.sets("ShowKeys") && !s.ShowKeys:
		f.cues.Keys, w.Keyed = nil, false
	}
	if s.BrowserZoom > 1 {
		tell(o.Warn, "a filmed page cannot be laid out again, so its upper left part is shown larger; give --browser-zoom to run or record to keep it whole")
		f.magnified = s.BrowserZoom
		for i, click := range f.cues.Clicks {
			f.cues.Clicks[i].Spot = screen.Spot{X: min(1, click.X*s.BrowserZoom), Y: min(1, click.Y*s.BrowserZoom)}
		}
	} else if s.BrowserZoom != 0 && s.BrowserZoom != 1 {
		tell(o.Warn, "a filmed page cannot be shown smaller; give --browser-zoom to run or record")
	}
	return nil
}

// findMatches is the redactor's first pass. It takes in what is cut too, where a match that begins earlier may end.
func (f *castFile) findMatches(ctx context.Context) error {
	uncut := *f
	uncut.timeline, uncut.end = timeline.New(nil, 1), math.MaxInt64
	return uncut.eachFrame(ctx, nil, func(time.Duration, *screen.Frame) error { return nil })
}

// redactKeys drops the keys that spell a match.
func (f *castFile) redactKeys() {
	var typed tape.Transcript
	for _, key := range f.cues.Keys {
		typed.AddNamed(key.At, key.Name)
	}
	f.cues.Keys = typed.Shown(f.redactor)
}

func (f *castFile) close() {
	_ = f.file.Close()
	if f.pictures != nil {
		_ = f.pictures.Close()
	}
}

// recorded is a line of the cast or, with no Kind, of the file beside it.
type recorded struct {
	cast.Event
	extra cast.ExtrasEvent
}

// badPictures is a fault in the file beside a cast, which can be drawn without.
type badPictures struct{ error }

// eachEvent goes through both files in the order of their recorded times.
func (f *castFile) eachEvent(visit func(recorded) error) error {
	if _, err := f.file.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("a cast must be a regular file: %w", err)
	}
	reader, err := cast.NewReader(f.file)
	if err != nil {
		return fmt.Errorf("%s: %w", f.file.Name(), err)
	}
	f.header = reader.Header
	nextExtra, err := f.readPictures()
	if err != nil {
		return badPictures{err}
	}
	text, textErr := reader.Next()
	extra, extraErr := nextExtra()
	// A cast that is still being recorded is used as far as it was measured.
	for count, at := 0, time.Duration(0); f.events == 0 || count < f.events; count++ {
		var e recorded
		switch {
		case textErr != nil && !errors.Is(textErr, io.EOF):
			return fmt.Errorf("%s: %w", f.file.Name(), textErr)
		case extraErr != nil && !errors.Is(extraErr, io.EOF):
			return badPictures{extraErr}
		case extraErr == nil && (textErr != nil || extra.At < text.At):
			e = recorded{cast.Event{At: extra.At}, extra}
			extra, extraErr = nextExtra()
		case textErr == nil:
			e = recorded{Event: text}
			text, textErr = reader.Next()
		default:
			f.cutShort = reader.CutShort
			return nil
		}
		at = max(at, e.At)
		e.At = at
		if err := visit(e); err != nil {
			return err
		}
	}
	return nil
}

func (f *castFile) readPictures() (next func() (cast.ExtrasEvent, error), err error) {
	if f.pictures == nil {
		return func() (cast.ExtrasEvent, error) { return cast.ExtrasEvent{}, io.EOF }, nil
	}
	if _, err := f.pictures.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	reader, err := cast.NewExtrasReader(f.pictures)
	if err != nil {
		return nil, err
	}
	if reader.ExtrasHeader.Timestamp != f.header.Timestamp {
		return nil, errors.New("it belongs to another recording")
	}
	f.covered = reader.ExtrasHeader.Covered
	f.browser, err = look.Side(cmp.Or(reader.ExtrasHeader.Browser, "none"))
	return reader.Next, err
}
