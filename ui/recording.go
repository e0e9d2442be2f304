package ui

import (
	"cic/ui/internal/overlay"
)

// recordingVariable is set by `cic demo` for the programs that it records.
const recordingVariable = "CIC_RECORDING"

type recording struct {
	// recorder is the cockpit's own, started by a key.
	recorder recorder
	path     string
	// external is set when the cockpit runs inside `cic demo`.
	external bool
	unmasked bool
	// secret is set while keys are a password, and flagged once the external recorder has been told so.
	secret, flagged bool
}

func (r recording) active() bool { return r.external || r.recorder != nil }

func (r recording) masks() bool { return r.active() && !r.unmasked }

func (m *model) toggleRecording() {}

func (m *model) stopRecording() string { return m.recording.path }

// flagSecretInput tells `cic demo record` when keys must stay out of a generated tape.
func (m *model) flagSecretInput() {
	secret := m.recording.secret
	if prompt, ok := m.topOverlay().(*overlay.Prompt); ok {
		secret = prompt.Editor.Masked
	}
	if m.recording.external && secret != m.recording.flagged {
		m.recording.flagged = secret
		m.screen.aside(map[bool]string{true: "\x1b]7301;secret=1\a", false: "\x1b]7301;secret=0\a"}[secret])
	}
}
