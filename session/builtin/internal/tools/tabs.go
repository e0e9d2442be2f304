package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"unicode"

	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
)

func tabTools() []*tool {
	return []*tool{
		define("tabs_context_mcp", adjusts, tabsContext,
			"List the tabs of your group, which are the only ones that other tools accept. It only reads, unless createIfEmpty opens a tab."),
		define("tabs_create_mcp", adjusts, createTab, "Open a blank background tab in your group. The group is made if there is none."),
		define("tabs_close_mcp", acts, closeTab, "Close a tab of your group."),
		define("navigate", acts, navigate, "Load a URL, go back or forward, or reload. It returns once the document can be read, and fails if it could not be loaded. Only a person can pass a certificate warning."),
		define("resize_window", adjusts, resizeWindow, "Resize the window that holds the tab. To size one page alone, use emulate."),
	}
}

type contextArgs struct {
	CreateIfEmpty bool `json:"createIfEmpty" doc:"Make the group, with one blank tab, if there is none."`
}

func tabsContext(ctx context.Context, c *call, a contextArgs) error {
	if a.CreateIfEmpty && !c.Visitor {
		if _, err := c.groups.Open(ctx, c.Group, true); err != nil {
			return err
		}
	}
	group, err := c.tabs(ctx, true)
	if err != nil {
		return err
	}
	c.Subscriber.sawGroup(group)
	if len(group.Tabs) == 0 {
		c.say("No MCP tab groups found. Use createIfEmpty: true to create one.")
		return nil
	}
	reply := struct {
		Tabs    []browser.Tab `json:"availableTabs"`
		GroupID int           `json:"tabGroupId"`
	}{GroupID: cmp.Or(group.ID, chrome.NoGroup)}
	for _, tab := range c.listed(group) {
		adoption := c.groups.AdoptionOf(tab.ID)
		adopted := adoption.Client == c.Group
		reply.Tabs = append(reply.Tabs, browser.Tab{
			ID: int64(tab.ID), Title: tab.Title, URL: tab.Address(), Adopted: adopted, InPlace: adopted && adoption.InPlace,
		})
	}
	return c.sayJSON(reply)
}

func createTab(ctx context.Context, c *call, _ struct{}) error {
	id, err := c.groups.Open(ctx, c.Group, false)
	if err != nil {
		return err
	}
	c.say("Created new tab. Tab ID: %d", id)
	_ = c.use(ctx, id) // only for the trailer
	return nil
}

func closeTab(ctx context.Context, c *call, a onTab) error {
	if err := c.close(ctx); err != nil {
		return err
	}
	c.tab, c.moved = nil, true
	group, err := c.groups.Read(ctx, c.Group)
	if len(group.Tabs) == 0 || err != nil { // the browser may have gone with its last tab
		c.say("Closed tab %d. Group is now empty (auto-removed).", a.TabID)
	} else {
		c.say("Closed tab %d. %d tab(s) remain.", a.TabID, len(group.Tabs))
	}
	return nil
}

// close takes more care of a tab that was the user's.
func (c *call) close(ctx context.Context) error {
	if c.groups.AdoptionOf(c.info.ID).Client != "" {
		if closed, err := c.allTabs.CloseAdopted(ctx, c.info.ID); closed || err != nil {
			return err
		}
	}
	return c.tab.Close(ctx)
}

type navigateArgs struct {
	URL   string `json:"url" required:"true" doc:"A URL, or back, forward or reload. Without a scheme it gets https://, or http:// on this machine."`
	TabID int    `json:"tabId" doc:"A tab of your group. Without one, the group's first tab, which is opened if need be."`
	Force bool   `json:"force" doc:"Dismiss an open dialog, and leave a page that warns of unsaved changes."`
}

func navigate(ctx context.Context, c *call, a navigateArgs) error {
	target, err := destination(a.URL)
	if isPanel(target) {
		return errPanel
	}
	if err == nil && a.TabID == 0 {
		a.TabID, err = c.firstTab(ctx)
	}
	if err == nil {
		err = c.use(ctx, a.TabID)
	}
	if err != nil {
		return err
	}
	effects, err := c.tab.Navigate(ctx, target, a.Force)
	if err != nil {
		return err
	}
	if effects.URL == "" && effects.Download == "" && effects.Ended == nil {
		var now chrome.Tab
		err = c.link.Call(ctx, &now, "tabs.get", a.TabID)
		effects.URL = now.Address()
	}
	if err == nil {
		c.tell(ctx, "", effects)
	}
	return err
}

func (c *call) firstTab(ctx context.Context) (int, error) {
	if id, err := c.groups.Open(ctx, c.Group, true); id != 0 || err != nil {
		return id, err
	}
	group, err := c.groups.Read(ctx, c.Group)
	if len(group.Tabs) == 0 {
		return 0, errors.Join(errors.New("no tab available"), err)
	}
	return group.Tabs[0].ID, nil
}

// destination completes what a person would type into the address bar.
func destination(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "back" || typed == "forward" || typed == "reload" {
		return typed, nil
	}
	scheme, rest, found := strings.Cut(typed, ":")
	port, _, _ := strings.Cut(strings.NewReplacer("?", "/", "#", "/").Replace(rest), "/")
	isPort := port != "" && !strings.ContainsFunc(port, func(r rune) bool { return !unicode.IsDigit(r) })
	if found && !isPort && !strings.ContainsAny(scheme, "/?#[") {
		scheme = strings.ToLower(scheme)
		switch scheme {
		case "javascript":
			return "", errors.New("a javascript: URL is no page; use javascript_tool")
		case "data":
			return "", errors.New("the browser lets no extension open a data: URL; serve the page, or open it as a file")
		}
		return scheme + ":" + rest, nil
	}
	parsed, err := url.Parse("//" + typed)
	if err != nil || parsed.Hostname() == "" {
		return "", fmt.Errorf("%q is no URL", typed)
	}
	if host := parsed.Hostname(); host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback() {
		return "http://" + typed, nil
	}
	return "https://" + typed, nil
}

type resizeArgs struct {
	Width  int `json:"width" required:"true" range:"100 10000" doc:"In pixels, with the window's frame."`
	Height int `json:"height" required:"true" range:"100 10000" doc:"In pixels, with the toolbar."`
	onTab
}

func resizeWindow(ctx context.Context, c *call, a resizeArgs) error {
	var window struct{ Width, Height int }
	err := c.link.Call(ctx, &window, "windows.update", c.info.WindowID, chrome.Object{"width": a.Width, "height": a.Height, "state": "normal"})
	if err != nil {
		return err
	}
	var front []chrome.Tab
	if c.link.Call(ctx, &front, "tabs.query", chrome.Object{"windowId": c.info.WindowID, "active": true}) == nil && len(front) == 1 {
		// The window has its size, even if the page cannot be reached.
		_ = c.tab.Do(ctx, func(ctx context.Context) error { return c.tab.Fit(ctx, front[0]) })
	}
	c.say("Successfully resized window containing tab %d to %dx%d pixels", a.TabID, window.Width, window.Height)
	return nil
}
