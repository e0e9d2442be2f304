package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/session/browser/stroke"
	"cic/session/builtin/internal/groups"
	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
	"cic/session/internal/tree"
)

// Result is the result of tools/call.
type Result struct {
	Content []part `json:"content"`
	IsError bool   `json:"isError,omitempty"`
	Meta    meta   `json:"_meta,omitzero"`
	// NotBegun says that the call was given up before it had done anything.
	NotBegun bool `json:"-"`
	// Tree is the answer to cic/document and cic/patch.
	Tree *tree.Wire[json.RawMessage] `json:"structuredContent,omitempty"`
}

// meta repeats, for programs, what a reply says in words.
type meta struct {
	Dialog  *page.Dialog    `json:"cic/dialog,omitempty"`
	Effects browser.Effects `json:"cic/effects,omitzero"`
	// StaleRef says that the call did nothing, because its ref is from an earlier document.
	StaleRef bool `json:"cic/staleRef,omitempty"`
	// TimedOut says that the call did nothing, because what it waited for has not come.
	TimedOut bool `json:"cic/timedOut,omitempty"`
	// Outcome is "unknown" for a failure after which the action may have taken effect, or "not sent".
	Outcome string `json:"cic/outcome,omitempty"`
	// Origin is that of the frame whose tool was called.
	Origin string `json:"cic/origin,omitempty"`
	// Field is the answer to cic/type.
	Field *stroke.Field `json:"cic/field,omitempty"`
	// Body is a part of what cic/fetch was answered, under fetch.BodyKey.
	Body []byte `json:"cic/body,omitempty"`
	// Shown is the size, in CSS pixels, of what a frame shows.
	Shown *shownMeta `json:"cic/shown,omitempty"`
}

type shownMeta struct {
	Width  int `json:"width"`
	Height int `json:"height"`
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
	c.result.Meta = meta{Dialog: dialog, StaleRef: errors.Is(err, page.ErrOldDocument), TimedOut: timedOut(err), Origin: c.result.Meta.Origin}
	if errors.Is(err, page.ErrUncertain) {
		c.result.Meta.Outcome = session.Unknown.String()
	}
	c.result.IsError, c.result.NotBegun = true, errors.Is(err, page.ErrNotBegun)
	c.say("%s", sentence(err))
}

// filterDialog takes the words of a hidden site's dialog out of the reply, whether it is the answer or an error's cause.
func (c *call) filterDialog(ctx context.Context) {
	dialog := c.result.Meta.Dialog
	c.result.Meta.Dialog = dialog.Filtered(privacy.From(ctx))
	for _, p := range c.result.Content {
		if p.Text != nil && dialog != c.result.Meta.Dialog {
			*p.Text = strings.ReplaceAll(*p.Text, strconv.Quote(dialog.Message), strconv.Quote(c.result.Meta.Dialog.Message))
		}
	}
}

// sentence writes an error as a reply does: with a capital, unless it starts with a name from the arguments.
func sentence(err error) string {
	if word, _, _ := strings.Cut(err.Error(), " "); strings.ContainsAny(word, "_[") {
		return err.Error()
	}
	first, size := utf8.DecodeRuneInString(err.Error())
	return string(unicode.ToUpper(first)) + err.Error()[size:]
}

// addNotes says what a reader of the reply could not tell from it, in a block that leaves the answer bare.
func (c *call) addNotes(ctx context.Context) {
	if c.tab == nil {
		return
	}
	if lines := standingAnswers(ctx, c.tab); lines != nil {
		c.say("Note: %s", strings.Join(lines, "\n"))
	}
	if c.tab.BlankedAFrame() {
		c.say("Note: another extension, probably a password manager, had put a frame in the page, which keeps cic out. cic emptied that frame.")
	}
}

func (c *call) addTrailer(ctx context.Context) {
	group, err := c.tabs(ctx, false)
	if c.moved || c.navigated && !c.showsArrival(group) {
		group, err = c.tabs(ctx, true)
	}
	if err != nil || len(group.Tabs) == 0 && !c.moved {
		return
	}
	trailer := "\n\nTab Context:"
	if c.tab != nil {
		trailer += fmt.Sprintf("\n- Executed on tabId: %d", c.info.ID)
	}
	trailer += "\n- Available tabs:"
	for _, tab := range c.listed(group) {
		trailer += fmt.Sprintf("\n  • tabId %d: %q (%q)", tab.ID, tab.Title, tab.Address())
	}
	c.say("%s", trailer)
}

// showsArrival reports whether the browser's events have told of the tab's new page. Until it has a title of its own,
// a page is called by its address.
func (c *call) showsArrival(group groups.Group) bool {
	tab, _ := group.Find(c.info.ID)
	return c.tab != nil && tab.Address() == c.tab.URL() && !strings.Contains(tab.URL, tab.Title)
}

// tell replies with an action's text, if it has any, and its effects.
func (c *call) tell(ctx context.Context, text string, effects page.Effects) {
	text = strings.TrimPrefix(strings.Join(append([]string{text}, c.report(ctx, effects)...), "\n"), "\n")
	c.say("%s", text)
	if c.afterwards != nil {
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
	c.navigated = c.navigated || effects.URL != ""
	c.moved = c.moved || effects.NewTabs != nil || effects.Ended != nil
	add(effects.URL != "", "Navigated to %s", effects.URL)
	add(effects.StillLoading, "The page is still loading.")
	add(effects.Download != "", "Started a download: %q", effects.Download)
	for _, download := range c.tab.NewDownloads(ctx, effects.Download != "") {
		add(download.State == "complete", "Downloaded %q to %s", download.Name, download.Path)
		add(download.State == "in_progress", "Downloading %q to %s", download.Name, download.Path)
		add(download.State == "interrupted", "The download of %q failed", download.Name)
	}
	add(effects.WantsFile, chooserOpen)
	for _, id := range effects.NewTabs {
		err := c.groups.Claim(ctx, c.Group, id)
		add(err == nil, "Opened a new tab (tab ID %d)", id)
		add(err != nil, "Opened a new tab (tab ID %d), which could not join the group: %v", id, err)
	}
	for _, text := range effects.ConsoleErrors {
		add(true, "Console error: %q", text)
	}
	add(effects.ConsoleGap, "The page flooded its console, so errors may have gone unheard.")
	for _, text := range effects.FailedRequests {
		add(true, "Failed request: %s", text)
	}
	lines = append(lines, standingAnswers(ctx, c.tab)...)
	add(effects.Dialog != nil, "%v", effects.Dialog)
	add(effects.Ended != nil, "Afterwards, %v.", effects.Ended)
	c.result.Meta.Dialog = effects.Dialog
	c.result.Meta.Effects = browser.Effects{
		URL: effects.URL, NewTabs: effects.NewTabs, Download: effects.Download, FileChooser: effects.WantsFile, Password: c.password,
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

// Failure is the result of a call that has no result of its own, with the outcome that a client is to report.
func Failure(outcome session.Outcome, text string) Result {
	return Result{Content: []part{{Type: "text", Text: &text}}, IsError: true, Meta: meta{Outcome: outcome.String()}}
}

// Size is about how much memory the result takes.
func (r Result) Size() (size int) {
	for _, p := range r.Content {
		size += len(p.Data) + len(*cmp.Or(p.Text, new(string))) + len(cmp.Or(p.Resource, &resource{}).Blob)
	}
	return size
}
