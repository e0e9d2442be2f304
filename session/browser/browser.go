// Package browser offers tabs, pages and actions over a session. It is the only place that knows each bridge's tool
// names. Text that it returns comes from pages, and is not yet safe for a terminal.
package browser

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"cic/session"
)

// ErrPageChanged refuses an action aimed at a page that the tab no longer shows.
var ErrPageChanged = errors.New("the page has changed since it was read, so nothing was sent")

// Browser drives the tabs of one bridge.
type Browser struct {
	caller  session.Caller
	tools   []session.Tool
	dialect dialect
	// notifier is nil for a connection that passes on no notices.
	notifier notifier
	watcher  atomic.Pointer[Watcher]
}

// New is For, for a caller that is the connection itself.
func New(caller session.Caller, tools []session.Tool) *Browser { return For(caller, caller, tools) }

// For recognises a bridge from its tool list. With a nil list, it assumes the tools of Claude in Chrome. Calls go to
// caller, which is conn or a layer over it. If conn has the methods Abilities and Notices of a session.Session, the
// browser uses what the bridge has declared, and Watch need not poll.
func For(conn, caller session.Caller, tools []session.Tool) *Browser {
	b := &Browser{caller: caller, tools: tools}
	b.notifier, _ = conn.(notifier)
	b.dialect = recognise(offer{b.offers, tools != nil, abilitiesOf(conn)})
	return b
}

func (b *Browser) offers(name string) bool {
	return b.tools == nil || slices.ContainsFunc(b.tools, func(t session.Tool) bool { return t.Name == name })
}

// Recognised reports whether the bridge's tools are those of a browser that this package can drive.
func (b *Browser) Recognised() bool { return b.dialect != nil }

// Grouped reports whether the bridge confines itself to a tab group. If not, its Group holds all its tabs.
func (b *Browser) Grouped() bool { return b.traits().grouped }

func (b *Browser) traits() traits {
	if b.dialect == nil {
		return traits{}
	}
	return b.dialect.traits()
}

// Lacks says why the bridge cannot do something, and is empty if it can.
func (b *Browser) Lacks(verb Verb) string {
	_, lack := b.spell(Action{Verb: verb})
	return lack
}

func (b *Browser) spell(action Action) (calls []session.Call, lack string) {
	if b.dialect == nil {
		return nil, "this bridge offers no browser tools that cic knows"
	}
	calls = b.dialect.calls(action)
	if calls == nil && action.Verb == Submit {
		calls = b.fillAndEnter(action)
	}
	if calls == nil {
		return nil, "this bridge has no tool for that"
	}
	for _, call := range calls {
		if call.Method == "" && !b.offers(call.Tool) {
			return nil, "this bridge does not offer " + call.Tool
		}
	}
	return calls, ""
}

func (b *Browser) fillAndEnter(action Action) []session.Call {
	fill := b.dialect.calls(Action{Verb: Fill, Tab: action.Tab, Ref: action.Ref, Text: action.Text})
	enter := b.dialect.calls(Action{Verb: Press, Tab: action.Tab, Text: "Enter"})
	if fill == nil || enter == nil {
		return nil
	}
	return append(fill, enter...)
}

// Do carries out one action. The report may be filled in even when there is an error.
func (b *Browser) Do(ctx context.Context, action Action) (Report, error) {
	finished := b.watcher.Load().begin(action)
	report, err := b.do(ctx, action)
	finished(err)
	return report, err
}

func (b *Browser) do(ctx context.Context, action Action) (Report, error) {
	// Where no ref is ever used twice, the bridge itself refuses an old one.
	if action.PageURL != "" && (action.Ref == "" || !b.traits().uniqueRefs) {
		if err := b.checkAddress(ctx, action); err != nil {
			return Report{}, err
		}
	}
	calls, lack := b.spell(action)
	if lack != "" {
		return Report{}, session.NotSent.Errorf("%s", lack)
	}
	return b.send(ctx, action, calls)
}

// send makes the calls that spell an action, and reads the last one's answer.
func (b *Browser) send(ctx context.Context, action Action, calls []session.Call) (Report, error) {
	var result *session.Result
	var err error
	for _, call := range calls {
		call.Poll, call.Private, call.Reads, call.Step = action.Poll, action.Private, action.Verb.onlyReads(), action.Step
		result, err = b.caller.Call(ctx, call)
		if err != nil {
			break
		}
	}
	if result == nil {
		return Report{}, err
	}
	report, unflagged := b.dialect.report(action, result)
	report.Result = result
	if action.PageURL != "" && string(result.Meta["cic/staleRef"]) == "true" {
		return report, session.NotSent.Errorf("%w", ErrPageChanged)
	}
	if err == nil && unflagged != nil {
		err = session.ToolError.Errorf("%w", unflagged)
	}
	return report, err
}

// checkAddress exists because Claude's bridge renumbers refs in each document, so an old one can hit a new element.
func (b *Browser) checkAddress(ctx context.Context, action Action) error {
	group, err := b.Group(ctx)
	if err != nil {
		return session.NotSent.Errorf("cannot check the tab's address: %w", err)
	}
	if tab, _ := group.Find(action.Tab); tab.URL != action.PageURL {
		return session.NotSent.Errorf("%w", ErrPageChanged)
	}
	return nil
}
