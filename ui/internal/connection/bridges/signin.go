package bridges

import (
	"context"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/widgets/overlay"
)

// Accounts signs in to a bridge's server, and out. Its methods are called in the background, and report in a sentence.
type Accounts interface {
	// SignIn opens the user's browser and tells visiting where. It takes the URL at which a sign-in has ended from pasted,
	// and tells mistaken if that is another.
	SignIn(ctx context.Context, bridge string, visiting func(address string), pasted <-chan string, mistaken func(error)) (string, error)
	SignOut(ctx context.Context, bridge string) (string, error)
}

// SignIn offers to sign in when a server asks for that. It opens no browser until the user agrees.
type SignIn struct {
	env      view.Env
	accounts Accounts
	// offer and waiting are the last of their kind, and may have been closed.
	offer   *overlay.Menu
	waiting *waiting
}

// NewSignIn takes accounts that may be nil.
func NewSignIn(env view.Env, accounts Accounts) *SignIn {
	s := &SignIn{env: env, accounts: accounts}
	env.Link.Subscribe(func(event link.Event) {
		asking := env.Overlays.Holds(s.offer) || env.Overlays.Holds(s.waiting)
		if event.Kind == link.SignInWanted && accounts != nil && !asking {
			s.offer = overlay.Confirm("Sign in to "+env.Link.Name()+"?", "The server has turned cic away. Its sign-in page will open in your browser.", "Sign in", s.begin)
			env.Overlays.PushWhenIdle(s.offer, false)
		}
	})
	return s
}

// Actions are for the palette.
func (s *SignIn) Actions() []action.Action {
	disabled := func() string { return action.Unless(s.accounts != nil, "this cockpit keeps no sign-ins") }
	return action.Section(action.Everywhere,
		action.Action{ID: "sign-in", Label: "Sign in to the server", Scope: view.NotTyping, Disabled: disabled, Run: s.begin},
		action.Action{ID: "sign-out", Label: "Sign out of the server", Scope: view.NotTyping, Disabled: disabled, Run: s.signOut},
	)
}

// waiting is the box that stays open while the user is in the browser.
type waiting struct {
	*overlay.Prompt
	env     view.Env
	address string
	pasted  chan string
}

// Key implements overlay.Overlay.
func (w *waiting) Key(key tea.KeyMsg) bool {
	switch text := strings.TrimSpace(w.Editor.Text()); {
	case key.Type != tea.KeyEnter && key.Type != tea.KeyCtrlS:
		return w.Prompt.Key(key)
	case text != "":
		select {
		case w.pasted <- text:
			w.Editor.SetText("")
		default:
		}
	case w.address != "":
		clip.Copy(w.env, w.address, "the address")
	}
	return false
}

func (s *SignIn) begin() {
	env, name := s.env, s.env.Link.Name()
	ctx, cancel := context.WithCancel(env.Loop.Context())
	prompt := &overlay.Prompt{Title: "Sign in to " + name, Message: "Asking the server how…", Verb: "copy the address, or use what you pasted", Cancel: cancel}
	box := &waiting{Prompt: prompt.Ready(""), env: env, pasted: make(chan string, 1)}
	box.Editor.Masked = true // what is pasted holds a code
	s.waiting = box
	env.Overlays.Push(box)
	visiting := func(address string) {
		env.Loop.Post(func() {
			box.address = address
			box.Message = "Finish in your browser. If none has opened, go to:\n\n" + address +
				"\n\nA browser on another machine ends at a page that does not load. Paste that page's address here."
		})
	}
	mistaken := func(err error) { env.Loop.Post(func() { env.Status.Warn(status.Sentence(err.Error())) }) }
	env.Loop.Spawn(func() func() {
		defer cancel()
		report, err := s.accounts.SignIn(ctx, name, visiting, box.pasted, mistaken)
		givenUp := ctx.Err() != nil
		return func() {
			env.Overlays.Dismiss(box)
			if state, _ := env.Link.State(); err == nil && state == link.Down && env.Link.Name() == name {
				env.Link.Connect(name)
			}
			if !givenUp {
				s.report(report, err)
			}
		}
	})
}

func (s *SignIn) signOut() {
	name := s.env.Link.Name()
	s.env.Loop.Spawn(func() func() {
		report, err := s.accounts.SignOut(s.env.Loop.Context(), name)
		return func() { s.report(report, err) }
	})
}

func (s *SignIn) report(done string, err error) {
	if err != nil {
		s.env.Status.Warn(status.Sentence(err.Error()))
	} else {
		s.env.Status.Succeed(done)
	}
}
