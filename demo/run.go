package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"cic/demo/internal/picture"
	"cic/demo/internal/screen"
	"cic/demo/internal/tape"
)

const (
	pollInterval = 10 * time.Millisecond
	// The screen counts as settled when nothing has been typed or written for a moment, or after a while in any case.
	settled, settleLimit = 40 * time.Millisecond, 500 * time.Millisecond
	// promptLimit is how long a shell gets to show its prompt.
	promptLimit = 5 * time.Second
	// escapePause keeps a program from reading Escape and the next key as one.
	escapePause = 60 * time.Millisecond
)

// Run plays a tape into a shell under a pty, with this program on the PATH as cic. Outputs in the options replace the
// tape's own. If a step fails, only the cast is kept, and never in place of an earlier one.
func Run(ctx context.Context, path string, o Options) error {
	script, err := tape.Load(path)
	if err != nil {
		return InputError{err}
	}
	for _, warning := range script.Warnings {
		tell(o.Warn, warning)
	}
	script.Settings, err = o.apply(script.Settings)
	if err != nil {
		return err
	}
	script.Settings, err = script.Sized(tape.DefaultColumns, tape.DefaultRows)
	if err != nil {
		return InputError{err}
	}
	s, err := newEnvironment(script.Browser != "", append(emulatedTerminal(), script.Env...)...)
	if err != nil {
		return err
	}
	defer s.remove()
	shell, err := s.shell(script.Shell)
	if err != nil {
		return InputError{fmt.Errorf("%s: the shell cannot be used: %w", path, err)}
	}
	o.Outputs, err = prepare(script, s, o.Outputs)
	if err != nil {
		return err
	}
	o.Redact, o.Speed = slices.Concat(o.Redact, script.Redact), cmp.Or(o.Speed, script.Speed)

	if err := s.mailbox.setPatterns(o.Redact); err != nil {
		return err
	}

	r := &runner{ctx: ctx}
	r.child, err = startChild(shell, script.Columns, script.Rows)
	if err != nil {
		return err
	}
	r.recording, err = startRecording(script.Columns, script.Rows, script.Look, o, o.redactor(script.Env...), r.child.pty)
	if err != nil {
		r.child.watch(io.Discard)
		r.child.stop()
		return err
	}
	r.keys = newKeyLog(r.child, r.recording.Recorder)
	r.recording.terminal.Answer = func(command string) string { return answerAbout(script.Theme, command) }
	if slices.ContainsFunc(script.Steps, func(step tape.Step) bool { return step.Action == tape.Scroll }) {
		r.recording.terminal.KeepHistory()
	}
	err = r.recording.SetHidden(true)
	r.child.watch(r.keys)
	stopFilming, filmErr := s.film(r.recording.Recorder, script.Settings)
	err = cmp.Or(filmErr, err)
	if err == nil {
		err = r.play(script.Steps)
	}
	stopFilming()
	s.learnTyped(r.recording)
	if script.ShowKeys {
		r.keys.show()
	}
	_ = r.recording.SetHidden(true) // an error comes again from finish
	r.child.stop()
	return errors.Join(r.recording.finish(ctx, err), r.writeScreenshots())
}

// prepare checks all that a tape needs before any of it runs, and returns the outputs.
func prepare(script *tape.Tape, s *environment, outputs []string) ([]string, error) {
	for _, program := range script.Required {
		if _, err := s.find(program.Name); err != nil {
			return nil, InputError{fmt.Errorf("%v: %w", program.Place, err)}
		}
	}
	var files []tape.Named
	if len(outputs) > 0 {
		if err := checkOutputs(outputs); err != nil {
			return nil, err
		}
	} else {
		files = script.Outputs
		for _, file := range files {
			outputs = append(outputs, file.Name)
		}
	}
	for _, step := range script.Steps {
		if step.Action == tape.Screenshot {
			files = append(files, tape.Named{Place: step.Place, Name: step.Text})
		}
	}
	for _, file := range files {
		if err := checkOutput(file.Name); err != nil {
			return nil, InputError{fmt.Errorf("%v: %w", file.Place, err)}
		}
	}
	if len(files) == 0 {
		return outputs, checkOutputs(outputs)
	}
	return outputs, nil
}

type runner struct {
	ctx       context.Context
	child     *child
	recording *recording
	keys      *keyLog
	lastKey   time.Time
	// screenshots wait for the end, when all that must be hidden is known.
	screenshots []screenshot
}

type screenshot struct {
	path  string
	frame *screen.Frame
}

func (r *runner) play(steps []tape.Step) error {
	_, err := r.until(promptLimit, func() bool { return !r.recording.terminal.Frame().IsBlank() })
	if err == nil {
		err = r.settle()
	}
	// What comes before the first Hide is not worth a frame if nothing happens in it.
	first := slices.IndexFunc(steps, func(step tape.Step) bool { return step.Action != tape.Caption })
	if err == nil && (first < 0 || steps[first].Action != tape.Hide) {
		err = r.recording.SetHidden(false)
	}
	if err != nil {
		return err
	}
	for _, step := range steps {
		if err := r.do(step); err != nil {
			return fmt.Errorf("%v: %w", step.Place, err)
		}
	}
	return r.settle()
}

func (r *runner) do(step tape.Step) error {
	switch step.Action {
	case tape.Press:
		for range step.Repeat {
			for _, key := range step.Keys {
				if err := r.press(key, step.Time); err != nil {
					return err
				}
			}
		}
		return nil
	case tape.Sleep:
		return sleep(r.ctx, step.Time)
	case tape.Caption:
		return r.recording.setCaption(step.Text)
	}
	// The other steps depend on the screen, which should have caught up with the keys.
	if err := r.settle(); err != nil {
		return err
	}
	switch step.Action {
	case tape.Hide, tape.Show:
		return r.recording.SetHidden(step.Action == tape.Hide)
	case tape.Screenshot:
		return r.recording.locked(func() { r.screenshots = append(r.screenshots, screenshot{step.Text, r.recording.redacted()}) })
	case tape.Scroll:
		return r.scroll(step)
	case tape.WaitForStill:
		return r.waitForStill(step)
	}
	return r.wait(step)
}

func (r *runner) scroll(step tape.Step) error {
	for range max(step.Repeat, -step.Repeat) {
		if err := r.recording.scrollBack(cmp.Compare(step.Repeat, 0)); err != nil {
			return err
		}
		if err := sleep(r.ctx, step.Time); err != nil {
			return err
		}
	}
	return nil
}

// waitForStill goes by the screen, since a program may write the same again and again.
func (r *runner) waitForStill(step tape.Step) error {
	var last []screen.Cell
	var since time.Time
	met, err := r.until(step.Time+step.Still, func() bool {
		if cells := r.recording.terminal.Frame().Cells; !slices.Equal(cells, last) {
			last, since = cells, time.Now()
		}
		return time.Since(since) >= step.Still
	})
	if met || err != nil || r.shellEnded() {
		return err
	}
	return r.failure(fmt.Sprintf("Wait timed out: the screen did not stay still for %v within %v", step.Still, step.Time))
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return context.Cause(ctx)
}

func (r *runner) shellEnded() bool {
	select {
	case <-r.child.ended:
		return true
	default:
		return false
	}
}

func (r *runner) press(key string, pause time.Duration) error {
	if err := r.recording.locked(func() {
		if r.recording.terminal.ApplicationKeys {
			key = tape.InApplicationMode(key)
		}
		if !r.recording.terminal.TakesChords() {
			key = tape.OnOldTerminal(key)
		}
		if r.recording.back > 0 { // as in any terminal
			r.recording.back = 0
			r.recording.changed()
		}
	}); err != nil {
		return err
	}
	if r.shellEnded() {
		return r.failure("the shell has ended, so nothing more can be typed")
	}
	r.keys.typed([]byte(key))
	_ = r.child.pty.SetWriteDeadline(time.Now().Add(promptLimit))
	if _, err := r.child.pty.WriteString(key); err != nil {
		return r.failure("the program takes no more keys")
	}
	r.lastKey = time.Now()
	if key == "\x1b" {
		pause = max(pause, escapePause)
	}
	return sleep(r.ctx, pause)
}

// until polls a condition, with the recorder locked. It gives up at the limit, or when the shell has ended.
func (r *runner) until(limit time.Duration, condition func() bool) (met bool, err error) {
	for start := time.Now(); err == nil; err = sleep(r.ctx, pollInterval) {
		last := r.shellEnded() || time.Since(start) >= limit
		if err := r.recording.locked(func() { met = condition() }); err != nil || met || last {
			return met, err
		}
	}
	return false, err
}

func (r *runner) settle() error {
	_, err := r.until(settleLimit, func() bool { return min(time.Since(r.lastKey), time.Since(r.recording.lastOutput)) >= settled })
	return err
}

func (r *runner) wait(step tape.Step) error {
	var seen time.Time
	met, err := r.until(step.Time, func() bool {
		if !seen.IsZero() && r.recording.lastOutput.Before(seen) {
			return false
		}
		seen = time.Now()
		frame := r.recording.terminal.Frame()
		if step.Action == tape.WaitForLine {
			return step.Pattern.MatchString(frame.Line(frame.Cursor.Y))
		}
		return step.Pattern.MatchString(frame.Text())
	})
	if met || err != nil {
		return err
	}
	place := map[tape.Action]string{tape.WaitForLine: "the cursor's line", tape.WaitForScreen: "the screen"}[step.Action]
	if r.shellEnded() {
		return r.failure(fmt.Sprintf("the shell ended before %s matched /%v/", place, step.Pattern))
	}
	return r.failure(fmt.Sprintf("Wait timed out: %s did not match /%v/ within %v", place, step.Pattern, step.Time))
}

// failure is an error that shows the screen.
func (r *runner) failure(what string) error {
	_ = r.recording.locked(func() {
		what = r.recording.redactor.Text(what) + ". The last screen:\n" + r.recording.redacted().Text()
	})
	return errors.New(strings.TrimRight(what, "\n"))
}

func (r *runner) writeScreenshots() error {
	window := picture.Window{Look: r.recording.look}
	window.Title = r.recording.redactor.Text(window.Title)
	for _, shot := range r.screenshots {
		draw := func(to io.Writer) error {
			return writeStill(to, formatOf(shot.path), window, r.recording.redactor.Frame(shot.frame))
		}
		if err := writeWhole(shot.path, draw, r.recording.options.Wrote); err != nil {
			return err
		}
	}
	return nil
}
