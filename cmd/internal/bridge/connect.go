package bridge

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"cic/cmd/internal/config"
	"cic/demo"
	"cic/session"
	"cic/session/browser"
	"cic/session/builtin"
	"cic/session/guard"
	"cic/session/handover"
	"cic/session/socket"
)

// Options say who connects, and how.
type Options struct {
	session.Options
	// Client is "cockpit", "cli", or the name of a `cic serve`.
	Client string
	// Group is the title of the built-in bridge's tab group. Empty means the shared one.
	Group string
	// Cockpit is set for the connections through which a person sees and answers what clients ask.
	Cockpit bool
	// Impatient holds a call that waits for a person to the Timeout too.
	Impatient bool
	// SideBySide lets calls overlap. It is for the built-in bridge, and the caller keeps those to one tab in order.
	SideBySide bool
	// Snapshots, if set, films a bridge that is not the built-in one.
	Snapshots *Snapshots
	// Stderr receives a child's stderr.
	Stderr io.Writer
}

// Conn is a session behind the guard.
type Conn struct {
	*session.Session
	guard     *guard.Guard
	snapshots *Snapshots
	impatient bool
}

// Call sends a call through the guard.
func (c *Conn) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	if handover.Asks(call.Tool) && call.Timeout == 0 && !c.impatient {
		call.Timeout = handover.LongestWait + time.Minute // it has a limit of its own
	}
	result, err := c.guard.Call(ctx, call)
	if result != nil {
		c.snapshots.after(ctx, c, call)
	}
	return result, err
}

// Notices passes on the session's notices, as far as the guard lets them through.
func (c *Conn) Notices(receive func(session.Notice)) (stop func()) {
	return c.guard.Notices(receive)
}

// Close ends the session and releases the audit log.
func (c *Conn) Close() error { return errors.Join(c.Session.Close(), c.guard.Close()) }

// Connect starts or reaches the bridge and makes the handshake. A failure is always NotSent.
func Connect(ctx context.Context, cfg config.Config, choice Choice, options Options) (*Conn, error) {
	transport, err := dial(ctx, cfg, choice, options)
	if err != nil {
		return nil, session.NotSent.Errorf("%w", err)
	}
	var guarded atomic.Pointer[guard.Guard]
	s, err := session.Open(withoutSecrets(session.PersonIn(ctx), &guarded).In(ctx), transport, options.Options)
	if err != nil {
		return nil, err
	}
	reopen := func(ctx context.Context) (*session.Session, error) {
		// Dialling a bridge that has ended could start it again, only to learn that it knows nothing.
		if !builtinRunning(ctx, cfg, choice) {
			return nil, errors.New("the bridge has ended")
		}
		transport, err := dial(ctx, cfg, choice, options)
		if err != nil {
			return nil, err
		}
		return session.Open(session.Person{}.In(ctx), transport, session.Options{Version: options.Version, Timeout: options.Timeout})
	}
	var next session.Caller = settler{s, reopen}
	if options.SideBySide {
		next = &sideBySide{settler: settler{s, reopen}}
	}
	g := Guard(cfg, options.Client, choice.Name, browser.Judged(next), s.Tools)
	g.SideBySide, g.ChecksRules = options.SideBySide, true
	guarded.Store(g)
	conn := &Conn{Session: s, guard: g, impatient: options.Impatient}
	if choice.Custom || choice.Name != Chrome && choice.Name != Private {
		conn.snapshots = options.Snapshots
	}
	return conn, nil
}

// withoutSecrets keeps the guard's secrets from what a person is shown, which comes from below the guard. There is no
// guard during the handshake, and no secret has been sent then either.
func withoutSecrets(person session.Person, guarded *atomic.Pointer[guard.Guard]) session.Person {
	scrub := func(text string) string {
		if g := guarded.Load(); g != nil {
			return g.Scrub(text)
		}
		return text
	}
	safe := person
	if person.Trace != nil {
		safe.Trace = func(sent bool, message []byte) { person.Trace(sent, []byte(scrub(string(message)))) }
	}
	if person.Progress != nil {
		safe.Progress = func(progress session.Progress) {
			progress.Message = scrub(progress.Message)
			person.Progress(progress)
		}
	}
	if person.Ask != nil {
		safe.Ask = func(ctx context.Context, q session.Question) session.Answer {
			return person.Ask(ctx, session.Question{Message: scrub(q.Message), Schema: []byte(scrub(string(q.Schema))), URL: scrub(q.URL)})
		}
	}
	return safe
}

// Guard puts the user's policy in front of a caller. Any client but the user's own two is an agent, and so are those
// two when an agent's shell has started them.
func Guard(cfg config.Config, client, bridge string, next session.Caller, tools func(context.Context) ([]session.Tool, error)) *guard.Guard {
	options := guard.Options{Policy: cfg.Policy, Reload: cfg.FollowPolicy(), Home: cfg.GuardHome(), Client: client, Agent: true, Bridge: bridge, Tools: tools}
	mailbox, _ := demo.FindMailbox(os.Getenv)
	options.Redact = mailbox.Patterns()
	if isUsers(client) {
		options.InShell, options.Agent = guard.FindShellAgent(os.Getenv)
	} else {
		options.Home.Group = client
	}
	return guard.New(next, options)
}

func dial(ctx context.Context, cfg config.Config, choice Choice, options Options) (session.Transport, error) {
	if choice.NeedsApproval(cfg) {
		return nil, errNotApproved
	}
	if choice.Remote != nil {
		return dialRemote(cfg, choice), nil
	}
	env := choice.Env
	// Autopilot gives each id a tab group, and makes up a new id at every start unless it is given one.
	if choice.Custom && os.Getenv("AUTOPILOT_CLIENT_ID") == "" {
		env = append([]string{"AUTOPILOT_CLIENT_ID=" + strings.TrimSuffix("cic-"+options.Group, "-")}, env...)
	}
	if choice.Argv != nil {
		return session.Start(choice.Dir, choice.Argv, env, options.Stderr)
	}
	if choice.Name == Socket {
		tools, _, err := session.ParseTools(builtin.ToolList())
		if err != nil {
			return nil, err
		}
		return socket.Dial(ctx, tools, options.Stderr)
	}
	return dialBuiltin(ctx, cfg, choice.Name, options)
}
