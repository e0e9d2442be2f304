package builtin

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"cic/session/builtin/internal/install"
)

// startDisplay runs an X server of the test's own, and returns its name.
func startDisplay(t *testing.T) string {
	needsBrowser(t)
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp")
	out, err := server.StdoutPipe()
	check(t, errors.Join(err, server.Start()))
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return ":" + strings.TrimSpace(number)
}

// passwordManager writes an extension that, like the real ones, puts a frame of its own beside each field that is used.
func passwordManager(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"manifest.json": `{"manifest_version": 3, "name": "Keyring", "version": "1",
"content_scripts": [{"matches": ["http://127.0.0.1/*"], "js": ["offer.js"]}],
"web_accessible_resources": [{"resources": ["menu.html"], "matches": ["http://127.0.0.1/*"]}]}`,
		"offer.js": `addEventListener("focusin", ({target}) => {
if (!target.matches("[autocomplete]") || target.offered) return;
target.offered = true;
const holder = document.body.appendChild(document.createElement("div"));
holder.attachShadow({mode: "closed"}).append(Object.assign(document.createElement("iframe"),
{src: chrome.runtime.getURL("menu.html"), onload: function () { this.onload = null; fetch("/offered", {method: "POST", body: target.name}) }}));
})`,
		"menu.html": "Saved logins",
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func TestABrowserWithAWindow(t *testing.T) {
	t.Parallel()
	cfg, profile := ownBrowser(t), install.Browser{Name: "Chromium", UserData: t.TempDir()}
	files := cfg.site("chrome")
	check(t, errors.Join(cfg.dir().Prepare(), files.Write(), files.Register(profile)))
	user := startUsersBrowser(t, cfg, profile.UserData,
		"--ozone-platform=x11", "--display="+startDisplay(t), "--password-store=basic", "--load-extension="+ExtensionDir(cfg)+","+passwordManager(t))
	eventually(t, "the browser connects", func() bool { return ChromeRunning(cfg) })
	s := serve(t, map[string]string{
		"/":      `<title>Sign in</title><form method=post action=/done><input name=user title=User autocomplete=username><input name=code title=Code autocomplete=one-time-code><button>Go</button></form>`,
		"/done":  "Welcome",
		"/print": `<button onclick="print()">Print</button>`,
	})
	for name, test := range map[string]func(*usersBrowser, *client, *site){
		"a password manager's frame": signsInBesideAPasswordManager,
		"printing":                   saysThatThePrintDialogIsOpen,
		"a split view":               adoptsOneHalfOfASplitView,
		"a popup":                    adoptsAPopupAndPutsItBack,
		"a discarded tab":            followsADiscardedTab,
		"undoing a closing":          undoesAClosing,
		"unsaved work":               keepsUnsavedWork,
		"arranging tabs":             arrangesTabs,
		"searching all tabs":         searchesAllTabs,
	} {
		t.Run(name, func(t *testing.T) {
			cfg.Group = name
			test(user, connect(t, DialChrome, cfg), s)
		})
	}
}

func signsInBesideAPasswordManager(_ *usersBrowser, c *client, s *site) {
	c.newTab(s.url)
	user, code, submit := c.ref("User"), c.ref("Code"), c.ref("Go")
	for ref, name := range map[string]string{user: "user", code: "code"} {
		c.try("computer", args{"action": "left_click", "ref": ref}) // the frame may come before the browser has confirmed the click
		eventually(c, "the frame has come", func() bool { return strings.Contains(s.posted(), name) })
		c.do("computer", args{"action": "type", "text": "my-" + name}, "cic emptied that frame")
	}
	c.do("computer", args{"action": "left_click", "ref": submit}, "/done")
	c.holds(s.posted(), "user=my-user&code=my-code")
}

func saysThatThePrintDialogIsOpen(_ *usersBrowser, c *client, s *site) {
	c.newTab(s.url + "/print")
	c.do("save_pdf", nil)
	c.click("Print", "print dialog")
	c.fails("get_page_text", nil, "print dialog")
	c.do("navigate", args{"url": s.url + "/done"})
	c.do("get_page_text", nil, "Welcome")
}

func adoptsOneHalfOfASplitView(user *usersBrowser, c *client, s *site) {
	half := c.number(user.run(`{ const [one, other] = [await chrome.tabs.create({url: %[1]q}), await chrome.tabs.create({url: %[1]q})];
await chrome.tabs.createSplit([one.id, other.id]); one.id }`, s.url+"/done"), `^(\d+)$`)
	c.holds(c.method("cic/adopt", args{"tabId": half}).text(), "Moved")
	if tabs := c.tabs(); len(tabs) != 1 || tabs[0] != half {
		c.Errorf("adopting %d gave the group %v", half, tabs)
	}
}

func adoptsAPopupAndPutsItBack(user *usersBrowser, c *client, s *site) {
	c.tab = c.number(user.run("(await chrome.windows.create({url: %q, type: 'popup'})).tabs[0].id", s.url+"/done"), `^(\d+)$`)
	c.holds(c.method("cic/adopt", args{"tabId": c.tab}).text(), "Moved")
	c.do("wait_for", args{"text": "Welcome"})
	c.holds(c.method("cic/release", args{"tabId": c.tab}).text(), "back where it was")
	c.holds(user.run("(await chrome.windows.get((await chrome.tabs.get(%d)).windowId)).type", c.tab), "popup")
}

func followsADiscardedTab(user *usersBrowser, c *client, s *site) {
	before := c.number(user.run("(await chrome.tabs.create({url: %q, pinned: true, active: false})).id", s.url+"/done"), `^(\d+)$`)
	eventually(c, "the tab has loaded", func() bool { return user.run("(await chrome.tabs.get(%d)).status", before) == "complete" })
	c.method("cic/adopt", args{"tabId": before})
	c.tabs()
	c.holds(user.run("(await chrome.tabs.get(%d)).autoDiscardable", before), "false")
	c.tab = c.number(user.run("(await chrome.tabs.discard(%d)).id", before), `^(\d+)$`)
	if c.tab != before { // newer browsers keep the id
		eventually(c, "the new id is told", func() bool {
			return strings.Contains(c.try("get_page_text", args{"tabId": before}).text(), fmt.Sprint("it is now tab ", c.tab))
		})
	}
	c.do("wait_for", args{"text": "Welcome"})
	c.holds(c.method("cic/release", args{"tabId": c.tab}).text(), "back where it was")
	c.holds(user.run("(await chrome.tabs.get(%d)).pinned", c.tab), "true")
}
