package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/core/status"
)

func (l *Link) setState(state State, err error) {
	c := l.now
	// What may have happened matters more than the loss of the connection that usually comes with it.
	if c.state == Held && state != Ready {
		return
	}
	c.state, c.err = state, err
	if state == Down || state == NoBrowser {
		c.stopWatching()
	}
	if state != Ready {
		l.Jobs().DropWaiting()
		l.options.Status.Clear()
	}
	if errors.Is(err, session.ErrSignIn) {
		l.Tell(Event{Kind: SignInWanted})
	}
}

// outcomeWatcher is the layer that holds the connection after a call that may or may not have happened.
type outcomeWatcher struct {
	link       *Link
	connection *connection
	next       session.Caller
}

func (w outcomeWatcher) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	if !call.Poll {
		w.connection.calling.Add(1)
		defer w.connection.calling.Add(-1)
	}
	result, err := w.next.Call(ctx, call)
	switch {
	case call.Poll:
	case errors.Is(err, session.ErrSignIn) && session.OutcomeOf(err) == session.NotSent:
		w.link.post(w.connection, func() { w.link.Tell(Event{Kind: SignInWanted}) })
	case errors.Is(err, browser.ErrNotConnected):
		w.link.post(w.connection, func() { w.link.setState(NoBrowser, err) })
	case session.OutcomeOf(err) == session.Unknown && !browser.OnlyReads(call):
		cause := err
		if call.Private { // its error may echo what was typed
			cause = errors.New("the call failed")
		}
		doubt := fmt.Errorf("%s may or may not have happened (%w)", cmp.Or(call.Tool, call.Method), cause)
		w.link.post(w.connection, func() { w.link.setState(Held, doubt) })
	}
	return result, err
}

// Fail shows the error of a call, unless the connection is in trouble: that has a message of its own, with the way out.
func (l *Link) Fail(err error) {
	if l.now.state == Ready || session.OutcomeOf(err) == session.NotSent {
		l.options.Status.Fail(err)
	}
}

// Report says that something was done, or shows its error.
func (l *Link) Report(err error, done string) {
	if err != nil {
		l.Fail(err)
	} else {
		l.options.Status.Succeed(done)
	}
}

// NeedsBridge says why no call can be made now, and is empty if one can.
func (l *Link) NeedsBridge() string {
	switch l.now.state {
	case Ready:
		return ""
	case Connecting:
		return "the bridge is still connecting; try again in a moment"
	case Idle:
		return l.options.Actions.Say("no browser is connected; {setup} connects yours, and {open} opens a page in a private one")
	case Held:
		return l.options.Actions.Say("a call's outcome is unknown; check the browser, then press {reconnect} to reconnect")
	default:
		return l.options.Actions.Say("the bridge is not connected; {reconnect} tries again")
	}
}

// Needs makes the Disabled function of an action that takes a verb.
func (l *Link) Needs(verb browser.Verb) func() string {
	return func() string {
		if reason := l.NeedsBridge(); reason != "" {
			return reason
		}
		if l.now.browser.Lacks(verb) == "" {
			return ""
		}
		return l.options.Actions.Say("this bridge has no tool for that; {bridge} switches to another")
	}
}

// NeedsTab is Needs, for a verb that acts on the current tab.
func (l *Link) NeedsTab(verb browser.Verb) func() string {
	return func() string {
		if reason := l.Needs(verb)(); reason != "" || l.current != 0 {
			return reason
		}
		return l.options.Actions.Say("there is no current tab; {open} opens one")
	}
}

// Advice tells a pane that has no tabs to show why, and what the user can do next.
func (l *Link) Advice() string {
	c, say := l.now, l.options.Actions.Say
	const recovery = "\n\n{reconnect} try again · {bridge} switch bridge · {doctor} diagnose"
	var advice string
	switch {
	case c.state == Connecting:
		advice = fmt.Sprintf("Connecting to %s…", c.name)
	case c.state == Idle:
		advice = say("No browser is connected yet.\n\n{setup}  connect yours, to work in its tabs\n{open}  open a URL in a private browser")
	case c.state == NoBrowser:
		advice = say("Claude's extension is not connected." + recovery)
	case c.state == Down && l.Awaiting():
		advice = status.Sentence(c.err.Error()) + " cic connects again when the browser is back." + say(recovery)
	case c.state == Down && errors.Is(c.err, session.ErrSignIn):
		advice = say("This server wants you to sign in.\n\n{reconnect} sign in · {bridge} switch bridge")
	case c.state == Down:
		advice = status.Sentence(c.err.Error()) + say(recovery)
	case !c.browser.Recognised():
		advice = say("This bridge has no browser tools that cic knows. {view-tools} shows what it has.")
	case errors.Is(c.readErr, guard.ErrPaused):
		advice = say("Paused. {pause} resumes.")
	case c.readErr != nil:
		advice = "The group cannot be read: " + status.Reworded(c.readErr.Error()) + say(recovery)
	case c.shownRead == 0:
		advice = "Reading the group…"
	case c.browser.Grouped():
		advice = say("No tabs in the group yet.\n\n{open}  open a URL\n{adopt}  adopt an open tab")
	default:
		advice = say("No tabs yet.\n\n{open}  open a URL")
	}
	return guard.Text(guard.ShortURLs(advice))
}

// Without keeps a private text out of an error that may echo it.
func Without(err error, private, replacement string) error {
	// A shorter text is found in the error's own words too, and the gaps in those would spell it.
	const shortest = 4
	switch outcome := session.OutcomeOf(err); {
	case err == nil || private == "":
		return err
	case utf8.RuneCountInString(private) >= shortest:
		return outcome.Errorf("%s", strings.ReplaceAll(err.Error(), private, replacement))
	case outcome == session.NotSent: // no bridge has seen the text
		return err
	default:
		return outcome.Errorf("the cause is hidden, since it may show what was typed")
	}
}
