package demo

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"cic/demo/internal/outfile"
	"cic/demo/internal/picture"
	"cic/demo/internal/screen"
)

// lastFrameStays is how long an animation rests at least before it starts again.
const lastFrameStays = time.Second

// Render converts an asciicast of any version to the outputs. Each replaces its file only once it is whole.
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

func (f *castFile) render(ctx context.Context, o Options) error {
	f.window.Title = f.redactor.Text(f.window.Title)
	var all, straight, looped []*output
	for _, path := range o.Outputs {
		out := &output{path: path}
		defer out.discard()
		if err := f.open(out); err != nil {
			return err
		}
		all = append(all, out)
		if isAnimated(path) && f.window.LoopOffset > 0 {
			looped = append(looped, out)
		} else {
			straight = append(straight, out)
		}
	}
	err := f.feed(ctx, straight, f.eachCuedFrame, o.Progress)
	if err == nil {
		err = f.feed(ctx, looped, f.eachLoopedFrame, o.Progress)
	}
	f.close() // Windows cannot replace a file that is open, and the cast may be an output too
	if err != nil {
		return err
	}
	for _, out := range all {
		for _, part := range out.parts {
			if err := part.Commit(); err != nil {
				return err
			}
		}
		tell(o.Wrote, out.path)
	}
	return nil
}

// feed gives the outputs all their frames.
func (f *castFile) feed(ctx context.Context, outputs []*output, frames func(context.Context, func(float64), frameVisitor) error, progress func(float64)) error {
	if len(outputs) == 0 {
		return nil
	}
	each := func(do func(sink) error) error {
		for _, out := range outputs {
			if err := do(out.sink); err != nil {
				return outfile.Explain(out.path, err)
			}
		}
		return nil
	}
	err := frames(ctx, progress, func(at time.Duration, frame *screen.Frame) error {
		return each(func(s sink) error { return s.Add(at, frame) })
	})
	if err != nil {
		return err
	}
	return each(func(s sink) error { return s.Finish(f.length) })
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
	due := a.waiting != nil && at-a.since >= a.interval
	if due && (a.started || !a.waiting.IsBlank()) {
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
	if !window.Sized {
		window.Columns, window.Rows = frame.Columns, frame.Rows
	}
	window.Captioned, window.Keyed = frame.Caption != "", frame.Keys != nil
	window.PageShape = cmp.Or(window.PageShape, picture.Shape(frame.Page.Picture))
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
