//go:build unix

package builtin

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/host"
	"cic/session/builtin/internal/install"
)

// usersBrowser is a browser that cic did not start. The test plays its user, over a DevTools pipe.
type usersBrowser struct {
	*testing.T
	cfg      Config
	commands *os.File
	output   *os.File
	replies  *bufio.Reader
	lastID   int
	quit     func()
}

func startUsersBrowser(t *testing.T, cfg Config, userData string, flags ...string) *usersBrowser {
	theirInput, commands, inputErr := os.Pipe()
	replies, theirOutput, outputErr := os.Pipe()
	check(t, errors.Join(inputErr, outputErr))
	// --load-extension stands in for the Load unpacked button.
	if flags == nil {
		flags = []string{"--headless", "--load-extension=" + ExtensionDir(cfg)}
	}
	if !slices.Contains(flags, "--restore-last-session") {
		flags = append(flags, "about:blank")
	}
	needsBrowser(t)
	cmd := exec.Command(shared.Browser, append(flags, "--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-quic", "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup", "--remote-debugging-pipe", "--user-data-dir="+userData)...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirInput, theirOutput}, &syscall.SysProcAttr{Setpgid: true}
	check(t, errors.Join(cmd.Start(), theirInput.Close(), theirOutput.Close()))
	b := &usersBrowser{T: t, cfg: cfg, commands: commands, output: replies, replies: bufio.NewReader(replies), quit: func() {
		if cmd.ProcessState == nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
			// The browser quits when its pipe closes, which the garbage collector would do once a test is done with its user.
			_ = errors.Join(commands.Close(), replies.Close())
		}
	}}
	t.Cleanup(b.quit)
	return b
}

func (b *usersBrowser) call(session, method string, params args, result any) {
	b.Helper()
	b.lastID++
	command := args{"id": b.lastID, "method": method, "params": params}
	if session != "" {
		command["sessionId"] = session
	}
	encoded, _ := json.Marshal(command)
	_, err := b.commands.Write(append(encoded, 0))
	check(b, errors.Join(err, b.output.SetDeadline(time.Now().Add(patience))))
	for {
		raw, err := b.replies.ReadBytes(0)
		check(b, err)
		reply := struct {
			ID     int
			Result any
		}{Result: result}
		check(b, json.Unmarshal(raw[:len(raw)-1], &reply))
		if reply.ID == b.lastID {
			return
		}
	}
}

// target finds a page or a worker by the start of its URL.
func (b *usersBrowser) target(url string) string {
	b.Helper()
	var targets struct {
		TargetInfos []struct{ TargetID, URL string }
	}
	b.call("", "Target.getTargets", nil, &targets)
	for _, target := range targets.TargetInfos {
		if strings.HasPrefix(target.URL, url) {
			return target.TargetID
		}
	}
	b.Fatalf("nothing runs at %s", url)
	return ""
}

// run evaluates a script with the extension's powers, which can do all that a user can do to tabs.
func (b *usersBrowser) run(format string, values ...any) string {
	b.Helper()
	var attached struct{ SessionID string }
	var evaluated struct {
		Result struct{ Value, Description any }
	}
	b.call("", "Target.attachToTarget", args{"targetId": b.target(extension.Origin), "flatten": true}, &attached)
	b.call(attached.SessionID, "Runtime.evaluate", args{"expression": fmt.Sprintf(format, values...), "replMode": true, "awaitPromise": true}, &evaluated)
	b.call("", "Target.detachFromTarget", args{"sessionId": attached.SessionID}, nil)
	if evaluated.Result.Description != nil {
		return fmt.Sprint(evaluated.Result.Description)
	}
	return fmt.Sprint(evaluated.Result.Value)
}

func (b *usersBrowser) awaitBadge(want string) {
	b.Helper()
	eventually(b, "the badge reads "+want, func() bool { return b.run("await chrome.action.getBadgeText({})") == want })
}

func TestTheUsersOwnBrowsers(t *testing.T) {
	t.Parallel()
	cfg, s := ownBrowser(t), serve(t, map[string]string{"/": `<title>Mail</title><input id=a title=A><a href=/ target=_blank>More</a>`})
	if _, err := DialChrome(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "cic setup") || ChromeRunning(cfg) {
		t.Fatalf("before set-up: %v", err)
	}
	products := install.Known()[:2]
	for _, product := range products {
		// As its user would have, to load an extension unpacked.
		check(t, os.MkdirAll(filepath.Join(product.UserData, "Default"), 0o700))
		check(t, os.WriteFile(filepath.Join(product.UserData, "Default", "Preferences"), []byte(`{"extensions":{"ui":{"developer_mode":true}}}`), 0o600))
		check(t, os.WriteFile(filepath.Join(product.UserData, "Local State"), []byte("{}"), 0o600))
		defer os.RemoveAll(product.UserData)
	}
	check(t, Setup(cfg))
	if _, err := DialChrome(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "chrome://extensions") {
		t.Fatalf("with no browser open: %v", err)
	}

	ageExtension(t, cfg.site("chrome"))
	user := startUsersBrowser(t, cfg, products[0].UserData)
	eventually(t, "the browser connects", func() bool { return ChromeRunning(cfg) })
	expectCurrentExtension(t, cfg.site("chrome"))
	c := connect(t, DialChrome, cfg)
	c.newTab(s.url)
	user.awaitBadge("1")
	c.do("list_page_tools", nil, "chrome://flags/#enable-webmcp-testing")

	usersTabsStayTheirs(t, user, c, s.url)
	usersFileChoosersStayTheirs(t, user, c)
	c = recovers(t, user, c, cfg)
	fetchesAndClears(c, s.other)
	survivesACrash(t, user, c, s.other)
	chooseBetweenBrowsers(t, cfg, c, startUsersBrowser(t, cfg, products[1].UserData))

	if removed, err := RemoveSetup(t.Context(), cfg); err != nil || len(removed) < 2 || Registrations(cfg)[0].Registered {
		t.Errorf("removed %v, %v", removed, err)
	}
	eventually(t, "the hosts have ended", func() bool { return !ChromeRunning(cfg) })
	user.quit()
}

func usersTabsStayTheirs(t *testing.T, user *usersBrowser, c *client, url string) {
	const front = "(await chrome.tabs.query({active: true})).map(tab => tab.id).join()"
	before := user.run(front)
	c.do("tabs_close_mcp", args{"tabId": c.number(c.click("More"), `tab ID (\d+)`)})
	c.click("More")
	if now := user.run(front); now != before {
		t.Errorf("tab %s was in front, and now %s is", before, now)
	}

	const place = "{ const {windowId, index, pinned, groupId} = await chrome.tabs.get(%d); [windowId, index, pinned, groupId].join() }"
	ours := c.tab
	c.tab = c.number(user.run("(await chrome.tabs.create({url: %q, index: 0, windowId: (await chrome.windows.create({url: 'about:blank'})).id})).id", url), `(\d+)`)
	c.fails("get_page_text", nil, "not in the same group")
	before = user.run(place, c.tab)
	c.holds(c.method("cic/adopt", args{"tabId": c.tab}).text(), "Moved")
	c.do("wait_for", args{"selector": "#a"})
	user.awaitBadge("2")
	c.holds(c.method("cic/release", args{"tabId": c.tab}).text(), "back where it was")
	if now := user.run(place, c.tab); now != before {
		t.Errorf("the tab was at %s, and is at %s", before, now)
	}
	user.awaitBadge("1")

	user.run("await chrome.tabs.group({tabIds: %d, groupId: (await chrome.tabs.get(%d)).groupId})", c.tab, ours)
	c.do("get_page_text", nil, "Mail")
	user.run("await chrome.tabs.ungroup(%d)", c.tab)
	user.awaitBadge("1")
	c.fails("get_page_text", nil, "not in the same group")
	c.tab = ours
}

// A browser without a window cancels each file chooser that gets through to it, which the page can tell.
func usersFileChoosersStayTheirs(t *testing.T, user *usersBrowser, c *client) {
	c.js("var shown = false, picker = Object.assign(document.createElement('input'), {type: 'file', oncancel: () => shown = true}); history.replaceState(0, '', '/picker')")
	var attached struct{ SessionID string }
	user.call("", "Target.attachToTarget", args{"targetId": user.target(c.js("location.href")), "flatten": true}, &attached)
	eventually(t, "a chooser of the user's own gets through", func() bool {
		var evaluated struct{ Result struct{ Value bool } }
		user.call(attached.SessionID, "Runtime.evaluate", args{"expression": "shown || (picker.click(), false)", "userGesture": true}, &evaluated)
		return evaluated.Result.Value
	})
	user.call("", "Target.detachFromTarget", args{"sessionId": attached.SessionID}, nil)
	c.js("history.replaceState(0, '', '/')")
}

func recovers(t *testing.T, user *usersBrowser, c *client, cfg Config) *client {
	c.do("form_input", args{"ref": c.ref("A"), "value": "kept"})
	c.js("console.log('once')")
	user.run("await chrome.debugger.detach({tabId: %d})", c.tab)
	c.do("read_page", nil, "kept")
	c.do("read_console_messages", args{"pattern": "once"}, "Found 1 console message:")

	socket := cfg.dir().Chromes()[0]
	newer := endpoint.Version{Build: "newer", Installed: host.Version().Installed + 1}
	for what, harm := range map[string]func(){
		"stopping the worker": func() {
			user.call("", "Target.closeTarget", args{"targetId": user.target(extension.Origin)}, nil)
			c.awaitHangUp()
			user.call("", "Target.createTarget", args{"url": "about:blank"}, nil) // wakes it sooner than its alarm
		},
		"meeting a newer cic": func() {
			conn, welcome, err := cfg.dir().Connect(t.Context(), socket, endpoint.Hello{Purpose: endpoint.Retire, Version: newer})
			check(t, err)
			if !welcome.Outdated {
				t.Fatal("the host does not know that it is outdated")
			}
			conn.Close()
			c.awaitHangUp()
		},
	} {
		before, tab := hostOf(t, cfg, socket), c.tab
		harm()
		if hostOf(t, cfg, socket) == before {
			t.Errorf("%s left the same host", what)
		}
		c = connect(t, DialChrome, cfg)
		c.tab = tab
		c.is("a.value", "kept")
	}
	return c
}

func survivesACrash(t *testing.T, user *usersBrowser, c *client, url string) {
	c.newTab(url)
	c.send("tools/call", c.callParams("browser_batch", args{"continueOnError": true, "actions": []args{
		c.step("javascript_tool", args{"text": "document.title = 'Paying'; await new Promise(() => {})"}), c.step("navigate", args{"url": "reload"}),
	}}))
	eventually(t, "the script has begun", func() bool { return user.run("(await chrome.tabs.query({title: 'Paying'})).length") == "1" })
	var attached struct{ SessionID string }
	user.call("", "Target.attachToTarget", args{"targetId": user.target(url), "flatten": true}, &attached)
	_, err := fmt.Fprintf(user.commands, `{"id":0,"method":"Page.crash","sessionId":%q}`+"\x00", attached.SessionID)
	check(t, err)
	var interrupted json.RawMessage
	c.receive(&interrupted)
	c.holds(string(interrupted), "has crashed", `"cic/outcome":"unknown"`, "1 remaining")
	c.fails("get_page_text", nil, "has crashed")
	c.do("navigate", args{"url": "reload"})
	c.do("get_page_text", nil, "Mail")
}

func chooseBetweenBrowsers(t *testing.T, cfg Config, first *client, second *usersBrowser) {
	home := first.match(first.do("list_connected_browsers", nil, `"inUse":true`), `"deviceId":"(\w+)"`)
	eventually(t, "both browsers are connected", func() bool { return len(Connected(t.Context(), cfg)) == 2 })
	c := connect(t, DialChrome, cfg)
	c.fails("tabs_context_mcp", nil, "Multiple Chrome browsers are connected")
	c.fails("select_browser", args{"deviceId": "../x"}, "No connected browser")
	for range 2 {
		c.do("select_browser", args{"deviceId": home})
		c.do("tabs_context_mcp", nil, "Mail")
		c.do("switch_browser", nil)
		c.do("tabs_context_mcp", nil, "No MCP tab groups")
	}
	connect(t, DialChrome, cfg).do("tabs_context_mcp", nil, "No MCP tab groups")

	isThere := SameChrome(cfg)
	wasThere := isThere(t.Context())
	second.quit()
	c.awaitHangUp()
	eventually(t, "one browser is left", func() bool { return len(Connected(t.Context(), cfg)) == 1 })
	if !wasThere || isThere(t.Context()) {
		t.Error("one browser passes for the other")
	}
	connect(t, DialChrome, cfg).fails("tabs_context_mcp", nil, "the one selected before is not")
}
