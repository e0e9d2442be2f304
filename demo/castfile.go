package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"cic/demo/internal/cast"
	"cic/demo/internal/look"
	"cic/demo/internal/picture"
	"cic/demo/internal/redact"
	"cic/demo/internal/screen"
)

// castFile is a cast that has been checked and measured. It is read again for each use, and never held in memory.
type castFile struct {
	file      *os.File
	redactor  *redact.Redactor
	speed     float64
	idleLimit time.Duration

	header   cast.Header
	window   picture.Window
	length   time.Duration
	events   int
	cutShort bool
}

func openCastFile(path string, redactor *redact.Redactor, o Options) (*castFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &castFile{file: file, redactor: redactor, speed: cmp.Or(o.Speed, 1), idleLimit: o.IdleLimit}
	count := 0
	err = f.eachEvent(func(event cast.Event) error {
		f.window.Columns, f.window.Rows = max(f.window.Columns, event.Columns), max(f.window.Rows, event.Rows)
		f.window.Captioned = f.window.Captioned || event.Kind == cast.Marker && event.Data != ""
		f.length = event.At
		count++
		return nil
	})
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	f.events = count
	f.window.Columns, f.window.Rows = max(f.window.Columns, f.header.Columns), max(f.window.Rows, f.header.Rows)
	return f, nil
}

// openCast opens a cast from anywhere, whose text has yet to be redacted.
func openCast(ctx context.Context, path string, o Options) (*castFile, error) {
	f, err := openCastFile(path, o.redactor(), o)
	if err != nil {
		return nil, InputError{err}
	}
	if f.cutShort {
		tell(o.Warn, path+" ends in the middle of a line; everything before it is used")
	}
	base := look.Standard()
	base.Title = f.header.Title
	if f.header.Theme != nil {
		if theme, err := look.FromCast(*f.header.Theme); err != nil {
			tell(o.Warn, fmt.Sprintf("the theme of %s is ignored: %v", path, err))
		} else {
			base.Theme = theme
		}
	}
	f.window.Look, err = o.apply(base)
	if err == nil && f.redactor.Active() {
		err = f.eachFrame(ctx, nil, func(time.Duration, *screen.Frame) error { return nil }) // the redactor's first pass
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *castFile) close() { _ = f.file.Close() }

// eachEvent gives the events their new times.
func (f *castFile) eachEvent(visit func(cast.Event) error) error {
	if _, err := f.file.Seek(0, io.SeekStart); err != nil {
		return fmt.Errorf("a cast must be a regular file: %w", err)
	}
	reader, err := cast.NewReader(f.file)
	if err != nil {
		return fmt.Errorf("%s: %w", f.file.Name(), err)
	}
	f.header = reader.Header
	idleLimit := cmp.Or(f.idleLimit, time.Duration(min(max(0, f.header.IdleLimit), cast.MaxLength.Seconds())*float64(time.Second)), cast.MaxLength)
	var recorded, shortened time.Duration
	// A cast that is still being recorded is used as far as it was measured.
	for count := 0; f.events == 0 || count < f.events; count++ {
		event, err := reader.Next()
		if errors.Is(err, io.EOF) {
			f.cutShort = reader.CutShort
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.file.Name(), err)
		}
		recorded, shortened = event.At, shortened+min(event.At-recorded, idleLimit)
		event.At = time.Duration(float64(shortened) / f.speed)
		if err := visit(event); err != nil {
			return err
		}
	}
	return nil
}

// eachFrame plays the cast through an emulator. There is always a frame, even if the cast is empty.
func (f *castFile) eachFrame(ctx context.Context, progress func(float64), visit func(time.Duration, *screen.Frame) error) error {
	terminal := screen.NewTerminal(f.header.Columns, f.header.Rows, io.Discard)
	defer terminal.Close()
	var caption string
	var since time.Duration
	var unshown bool
	show := func() error {
		frame := terminal.Frame()
		frame.Caption, unshown = caption, false
		return visit(since, f.redactor.Frame(frame))
	}
	done := 0
	err := f.eachEvent(func(event cast.Event) error {
		done++
		if event.Kind != cast.Output && event.Kind != cast.Resize && event.Kind != cast.Marker {
			return nil
		}
		tell(progress, float64(done)/float64(max(done, f.events)))
		if unshown && event.At-since >= outputPause {
			if err := show(); err != nil {
				return err
			}
		}
		switch event.Kind {
		case cast.Resize:
			terminal.Resize(event.Columns, event.Rows)
		case cast.Marker:
			caption = screen.Printable(event.Data)
		default:
			_, _ = terminal.Write([]byte(event.Data))
		}
		if !unshown {
			since, unshown = event.At, true
		}
		return context.Cause(ctx)
	})
	if err != nil {
		return err
	}
	return show()
}
