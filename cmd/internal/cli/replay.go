package cli

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/schema"
)

const (
	elementPatience = 5 * time.Second
	lookInterval    = 100 * time.Millisecond
)

// replayBridge is a connection that can list its tools.
type replayBridge interface {
	session.Caller
	Tools(context.Context) ([]session.Tool, error)
}

// replayer makes calls on one connection, and remembers which tab stands for which.
type replayer struct {
	bridge  replayBridge
	browser *browser.Browser
	tabs    map[int64]int64
}

// newReplayer returns a player that has opened no tab.
func newReplayer(bridge replayBridge) *replayer {
	return &replayer{bridge: bridge, tabs: map[int64]int64{}}
}

// Call makes a call. Without hints, and before any has opened a tab, the call goes out exactly as it is.
func (p *replayer) Call(ctx context.Context, call session.Call, hints *browser.Replay) (*session.Result, error) {
	if hints == nil && len(p.tabs) == 0 {
		return p.bridge.Call(ctx, call)
	}
	if p.browser == nil {
		tools, err := p.bridge.Tools(ctx)
		if err != nil {
			return nil, session.NotSent.Errorf("cannot list the bridge's tools: %w", err)
		}
		p.browser = browser.New(p.bridge, append([]session.Tool{}, tools...))
	}
	subject, _ := browser.SubjectOf(call)
	if hints != nil && hints.Opens != 0 && len(subject.Targets) == 1 {
		id, report, err := p.browser.Open(ctx, subject.Targets[0], false)
		p.tabs[hints.Opens] = id
		return report.Result, err
	}
	if hints != nil {
		if err := p.standIn(ctx, subject.Tab, hints.Page); err != nil {
			return nil, err
		}
	}
	tab, replaced := p.tabs[subject.Tab]
	ref := ""
	if hints != nil && hints.Element != nil {
		var err error
		ref, err = p.find(ctx, tab, *hints.Element)
		if err != nil {
			return nil, err
		}
	}
	members, _ := schema.Members(call.Args)
	for i, member := range members {
		switch meaning := p.browser.MeaningOf(call.Tool, member.Key); {
		case meaning == browser.TabID && replaced:
			members[i].Value = json.RawMessage(strconv.FormatInt(tab, 10))
		case meaning == browser.ElementRef && ref != "" && member.Value[0] == '"':
			members[i].Value = schema.String(ref)
		case hints == nil:
		case member.Key == "ref" && hints.Selector != "":
			members[i].Key, members[i].Value = "target", schema.String("css="+hints.Selector)
		case member.Key == "start_ref" && hints.StartSelector != "":
			members[i].Key, members[i].Value = "start_target", schema.String("css="+hints.StartSelector)
		}
	}
	call.Args = schema.Object(members)
	return p.bridge.Call(ctx, call)
}

// standIn makes sure that a recorded step runs in a tab of the replay's own, and never in the one that it was made in.
func (p *replayer) standIn(ctx context.Context, tab int64, page string) (err error) {
	_, opened := p.tabs[tab]
	switch named := p.browser.TabKey() != ""; {
	case !named && tab != 0:
		return session.ToolError.Errorf("browsing cannot be replayed on this bridge")
	case opened || !named && len(p.tabs) > 0:
		return nil
	case page == "":
		return session.ToolError.Errorf("no earlier line opens a tab for this one")
	}
	p.tabs[tab], _, err = p.browser.Open(ctx, page, false)
	return err
}

// find waits for the element, since the page may still be answering the call before.
func (p *replayer) find(ctx context.Context, tab int64, wanted browser.Locator) (string, error) {
	for deadline := time.After(elementPatience); ; {
		if tab == 0 { // the bridge acts on a current tab of its own
			group, _ := p.browser.Group(ctx)
			if i := slices.IndexFunc(group, func(t browser.Tab) bool { return t.Current }); i >= 0 {
				tab = group[i].ID
			}
		}
		page, _, err := p.browser.Outline(ctx, browser.Action{Tab: tab, Poll: true})
		if err != nil {
			return "", session.ToolError.Errorf("the page cannot be read to find %s %q: %w", wanted.Role, wanted.Name, err)
		}
		if ref := page.Find(wanted); ref != "" {
			return ref, nil
		}
		select {
		case <-deadline:
			return "", session.ToolError.Errorf("the page has no %s %q", wanted.Role, wanted.Name)
		case <-ctx.Done():
			return "", session.NotSent.Errorf("%w", context.Cause(ctx))
		case <-time.After(lookInterval):
		}
	}
}
