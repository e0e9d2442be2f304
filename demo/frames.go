package demo

import (
	"context"
	"errors"
	"io"
	"time"

	"cic/demo/internal/cast"
	"cic/demo/internal/picture"
	"cic/demo/internal/screen"
)

type frameVisitor func(at time.Duration, frame *screen.Frame) error

// eachFrame plays the recording through an emulator. There is always a frame, even if the cast is empty.
func (f *castFile) eachFrame(ctx context.Context, progress func(float64), visit frameVisitor) error {
	terminal := screen.NewTerminal(f.header.Columns, f.header.Rows, io.Discard)
	defer terminal.Close()
	var caption string
	var extras screen.Extras
	var since time.Duration
	var unshown bool
	show := func() error {
		frame := terminal.Frame()
		frame.Caption, frame.Extras, unshown = caption, extras, false
		return visit(since, f.redactor.Frame(frame))
	}
	done := 0
	err := f.eachEvent(func(e recorded) error {
		done++
		if e.At >= f.end {
			return io.EOF
		}
		inCast := e.Kind == cast.Output || e.Kind == cast.Resize || e.Kind == cast.Marker
		if !inCast && e.extra.Page == nil && e.extra.Inlays == nil {
			return nil
		}
		tell(progress, float64(done)/float64(max(done, f.events)))
		at, _ := f.timeline.Shown(e.At)
		if unshown && at-since >= outputPause {
			if err := show(); err != nil {
				return err
			}
		}
		switch e.Kind {
		case cast.Resize:
			terminal.Resize(e.Columns, e.Rows)
		case cast.Marker:
			caption = screen.Printable(e.Data)
		default:
			_, _ = terminal.Write([]byte(e.Data))
		}
		if e.extra.Page != nil {
			extras.Page = *e.extra.Page
			extras.Page.Picture = picture.Magnified(extras.Page.Picture, f.magnified)
		}
		if e.extra.Inlays != nil {
			extras.Inlays = *e.extra.Inlays
		}
		if !unshown {
			since, unshown = at, true
		}
		return context.Cause(ctx)
	})
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return show()
}

// eachCuedFrame adds the pointer and the keys, with frames of their own wherever only they change.
func (f *castFile) eachCuedFrame(ctx context.Context, progress func(float64), visit frameVisitor) error {
	moments := f.cues.Moments()
	var last *screen.Frame
	show := func(at time.Duration) error {
		cued := *last
		cued.Pointer, cued.Keys = f.cues.PointerAt(at), f.cues.KeysAt(at)
		return visit(at, &cued)
	}
	catchUp := func(to time.Duration) error {
		for ; len(moments) > 0 && moments[0] < to; moments = moments[1:] {
			if last == nil {
				continue
			}
			if err := show(moments[0]); err != nil {
				return err
			}
		}
		return nil
	}
	err := f.eachFrame(ctx, progress, func(at time.Duration, frame *screen.Frame) error {
		if err := catchUp(at); err != nil {
			return err
		}
		last = frame
		return show(at)
	})
	if err != nil {
		return err
	}
	return catchUp(f.length + lastFrameStays)
}

// eachLoopedFrame starts at the look's offset, and comes round to it again.
func (f *castFile) eachLoopedFrame(ctx context.Context, progress func(float64), visit frameVisitor) error {
	offset := time.Duration(f.window.LoopOffset * float64(f.length))
	var atOffset *screen.Frame
	start := func() (err error) {
		if atOffset != nil {
			err, atOffset = visit(0, atOffset), nil
		}
		return err
	}
	err := f.eachCuedFrame(ctx, progress, func(at time.Duration, frame *screen.Frame) error {
		if at <= offset {
			atOffset = frame
			return nil
		}
		return errors.Join(start(), visit(at-offset, frame))
	})
	if err := errors.Join(err, start()); err != nil {
		return err
	}
	err = f.eachCuedFrame(ctx, nil, func(at time.Duration, frame *screen.Frame) error {
		if at >= offset {
			return io.EOF
		}
		return visit(at+f.length+lastFrameStays-offset, frame)
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
