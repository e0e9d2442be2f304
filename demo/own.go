package demo

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"cic/demo/internal/outfile"
	"cic/demo/internal/tape"
)

// OwnRecording is a program's recording of its own screen and keys, which needs no pty.
type OwnRecording struct {
	*Recorder
	keys   tape.Transcript
	script string
	// secret says that the keys are a password.
	secret bool
}

// NewOwnRecording starts a cast at path, with the options for hiding and for the look. With a Browser, it expects ShowPage.
func NewOwnRecording(path string, columns, rows int, colours Colours, o Options) (*OwnRecording, error) {
	s, err := o.apply(tape.Standard())
	if err != nil {
		return nil, err
	}
	if theme, told := colours.told().theme(); told {
		s.Theme = theme
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, outfile.Explain(path, err)
	}
	recorder, err := newRecorder(file, columns, rows, s.Look, o.redactor(), io.Discard)
	return &OwnRecording{Recorder: recorder, keys: tape.Transcript{Columns: columns, Rows: rows, Command: []string{"cic"}}}, err
}

// Typed takes text, Pressed a key by its name in a tape, and Pointed any use of the mouse.
func (r *OwnRecording) Typed(text string) {
	_ = r.locked(func() { r.keys.Add(r.elapsed(), []byte(text), r.secret || !r.hiddenSince.IsZero()) }) // the error is kept for Close
}

// Pressed leaves out a key that a tape has no name for.
func (r *OwnRecording) Pressed(name string) {
	if sent, err := tape.KeyBytes(name); err == nil {
		r.Typed(sent)
	}
}

// Pointed leaves a note in the tape.
func (r *OwnRecording) Pointed() { r.Typed("\x1b[<0;1;1M") }

// SetSecret says whether keys are a password from now on.
func (r *OwnRecording) SetSecret(secret bool) {
	if secret && !r.secret {
		r.keys.HideLatestText()
	}
	r.secret = secret
}

// Close ends the cast, and returns the first error in writing it.
func (r *OwnRecording) Close() error {
	_ = r.locked(func() { r.script = r.keys.Text(r.elapsed(), r.redactor) })
	return r.Recorder.Close()
}

// CheckOutputs reports whether Record, or an OwnRecording, could write these files.
func CheckOutputs(paths []string) error { return checkOutputs(paths, ".tape") }

// Save writes the options' outputs, once the recording is closed.
func (r *OwnRecording) Save(ctx context.Context, o Options) error {
	if err := CheckOutputs(o.Outputs); err != nil {
		return err
	}
	err := writeTapes(o, r.script)
	if o.Outputs = withoutTapes(o.Outputs); len(o.Outputs) > 0 {
		err = errors.Join(err, Render(ctx, r.file.Name(), o))
	}
	return err
}

func withoutTapes(outputs []string) []string {
	return slices.DeleteFunc(slices.Clone(outputs), func(path string) bool { return formatOf(path) == ".tape" })
}

func writeTapes(o Options, script string) (err error) {
	for _, path := range o.Outputs {
		if formatOf(path) == ".tape" {
			err = errors.Join(err, writeWhole(path, func(to io.Writer) error { _, err := io.WriteString(to, script); return err }, o.Wrote))
		}
	}
	return err
}
