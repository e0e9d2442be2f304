package builtin

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session/builtin/internal/extension"
)

func TestSavedGroupsSurvive(t *testing.T) {
	t.Parallel()
	const first = "^p a b(Work) c(Work) d e(Rest-) f(Rest-) | g(Solo) h(Solo)"
	d := newDesktop(t)
	d.arrange(first)
	saved, holds := d.savedAre("b c | e f | g h"), d.client.holds
	undo := func() {
		t.Helper()
		holds(d.undo(), `"Afresh":0`)
		d.layoutIs(first)
		d.stillSaved(saved)
	}
	for names, left := range map[string]string{"b c": "^p a d e(Rest-) f(Rest-) | g(Solo) h(Solo)", "p e f g h": "a b(Work) c(Work) d"} {
		d.close(names)
		d.layoutIs(left)
		d.stillSaved(saved)
		undo()
	}
	d.close("p a b c d e f g h")
	d.stillSaved(saved)
	undo()

	d.change("window", "b c d", nil)
	d.layoutIs("^p a e(Rest-) f(Rest-) | g(Solo) h(Solo) | b(Work) c(Work) d")
	d.change("window", "e f g h", args{"to": d.tab("d").WindowID})
	d.layoutIs("^p a | b(Work) c(Work) d e(Rest-) f(Rest-) g(Solo) h(Solo)")
	d.stillSaved(saved)
	d.undo()
	undo()

	// Restoring what was put away opens the saved group, and no second one.
	d.close("b c")
	d.visitor.ask("cic/restoreTabs", args{"windows": []args{{"tabs": []args{{"url": d.site.url + "/?b", "group": 1}, {"url": d.site.url + "/?c", "group": 1}}, "groups": []args{{"title": "Work"}}}}})
	d.layoutIs(first)
	d.stillSaved(saved)

	// So does the browser's own key for reopening.
	d.close("a e f")
	d.user.run("await chrome.sessions.restore()")
	d.layoutIs(first)
	d.stillSaved(saved)
	d.client.lacks(d.user.run("JSON.stringify(await chrome.sessions.getRecentlyClosed())"), "#cic")

	// A group waits for its tab with unsaved work.
	d.user.run("await chrome.tabs.reload(%d)", d.id("b"))
	d.visitor.awaitLoading()
	d.visitor.inPage(d.id("b"), "field.value = 'half'")
	holds(d.close("b c"), fmt.Sprintf(`"Count":0,"Unsaved":[%d]`, d.id("b")), fmt.Sprintf(`"Waiting":[%d]`, d.id("c")))
	d.visitor.close(true, d.ids("b c")...)
	d.stillSaved(saved)
	undo()

	for action, more := range map[string]args{"pin": nil, "ungroup": nil, "group": {"to": d.tab("e").GroupID}} {
		holds(d.change(action, "a b c g", more), `"Count":0`, `"Deletes":["Work"]`)
	}
	holds(d.change("group", "b c g h", args{"title": "New"}), `"Deletes":["Solo","Work"]`)
	d.layoutIs(first)

	// Undoing asks too, if the tab has become the last of a group.
	d.change("window", "a", nil)
	d.user.run("await chrome.tabGroups.update(await chrome.tabs.group({tabIds: %d, createProperties: {windowId: %d}}), {title: 'Mine'})", d.id("a"), d.tab("a").WindowID)
	holds(d.undo(), `"Deletes":["Mine"]`)
	d.visitor.ask("cic/undoClosing", args{"id": d.visitor.list().Undo.ID, "deleteGroups": true})
	d.stillSaved(saved)

	d.change("ungroup", "b c", args{"deleteGroups": true})
	d.savedAre("e f | g h")
	d.undo()
	d.layoutIs(first)
	d.savedAre("b c | e f | g h")
}

func TestAPinnedOrGroupedTabIsAdoptedWhereItStands(t *testing.T) {
	t.Parallel()
	const first = "^p a b(Work-) c(Work-) d(Solo)"
	d := newDesktop(t)
	d.arrange(first)
	saved := d.savedAre("b c | d")
	pinned, grouped, last := d.id("p"), d.id("b"), d.id("d")
	badge := func(tab int) func() string {
		return func() string { return d.user.run("await chrome.action.getBadgeText({tabId: %d}) === 'ON'", tab) }
	}
	hasOnly := func(want ...int) {
		t.Helper()
		d.becomes("the client's list", fmt.Sprint(want), func() string { return fmt.Sprint(d.client.tabs()) })
	}
	for _, tab := range []int{pinned, grouped, last} {
		d.client.holds(d.client.method("cic/adopt", args{"tabId": tab}).text(), "where it stands")
	}
	d.killHost()
	c := d.client
	hasOnly(pinned, grouped, last)
	c.do("tabs_context_mcp", args{"createIfEmpty": true}, `"inPlace":true`)
	c.do("get_page_text", args{"tabId": grouped}, "Page")
	c.fails("get_page_text", args{"tabId": d.id("c")}, "not in the same group")
	if tab := d.tab("b"); tab.Client != "cic" || !tab.InPlace || d.tab("c").Client != "" {
		t.Errorf("it is listed as %+v", tab)
	}
	c.holds(d.change("sleep", "b", nil), `"Count":0,"InUse":1`)
	c.do("navigate", args{"tabId": pinned, "url": d.site.other + "/?p"})
	d.becomes("the mark", "true", badge(pinned))
	d.layoutIs(first)

	// A new tab makes the client's own group, and a tab that is dragged through that is let go like any other.
	own := c.newTab(d.site.url + "/?own")
	hasOnly(own, pinned, grouped, last)
	d.user.run("await chrome.tabs.group({tabIds: %d, groupId: %d})", pinned, d.tab("own").GroupID)
	d.becomes("the mark", "false", badge(pinned))
	d.user.run("await chrome.tabs.update(%d, {pinned: true})", pinned)
	c.do("tabs_close_mcp", nil)
	hasOnly(grouped, last)

	c.do("tabs_close_mcp", args{"tabId": last})
	d.stillSaved(saved)
	d.undo()
	c.holds(c.method("cic/release", args{"tabId": grouped}).text(), "back where it was")
	c.fails("get_page_text", args{"tabId": grouped}, "not in the same group")
	d.becomes("the mark", "false", badge(grouped))

	c.method("cic/adopt", args{"tabId": pinned})
	d.user.run(`tellHost("panel.onChoice", {do: "release", tabId: %d})`, pinned)
	hasOnly()
	d.layoutIs(first)
	d.stillSaved(saved)

	c.method("cic/adopt", args{"tabId": pinned})
	d.awaitSessionFile()
	d.killBrowser()
	d.layoutIs(first)
	hasOnly()
}

func TestClosingAndSleepingTakeCare(t *testing.T) {
	t.Parallel()
	d := newDesktop(t, "--use-fake-device-for-media-stream", "--autoplay-policy=no-user-gesture-required")
	d.site.HandleFunc("/pdf", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj 3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>endobj trailer<</Root 1 0 R>>")
	})
	file := filepath.Join(t.TempDir(), "notes.html")
	check(t, os.WriteFile(file, []byte("<textarea></textarea>"), 0o600))
	d.arrange("front idle sound microphone stopped")
	for _, url := range []string{d.site.url + "/pdf?pdf", "file://" + file + "?file", "chrome://version/?own", "about:blank?", closedPort(t) + "/?failed"} {
		d.user.call("", "Target.createTarget", args{"url": strings.TrimSuffix(url, "?"), "background": true}, nil)
	}
	d.visitor.awaitLoading()
	d.user.call("", "Browser.grantPermissions", args{"permissions": []string{"audioCapture"}}, nil)
	for name, script := range map[string]string{
		"sound":      "{ const sound = new AudioContext(), tone = sound.createOscillator(); tone.connect(sound.destination); tone.start() }",
		"microphone": "navigator.mediaDevices.getUserMedia({audio: true}).then(stream => { globalThis.kept = stream })",
		"stopped":    "navigator.mediaDevices.getUserMedia({audio: true}).then(stream => { (globalThis.kept = stream).getTracks()[0].stop() })",
	} {
		d.visitor.ask("cic/focusTab", args{"tabId": d.id(name)})
		d.visitor.inPage(d.id(name), script)
	}
	d.visitor.ask("cic/focusTab", args{"tabId": d.id("front")})
	eventually(t, "the tab plays", func() bool { return d.tab("sound").Playing })

	holds := d.client.holds
	holds(d.change("sleep", "sound microphone", nil), `"Count":0,"InUse":0,"Unsaved":0,"Playing":2`)
	holds(d.change("sleep", "pdf file own", nil), `"Count":0,"InUse":0,"Unsaved":3`)
	holds(d.change("sleep", "idle stopped", nil), `"Count":2`)
	holds(d.close("pdf file own"), `"Count":0`)
	holds(d.visitor.close(false, int(d.tab("").ID), d.id("failed")), `"Count":2`)
	holds(d.visitor.close(true, d.ids("pdf file own")...), `"Count":3`)
	holds(d.undo(), `"Count":3,"Afresh":0`)
}

func TestUndoing(t *testing.T) {
	t.Parallel()
	const first = "^p a b(Work) c(Work) twin twin | popup pop"
	d := newDesktop(t)
	d.arrange("^p a b(Work) c(Work) twin twin")
	holds := d.client.holds
	d.user.run("await chrome.windows.create({url: %q, type: 'popup'})", d.site.url+"/?pop")
	d.visitor.awaitLoading()

	d.launch("xmessage", "This stands in for the terminal.")
	hasKeyboard := func() string { return d.user.run("(await chrome.windows.getAll()).some(window => window.focused)") }
	d.becomes("whether the browser has the keyboard", "false", hasKeyboard)
	for _, names := range []string{"a", "pop", "p a b c twin"} {
		d.close(names)
		holds(d.undo(), `"Afresh":0`)
		d.layoutIs(first)
		d.becomes("whether the browser has the keyboard", "false", hasKeyboard)
	}

	// Two closings by one key are undone together, and a copy that stayed does not pass for one that the browser forgot.
	d.visitor.awaitLoading() // a tab that has just come back would stay, as one that shows another page by now
	id := d.client.number(d.close("twin"), `"ID":(\d+)`)
	d.visitor.ask("cic/closeTabs", args{"tabIds": d.ids("c"), "revision": d.visitor.list().Revision, "joins": id})
	d.user.run("globalThis.others = await chrome.windows.create({url: Array.from({length: 26}, (_, i) => 'about:blank#' + i)})")
	d.visitor.awaitLoading()
	d.user.run("await chrome.tabs.remove(others.tabs.map(tab => tab.id))")
	if next := d.visitor.list().Undo; next.Action != "close" || next.Count != 2 {
		t.Errorf("next is %+v", next)
	}
	holds(d.undo(), `"Count":2,"Afresh":2`)
	d.layoutIs(first)

	d.user.call("", "Target.createTarget", args{"url": d.site.url + "/?unrelated", "background": true}, nil)
	d.visitor.awaitLoading()
	d.close("a")
	path := d.recordFile()
	record, err := os.ReadFile(path)
	check(t, err)
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 || !strings.Contains(string(record), "?a") || strings.Contains(string(record), "unrelated") {
		t.Errorf("the record has mode %v, and holds %s", info.Mode(), record)
	}
	d.undo()
	d.visitor.awaitLoading()

	check(t, os.WriteFile(path, []byte(`{"version": 2}`), 0o600))
	holds(d.visitor.method("cic/closeTabs", args{"tabIds": d.ids("a"), "revision": d.visitor.list().Revision}).text(), "was changed", "newer cic")
	holds(d.visitor.list().Undo.Problem, "newer cic")
	check(t, os.WriteFile(path, record[:len(record)/2], 0o600))
	holds(d.close("a")+d.undo(), `"Count":1,"Unsaved"`, `"Count":1,"Afresh":0`)
}

func TestTabsThatACrashLosesOnTheirWayComeBack(t *testing.T) {
	t.Parallel()
	const first = "^p a b(Work) c(Work) d"
	d := newDesktop(t)
	d.arrange(first)
	d.change("window", "p b", nil)
	d.close("d")
	d.user.quit()
	check(t, os.RemoveAll(filepath.Join(d.userData, "Default", "Sessions")))
	d.start()
	d.arrange("a c(Work)")
	d.client.holds(d.undo()+d.undo(), `"Count":1,"Afresh":1`, `"Count":2,"Afresh":2`)
	d.layoutIs(first)
}

func TestAnIncognitoTabIsNeverRecorded(t *testing.T) {
	t.Parallel()
	d := newDesktop(t)
	d.arrange("a b")
	d.allowIncognito()
	hidden := d.client.number(d.user.run("(await chrome.windows.create({url: %q, incognito: true})).tabs[0].id", d.site.url+"/?secret"), `^(\d+)$`)
	d.visitor.awaitLoading()
	d.client.holds(d.client.method("cic/adopt", args{"tabId": hidden}).text(), "incognito")
	d.client.holds(d.visitor.close(true, append(d.ids("a b"), hidden)...), `"Count":2`)
	record, err := os.ReadFile(d.recordFile())
	check(t, err)
	d.client.lacks(string(record)+d.client.method("cic/openTabs", nil).text(), "secret", fmt.Sprint(`:`, hidden, `,`))
	d.undo()
	d.layoutIs("a b | secret")
}

// allowIncognito turns the switch on the extension's page, which loads the extension again.
func (d *desktop) allowIncognito() {
	var page, attached struct{ TargetID, SessionID string }
	d.user.call("", "Target.createTarget", args{"url": "chrome://extensions"}, &page)
	d.visitor.awaitLoading()
	d.user.call("", "Target.attachToTarget", args{"targetId": page.TargetID, "flatten": true}, &attached)
	d.user.call(attached.SessionID, "Runtime.evaluate", args{"replMode": true, "expression": fmt.Sprintf(`await chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true});
await chrome.developerPrivate.updateExtensionConfiguration({extensionId: %q, incognitoAccess: true})`, extension.ID)}, nil)
	d.client.awaitHangUp()
	d.user.call("", "Target.closeTarget", args{"targetId": page.TargetID}, nil)
	d.connect()
	d.layoutIs("a b")
}
