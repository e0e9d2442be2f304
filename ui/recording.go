package ui

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/demo"
	"cic/ui/internal/overlay"
)

// recordingVariable is set by `cic demo` for the programs that it records.
const recordingVariable = demo.Variable

type recording struct {
	// recorder is the cockpit's own, started by a key.
	recorder recorder
	path     string
	// secretVariables names the environment variables whose values the cockpit's own recorder hides.
	secretVariables []string
	// external is set when the cockpit runs inside `cic demo`.
	external bool
	unmasked bool
	// secret is set while keys are a password, and flagged once the external recorder has been told so.
	secret, flagged bool
}

func (r recording) active() bool { return r.external || r.recorder != nil }

func (r recording) masks() bool { return r.active() && !r.unmasked }

func (m *model) toggleRecording() {
	if m.recording.recorder != nil {
		if note, whole := m.closeRecorder(); whole {
			m.succeed(note)
		} else {
			m.warn(note)
		}
		return
	}
	switch m.topOverlay().(type) {
	case *overlay.Menu, *overlay.Prompt, *overlay.Text: // which may hold a title or a URL from before the masking
		m.warn(m.say("close this with {back} first, and then start recording"))
		return
	}
	path := unusedName(stamped(".cast"))
	recorder, err := demo.NewRecorder(path, m.width, m.height, m.recording.secretVariables)
	if err != nil {
		m.warn(err.Error())
		return
	}
	_, _ = recorder.Write([]byte(ansi.HideCursor))
	m.recording.path = path
	m.showFullURLs(false)
	m.recording.recorder = &watchedRecorder{Recorder: recorder, failed: func() {
		m.spawn(func() func() {
			return func() {
				if m.recording.recorder != nil && m.recording.path == path {
					m.toggleRecording()
				}
			}
		})
	}}
	m.screen.startCopy(m.recording.recorder)
	m.succeed(m.say("Recording; {record} stops"))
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

// stopRecording returns what the user should be told, if anything was being recorded.
func (m *model) stopRecording() (note string) {
	if m.recording.recorder != nil {
		note, _ = m.closeRecorder()
	}
	return note
}

func (m *model) closeRecorder() (note string, whole bool) {
	m.screen.endCopy()
	err := m.recording.recorder.Close()
	if m.recording.recorder = nil; err != nil {
		return "The recording stopped short: " + err.Error(), false
	}
	return fmt.Sprintf("Recorded. For a GIF: cic demo render %s -o demo.gif", m.recording.path), true
}

// watchedRecorder calls failed once, when the cast can no longer be written.
type watchedRecorder struct {
	*demo.Recorder
	failed func()
}

func (r *watchedRecorder) Write(output []byte) (int, error) {
	n, err := r.Recorder.Write(output)
	if err != nil && r.failed != nil {
		r.failed()
		r.failed = nil
	}
	return n, err
}

// flagSecretInput tells `cic demo record` when keys must stay out of a generated tape.
func (m *model) flagSecretInput() {
	secret := m.recording.secret
	if prompt, ok := m.topOverlay().(*overlay.Prompt); ok {
		secret = prompt.Editor.Secret()
	} else if m.focused() == formPane && m.form.Editor() != nil {
		secret = m.form.Editor().Secret()
	}
	if m.recording.external && secret != m.recording.flagged {
		m.recording.flagged = secret
		m.screen.aside(map[bool]string{true: "\x1b]7301;secret=1\a", false: "\x1b]7301;secret=0\a"}[secret])
	}
}
