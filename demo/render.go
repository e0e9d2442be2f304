package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cic/demo/internal/cast"
	"cic/demo/internal/outfile"
	"cic/demo/internal/picture"
	"cic/demo/internal/screen"
)

// lastFrameStays is how long an animation rests at least before it starts again.
const lastFrameStays = time.Second

func formatOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// checkOutput finds out now, not after a long recording, whether a file can be written.
func checkOutput(path string, extraFormats ...string) error {
	if formats := append([]string{".cast", ".gif", ".svg", ".png", ".txt"}, extraFormats...); !slices.Contains(formats, formatOf(path)) {
		return InputError{fmt.Errorf("%s: an output must end in one of %s", path, strings.Join(formats, " "))}
	}
	probe, err := outfile.Create(path)
	if err != nil {
		return InputError{err}
	}
	probe.Discard()
	return nil
}

func checkOutputs(paths []string, extraFormats ...string) error {
	if len(paths) == 0 {
		return InputError{errors.New("there is nothing to write: name an output with -o FILE")}
	}
	for _, path := range paths {
		if err := checkOutput(path, extraFormats...); err != nil {
			return err
		}
	}
	return nil
}

// Render converts an asciicast of version 2 or 3 to the outputs. Each replaces its file only once it is whole.
func Render(ctx context.Context, path string, o Options) error {
	f, err := openCast(ctx, path, o)
	if err != nil {
		return err
	}
	defer f.close()
	if err := checkOutputs(o.Outputs); err != nil {
		return err
	}
	return f.render(ctx, o)
}

// sink is an output that is being written.
type sink interface {
	Add(at time.Duration, frame *screen.Frame) error
	Finish(at time.Duration) error
}

func (f *castFile) render(ctx context.Context, o Options) error {
	f.window.Title = f.redactor.Text(f.window.Title)
	files, sinks := make([]*outfile.Whole, len(o.Outputs)), make([]sink, len(o.Outputs))
	for i, path := range o.Outputs {
		var err error
		files[i], err = outfile.Create(path)
		if err != nil {
			return err
		}
		defer files[i].Discard()
		sinks[i], err = f.newSink(files[i], formatOf(path))
		if err != nil {
			return outfile.Explain(path, err)
		}
	}
	each := func(do func(sink) error) error {
		for i, s := range sinks {
			if err := do(s); err != nil {
				return outfile.Explain(o.Outputs[i], err)
			}
		}
		return nil
	}
	err := f.eachFrame(ctx, o.Progress, func(at time.Duration, frame *screen.Frame) error {
		return each(func(s sink) error { return s.Add(at, frame) })
	})
	if err == nil {
		err = each(func(s sink) error { return s.Finish(f.length) })
	}
	f.close() // Windows cannot replace a file that is open, and the cast may be an output too
	for i := 0; i < len(files) && err == nil; i++ {
		err = files[i].Commit()
		if err == nil {
			tell(o.Wrote, o.Outputs[i])
		}
	}
	return err
}

func (f *castFile) newSink(to io.Writer, format string) (sink, error) {
	paced := &animation{interval: time.Second / time.Duration(f.window.Framerate), length: f.length + lastFrameStays}
	var err error
	switch format {
	case ".cast":
		return cast.NewWriter(to, cast.Header{
			Columns: f.header.Columns, Rows: f.header.Rows, Timestamp: f.header.Timestamp, Title: f.window.Title, Theme: f.window.Theme.Cast(),
		})
	case ".gif":
		paced.sink, err = picture.NewGIF(to, &f.window)
	case ".svg":
		paced.sink = picture.NewSVG(to, &f.window, paced.length)
	default:
		return &lastFrameSink{write: func(frame *screen.Frame) error { return writeStill(to, format, f.window, frame) }}, nil
	}
	return paced, err
}

// animation thins frames out to a rate. It starts with the first frame that shows anything.
type animation struct {
	sink             sink
	interval, length time.Duration
	waiting          *screen.Frame
	since            time.Duration
	started          bool
}

func (a *animation) Add(at time.Duration, frame *screen.Frame) error {
	if a.waiting != nil && at-a.since >= a.interval && (a.started || !a.waiting.IsBlank()) {
		if err := a.sink.Add(a.since, a.waiting); err != nil {
			return err
		}
		a.since, a.started = at, true
	}
	a.waiting = frame
	return nil
}

func (a *animation) Finish(time.Duration) error {
	// The empty screen that a full-screen program leaves behind is no picture to rest on.
	if !a.started || !a.waiting.IsBlank() {
		if err := a.sink.Add(a.since, a.waiting); err != nil {
			return err
		}
	}
	return a.sink.Finish(a.length)
}

// lastFrameSink writes the last frame that shows anything.
type lastFrameSink struct {
	write func(*screen.Frame) error
	last  *screen.Frame
}

func (s *lastFrameSink) Add(_ time.Duration, frame *screen.Frame) error {
	if s.last == nil || !frame.IsBlank() {
		s.last = frame
	}
	return nil
}

func (s *lastFrameSink) Finish(time.Duration) error { return s.write(s.last) }

func writeStill(to io.Writer, format string, window picture.Window, frame *screen.Frame) error {
	window.Columns, window.Rows, window.Captioned = frame.Columns, frame.Rows, frame.Caption != ""
	switch format {
	case ".png":
		return picture.PNG(to, &window, frame)
	case ".svg":
		drawing := picture.NewSVG(to, &window, time.Second)
		return errors.Join(drawing.Add(0, frame), drawing.Finish(time.Second))
	}
	_, err := io.WriteString(to, frame.Text()+"\n")
	return err
}

func writeWhole(path string, write func(io.Writer) error, wrote func(string)) error {
	file, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := write(file); err != nil {
		return outfile.Explain(path, err)
	}
	if err := file.Commit(); err != nil {
		return err
	}
	tell(wrote, path)
	return nil
}
