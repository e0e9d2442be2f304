package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"cic/demo/internal/look"
	"cic/demo/internal/outfile"
	"cic/demo/internal/redact"
)

// take is a recording on its way to the outputs. Its cast is the first such output, or else a temporary file.
type take struct {
	*Recorder
	options   Options
	look      look.Look
	temporary bool
}

func startTake(columns, rows int, l look.Look, o Options, redactor *redact.Redactor, replies io.Writer) (*take, error) {
	t := &take{options: o, look: l}
	var file *os.File
	var err error
	if i := slices.IndexFunc(o.Outputs, func(path string) bool { return formatOf(path) == ".cast" }); i >= 0 {
		file, err = os.Create(o.Outputs[i])
		err = outfile.Explain(o.Outputs[i], err)
	} else {
		t.temporary = true
		file, err = os.CreateTemp("", "cic-*.cast")
	}
	if err != nil {
		return nil, err
	}
	t.Recorder, err = newRecorder(file, columns, rows, l, redactor, replies)
	return t, err
}

// redactEarlierFrames writes a finished cast again if it shows the start of something that was hidden later.
func (r *Recorder) redactEarlierFrames() error {
	if !r.redactor.NeedsSecondPass() {
		return nil
	}
	f, err := openFilm(r.file.Name(), r.redactor, Options{})
	if err != nil {
		return err
	}
	defer f.close()
	f.window.Look = look.Standard()
	f.window.Title = f.header.Title
	f.window.Theme, err = look.FromCast(*f.header.Theme)
	if err != nil {
		return err
	}
	return f.render(context.Background(), Options{Outputs: []string{r.file.Name()}})
}

// develop ends the recording and writes the outputs. If the run has failed, or this does, the cast is all that is left.
func (t *take) develop(ctx context.Context, failure error) error {
	if err := t.Close(); err != nil && !errors.Is(failure, err) {
		failure = errors.Join(failure, err)
	}
	if failure == nil {
		failure = t.render(ctx)
	}
	switch {
	case failure != nil:
		tell(t.options.Warn, fmt.Sprintf("the recording so far is in %s", t.file.Name()))
	case t.temporary:
		return os.Remove(t.file.Name())
	}
	return failure
}

func (t *take) render(ctx context.Context) error {
	o := t.options
	if retimed := o.Speed != 0 && o.Speed != 1 || o.IdleLimit > 0; !retimed && !t.temporary {
		o.Outputs = slices.DeleteFunc(slices.Clone(o.Outputs), func(path string) bool { return path == t.file.Name() })
		tell(o.Wrote, t.file.Name())
	}
	if len(o.Outputs) == 0 {
		return nil
	}
	f, err := openFilm(t.file.Name(), redact.New(nil, nil), o)
	if err != nil {
		return err
	}
	defer f.close()
	f.window.Look = t.look
	f.window.Title = f.header.Title
	return f.render(ctx, o)
}
