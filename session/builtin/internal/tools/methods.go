package tools

import (
	"context"
	"encoding/json"
	"slices"

	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
	"cic/session/internal/method"
	"cic/session/internal/privacy"
)

// handle binds a function to a row of package method.
func handle[A any](name string, run func(context.Context, *call, A) error) *tool {
	m, _ := method.Named(name)
	t := define(name, acts, run, "")
	if m.Reads {
		t.impact = reads
	}
	t.visitor = m.Visitor
	t.unlimited = m.Visitor && !m.Reads // hundreds of tabs can take minutes
	return t
}

// groupMethods are those that every client has.
func groupMethods() []*tool {
	return []*tool{
		handle("cic/adopt", adopt),
		handle("cic/release", release),
		handle("cic/openTabs", openTabs),
		handle("cic/field", field),
		handle("cic/subscribe", subscribe),
		handle("cic/watch", watch),
		handle("cic/unwatch", unwatch),
		handle("cic/value", value),
		handle("cic/downloads", downloads),
		handle("cic/frame", frame),
		handle("cic/image", elementImage),
		handle("cic/scroll", scrollOn),
		handle("cic/cancelUpload", cancelUpload),
		handle("cic/search", search),
		handle("cic/document", document),
		handle("cic/locate", locate),
		handle("cic/console", consoleFeed),
		handle("cic/network", networkFeed),
		handle("cic/point", pointIn),
		handle("cic/type", strokes),
		handle("cic/patch", patch),
	}
}

// Abilities lists what the host can do beside Claude's tools. Package browser says what each means.
func Abilities() []string {
	abilities := []string{"builtin-tools", "hand-tools", "targets", "kept-replies", privacy.Ability}
	for _, m := range method.All {
		if !m.Visitor {
			abilities = append(abilities, m.Name)
		}
	}
	return abilities
}

// IsMethod reports whether a client may give that name to Method.
func IsMethod(name string, visitor bool) bool {
	m, known := method.Named(name)
	return known && (visitor || !m.Visitor)
}

// Method runs one of cic's own JSON-RPC methods, and answers as a tool would.
func (r *Runner) Method(ctx context.Context, caller Caller, name string, params json.RawMessage) Result {
	c, t := &call{Runner: r, Caller: caller}, named(&catalog.methods, name)
	ctx = r.withFilter(ctx, caller.Peer)
	var members map[string]json.RawMessage
	if json.Unmarshal(params, &members) == nil {
		delete(members, "_meta") // MCP allows it in every request
		params, _ = json.Marshal(members)
	}
	work, err := t.bind(params)
	if err == nil {
		err = c.run(ctx, t, work)
	}
	if err != nil {
		c.fail(err)
	}
	c.filterDialog(ctx)
	return c.result
}

type adoptArgs struct {
	TabID int `json:"tabId" required:"true"`
}

func adopt(ctx context.Context, c *call, a adoptArgs) error {
	inPlace, err := c.allTabs.Adopt(ctx, c.Group, a.TabID)
	if err == nil && inPlace {
		c.say("Adopted tab %d where it stands.", a.TabID)
	} else if err == nil {
		c.say("Moved tab %d into the group.", a.TabID)
	}
	return err
}

func release(ctx context.Context, c *call, a onTab) error {
	if _, held := c.groups.HoldOf(a.TabID); held {
		c.say("Gave tab %d back to its client.", a.TabID)
		return c.consent.GiveBack(a.TabID)
	}
	restored, err := c.allTabs.Release(ctx, a.TabID)
	if err == nil && restored {
		c.say("Put tab %d back where it was.", a.TabID)
	} else if err == nil {
		c.say("Took tab %d out of the group.", a.TabID)
	}
	return err
}

func openTabs(ctx context.Context, c *call, _ struct{}) error {
	var tabs []chrome.Tab
	if err := c.link.Call(ctx, &tabs, "tabs.query", chrome.Object{}); err != nil {
		return err
	}
	tabs = slices.DeleteFunc(tabs, func(tab chrome.Tab) bool { return tab.Incognito })
	type open struct {
		ID       int    `json:"tabId"`
		WindowID int    `json:"windowId"`
		Title    string `json:"title"`
		URL      string `json:"url"`
	}
	list := make([]open, len(tabs))
	for i, tab := range tabs {
		list[i] = open{tab.ID, tab.WindowID, tab.Title, tab.Address()}
	}
	return c.sayJSON(list)
}

type fieldArgs struct {
	onTab
	Ref string `json:"ref"`
}

type askedFieldArgs struct {
	fieldArgs
	targeted
}

func field(ctx context.Context, c *call, a askedFieldArgs) error {
	return answerJSON(ctx, c, func(ctx context.Context) (browser.Field, error) {
		field, err := c.tab.Input.Field(ctx, a.Ref)
		return browser.Field{Ref: a.Ref, Type: field.Type, Autocomplete: field.Autocomplete, Name: field.Name, Labels: field.Labels, URL: field.URL}, err
	})
}
