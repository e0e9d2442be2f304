package tools

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"cic/session/handover"
	"cic/session/opentabs"
)

// A visitor is a person's connection to the whole profile. It has methods that no other client has. Of the others' tools
// and methods it may use those that read, which is how it watches a client's group.

func visitorMethods() []*tool {
	return []*tool{
		handle("cic/listTabs", func(ctx context.Context, c *call, _ struct{}) error { return c.answer(c.allTabs.List(ctx)) }),
		handle("cic/focusTab", func(ctx context.Context, c *call, a adoptArgs) error {
			return c.answer(a, c.allTabs.Focus(ctx, a.TabID))
		}),
		handle("cic/changeTabs", func(ctx context.Context, c *call, a opentabs.Change) error { return c.answer(c.allTabs.Change(ctx, a)) }),
		handle("cic/closeTabs", func(ctx context.Context, c *call, a opentabs.Closing) error { return c.answer(c.allTabs.Close(ctx, a)) }),
		handle("cic/undoClosing", func(ctx context.Context, c *call, a opentabs.Undoing) error { return c.answer(c.allTabs.Undo(ctx, a)) }),
		handle("cic/restoreTabs", func(ctx context.Context, c *call, a restoreArgs) error {
			return c.answer(c.allTabs.Restore(ctx, a.Windows))
		}),
		handle("cic/suggest", func(ctx context.Context, c *call, a suggestArgs) error {
			return c.answer(c.allTabs.Suggest(ctx, a.Text, a.Older))
		}),
		handle("cic/searchTabs", func(ctx context.Context, c *call, a textArgs) error { return c.answer(c.allTabs.Search(ctx, a.Text)) }),
		handle("cic/findTyped", findTyped),
		handle("cic/film", film),
		handle("cic/lastAction", func(_ context.Context, c *call, a onTab) error { return c.sayJSON(c.actions.of(a.TabID)) }),
	}
}

type restoreArgs struct {
	Windows []opentabs.SavedWindow `json:"windows" required:"true"`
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
	onlyReads := t.impact == reads && !t.choosesBrowser
	limitsItself := t.name == "tabs_context_mcp" || t.name == "computer"
	return onlyReads || t.visitor || limitsItself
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
		if s.peer.Visitor && s.tab == c.info.ID {
			s.postIfDue(noticePage, s.tab)
		}
		s.mu.Unlock()
	}
}
