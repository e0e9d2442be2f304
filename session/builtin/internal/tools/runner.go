// Package tools holds the built-in bridge's tools: their table, their arguments and their replies.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/page"
	"cic/session/internal/tree"
)

// callLimit bounds every tool that states no limit of its own.
const callLimit = 30 * time.Second

// Runner runs tools on one browser profile.
type Runner struct {
	link        *chrome.Link
	groups      *groups.Groups
	pages       *page.Pool
	stateDir    string
	album       album
	recordings  recordings
	subscribers subscribers
}

// NewRunner is called before the link runs.
func NewRunner(link *chrome.Link, hello chrome.Hello, stateDir string) *Runner {
	r := &Runner{link: link, stateDir: stateDir, recordings: recordings{byGroup: map[string]recording{}}}
	r.groups = groups.New(link, r.groupsArranged)
	r.pages = page.NewPool(link, hello, r.pageChanged)
	return r
}

// Handle takes in an event of the browser.
func (r *Runner) Handle(event chrome.Event) {
	if strings.HasPrefix(event.Name, "tabs.") {
		r.groups.Handle(event)
		r.tabChanged(event)
	}
	r.pages.Handle(event)
}

// Close removes the runner's temporary files.
func (r *Runner) Close() { r.album.close() }

// Caller is the client on whose behalf a tool runs.
type Caller struct {
	Group string
	// Undecided says that the caller must select a browser before it can use one.
	Undecided  bool
	Browsers   Browsers
	Subscriber *Subscriber
}

// Result is the result of tools/call.
type Result struct {
	Content []part `json:"content"`
	IsError bool   `json:"isError,omitempty"`
	Meta    meta   `json:"_meta,omitzero"`
	// Tree is the answer to cic/document.
	Tree *tree.Wire[json.RawMessage] `json:"structuredContent,omitempty"`
}

// meta repeats, for programs, what a reply says in words.
type meta struct {
	Dialog  *page.Dialog `json:"cic/dialog,omitempty"`
	Effects *effectsMeta `json:"cic/effects,omitempty"`
	// StaleRef says that the call did nothing, because its ref is from an earlier document.
	StaleRef bool `json:"cic/staleRef,omitempty"`
}

type effectsMeta struct {
	URL         string `json:"url,omitempty"`
	NewTabs     []int  `json:"newTabs,omitempty"`
	Download    string `json:"download,omitempty"`
	FileChooser bool   `json:"fileChooser,omitempty"`
	Password    bool   `json:"password,omitempty"`
}

type part struct {
	Type     string    `json:"type"`
	Text     *string   `json:"text,omitempty"`
	Data     []byte    `json:"data,omitempty"`
	MimeType string    `json:"mimeType,omitempty"`
	Resource *resource `json:"resource,omitempty"`
}

type resource struct {
	URI      string `json:"uri"`
	MimeType string `json:"mimeType"`
	Blob     []byte `json:"blob"`
}

// call is one run of a tool, and the reply that it builds.
type call struct {
	*Runner
	Caller
	result Result
	// info and tab are set once the call has named a tab of the caller's group.
	info chrome.Tab
	tab  *page.Tab
	// moved says that the call has changed a tab, which the browser's events may not have told yet.
	moved bool
	// password says that the call's keys went into one.
	password bool
	// path is where the mouse clicked or dragged, and afterwards a JPEG that follows the action's text.
	path       []page.Point
	afterwards []byte
}

func (c *call) say(format string, args ...any) {
	c.result.Content = append(c.result.Content, part{Type: "text", Text: new(fmt.Sprintf(format, args...))})
}

func (c *call) sayJSON(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	c.say("%s", strings.TrimSpace(text.String()))
	return err
}

func (c *call) show(mimeType string, image []byte) {
	c.result.Content = append(c.result.Content, part{Type: "image", MimeType: mimeType, Data: image})
}

func (c *call) fail(err error) {
	dialog, _ := errors.AsType[*page.Dialog](err)
	c.result.Meta = meta{Dialog: dialog, StaleRef: errors.Is(err, page.ErrOldDocument)}
	c.result.IsError = true
	c.say("%s", sentence(err))
}

// sentence writes an error as a reply does: with a capital, unless it starts with a name from the arguments.
func sentence(err error) string {
	if word, _, _ := strings.Cut(err.Error(), " "); strings.ContainsAny(word, "_[") {
		return err.Error()
	}
	first, size := utf8.DecodeRuneInString(err.Error())
	return string(unicode.ToUpper(first)) + err.Error()[size:]
}

// Call runs a tool.
func (r *Runner) Call(ctx context.Context, caller Caller, name string, arguments json.RawMessage) Result {
	c := &call{Runner: r, Caller: caller}
	t, work, err := prepare(name, arguments)
	if err == nil {
		err = c.run(ctx, t, work)
	}
	if err != nil {
		c.fail(err)
	} else if !t.choosesBrowser {
		c.addTrailer(ctx)
	}
	return c.result
}

func (c *call) run(ctx context.Context, t *tool, work work) error {
	if c.Undecided && !t.choosesBrowser {
		return errors.New("multiple Chrome browsers are connected, or the one selected before is not. Pick one from list_connected_browsers with select_browser")
	}
	if !t.unlimited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, callLimit, fmt.Errorf("the call did not finish within %v, and may or may not have taken effect", callLimit))
		defer cancel()
	}
	return work(ctx, c)
}

// use makes a tab of the caller's group the call's own.
func (c *call) use(ctx context.Context, tabID int) error {
	group, err := c.groups.Recent(ctx, c.Group)
	info, found := group.Find(tabID)
	if err == nil && !found {
		group, err = c.groups.Read(ctx, c.Group)
		info, found = group.Find(tabID)
	}
	switch {
	case err != nil:
		return err
	case found:
		c.info, c.tab = info, c.pages.Tab(info, c.Group)
		return nil
	case c.link.Call(ctx, nil, "tabs.get", tabID) != nil:
		return fmt.Errorf("tab %d no longer exists. tabs_context_mcp lists the tabs that can be used", tabID)
	default:
		return fmt.Errorf("tab %d is not in the same group as this client's tabs. tabs_context_mcp lists the tabs that can be used", tabID)
	}
}

func (c *call) addTrailer(ctx context.Context) {
	read := c.groups.Recent
	if c.moved {
		read = c.groups.Read
	}
	group, err := read(ctx, c.Group)
	if err != nil || len(group.Tabs) == 0 && !c.moved {
		return
	}
	trailer := "\n\nTab Context:"
	if c.tab != nil {
		trailer += fmt.Sprintf("\n- Executed on tabId: %d", c.info.ID)
	}
	trailer += "\n- Available tabs:"
	for _, tab := range group.Tabs {
		trailer += fmt.Sprintf("\n  • tabId %d: %q (%q)", tab.ID, tab.Title, tab.Address())
	}
	c.say("%s", trailer)
}

// act runs an action and says what it did and what that caused. The action's text is used even if a dialog cut it short.
func (c *call) act(ctx context.Context, action func(context.Context) (string, error)) error {
	var text string
	effects, err := c.tab.Act(ctx, func(ctx context.Context) (err error) {
		text, err = action(ctx)
		return err
	})
	if _, failed := errors.AsType[*page.NavigationError](err); failed {
		return fmt.Errorf("%s\n%w", text, err)
	}
	if err == nil {
		c.tell(ctx, text, effects)
	}
	return err
}

// tell replies with an action's text, if it has any, and its effects.
func (c *call) tell(ctx context.Context, text string, effects page.Effects) {
	text = strings.TrimPrefix(strings.Join(append([]string{text}, c.report(ctx, effects)...), "\n"), "\n")
	if c.say("%s", text); c.afterwards != nil {
		c.show("image/jpeg", c.afterwards)
	}
	c.record(ctx, text)
}

// report puts effects into words, one a line, and takes in the tabs that were opened.
func (c *call) report(ctx context.Context, effects page.Effects) (lines []string) {
	add := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	c.moved = c.moved || effects.URL != "" || effects.NewTabs != nil || effects.Ended != nil
	add(effects.URL != "", "Navigated to %s", effects.URL)
	add(effects.StillLoading, "The page is still loading.")
	add(effects.Download != "", "Started a download: %q", effects.Download)
	for _, id := range effects.NewTabs {
		err := c.groups.Claim(ctx, c.Group, id)
		add(err == nil, "Opened a new tab (tab ID %d)", id)
		add(err != nil, "Opened a new tab (tab ID %d), which could not join the group: %v", id, err)
	}
	for _, text := range effects.ConsoleErrors {
		add(true, "Console error: %q", text)
	}
	for _, text := range effects.FailedRequests {
		add(true, "Failed request: %s", text)
	}
	add(effects.Dialog != nil, "%v", effects.Dialog)
	add(effects.Ended != nil, "Afterwards, %v.", effects.Ended)
	c.result.Meta.Dialog = effects.Dialog
	if effects.URL != "" || effects.NewTabs != nil || effects.Download != "" || c.password {
		c.result.Meta.Effects = &effectsMeta{URL: effects.URL, NewTabs: effects.NewTabs, Download: effects.Download, Password: c.password}
	}
	return lines
}

// count writes "1 request" or "2 requests".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
