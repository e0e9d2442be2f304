package tools

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"cic/session/builtin/internal/alltabs"
	"cic/session/handover"
)

// A visitor is a person's connection to the whole profile. It has methods that no other client has. Of the others' tools
// and methods it may use those that read, which is how it watches a client's group.

func visitorMethods() []*tool {
	methods := []*tool{
		define("cic/listTabs", reads, func(c *call, ctx context.Context, _ struct{}) error { return c.answer(c.allTabs.List(ctx)) }, ""),
		define("cic/focusTab", adjusts, func(c *call, ctx context.Context, a adoptArgs) error {
			return c.answer(a, c.allTabs.Focus(ctx, a.TabID))
		}, ""),
		define("cic/changeTabs", adjusts, func(c *call, ctx context.Context, a alltabs.Change) error { return c.answer(c.allTabs.Change(ctx, a)) }, ""),
		define("cic/closeTabs", acts, func(c *call, ctx context.Context, a alltabs.Closing) error { return c.answer(c.allTabs.Close(ctx, a)) }, ""),
		define("cic/undoClosing", adjusts, func(c *call, ctx context.Context, a alltabs.Undoing) error { return c.answer(c.allTabs.Undo(ctx, a)) }, ""),
		define("cic/restoreTabs", adjusts, func(c *call, ctx context.Context, a restoreArgs) error {
			return c.answer(c.allTabs.Restore(ctx, a.Windows))
		}, ""),
		define("cic/suggest", reads, func(c *call, ctx context.Context, a suggestArgs) error {
			return c.answer(c.allTabs.Suggest(ctx, a.Text, a.Older))
		}, ""),
		define("cic/searchTabs", reads, func(c *call, ctx context.Context, a textArgs) error { return c.answer(c.allTabs.Search(ctx, a.Text)) }, ""),
		define("cic/findTyped", reads, (*call).findTyped, ""),
		define("cic/film", reads, (*call).film, ""),
		define("cic/lastAction", reads, func(c *call, _ context.Context, a onTab) error { return c.sayJSON(c.actions.of(a.TabID)) }, ""),
	}
	methods = append(methods, handoverMethods()...)
	for _, method := range methods {
		method.unlimited = method.impact != reads // hundreds of tabs can take minutes
	}
	return methods
}

type restoreArgs struct {
	Windows []alltabs.SavedWindow `json:"windows" required:"true"`
}

type textArgs struct {
	Text string `json:"text" required:"true"`
}

type suggestArgs struct {
	textArgs
	Older bool `json:"older"`
}

func (c *call) answer(value any, err error) error {
	if err != nil {
		return err
	}
	return c.sayJSON(value)
}

var errOnlyWatches = errors.New("this connection only watches the group")

// visitorMay lets two tools through that then refuse all but reading.
func visitorMay(t *tool) bool {
	return t.impact == reads && !t.choosesBrowser || t.name == "tabs_context_mcp" || t.name == "computer" || slices.Contains(catalog.visitors, t)
}

type lastActions struct {
	mu    sync.Mutex
	byTab map[int]handover.Action
}

func (l *lastActions) of(tab int) handover.Action {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byTab[tab]
}

func (l *lastActions) forget(tab int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byTab, tab)
}

// noteAction tells those who watch the call's tab what has been done to it.
func (c *call) noteAction(tool string, arguments json.RawMessage, failed bool) {
	var named struct{ Action, Ref string }
	_ = json.Unmarshal(arguments, &named) // they have been checked
	c.actions.mu.Lock()
	c.actions.byTab[c.info.ID] = handover.Action{Tool: tool, Action: named.Action, Ref: named.Ref, Failed: failed, At: time.Now()}
	c.actions.mu.Unlock()
	for _, s := range c.subscribers.list() {
		s.mu.Lock()
		if s.visitor && s.tab == c.info.ID {
			s.postIfDue(noticePage, s.tab)
		}
		s.mu.Unlock()
	}
}
