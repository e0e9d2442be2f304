package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"cic/demo/internal/extras"
	"cic/demo/internal/look"
	"cic/demo/internal/outfile"
	"cic/demo/internal/redact"
)

// recording is a run on its way to the outputs. Its cast is the first such output, or else a temporary file.
type recording struct {
	*Recorder
	options   Options
	look      look.Look
	temporary bool
}

func startRecording(columns, rows int, l look.Look, o Options, redactor *redact.Redactor, replies io.Writer) (*recording, error) {
	r := &recording{options: o, look: l}
	var file *os.File
	var err error
	if i := slices.IndexFunc(o.Outputs, func(path string) bool { return formatOf(path) == ".cast" }); i >= 0 {
		file, err = os.Create(o.Outputs[i])
		err = outfile.Explain(o.Outputs[i], err)
	} else {
		r.temporary = true
		file, err = os.CreateTemp("", "cic-*.cast")
	}
	if err != nil {
		return nil, err
	}
	r.Recorder, err = newRecorder(file, columns, rows, l, redactor, replies)
	return r, err
}

// redactEarlierFrames writes a finished cast again if it shows the start of something that was hidden later.
func (r *Recorder) redactEarlierFrames() error {
	if !r.redactor.NeedsSecondPass() {
		return nil
	}
	f, err := openCastFile(r.file.Name(), r.redactor, Options{})
	if err != nil {
		return err
	}
	defer f.close()
	f.window.Look = look.Standard()
	f.window.Title, f.window.Browser = f.header.Title, f.browser
	f.window.Theme, err = look.FromCast(*f.header.Theme)
	if err != nil {
		return err
	}
	return f.render(context.Background(), Options{Outputs: []string{r.file.Name()}})
}

// finish ends the recording and writes the outputs. If the run has failed, or this does, the cast is all that is left.
func (r *recording) finish(ctx context.Context, failure error) error {
	if err := r.Close(); err != nil && !errors.Is(failure, err) {
		failure = errors.Join(failure, err)
	}
	if r.pictured {
		warnOfPictures(r.redactor, r.options)
	}
	if failure == nil {
		failure = r.render(ctx)
	}
	switch {
	case failure != nil:
		tell(r.options.Warn, fmt.Sprintf("the recording so far is in %s", r.file.Name()))
	case r.temporary:
		return errors.Join(os.Remove(r.file.Name()), removePictures(extras.Beside(r.file.Name())))
	}
	return failure
}

func (r *recording) render(ctx context.Context) error {
	o := r.options
	if retimed := o.Speed != 0 && o.Speed != 1 || o.IdleLimit > 0; !retimed && !r.temporary {
		o.Outputs = slices.DeleteFunc(slices.Clone(o.Outputs), func(path string) bool { return path == r.file.Name() })
		tell(o.Wrote, r.file.Name())
	}
	if len(o.Outputs) == 0 {
		return nil
	}
	f, err := openCastFile(r.file.Name(), redact.New(nil, nil), o)
	if err != nil {
		return err
	}
	defer f.close()
	f.window.Look = r.look
	f.window.Title = f.header.Title
	return f.render(ctx, o)
}
