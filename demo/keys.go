package demo

import (
	"regexp"

	"cic/demo/internal/tape"
)

// keyLog keeps what is typed into a recorded program, and knows when that is a password. The recorder's lock guards it.
type keyLog struct {
	tape.Transcript
	child    *child
	recorder *Recorder
	// secret is set while the cockpit says that keys are a password.
	secret bool
	// passwordPrompt finds the prompts of programs that read keys one by one, or run on another machine.
	passwordPrompt *regexp.Regexp
}

// newKeyLog is called before the recorder gets any output.
func newKeyLog(c *child, r *Recorder) *keyLog {
	k := &keyLog{child: c, recorder: r, passwordPrompt: regexp.MustCompile(`(?i)\b(password|passphrase|passcode|pin)\b[^:]*:[ *•]*$`)}
	r.terminal.OnCommand = func(text string) {
		switch text {
		case "7301;secret=1":
			k.secret = true
			k.HideTypedAhead()
		case "7301;secret=0":
			k.secret = false
		}
	}
	return k
}

// Write takes the program's output.
func (k *keyLog) Write(output []byte) (int, error) {
	n, err := k.recorder.Write(output)
	_ = k.recorder.locked(k.Answered)
	return n, err
}

func (k *keyLog) typed(input []byte) {
	r := k.recorder
	_ = r.locked(func() {
		frame := r.terminal.Frame()
		unseen := !r.hiddenSince.IsZero()
		atPrompt := frame.CursorShown && k.passwordPrompt.MatchString(frame.Line(frame.Cursor.Y))
		hidden := unseen || k.secret
		k.Add(r.elapsed(), input, hidden || atPrompt || k.child.readsPassword())
		if unseen {
			k.KeepLastReadUnseen()
		}
	})
}

// show writes the keys beside the cast. That waits for the end, when all that must be hidden is known.
func (k *keyLog) show() {
	r := k.recorder
	_ = r.locked(func() { // the error is kept for Close
		if r.err == nil {
			r.err = writeKeys(r.pictures, k.Shown(r.redactor))
		}
	})
}
