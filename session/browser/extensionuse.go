package browser

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"cic/session"
)

// extensionUse is the dialect of extensions built with extension-use. Each grants its own subset of these tools.
type extensionUse struct{}

// Arrived asks a bridge that waits for its browser whether one has come, as a poll. If so, its tools must be listed
// again, because extension-use does not always announce them. Any other bridge is not called.
func (b *Browser) Arrived(ctx context.Context) bool {
	if !b.awaitsBrowser() {
		return false
	}
	_, err := b.caller.Call(ctx, session.Call{Tool: "browser_status", Poll: true})
	return err == nil
}

func (b *Browser) awaitsBrowser() bool { return !b.Recognised() && b.offers("browser_status") }

func (extensionUse) matches(o offer) dialect {
	if o.tool("tabs_list") && (o.tool("browser_status") || o.tool("dom_snapshot")) {
		return extensionUse{}
	}
	return nil
}

func (extensionUse) traits() traits {
	return traits{opensAtURL: true, tabArgument: func(tool string) string {
		if tool == "tabs_close" {
			return "tabId"
		}
		return "target"
	}}
}

// tabInTarget reads the argument {"tab": 3}.
func tabInTarget(target json.RawMessage) int64 {
	var named struct{ Tab int64 }
	if json.Unmarshal(target, &named) != nil {
		return anyTab
	}
	return named.Tab
}

// refInLocator reads the argument {"ref": "e5"}. It is empty for a locator of another kind.
func refInLocator(locator json.RawMessage) string {
	var named struct{ Ref string }
	_ = json.Unmarshal(locator, &named)
	return named.Ref
}

func (extensionUse) typing() []typing {
	return []typing{{tool: "dom_fill", argument: "value"}, {tool: "dom_type", argument: "text"}, {tool: "dom_press", argument: "key", keys: true}}
}

func (extensionUse) vocabulary() vocabulary {
	return vocabulary{
		tools: strings.Fields(`browser_status tabs_list tabs_open tabs_close tabs_navigate tabs_goBack tabs_goForward tabs_reload dom_snapshot dom_text
			dom_click dom_hover dom_fill dom_select dom_wheel dom_type dom_press capture_screenshot run_sequence`),
		offPage: []string{"tabs_list", "tabs_open", "browser_status"}, opaque: []string{"run_sequence"},
		reading: []string{"tabs_list", "browser_status", "dom_snapshot", "dom_text"},
	}
}

func (extensionUse) calls(a Action) []session.Call {
	onTab := func(tool string, arguments args) []session.Call {
		arguments["target"] = (args{"tab": a.Tab})
		if a.Ref != "" {
			arguments["locator"] = args{"ref": a.Ref}
		}
		return one(tool, arguments)
	}
	switch a.Verb {
	case listTabs, ensureGroup:
		return one("tabs_list", args{})
	case NewTab:
		return one("tabs_open", args{"url": a.Text})
	case CloseTab:
		return one("tabs_close", args{"tabId": a.Tab})
	case Navigate:
		return onTab("tabs_navigate", args{"url": a.Text})
	case Back:
		return onTab("tabs_goBack", args{})
	case Forward:
		return onTab("tabs_goForward", args{})
	case Reload:
		return onTab("tabs_reload", args{})
	case ReadOutline:
		return onTab("dom_snapshot", args{"viewportOnly": false, "maxNodes": 20000})
	case ReadText:
		return onTab("dom_text", args{"maxLength": wholePage})
	case Screenshot:
		return onTab("capture_screenshot", args{})
	case Click:
		return onTab("dom_click", args{})
	case Hover:
		return onTab("dom_hover", args{})
	case Fill:
		return onTab("dom_fill", args{"value": a.Text})
	case Choose:
		return onTab("dom_select", args{"values": []string{a.Text}})
	case Scroll:
		return onTab("dom_wheel", args{"deltaY": scrollPixels(a)})
	case Wheel:
		return onTab("dom_wheel", args{"deltaY": a.DY})
	case Type:
		return onTab("dom_type", args{"text": a.Text})
	case Press:
		keys := keyParts(a.Text)
		return onTab("dom_press", args{"key": keys[len(keys)-1], "modifiers": keys[:len(keys)-1]})
	default:
		return nil
	}
}

func (extensionUse) report(_ Action, result *session.Result) (Report, error) {
	return Report{Text: result.Text()}, nil
}

type extensionTab struct {
	ID         int64
	Title, URL string
	Active     bool
}

func (extensionUse) group(text string) (Group, error) {
	var reply struct{ Tabs []extensionTab }
	if json.NewDecoder(strings.NewReader(text)).Decode(&reply) != nil || reply.Tabs == nil {
		return nil, errors.New("it is no list of tabs")
	}
	group := Group{}
	for _, tab := range reply.Tabs {
		group = append(group, Tab{ID: tab.ID, Title: tab.Title, URL: tab.URL, Current: tab.Active})
	}
	return group, nil
}

func (extensionUse) created(text string) (int64, bool) {
	var tab extensionTab
	err := json.NewDecoder(strings.NewReader(text)).Decode(&tab)
	return tab.ID, err == nil && tab.ID > 0
}

func (extensionUse) outline(text string) []Element { return ariaOutline(text) }

func (extensionUse) entries(Verb, string) []Entry { return nil }
