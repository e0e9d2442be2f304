package browser

import (
	"context"
	"slices"
	"strings"

	"cic/session"
)

// Tab is a browser tab. Only its ID identifies it.
type Tab struct {
	ID    int64  `json:"tabId"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Adopted marks a tab that the built-in bridge took at a person's word, and InPlace one that it left outside the tab group.
	Adopted bool `json:"adopted,omitempty"`
	InPlace bool `json:"inPlace,omitempty"`
	// Current marks the tab that the bridge acts on when a call names none, if the bridge tells.
	Current bool `json:"-"`

	// doubtful is set when the page may have forged URL.
	doubtful bool
}

// Blank reports whether the tab shows nothing yet.
func (t Tab) Blank() bool {
	scheme, rest, _ := strings.Cut(strings.TrimSuffix(t.URL, "/"), ":")
	isAbout := scheme == "about" && (rest == "blank" || rest == "newtab")
	isNewTabPage := t.Internal() && (rest == "//newtab" || strings.HasPrefix(rest, "//new-tab-page"))
	return t.URL == "" || isAbout || isNewTabPage
}

// Internal reports whether the tab shows one of the browser's own pages, which no bridge can drive.
func (t Tab) Internal() bool {
	scheme, _, _ := strings.Cut(strings.ToLower(t.URL), ":")
	switch scheme {
	case "about", "devtools", "view-source", "chrome", "edge", "brave", "vivaldi", "opera":
		return true
	}
	return strings.HasPrefix(scheme, "chrome-")
}

// Group is the tabs that a bridge may drive, in their order. It is empty when the bridge has no group yet.
type Group []Tab

// Find looks a tab up by id.
func (g Group) Find(id int64) (Tab, bool) {
	for _, tab := range g {
		if tab.ID == id {
			return tab, true
		}
	}
	return Tab{}, false
}

// Members leaves out the tabs that are adopted in place. Without any, the browser has no tab group to move a tab into.
func (g Group) Members() Group {
	return slices.DeleteFunc(slices.Clone(g), func(tab Tab) bool { return tab.InPlace })
}

// Group reads the group, as a poll. A reply that cannot be read is an error, never an empty group.
func (b *Browser) Group(ctx context.Context) (Group, error) {
	return b.readGroup(ctx, Action{Verb: listTabs, Poll: true})
}

// EnsureGroup opens a group with one blank tab if there is none, and returns the group.
func (b *Browser) EnsureGroup(ctx context.Context) (Group, error) {
	group, err := b.readGroup(ctx, Action{Verb: ensureGroup})
	if err == nil && len(group) > 0 && len(group.Members()) == 0 {
		if _, err := b.Do(ctx, Action{Verb: NewTab}); err != nil {
			return nil, err
		}
		group, err = b.Group(ctx)
	}
	if err == nil && len(group) == 0 {
		err = session.Unknown.Errorf("%w: the bridge was asked to open a group and named no tab", session.ErrUnusable)
	}
	return group, err
}

func (b *Browser) readGroup(ctx context.Context, action Action) (Group, error) {
	report, err := b.Do(ctx, action)
	if session.OutcomeOf(err) == session.ToolError && action.Verb == listTabs && saysNoGroup(report.Text) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	group, err := b.dialect.group(report.Text)
	if err != nil {
		return nil, session.Unknown.Errorf("%w: %w", session.ErrUnusable, err)
	}
	return group, nil
}

// Open loads a URL in a tab that it makes for the purpose. If the tab was made but the page failed to load, it returns
// the tab's id with the error. With private set, the URL stays out of logs.
func (b *Browser) Open(ctx context.Context, url string, private bool) (int64, Report, error) {
	group, err := b.Group(ctx)
	if err != nil {
		return 0, Report{}, err
	}
	var id int64
	// The built-in bridge makes the group with its first tab. Sharing a blank one would mix up clients that start at once.
	needsGroup := b.Grouped() && !b.traits().opensAtURL && !b.traits().makesGroup
	if len(group) == 0 && needsGroup {
		group, err = b.EnsureGroup(ctx)
		if err != nil {
			return 0, Report{}, err
		}
		// Anything but one blank tab means that someone else opened the group just before us.
		if len(group) == 1 && group[0].Blank() {
			id = group[0].ID
		}
	}
	if id == 0 {
		report, err := b.Do(ctx, Action{Verb: NewTab, Text: url, Private: private})
		if err != nil {
			return 0, report, err
		}
		var named bool
		id, named = b.dialect.created(report.Text)
		if !named {
			return 0, report, session.Unknown.Errorf("%w: a tab was made, but the reply has no id for it", session.ErrUnusable)
		}
		if b.traits().opensAtURL {
			return id, report, nil
		}
	}
	report, err := b.Do(ctx, Action{Verb: Navigate, Tab: id, Text: url, Private: private})
	return id, report, err
}

// CloseHazard says why closing a tab would harm the rest of the group, and is empty if it would not.
func (b *Browser) CloseHazard(group Group, id int64) string {
	if b.traits().losesGroup && len(group) > 1 && group[0].ID == id {
		return "closing the group's first tab makes this bridge lose the whole group; close the others first"
	}
	return ""
}

// OpenTabs lists every tab of the browser with its live title, as a poll. Only the built-in bridge can.
func (b *Browser) OpenTabs(ctx context.Context) ([]Tab, error) {
	return readJSON[[]Tab](ctx, b, Action{Verb: listOpenTabs, Poll: true})
}

// Device is one of the browsers that a bridge can reach.
type Device struct {
	ID    string `json:"deviceId"`
	Name  string `json:"name"`
	InUse bool   `json:"inUse"`
}

// Devices lists the browsers that the bridge can reach, as a poll.
func (b *Browser) Devices(ctx context.Context) ([]Device, error) {
	return readJSON[[]Device](ctx, b, Action{Verb: ListBrowsers, Poll: true})
}
