// Package demo records programs under a pty, from a script or live, and turns recordings into pictures.
//
// What a program writes never goes to a file as it is. It goes to a terminal emulator, whose screen is redacted and
// then written as a cast; every other output is drawn from that cast.
package demo

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"cic/demo/internal/redact"
)

// Variable is set in the environment of every recorded program.
const Variable = "CIC_RECORDING"

// errNoPty is why Run and Record fail on Windows.
var errNoPty = errors.New("recording a program needs a pty, which this system lacks; render and play work, and so does Ctrl-R in the cockpit")

// Options say what to write, and how. A zero field leaves the choice to the tape or the cast.
type Options struct {
	// Outputs are the files to write. Each one's extension gives its format.
	Outputs []string
	// Redact holds the patterns to hide, and SecretVariables names the environment variables whose values to hide.
	Redact          []*regexp.Regexp
	SecretVariables []string
	// AsksHosts has Run and Record also hide what has been typed through the built-in bridge. This program must be cic.
	AsksHosts bool

	// Speed divides every time, after IdleLimit has shortened the pauses.
	Speed     float64
	IdleLimit time.Duration
	// From and To are where to start and end, and Cuts what to leave out between. docs/demos.md says how they are written.
	From, To string
	Cuts     []string
	// Look goes over what the tape or the cast has.
	Look []Setting
	// PauseKey pauses Record, and goes on with it. It is named as in a tape.
	PauseKey string

	// Warn is told of what is ignored, Progress of the share of a render that is done, and Wrote of each finished file.
	Warn     func(message string)
	Progress func(share float64)
	Wrote    func(path string)
}

// InputError is a mistake in a tape, a cast or the options. Nothing has been run or written.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

func tell[T any](listener func(T), news T) {
	if listener != nil {
		listener(news)
	}
}

// redactor hides the values that the secret variables have in this process, and in the NAME=value pairs.
func (o Options) redactor(pairs ...string) *redact.Redactor {
	var secrets []string
	for _, pair := range append(os.Environ(), pairs...) {
		if name, value, _ := strings.Cut(pair, "="); name != "" && slices.Contains(o.SecretVariables, name) {
			secrets = append(secrets, value)
		}
	}
	return redact.New(o.Redact, secrets)
}
