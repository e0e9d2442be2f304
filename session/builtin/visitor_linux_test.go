package builtin

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"

	"cic/session/opentabs"
)

// These run in the browser of TestABrowserWithAWindow, one at a time, each in a window of its own.

// visitor is a person's connection to the user's browser.
type visitor struct {
	*client
	user *usersBrowser
}

func (b *usersBrowser) visit(c *client, group string) visitor {
	cfg := b.cfg
	cfg.Group = group
	dial := func(ctx context.Context, cfg Config) (net.Conn, error) { return Visit(ctx, cfg, Hosts(cfg)[0]) }
	return visitor{connect(c.TB, dial, cfg), b}
}

// ask expects a method to succeed, and returns its answer.
func (v visitor) ask(method string, a args) string {
	v.Helper()
	r := v.method(method, a)
	if r.IsError {
		v.Fatalf("%s failed: %s", method, r.text())
	}
	return r.text()
}

func (v visitor) list() (live opentabs.Live) {
	v.Helper()
	check(v, json.Unmarshal([]byte(v.ask("cic/listTabs", nil)), &live))
	return live
}

// newWindow loads each path in a tab, and returns the tabs' ids.
func (v visitor) newWindow(s *site, paths ...string) (ids []int) {
	v.Helper()
	urls, _ := json.Marshal(strings.Fields(s.url + strings.Join(paths, " "+s.url)))
	listed := v.user.run("JSON.stringify((await chrome.windows.create({url: %s})).tabs.map(tab => tab.id))", urls)
	check(v, json.Unmarshal([]byte(listed), &ids))
	v.awaitLoading()
	return ids
}

func (v visitor) awaitLoading() {
	v.Helper()
	eventually(v, "the tabs have loaded", func() bool { return v.user.run("(await chrome.tabs.query({status: 'loading'})).length") == "0" })
}

// inPage runs a script as the page's own.
func (v visitor) inPage(tab int, script string) string {
	v.Helper()
	return v.user.run("(await chrome.scripting.executeScript({target: {tabId: %d}, world: 'MAIN', func: () => %s}))[0].result", tab, script)
}

// window writes the window that holds a page: each tab's query, with * in front, ^ pinned, ~ muted, and its group.
func (v visitor) window(query string) (text string, tabs []opentabs.Tab) {
	v.Helper()
	for _, window := range v.list().Windows {
		if !slices.ContainsFunc(window.Tabs, func(tab opentabs.Tab) bool { return strings.HasSuffix(tab.URL, "?"+query) }) {
			continue
		}
		for _, tab := range window.Tabs {
			_, name, _ := strings.Cut(tab.URL, "?")
			text += " " + map[bool]string{true: "*"}[tab.Active] + map[bool]string{true: "^"}[tab.Pinned] + map[bool]string{true: "~"}[tab.Muted] + name
			if tab.Group != nil {
				text += "(" + tab.Group.Title + " " + tab.Group.Color + ")"
			}
		}
		return strings.TrimSpace(text), window.Tabs
	}
	return "", nil
}

func (v visitor) windowIs(query, want string) []opentabs.Tab {
	v.Helper()
	var tabs []opentabs.Tab
	var got string
	defer func() {
		if got != want {
			v.Log("it is", got)
		}
	}()
	eventually(v, "the strip is "+want, func() bool {
		got, tabs = v.window(query)
		return got == want
	})
	return tabs
}

func (v visitor) close(force bool, ids ...int) string {
	v.Helper()
	return v.ask("cic/closeTabs", args{"tabIds": ids, "revision": v.list().Revision, "force": force})
}

func (v visitor) undo(closed string) string {
	v.Helper()
	return v.ask("cic/undoClosing", args{"id": v.number(closed, `"ID":(\d+)`)})
}

func pages(queries string) (paths []string) {
	for query := range strings.FieldsSeq(queries) {
		paths = append(paths, "/done?"+query)
	}
	return paths
}

func undoesAClosing(user *usersBrowser, c *client, s *site) {
	v := user.visit(c, "")
	ids := v.newWindow(s, pages("stay pin a b twin twin c d e f g end")...)
	user.run(`{ await chrome.tabs.update(%d, {pinned: true}); const {windowId} = await chrome.tabs.update(%d, {active: true});
await chrome.tabGroups.update(await chrome.tabs.group({tabIds: [%d, %[2]d], createProperties: {windowId}}), {title: 'Gone', color: 'red'});
await chrome.tabGroups.update(await chrome.tabs.group({tabIds: [%[4]d, %d], createProperties: {windowId}}), {title: 'Half', color: 'green'}) }`, ids[1], ids[3], ids[2], ids[10], ids[11])
	v.inPage(ids[5], "[1, 2].forEach(() => history.pushState(0, ''))")
	const whole = "^pin stay a(Gone red) *b(Gone red) twin twin c d e f g(Half green) end(Half green)"
	// A group that is half closed stays, and so does a window.
	for _, places := range [][]int{{0, 2, 3, 4, 5, 10}, {0, 2, 3, 4, 5, 6, 7, 8, 9, 10}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}} {
		var going []int
		tabs := v.windowIs("end", whole)
		for _, place := range places {
			going = append(going, int(tabs[place].ID))
		}
		closed := v.close(false, going...)
		_, left := v.window("end")
		if len(left) != len(tabs)-len(going) {
			v.Fatalf("%d tabs are left after %s", len(left), closed)
		}
		v.holds(v.undo(closed), fmt.Sprintf(`"Count":%d,"Afresh":0,"Refused":0`, len(going)))
		tabs = v.windowIs("end", whole)
		for place, want := range map[int]string{4: "1", 5: "3"} {
			user.run("await chrome.tabs.reload(%d)", tabs[place].ID) // it may have come back asleep
			v.awaitLoading()
			v.holds(v.inPage(int(tabs[place].ID), "history.length"), want)
		}
		v.holds(v.method("cic/undoClosing", args{"id": v.number(closed, `"ID":(\d+)`)}).text(), "has been undone")
	}
}

func keepsUnsavedWork(user *usersBrowser, c *client, s *site) {
	v := user.visit(c, "")
	ids := v.newWindow(s, "/done?kept", "/?typed", "/done?objects", "/?untouched", "/done?leaves")
	c.method("cic/adopt", args{"tabId": ids[2]})
	c.tab = ids[2]
	c.js("addEventListener('beforeunload', event => event.preventDefault())")
	c.do("computer", args{"action": "left_click", "coordinate": []int{5, 5}}) // only then would the browser itself ask
	c.method("cic/release", args{"tabId": ids[2]})
	v.inPage(ids[1], "document.forms[0].user.value = 'half a name'")
	seen := v.list().Revision
	v.inPage(ids[4], "history.pushState(0, '', '?elsewhere')")
	v.windowIs("kept", "*kept typed objects untouched elsewhere")

	v.holds(v.ask("cic/changeTabs", args{"tabIds": ids[:3], "action": "sleep"}), `"Count":0,"InUse":1,"Unsaved":2`)
	closed := v.ask("cic/closeTabs", args{"tabIds": ids[1:], "revision": seen})
	v.holds(closed, fmt.Sprintf(`"Count":1,"Unsaved":[%d,%d],"Moved":1,"Asking":0`, ids[1], ids[2]))
	v.holds(v.inPage(ids[1], "document.forms[0].user.value"), "half a name")
	v.ask("cic/focusTab", args{"tabId": ids[2]})
	forced := v.close(true, ids[1], ids[2])
	v.holds(forced, `"Count":2,"Unsaved":[],"Moved":0,"Asking":0`)
	v.holds(v.undo(forced)+v.undo(closed), `"Count":2,"Afresh":0`, `"Count":1,"Afresh":0`)
	v.windowIs("kept", "kept typed *objects untouched elsewhere")
}

func arrangesTabs(user *usersBrowser, c *client, s *site) {
	v := user.visit(c, "")
	ids := v.newWindow(s, pages("one two three four")...)
	change := func(action string, more args, tabs ...int) {
		v.Helper()
		more["action"], more["tabIds"] = action, tabs
		v.ask("cic/changeTabs", more)
	}
	change("pin", args{}, ids[2], ids[3])
	change("mute", args{}, ids[1])
	change("group", args{"title": "cic"}, ids[0], ids[1])
	v.ask("cic/focusTab", args{"tabId": ids[1]})
	tabs := v.windowIs("one", "^three ^four one(cic blue) *~two(cic blue)")
	if tabs[2].Client != "" {
		v.Error("naming a group handed it to a client")
	}
	change("unpin", args{}, ids[2], ids[3])
	change("group", args{"to": tabs[2].GroupID}, ids[3])
	change("ungroup", args{}, ids[1])
	change("pin", args{}, ids[2])
	change("window", args{}, ids[2], ids[1])
	v.windowIs("three", "*^three ~two")

	c.newTab(s.url + "/done?agent")
	_, agents := v.window("agent")
	agent := agents[slices.IndexFunc(agents, func(tab opentabs.Tab) bool { return int(tab.ID) == c.tab })]
	v.holds(v.method("cic/changeTabs", args{"action": "group", "tabIds": ids[:1], "to": agent.GroupID}).text(), "only by adoption")
	v.ask("cic/restoreTabs", args{"windows": []args{
		{"tabs": []args{{"url": s.url + "/done?p", "pinned": true}, {"url": "javascript:1"}, {"url": s.url + "/done?q", "group": 1}}, "groups": []args{{"title": agent.Client, "color": "cyan"}}},
		{"tabs": []args{{"url": s.url + "/done?r"}}},
	}})
	v.windowIs("p", "*^p q("+agent.Client+" blue)")
	v.windowIs("r", "*r")
	many := slices.Repeat([]args{{"url": s.url + "/done?many", "group": 1}}, 21)
	v.holds(v.ask("cic/restoreTabs", args{"windows": []args{{"tabs": many, "groups": []args{{"title": "Many", "color": "red"}}}}}), `"Count":21`)
	text, restored := v.window("many")
	if strings.Count(text, "many(Many red)") != 21 || !slices.ContainsFunc(restored, func(tab opentabs.Tab) bool { return tab.Asleep && tab.GroupID != 0 }) {
		v.Errorf("of many tabs, some are lost or none sleeps: %s", text)
	}

	// Only a visitor reaches outside the group, and it can only read inside one.
	c.send("cic/closeTabs", args{"tabIds": ids, "revision": 0})
	if c.receive(nil) == 0 {
		c.Error("a client has a visitor's method")
	}
	watcher := user.visit(c, agent.Client)
	watcher.tab = c.tab
	watcher.do("get_page_text", nil, "Welcome")
	for tool, a := range map[string]args{"navigate": {"url": s.url}, "javascript_tool": {"text": "1"}, "tabs_close_mcp": nil, "computer": {"action": "key", "text": "a"}} {
		watcher.fails(tool, a, "only watches")
	}
	watcher.holds(watcher.ask("cic/lastAction", args{"tabId": c.tab}), `"Tool":"navigate"`)
}

func searchesAllTabs(user *usersBrowser, c *client, _ *site) {
	v := user.visit(c, "")
	s := serve(c, map[string]string{
		"/plain":  `<p>First line<p>The ÉTÉ  (blend)+ costs tops3cret today, été (blend)+ twice<p hidden>été (blend)+`,
		"/shadow": `<div><template shadowrootmode=open><p>Shaded été (blend)+</template></div>`,
		"/framed": `<iframe src="OTHER/plain"></iframe>`,
		"/field":  `<input type=password value="été (blend)+">`,
	})
	ids := v.newWindow(s, "/plain", "/shadow", "/framed", "/field", "/plain?sleeps")
	v.ask("cic/changeTabs", args{"action": "sleep", "tabIds": ids[4:]})
	found := v.ask("cic/searchTabs", args{"text": "été (blend)+"})
	v.holds(found, fmt.Sprintf(`{"TabID":%d,"Count":2,"Before":"First line\n\nThe ","Match":"ÉTÉ (blend)+"`, ids[0]), "Shaded ", fmt.Sprint(ids[2]))
	v.lacks(found, fmt.Sprint(ids[3]), fmt.Sprint(ids[4]))
	if _, tabs := v.window("sleeps"); !tabs[4].Asleep {
		v.Error("the search woke a tab")
	}

	filtered := func(text string) string {
		return v.ask("cic/searchTabs", args{"text": text, "_meta": args{"cic/screen": args{
			"rules": [][]args{{{"sites": []string{"localhost"}, "effect": "deny"}}}, "secrets": []args{{"name": "KEY", "value": "tops3cret"}},
		}}})
	}
	found = filtered("été")
	v.holds(found, "costs {{secret:KEY}} today")
	v.lacks(found+filtered("tops3"), fmt.Sprint(ids[2]), "tops3")

	user.run("await chrome.bookmarks.create({title: 'Shadow play', url: %q})", s.url+"/marked")
	v.close(false, ids[1])
	v.holds(v.ask("cic/suggest", args{"text": "shadow"}), `/shadow","From":"closed"`, `/marked","From":"bookmark"`, `/shadow","From":"history"`)
}
