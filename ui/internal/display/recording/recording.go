// Package recording records the cockpit's own screen, and tells an outside recorder what it must not keep.
package recording

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cic/demo"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/widgets/overlay"
)

// repaint is time enough for a frame to be painted.
const repaint = 50 * time.Millisecond

// Options are what a recording needs from the program around the cockpit.
type Options struct {
	// SecretVariables names the environment variables whose values to hide.
	SecretVariables []string
	// Film may be nil. Browser is the side on which the recording key shows the browser, if on any.
	Film    Film
	Browser string
	// Outputs are the formats in which each recording is saved, beside its cast.
	Outputs []string
}

// Recorder is the state of recording.
type Recorder struct {
	env     view.Env
	options Options
	// own is the cockpit's own recorder, started by a key.
	own      *watched
	path     string
	stopFilm func()
	held     bool
	// last is the latest recording that has stopped, or nil.
	last    *finished
	savings []*saving
	// mailbox is that of an outside recorder, and passed the pictures that the recorders have.
	mailbox demo.Mailbox
	passed  []shownPicture
	// external is set when the cockpit runs inside `cic demo`, and flagged while that knows the keys to be a password.
	external, flagged bool
}

// New returns a recorder that has not started.
func New(env view.Env, options Options) *Recorder {
	r := &Recorder{env: env, options: options}
	r.followOutside()
	return r
}

// followOutside leaves the display as an outside recorder needs it.
func (r *Recorder) followOutside() {
	r.external = r.env.Getenv(demo.Variable) != ""
	r.env.Display.Recording = r.external
	r.mailbox, r.env.Display.Filming = demo.FindMailbox(r.env.Getenv)
}

// Actions are the keys for recording.
func (r *Recorder) Actions() []action.Action {
	return action.Section(action.Everywhere,
		action.Action{ID: "record", Keys: action.Keys("ctrl+r"), Label: "Start or stop recording", Scope: view.Everywhere, Run: r.Toggle},
		action.Action{ID: "record-browser", Label: "Start recording, with the browser beside the terminal", Scope: view.Everywhere,
			Disabled: func() string {
				return action.Unless(!r.Running() && r.options.Film != nil, r.env.Say("a recording is under way; {record} stops it"))
			}, Run: func() { r.start("right") }},
		action.Action{ID: "hold-recording", Keys: action.Keys(`ctrl+\`), Label: "Pause the recording, or go on with it", Scope: view.Everywhere,
			Disabled: func() string {
				return action.Unless(r.Running(), r.env.Say("there is no recording; {record} starts one"))
			}, Run: r.hold},
		action.Action{ID: "save-recording", Keys: action.Keys("ctrl+e"), Label: "Save the last recording as a GIF, a video, a tape or more", Scope: view.NotTyping,
			Disabled: func() string {
				return action.Unless(r.last != nil, r.env.Say("nothing has been recorded; {record} starts and stops a recording"))
			}, Run: r.askToSave},
		action.Action{ID: "mask", Keys: action.Keys("M"), Label: "While recording, show or mask the tabs outside the group", Scope: view.NotTyping,
			Run: func() { r.env.Display.Unmasked = !r.env.Display.Unmasked }},
	)
}

// Running reports whether the cockpit's own recorder is on.
func (r *Recorder) Running() bool { return r.own != nil }

// Held reports whether that recorder is paused.
func (r *Recorder) Held() bool { return r.held }

func (r *Recorder) hold() {
	r.held = !r.held
	if r.held {
		_ = r.own.SetHidden(true) // an error comes again from Close
		return
	}
	// The recording must not go on with the frame that says that it is paused.
	own := r.own
	r.env.Loop.After(repaint, func() {
		if r.own == own && !r.held {
			_ = own.SetHidden(false)
		}
	})
}

// Toggle starts or stops the cockpit's own recorder.
func (r *Recorder) Toggle() {
	if !r.Running() {
		r.start(r.options.Browser)
	} else if err := r.stop(); err != nil {
		r.env.Status.Warn("The recording stopped short: " + err.Error())
	} else {
		r.env.Status.Succeed(r.env.Say("Recorded. {save-recording} saves " + r.path + " as a GIF, a video or a tape."))
	}
}

func (r *Recorder) start(browser string) {
	env := r.env
	switch env.Overlays.Top().(type) {
	case *overlay.Menu, *overlay.Prompt, *overlay.Field, *overlay.Text: // which may hold a title or a URL from before the masking
		env.Status.Warn(env.Say("close this with {back} first, and then start recording"))
		return
	}
	path := unusedName(clip.StampedName(".cast"))
	recorder, err := demo.NewOwnRecording(path, env.Panes.Width, env.Panes.Height, demo.Colours(env.Display.Probe.Palette),
		demo.Options{SecretVariables: r.options.SecretVariables, Look: []demo.Setting{{Name: "Browser", Value: cmp.Or(browser, "none")}}})
	if err != nil {
		env.Status.Warn(err.Error())
		return
	}
	_, _ = recorder.Write([]byte(ansi.HideCursor))
	if env.Panes.Active() != view.Tabs { // where its tape will start
		recorder.Typed(fmt.Sprint(int(env.Panes.Active()) + 1))
	}
	own := &watched{OwnRecording: recorder}
	own.failed = func() {
		env.Loop.After(0, func() {
			if r.own == own {
				r.Toggle()
			}
		})
	}
	r.own, r.path, r.passed, r.stopFilm = own, path, nil, func() {}
	if browser != "" && browser != "none" && r.options.Film != nil {
		r.stopFilm, env.Display.Filming = r.startFilm(recorder.Recorder), true
	}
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

func (r *Recorder) stop() error {
	r.stopFilm()
	r.env.Screen.EndCopy()
	err := r.own.Close()
	r.last = &finished{r.own.OwnRecording, strings.TrimSuffix(r.path, ".cast")}
	r.own, r.held = nil, false
	r.followOutside()
	var paths []string
	for _, format := range r.options.Outputs {
		if format != "cast" {
			paths = append(paths, r.last.named(format))
		}
	}
	if err == nil && paths != nil {
		r.save(*r.last, paths)
	}
	return err
}

// watched calls failed once, when the cast can no longer be written.
type watched struct {
	*demo.OwnRecording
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

// secretInput is an overlay or a pane that may be taking a password.
type secretInput interface{ Secret() bool }

// Update passes the pictures on, and tells `cic demo` when keys must be neither shown nor put in a generated tape.
func (r *Recorder) Update() {
	r.passPictures()
	if !r.env.Display.Recording {
		return
	}
	r.followSecret()
	secret := r.secret()
	if r.external && secret != r.flagged {
		r.flagged = secret
		r.env.Screen.Aside(map[bool]string{true: "\x1b]7301;secret=1\a", false: "\x1b]7301;secret=0\a"}[secret])
	}
}

func (r *Recorder) secret() bool {
	typing, known := r.env.Overlays.Top().(secretInput)
	if !known {
		typing, known = r.env.Panes.FocusedPane().Pane.(secretInput)
	}
	return known && typing.Secret()
}

// followSecret takes no note of keys that are held back. They come again, once it is known what they go into.
func (r *Recorder) followSecret() {
	if r.own != nil && !r.env.Overlays.Holding() {
		r.own.SetSecret(r.secret())
	}
}
