package builtin

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/syndtr/goleveldb/leveldb"
	"github.com/syndtr/goleveldb/leveldb/util"

	"cic/session/builtin/internal/install"
	"cic/session/opentabs"
)

// desktop is a user's browser under a window manager, with a person at the cockpit and the client to which they hand
// tabs. Its tabs go by the queries of their URLs.
type desktop struct {
	*testing.T
	visitor           visitor
	client            *client
	user              *usersBrowser
	site              *site
	cfg               Config
	userData, display string
	flags             []string
}

func newDesktop(t *testing.T, flags ...string) *desktop {
	d := &desktop{T: t, cfg: ownBrowser(t), userData: t.TempDir(), site: serve(t, map[string]string{"/": "<title>Page</title><input id=field><video id=film></video>"})}
	files := d.cfg.site("chrome")
	d.display = startDisplay(t)
	check(t, errors.Join(d.cfg.dir().Prepare(), files.Write(), files.Register(install.Browser{Name: "Chromium", UserData: d.userData})))
	// Without a window manager no window is minimised, and none keeps the keyboard.
	ready := filepath.Join(t.TempDir(), "ready")
	d.launch("openbox", "--startup", "touch "+ready)
	eventually(t, "the window manager runs", func() bool { return os.Remove(ready) == nil })
	d.flags = append(flags, "--ozone-platform=x11", "--display="+d.display, "--password-store=basic", "--load-extension="+ExtensionDir(d.cfg))
	d.start()
	return d
}

func (d *desktop) launch(program string, arguments ...string) {
	cmd := exec.Command(program, arguments...)
	cmd.Env = append(os.Environ(), "DISPLAY="+d.display)
	check(d, cmd.Start())
	d.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

func (d *desktop) start(flags ...string) {
	d.user = startUsersBrowser(d.T, d.cfg, d.userData, slices.Concat(d.flags, flags)...)
	d.connect()
}

func (d *desktop) connect() {
	eventually(d, "the browser connects", func() bool { return len(Connected(d.Context(), d.cfg)) == 1 })
	d.client = connect(d.T, DialChrome, d.cfg)
	d.visitor = d.user.visit(d.client, "")
}

func (d *desktop) killHost() {
	check(d, syscall.Kill(hostOf(d.T, d.cfg, Hosts(d.cfg)[0]), syscall.SIGKILL))
	_, _ = io.Copy(io.Discard, d.client.conn)
	d.connect()
}

// killBrowser starts it again with its last saved session, as its user would by pressing Restore.
func (d *desktop) killBrowser() {
	d.user.quit()
	_, _ = io.Copy(io.Discard, d.client.conn)
	check(d, os.WriteFile(filepath.Join(d.userData, "Default", "Preferences"), []byte(`{"profile":{"exit_type":"Normal"}}`), 0o600))
	d.start("--restore-last-session", "--hide-crash-restore-bubble")
}

// arrange replaces all windows with those of a layout.
func (d *desktop) arrange(layout string) {
	d.Helper()
	outcome := d.user.run(`{ const before = await chrome.windows.getAll();
for (const strip of %q.split(" | ")) {
  const tabs = strip.split(" ").map(text => text.match(/^(\^?)(\w+)(?:\((\w+)(-?)\))?$/)), groups = {};
  const made = await chrome.windows.create({url: tabs.map(tab => %q + tab[2])});
  for (const [i, [, pinned, , title, collapsed]] of tabs.entries()) {
    const tabIds = made.tabs[i].id;
    if (pinned) await chrome.tabs.update(tabIds, {pinned: true});
    if (!title) continue;
    groups[title] = await chrome.tabs.group(groups[title] ? {tabIds, groupId: groups[title]} : {tabIds, createProperties: {windowId: made.id}});
    await chrome.tabGroups.update(groups[title], {title, color: "red", collapsed: !!collapsed});
  }
}
for (const {id} of before) await chrome.tabs.remove((await chrome.tabs.query({windowId: id})).map(tab => tab.id)); "done" }`, layout, d.site.url+"/?")
	d.client.holds(outcome, "done")
	d.visitor.awaitLoading()
	d.layoutIs(layout)
}

// layout asks the browser itself. It writes ^ for a pin, and a group's title, with - if that is collapsed.
func (d *desktop) layout() string {
	return d.user.run(`{ const groups = await chrome.tabGroups.query({});
(await chrome.windows.getAll({populate: true})).map(({state, type, tabs}) => (state === "minimized" ? "minimised " : "") + (type === "popup" ? "popup " : "") + tabs.map(tab => {
  const group = groups.find(({id}) => id === tab.groupId), url = tab.url || tab.pendingUrl;
  return (tab.pinned ? "^" : "") + (url.split("?")[1] ?? url) + (group ? "(" + group.title + (group.collapsed ? "-" : "") + ")" : "");
}).join(" ")).join(" | ") }`)
}

func sortedWindows(layout string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(layout, " | ")), " | ")
}

func (d *desktop) becomes(what, want string, now func() string) {
	d.Helper()
	got := ""
	defer func() {
		if got != want {
			d.Log("it is", got)
		}
	}()
	eventually(d, what+" is "+want, func() bool {
		got = now()
		return got == want
	})
}

func (d *desktop) layoutIs(want string) {
	d.Helper()
	d.becomes("the layout", sortedWindows(want), func() string { return sortedWindows(d.layout()) })
}

func nameOf(url string) string {
	_, name, _ := strings.Cut(url, "?")
	return name
}

func (d *desktop) tabs() (tabs []opentabs.Tab) {
	for _, window := range d.visitor.list().Windows {
		tabs = append(tabs, window.Tabs...)
	}
	return tabs
}

func (d *desktop) tab(name string) opentabs.Tab {
	d.Helper()
	tabs := d.tabs()
	at := slices.IndexFunc(tabs, func(tab opentabs.Tab) bool { return nameOf(tab.URL) == name })
	if at < 0 {
		d.Fatalf("%s is not among %s", name, d.layout())
	}
	return tabs[at]
}

func (d *desktop) ids(names string) (ids []int) {
	d.Helper()
	for name := range strings.FieldsSeq(names) {
		ids = append(ids, int(d.tab(name).ID))
	}
	return ids
}

func (d *desktop) id(name string) int { return d.ids(name)[0] }

func (d *desktop) change(action, names string, more args) string {
	d.Helper()
	all := args{"action": action, "tabIds": d.ids(names)}
	maps.Copy(all, more)
	return d.visitor.ask("cic/changeTabs", all)
}

func (d *desktop) close(names string) string {
	d.Helper()
	return d.visitor.close(false, d.ids(names)...)
}

// undo is what U does.
func (d *desktop) undo() string {
	d.Helper()
	return d.visitor.ask("cic/undoClosing", args{"id": d.visitor.list().Undo.ID})
}

// saved reads the browser's store of saved groups, which no extension can see. It gives each group's tabs by its id.
func (d *desktop) saved() map[string]string {
	// The browser has the store locked, and may be writing to it, so a copy can be unreadable.
	copied, err := os.MkdirTemp(d.cfg.StateDir, "")
	check(d, err)
	defer os.RemoveAll(copied)
	_ = os.CopyFS(copied, os.DirFS(filepath.Join(d.userData, "Default", "Sync Data", "LevelDB")))
	store, err := leveldb.OpenFile(copied, nil)
	if err != nil {
		return nil
	}
	defer store.Close()
	ids, page, tabs := regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), regexp.MustCompile(`/\?(\w+)`), map[string][]string{}
	entries := store.NewIterator(util.BytesPrefix([]byte("saved_tab_group-dt-")), nil)
	defer entries.Release()
	kept := map[string]bool{}
	for entries.Next() {
		kept[string(ids.Find(entries.Key()))] = true
		// A tab's entry has its own id, its group's id and its URL.
		if name := page.FindSubmatch(entries.Value()); name != nil {
			group := string(ids.FindAll(entries.Value(), 2)[1])
			tabs[group] = append(tabs[group], string(name[1]))
		}
	}
	groups := map[string]string{}
	for id, names := range tabs {
		if kept[id] { // the tabs of a deleted group can stay behind
			groups[id] = strings.Join(slices.Sorted(slices.Values(names)), " ")
		}
	}
	return groups
}

// savedAre waits until the saved groups hold these tabs, and returns them with their ids.
func (d *desktop) savedAre(want string) (groups map[string]string) {
	d.Helper()
	d.becomes("what is saved", sortedWindows(want), func() string {
		groups = d.saved()
		return sortedWindows(strings.Join(slices.Collect(maps.Values(groups)), " | "))
	})
	return groups
}

// stillSaved waits until the saved groups are the very same, and no copies of them.
func (d *desktop) stillSaved(groups map[string]string) {
	d.Helper()
	d.becomes("what is saved", fmt.Sprint(groups), func() string { return fmt.Sprint(d.saved()) })
}

func (d *desktop) recordFile() string {
	return filepath.Join(d.cfg.StateDir, "undo", d.visitor.list().Device+".json")
}
