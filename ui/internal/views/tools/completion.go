package tools

import (
	"context"

	"cic/session"
	"cic/ui/internal/connection/link"
)

// completer keeps a form to one question at a time, so that typing never waits behind a slow server.
type completer struct {
	argument, typed string
	busy            bool
}

// complete asks the server what the focused argument of a prompt or a template could be, if that has changed.
func (d *draft) complete(l *link.Link) {
	completable := d.entry.kind == prompt || d.entry.kind == resourceTemplate
	wanted := completable && d.Typing() != ""
	if !wanted || d.completer.busy || l.NeedsBridge() != "" {
		return
	}
	now := completer{argument: d.Typing(), typed: d.Editor().Text()}
	if now == d.completer || !l.Server().Completes() || d.HoldsPassword() {
		return
	}
	d.completer = now
	d.completer.busy = true
	question := session.Completion{Prompt: d.entry.Name, Template: d.entry.address, Argument: now.argument, Typed: now.typed, Others: d.JSON()}
	caller := l.Caller()
	l.Spawn(func(ctx context.Context) func() {
		var values []string
		if result, err := caller.Call(ctx, question.Call()); err == nil { // the form works without them
			for _, part := range result.Content {
				values = append(values, part.Text)
			}
		}
		return func() { d.completer.busy, d.Offered = false, map[string][]string{now.argument: values} }
	})
}
