package bridge

import (
	"context"
	"io"

	"cic/cmd/internal/config"
	"cic/session"
	"cic/session/browser"
)

// Options say who connects, and how.
type Options struct {
	session.Options
	// Client is "cockpit", "cli", or the name of a `cic serve`.
	Client string
	// Group is the title of the built-in bridge's tab group. Empty means the shared one.
	Group string
	// Stderr receives a child's stderr.
	Stderr io.Writer
}

// Conn is a session with the layers that every call must pass.
type Conn struct {
	*session.Session
	layers session.Caller
}

// Call sends a call through the layers.
func (c *Conn) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	return c.layers.Call(ctx, call)
}

// Connect starts or reaches the bridge and shakes hands. A failure is always NotSent.
func Connect(ctx context.Context, cfg config.Config, choice Choice, options Options) (*Conn, error) {
	transport, err := dial(ctx, cfg, choice, options)
	if err != nil {
		return nil, session.NotSent.Errorf("%w", err)
	}
	s, err := session.Open(ctx, transport, options.Options)
	if err != nil {
		return nil, err
	}
	return &Conn{Session: s, layers: browser.Judged(s)}, nil
}

func dial(ctx context.Context, cfg config.Config, choice Choice, options Options) (session.Transport, error) {
	if choice.Argv != nil {
		return session.Start(choice.Argv, choice.Env, options.Stderr)
	}
	return dialBuiltin(ctx, cfg, choice.Name, options.Group)
}
