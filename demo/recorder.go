package demo

import (
	"cmp"
	"io"
	"os"
	"sync"
	"time"

	"cic/demo/internal/cast"
	"cic/demo/internal/look"
	"cic/demo/internal/outfile"
	"cic/demo/internal/redact"
	"cic/demo/internal/screen"
)

// A frame is taken once the output has paused, so that it is not caught half drawn, or else after a while.
const (
	outputPause = 4 * time.Millisecond
	longestWait = 50 * time.Millisecond
)

// Recorder takes what a program writes to its terminal, and keeps a cast of it that can be played at any moment.
// It is safe for concurrent use.
type Recorder struct {
	mu       sync.Mutex
	terminal *screen.Terminal
	redactor *redact.Redactor
	file     *os.File
	cast     *cast.Writer
	// pictures writes extras into beside, which is nil until there are any.
	pictures *cast.ExtrasWriter
	beside   *os.File
	extras   *screen.Extras
	// learnedLate is set once the redactor knows a secret that earlier frames may show whole.
	learnedLate bool
	// lateTheme is the colours of the real terminal, if it has told them since the cast began.
	lateTheme *look.Theme
	// back is how many lines the screen is scrolled back.
	back   int
	err    error
	closed bool

	// The clock runs from start, and stands still from hiddenSince.
	start, hiddenSince time.Time
	caption            string
	timer              *time.Timer
	// firstUnsaved is when the screen came to differ from the cast, or zero.
	firstUnsaved, lastOutput time.Time
}

func clampSize(columns, rows int) (int, int) {
	return min(max(1, columns), screen.MaxColumns), min(max(1, rows), screen.MaxRows)
}

func newRecorder(file *os.File, columns, rows int, l look.Look, redactor *redact.Redactor, replies io.Writer) (*Recorder, error) {
	columns, rows = clampSize(columns, rows)
	r := &Recorder{file: file, redactor: redactor, extras: &screen.Extras{}, start: time.Now()}
	header := cast.Header{Columns: columns, Rows: rows, Timestamp: r.start.Unix(), Title: redactor.Text(l.Title), Theme: l.Theme.Cast()}
	var err error
	r.cast, err = cast.NewWriter(&outfile.Lines{File: file}, header)
	if err == nil {
		err = removePictures(cast.ExtrasPath(file.Name()))
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	r.pictures = cast.NewExtrasWriter(r.createBeside, cast.ExtrasHeader{Timestamp: header.Timestamp, Browser: l.Browser, Covered: true})
	r.terminal = screen.NewTerminal(columns, rows, replies)
	r.timer = time.AfterFunc(time.Hour, func() { _ = r.locked(r.save) }) // the error is kept for Close
	return r, nil
}

func (r *Recorder) createBeside() (io.Writer, error) {
	info, err := r.file.Stat()
	if err == nil { // it is as private as the cast
		r.beside, err = os.OpenFile(cast.ExtrasPath(r.file.Name()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	}
	return &outfile.Lines{File: r.beside}, outfile.Explain(cast.ExtrasPath(r.file.Name()), err)
}

// locked runs change, unless the recorder is closed, and returns the recorder's first error.
func (r *Recorder) locked(change func()) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return os.ErrClosed
	}
	change()
	return r.err
}

// Write takes output. Once the cast cannot be written, it returns that error.
func (r *Recorder) Write(output []byte) (int, error) {
	return len(output), r.locked(func() {
		_, _ = r.terminal.Write(output)
		r.changed()
	})
}

// Resize follows the terminal to a new size.
func (r *Recorder) Resize(columns, rows int) error {
	return r.locked(func() {
		r.save()
		r.terminal.Resize(clampSize(columns, rows))
		r.changed()
	})
}

func (r *Recorder) changed() {
	r.lastOutput = time.Now()
	r.firstUnsaved = cmp.Or(r.firstUnsaved, r.lastOutput)
	if r.lastOutput.Sub(r.firstUnsaved) < longestWait {
		r.timer.Reset(outputPause)
	}
}

func (r *Recorder) elapsed() time.Duration { return cmp.Or(r.hiddenSince, time.Now()).Sub(r.start) }

func (r *Recorder) redacted() *screen.Frame {
	frame := r.terminal.Scrolled(r.back)
	frame.Caption, frame.Extras = r.caption, *r.extras
	return r.redactor.Frame(frame)
}

func (r *Recorder) save() {
	if !r.firstUnsaved.IsZero() && r.hiddenSince.IsZero() && r.err == nil {
		r.err = r.cast.Add(r.elapsed(), r.redacted())
	}
	r.firstUnsaved = time.Time{}
}

// SetHidden stops or restarts the recording and its clock.
func (r *Recorder) SetHidden(hidden bool) error {
	return r.locked(func() {
		r.save()
		if hidden {
			r.hiddenSince = cmp.Or(r.hiddenSince, time.Now())
		} else if !r.hiddenSince.IsZero() {
			r.start, r.hiddenSince = r.start.Add(time.Since(r.hiddenSince)), time.Time{}
			r.changed()
			r.save()
			r.saveExtras()
		}
	})
}

// scrollBack moves the view by some lines, as far as there are any.
func (r *Recorder) scrollBack(lines int) error {
	return r.locked(func() {
		r.back = max(0, min(r.back+lines, r.terminal.History()))
		r.changed()
	})
}

func (r *Recorder) setCaption(text string) error {
	return r.locked(func() {
		r.caption = screen.Printable(text)
		r.changed()
	})
}

// finish ends the cast as it stands.
func (r *Recorder) finish() error {
	return r.locked(func() {
		r.timer.Stop()
		r.save()
		if r.err == nil {
			r.err = r.cast.Finish(r.elapsed())
		}
		r.terminal.Close()
		for _, file := range []*os.File{r.beside, r.file} {
			if file != nil {
				closeErr := outfile.Explain(file.Name(), file.Close())
				r.err = cmp.Or(r.err, closeErr)
			}
		}
		r.closed = true
	})
}

// Close ends the cast, and returns the first error in writing it.
func (r *Recorder) Close() error {
	if err := r.finish(); err != nil {
		return err
	}
	return r.redactEarlierFrames()
}
