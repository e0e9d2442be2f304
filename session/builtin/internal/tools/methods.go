package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
)

// cockpitMethods are for cic itself. Some reach outside the caller's group, so they are no tools: nothing that
// forwards tools forwards them.
func cockpitMethods() []*tool {
	return []*tool{
		define("cic/adopt", adjusts, (*call).adopt, ""),
		define("cic/release", adjusts, (*call).release, ""),
		define("cic/openTabs", reads, (*call).openTabs, ""),
		define("cic/field", reads, (*call).field, ""),
		define("cic/subscribe", reads, (*call).subscribe, ""),
		define("cic/watch", reads, (*call).watch, ""),
		define("cic/unwatch", reads, (*call).unwatch, ""),
		define("cic/value", reads, (*call).value, ""),
		define("cic/downloads", reads, (*call).downloads, ""),
		define("cic/frame", reads, (*call).frame, ""),
		define("cic/image", reads, (*call).elementImage, ""),
		define("cic/scroll", adjusts, (*call).scrollOn, ""),
		define("cic/cancelUpload", acts, (*call).cancelUpload, ""),
		define("cic/search", acts, (*call).search, ""),
		define("cic/document", reads, (*call).document, ""),
		define("cic/locate", reads, (*call).locate, ""),
		define("cic/console", reads, (*call).consoleFeed, ""),
		define("cic/network", reads, (*call).networkFeed, ""),
		define("cic/point", reads, (*call).pointIn, ""),
		define("cic/type", acts, (*call).strokes, ""),
		define("cic/patch", reads, (*call).patch, ""),
	}
}

// Abilities lists what the host can do beside Claude's tools. Package browser says what each means.
func Abilities() []string {
	load()
	abilities := []string{"builtin-tools", "hand-tools", "targets", "kept-replies", privacy.Ability}
	for _, method := range catalog.methods {
		abilities = append(abilities, method.name)
	}
	return abilities
}

// IsMethod reports whether a client may give that name to Method.
func IsMethod(name string, visitor bool) bool {
	return named(&catalog.methods, name) != nil || visitor && named(&catalog.visitors, name) != nil
}

// Method runs one of cic's own JSON-RPC methods, and answers as a tool would.
func (r *Runner) Method(ctx context.Context, caller Caller, name string, params json.RawMessage) Result {
	c, method := &call{Runner: r, Caller: caller}, cmp.Or(named(&catalog.methods, name), named(&catalog.visitors, name))
	ctx = r.withFilter(ctx, caller.Peer)
	var members map[string]json.RawMessage
	if json.Unmarshal(params, &members) == nil {
		delete(members, "_meta") // MCP allows it in every request
		params, _ = json.Marshal(members)
	}
	work, err := method.bind(params)
	if err == nil {
		err = c.run(ctx, method, work)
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

func (c *call) adopt(ctx context.Context, a adoptArgs) error {
	inPlace, err := c.allTabs.Adopt(ctx, c.Group, a.TabID)
	if err == nil && inPlace {
		c.say("Adopted tab %d where it stands.", a.TabID)
	} else if err == nil {
		c.say("Moved tab %d into the group.", a.TabID)
	}
	return err
}

func (c *call) release(ctx context.Context, a onTab) error {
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

func (c *call) openTabs(ctx context.Context, _ struct{}) error {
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

func (c *call) field(ctx context.Context, a askedFieldArgs) error {
	type described struct {
		Ref          string `json:"ref,omitempty"`
		Autocomplete string `json:"autocomplete"`
		Name         string `json:"name"`
		Type         string `json:"type"`
		URL          string `json:"url"`
		Labels       string `json:"labels"`
	}
	return answerJSON(ctx, c, func(ctx context.Context) (described, error) {
		field, err := c.tab.Input.Field(ctx, a.Ref)
		return described{a.Ref, field.Autocomplete, field.Name, field.Type, field.URL, field.Labels}, err
	})
}
