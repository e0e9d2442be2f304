// Package recording records the cockpit's own screen, and tells an outside recorder what it must not keep.
package recording

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/demo"
	"cic/ui/internal/action"
	"cic/ui/internal/files"
	"cic/ui/internal/overlay"
	"cic/ui/internal/view"
)

// Recorder is the state of recording.
type Recorder struct {
	env view.Env
	// own is the cockpit's own recorder, started by a key.
	own  *watched
	path string
	// secretVariables names the environment variables whose values it hides.
	secretVariables []string
	// external is set when the cockpit runs inside `cic demo`, and flagged while that knows the keys to be a password.
	external, flagged bool
}

// New returns a recorder that has not started.
func New(env view.Env, secretVariables []string, getenv func(string) string) *Recorder {
	r := &Recorder{env: env, secretVariables: secretVariables, external: getenv(demo.Variable) != ""}
	env.Display.Recording = r.external
	return r
}

// Actions are the keys for recording.
func (r *Recorder) Actions() []action.Action {
	return action.Section(action.Everywhere,
		action.Action{ID: "record", Keys: action.Keys("ctrl+r"), Label: "Start or stop recording", Scope: view.Everywhere, Run: r.Toggle},
		action.Action{ID: "mask", Keys: action.Keys("M"), Label: "While recording, show or mask the tabs outside the group", Scope: view.NotTyping,
			Run: func() { r.env.Display.Unmasked = !r.env.Display.Unmasked }},
	)
}

// Running reports whether the cockpit's own recorder is on.
func (r *Recorder) Running() bool { return r.own != nil }

// Toggle starts or stops the cockpit's own recorder.
func (r *Recorder) Toggle() {
	if !r.Running() {
		r.start()
	} else if note, whole := r.Stop(); whole {
		r.env.Status.Succeed(note)
	} else {
		r.env.Status.Warn(note)
	}
}

func (r *Recorder) start() {
	env := r.env
	switch env.Overlays.Top().(type) {
	case *overlay.Menu, *overlay.Prompt, *overlay.Field, *overlay.Text: // which may hold a title or a URL from before the masking
		env.Status.Warn(env.Say("close this with {back} first, and then start recording"))
		return
	}
	path := unusedName(files.Stamped(".cast"))
	recorder, err := demo.NewRecorder(path, env.Panes.Width, env.Panes.Height, r.secretVariables)
	if err != nil {
		env.Status.Warn(err.Error())
		return
	}
	_, _ = recorder.Write([]byte(ansi.HideCursor))
	own := &watched{Recorder: recorder}
	own.failed = func() {
		env.Loop.After(0, func() {
			if r.own == own {
				r.Toggle()
			}
		})
	}
	r.own, r.path = own, path
	env.Display.Recording, env.Display.FullURLs = true, false
	env.Screen.StartCopy(own)
	env.Status.Succeed(env.Say("Recording; {record} stops"))
}

// unusedName keeps a recording from replacing one that began in the same second.
func unusedName(path string) string {
	for name, n := path, 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d.cast", strings.TrimSuffix(path, ".cast"), n)
	}
}

// Stop returns what the user should be told, which is nothing if nothing was being recorded.
func (r *Recorder) Stop() (note string, whole bool) {
	if !r.Running() {
		return "", true
	}
	r.env.Screen.EndCopy()
	err := r.own.Close()
	r.own, r.env.Display.Recording = nil, r.external
	if err != nil {
		return "The recording stopped short: " + err.Error(), false
	}
	return fmt.Sprintf("Recorded. For a GIF: cic demo render %s -o demo.gif", r.path), true
}

// watched calls failed once, when the cast can no longer be written.
type watched struct {
	*demo.Recorder
	failed func()
}

func (w *watched) Write(output []byte) (int, error) {
	n, err := w.Recorder.Write(output)
	if err != nil && w.failed != nil {
		w.failed()
		w.failed = nil
	}
	return n, err
}

// secretive is an overlay or a pane that may be taking a password.
type secretive interface{ Secret() bool }

// Update tells `cic demo record` when keys must stay out of a generated tape.
func (r *Recorder) Update() {
	if !r.external {
		return
	}
	typing, known := r.env.Overlays.Top().(secretive)
	if !known {
		typing, known = r.env.Panes.FocusedPane().Pane.(secretive)
	}
	if secret := known && typing.Secret(); secret != r.flagged {
		r.flagged = secret
		r.env.Screen.Aside(map[bool]string{true: "\x1b]7301;secret=1\a", false: "\x1b]7301;secret=0\a"}[secret])
	}
}
