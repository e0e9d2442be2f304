// Package browser offers tabs, pages and actions over a session. It is the only place that knows each bridge's tool
// names. Text that it returns comes from pages, and is not yet safe for a terminal.
package browser

import (
	"context"
	"errors"
	"slices"

	"cic/session"
)

// ErrPageChanged refuses an action aimed at a page that the tab no longer shows.
var ErrPageChanged = errors.New("the page has changed since it was read, so nothing was sent")

// Browser drives the tabs of one bridge.
type Browser struct {
	caller  session.Caller
	tools   []session.Tool
	dialect dialect
}

// New recognises the bridge from its tool list. With a nil list, it assumes the tools of Claude in Chrome.
func New(caller session.Caller, tools []session.Tool) *Browser {
	b := &Browser{caller: caller, tools: tools, dialect: claude{}}
	if tools != nil {
		b.dialect = recognise(b.offers)
	}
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
	if calls = b.dialect.calls(action); calls == nil {
		return nil, "this bridge has no tool for that"
	}
	for _, call := range calls {
		if call.Method == "" && !b.offers(call.Tool) {
			return nil, "this bridge does not offer " + call.Tool
		}
	}
	return calls, ""
}

// Do carries out one action. The report may be filled in even when there is an error.
func (b *Browser) Do(ctx context.Context, action Action) (Report, error) {
	if action.PageURL != "" {
		if err := b.checkAddress(ctx, action); err != nil {
			return Report{}, err
		}
	}
	calls, lack := b.spell(action)
	if lack != "" {
		return Report{}, session.NotSent.Errorf("%s", lack)
	}
	var result *session.Result
	var err error
	for _, call := range calls {
		call.Poll, call.Private = action.Poll, action.Private
		if result, err = b.caller.Call(ctx, call); err != nil {
			break
		}
	}
	if result == nil {
		return Report{}, err
	}
	report, unflagged := b.dialect.report(action, result)
	report.Result = result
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
