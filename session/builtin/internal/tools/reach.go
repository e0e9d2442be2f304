package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/groups"
)

// errPanel keeps a client from answering its own request, or ending its own pause.
var errPanel = errors.New("cic's panel is for a person, and no client may load or drive it")

func isPanel(url string) bool { return strings.HasPrefix(strings.ToLower(url), extension.Origin) }

// tabs gives those that the caller may name. Unless fresh is set, it may not need to ask the browser.
func (c *call) tabs(ctx context.Context, fresh bool) (group groups.Group, err error) {
	switch peeked := int(c.Subscriber.peeked.Load()); {
	case peeked != 0:
		group.Tabs = make([]chrome.Tab, 1)
		err = c.link.Call(ctx, &group.Tabs[0], "tabs.get", peeked)
	case fresh:
		group, err = c.groups.Read(ctx, c.Group)
	default:
		group, err = c.groups.Recent(ctx, c.Group)
	}
	return group, err
}

// listed keeps from the caller where a tab is that a person has from it.
func (c *call) listed(group groups.Group) []chrome.Tab {
	tabs := slices.Clone(group.Tabs)
	for i, tab := range tabs {
		if c.consent.Admit(c.Peer, tab.ID) != nil {
			tabs[i].Title, tabs[i].URL = "[with the person]", "about:withheld"
		}
	}
	return tabs
}

// use makes a tab of the caller's group the call's own.
func (c *call) use(ctx context.Context, tabID int) error {
	group, err := c.tabs(ctx, false)
	info, found := group.Find(tabID)
	if err == nil && !found {
		group, err = c.tabs(ctx, true)
		info, found = group.Find(tabID)
	}
	switch {
	case err != nil:
		return err
	case found:
		return c.take(info)
	case c.groups.Successor(tabID) != 0:
		return fmt.Errorf("tab %d no longer exists: the browser unloaded it to save memory, and it is now tab %d", tabID, c.groups.Successor(tabID))
	case c.link.Call(ctx, nil, "tabs.get", tabID) != nil:
		return fmt.Errorf("tab %d no longer exists. tabs_context_mcp lists the tabs that can be used", tabID)
	default:
		return fmt.Errorf("tab %d is not in the same group as this client's tabs. tabs_context_mcp lists the tabs that can be used", tabID)
	}
}

func (c *call) take(info chrome.Tab) error {
	if isPanel(info.URL) || isPanel(info.PendingURL) {
		return errPanel
	}
	if err := c.consent.Admit(c.Peer, info.ID); err != nil {
		return err
	}
	owner := c.Group
	if c.Subscriber.peeked.Load() != 0 {
		owner = c.pages.GroupOf(info.ID)
	}
	tab := c.pages.Tab(info, owner)
	// A hold that has begun since has ended only the driver that there was before.
	if err := c.consent.Admit(c.Peer, info.ID); err != nil {
		return err
	}
	c.info, c.tab = info, tab
	if !c.Visitor {
		c.uses.note(c.Group, info.ID)
	}
	return nil
}
