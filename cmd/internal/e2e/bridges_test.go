//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// offer replaces the scripted bridge's tools with bare names, and makes it a custom bridge from the config.
func (s *sandbox) offer(b *scripted, names string) {
	var tools []string
	for name := range strings.FieldsSeq(names) {
		tools = append(tools, fmt.Sprintf(`{"name":%q}`, name))
	}
	b.locked(func() { b.tools = strings.Join(tools, ",") })
	wrapper := fmt.Sprintf(`echo "id=$AUTOPILOT_CLIENT_ID $EXTRA" >&2; exec relay %s`, s.path("scripted.sock"))
	s.write("cic/config.toml", fmt.Sprintf("[bridges.other]\ncommand = ['sh', '-c', %q]\nenv = { EXTRA = 'from config' }\n", wrapper))
	s.setenv("CIC_BRIDGE=other")
}

func TestAutopilotDialect(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.offer(b, "tabs_context tabs_create tabs_close navigate read_page form_input computer javascript")
	s.setenv("CIC_ADOPT_POLL_MS=20")
	b.on("tabs_context", func(r *request) {
		if strings.Contains(string(r.Params.Arguments), "createIfEmpty") {
			b.setTabs(scriptedTab{1, "", "about:blank"})
		}
		tabs, _ := json.Marshal(append([]scriptedTab{}, b.group()...))
		r.text(fmt.Sprintf(`{"ok":true,"effects":"none","tabGroupId":5,"tabs":%s}`, tabs))
	})
	b.on("read_page", func(r *request) {
		r.text("url: https://shop.example/\ntitle: Cart\n\nbutton \"Go\" [ref_12]", "[ok=true effects=none id=7]")
	})
	term := s.cockpit(100, 30)
	term.press("a")
	term.see("anchor")
	b.setTabs(b.group()[0], scriptedTab{2, "Cart", "https://shop.example/"})
	term.see("Adopted “Cart”")
	term.press("2")
	term.see("▸[Go]")
	term.press(enter)
	term.see("Clicked “Go”")
	term.press("4")
	term.see("id=cic from config")
	same(t, "the probe", b.received("javascript")[0], `{"code":"document.readyState","tabId":2}`)
	same(t, "the click", b.received("computer")[0], `{"action":"left_click","ref":"ref_12","tabId":2}`)
}

func TestExtensionUseDialectAndSwitchingBridge(t *testing.T) {
	s, b := scriptedSandbox(t)
	var claudeTools string
	b.locked(func() { claudeTools = b.tools })
	s.offer(b, "browser_status")
	b.on("browser_status", func(r *request) {
		b.addTool(`{"name":"tabs_list"},{"name":"tabs_open"},{"name":"dom_snapshot"},{"name":"dom_click"},{"name":"dom_fill"}`)
		r.text("connected")
	})
	b.on("tabs_list", func(r *request) {
		r.text(`{"tabs":[{"id":41,"windowId":1,"url":"https://shop.example/","title":"Cart","active":true,"status":"complete"}]}`)
	})
	b.on("dom_snapshot", func(r *request) { r.text(`- textbox "Name" [ref=e3]` + "\n" + `- button "Go" [ref=e12]`) })
	term := s.terminal(120, 30)
	term.see("All its tabs (1)", "▸ Cart")
	term.press("a")
	term.see("this bridge has no tab group")
	term.press("2")
	term.see("Name [")
	term.press(enter + "Ada" + enter)
	term.see("✓ Set")
	term.press("!")
	term.see("this bridge has no tool for that")
	same(t, "the fill", b.received("dom_fill")[0], `{"locator":{"ref":"e3"},"target":{"tab":41},"value":"Ada"}`)

	b.locked(func() { b.tools = claudeTools })
	term.press("1B")
	term.see("Switch bridge", "no browser is connected through cic's extension")
	term.press("claude" + enter)
	term.see("● claude", "No tabs in the group")
}

func TestCockpitPicksAmongBrowsers(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.addTool(`{"name":"list_connected_browsers"},{"name":"select_browser"}`)
	b.on("list_connected_browsers", func(r *request) {
		r.text(`[{"deviceId":"dev-1","name":"Browser 1","inUse":true},{"deviceId":"dev-2","name":"Browser 2"}]` + "\nAsk the user which one to use.")
	})
	term := s.cockpit(100, 30)
	term.press("W")
	term.see("Choose a browser", "Browser 2")
	term.press(down + enter)
	term.see("Now driving Browser 2")
	same(t, "the choice", b.received("select_browser")[0], `{"deviceId":"dev-2"}`)
}

func TestAnyServerWorksByCommand(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.offer(b, "echo")
	term := s.terminal(100, 30, "--bridge-cmd", "relay '"+s.path("scripted.sock")+"'")
	term.see("● relay", "has no browser")
	term.press("3:echo x=1" + enter)
	term.see("Tools (1)", `echo got {"x":1}`)
}

func (s *sandbox) files() (paths []string) {
	s.check(filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

func TestDoctorTellsClaudesFailuresApart(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.run("doctor").expect(t, 0, "reaches a browser", "")

	b.on("tabs_context_mcp", func(r *request) { r.text("Browser extension is not connected.") })
	hosts := ".config/google-chrome/NativeMessagingHosts/"
	s.write(".config/google-chrome/Local State", "{}")
	s.write(".config/BraveSoftware/Brave-Browser/Local State", "{}")
	s.write(hosts+"com.anthropic.claude_browser_extension.json", "{}")
	s.write(hosts+"com.anthropic.claude_code_browser_extension.json",
		fmt.Sprintf(`{"path":%q}`, s.write("wrapper", "#!/bin/sh\nexec \"/gone/versions/2.0.1\" --chrome-native-host\n")))
	sockets := s.path("claude-mcp-browser-bridge-" + filepath.Base(s.home))
	s.check(os.Mkdir(sockets, 0o700))
	for _, name := range []string{"dead.sock", "live.sock"} {
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(sockets, name)})
		s.check(err)
		listener.SetUnlinkOnClose(false)
		t.Cleanup(func() { _ = listener.Close() })
		if name == "dead.sock" {
			s.check(listener.Close())
		}
	}
	before := s.files()
	out := s.run("doctor")
	for _, cause := range []string{
		"✗ claude (chosen)", "/gone/versions/2.0.1, which no longer exists", "Claude Desktop", "host for Brave: this browser has no manifest",
		"dead.sock was left by a host that has died", "live.sock is live", "cloud relay",
	} {
		out.expect(t, 1, cause, "")
	}
	var report struct {
		OK     bool
		Checks []struct{ Name, Status, Fix string }
	}
	s.check(json.Unmarshal([]byte(s.run("doctor", "--json").stdout), &report))
	for _, check := range report.Checks {
		if report.OK || (check.Status == "failed" || check.Status == "warning") && check.Fix == "" {
			t.Errorf("ok is %v, with %+v", report.OK, check)
		}
	}
	if after := s.files(); !slices.Equal(before, after) || slices.Contains(after, s.path("cic")) {
		t.Errorf("the doctor left %q", after)
	}
}

func TestDoctorOnOtherBridges(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.run("doctor", "--bridge", "chrome").expect(t, 1, "Run `cic setup`", "")
	s.run("doctor", "--bridge", "private").expect(t, 1, "CIC_BROWSER", "")
	s.run("doctor", "--bridge-cmd", "sh -c 'exit 3'").expect(t, 1, "exit status 3", "")
	s.withChromium().run("doctor").expect(t, 0, "The private bridge can work.", "")
	s.write("cic/config.toml", "brige = 'x'")
	s.run("doctor").expect(t, 1, `line 1: unknown key "brige"`, "")
}
