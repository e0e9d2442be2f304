package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"cic/demo/internal/cast"
	"cic/demo/internal/look"
	"cic/demo/internal/outfile"
	"cic/demo/internal/redact"
	"cic/demo/internal/tape"
)

// recording is a run on its way to the outputs.
type recording struct {
	*Recorder
	options Options
	look    look.Look
	// fit, if set, gives the look its size once that of the cast is known.
	fit func(columns, rows int) (tape.Settings, error)
	// castOutput is the first output that is a cast. Without one, the recorder writes a temporary file.
	castOutput string
}

func startRecording(columns, rows int, l look.Look, o Options, redactor *redact.Redactor, replies io.Writer) (*recording, error) {
	r := &recording{options: o, look: l}
	var file *os.File
	var err error
	if i := slices.IndexFunc(o.Outputs, func(path string) bool { return formatOf(path) == ".cast" }); i >= 0 {
		r.castOutput = o.Outputs[i]
		file, err = outfile.CreateSparing(r.castOutput)
	} else {
		file, err = os.CreateTemp("", "cic-*.cast")
	}
	if err != nil {
		return nil, err
	}
	r.Recorder, err = newRecorder(file, columns, rows, l, redactor, replies)
	return r, err
}

// redactEarlierFrames writes a finished cast again if it shows the start of something that was hidden later.
// The same goes for a cast whose theme has become known since.
func (r *Recorder) redactEarlierFrames() error {
	if !r.redactor.NeedsSecondPass() && !r.learnedLate && r.lateTheme == nil {
		return nil
	}
	f, err := openCastFile(r.file.Name(), r.redactor, Options{})
	if err != nil {
		return err
	}
	defer f.close()
	if r.learnedLate {
		if err := f.findMatches(context.Background()); err != nil {
			return err
		}
	}
	f.window.Look = look.Standard()
	f.window.Title, f.window.Browser = f.header.Title, f.browser
	f.window.Theme, err = look.FromCast(*f.header.Theme)
	if err != nil {
		return err
	}
	if r.lateTheme != nil {
		f.window.Theme = *r.lateTheme
	}
	return f.render(context.Background(), Options{Outputs: []string{r.file.Name()}})
}

// finish ends the recording and writes the outputs. If the run has failed, or this does, the cast is all that is left.
func (r *recording) finish(ctx context.Context, failure error) error {
	if err := r.Close(); err != nil && !errors.Is(failure, err) {
		failure = errors.Join(failure, err)
	}
	path := r.file.Name()
	if failure == nil && r.castOutput != "" {
		if failure = moveCast(path, r.castOutput); failure == nil {
			path = r.castOutput
		}
	}
	if failure == nil {
		failure = r.render(ctx, path)
	}
	switch {
	case failure != nil && r.castOutput != "" && path != r.castOutput:
		tell(r.options.Warn, fmt.Sprintf("%s is as it was; the recording so far is in %s", r.castOutput, path))
	case failure != nil:
		tell(r.options.Warn, fmt.Sprintf("the recording so far is in %s", path))
	case r.castOutput == "":
		return errors.Join(os.Remove(path), removePictures(cast.ExtrasPath(path)))
	}
	return failure
}

// moveCast puts a cast and its pictures in the place of others.
func moveCast(from, to string) error {
	if from == to {
		return nil
	}
	if err := atomic.ReplaceFile(from, to); err != nil {
		return outfile.Explain(to, err)
	}
	err := atomic.ReplaceFile(cast.ExtrasPath(from), cast.ExtrasPath(to))
	if errors.Is(err, fs.ErrNotExist) {
		err = removePictures(cast.ExtrasPath(to))
	}
	return outfile.Explain(cast.ExtrasPath(to), err)
}

// render writes the other outputs from the cast at path.
func (r *recording) render(ctx context.Context, path string) error {
	o := r.options
	retimed := o.Speed != 0 && o.Speed != 1 || o.IdleLimit > 0
	if path == r.castOutput && !retimed {
		o.Outputs = slices.DeleteFunc(slices.Clone(o.Outputs), func(output string) bool { return output == path })
		tell(o.Wrote, path)
	}
	if len(o.Outputs) == 0 {
		return nil
	}
	f, err := openCastFile(path, redact.New(nil, nil), o)
	if err != nil {
		return err
	}
	defer f.close()
	f.window.Look = r.look
	if r.fit != nil {
		if sized, err := r.fit(f.window.Columns, f.window.Rows); err != nil {
			tell(o.Warn, fmt.Sprintf("the size is ignored: %v", err))
		} else {
			f.window.Look, f.window.Columns, f.window.Rows, f.window.Sized = sized.Look, sized.Columns, sized.Rows, o.setsSize()
		}
	}
	f.window.Title = f.header.Title
	return f.render(ctx, o)
}
