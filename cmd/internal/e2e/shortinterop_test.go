//go:build unix && peers

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestInteropAnExportedPlaywrightTestRepeatsTheSession(t *testing.T) {
	s, arrives := exportedSession(t)
	s.check(os.Symlink(s.peer(""), s.path("node_modules")))
	s.write("playwright.config.js", fmt.Sprintf(`export default {testMatch: "form.spec.js", use: {launchOptions: {executablePath: %q, args: ["%s"]}}}`,
		s.browserPath(), strings.Join(quietBrowserFlags(), `","`)))
	s.setenv("PASSWORD=hunter2 '$x")
	if out, err := s.runProgram(s.peer("@playwright/test/cli.js"), "test"); err != nil || !strings.Contains(out, "1 passed") {
		t.Fatalf("%v\n%s", err, out)
	}
	arrives()
}

// debuggableBrowser outlasts the servers that each command starts. It returns the address of its debugger.
func (s *sandbox) debuggableBrowser() string {
	cmd := exec.Command(s.browserPath(), append(quietBrowserFlags(), "--headless", "--remote-debugging-port=0", "--user-data-dir="+s.path("profile"), "about:blank")...)
	cmd.Env, cmd.SysProcAttr = s.env, &syscall.SysProcAttr{Setpgid: true}
	s.check(cmd.Start())
	s.t.Cleanup(func() { _, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() })
	var active []byte
	if !eventually(func() bool { active, _ = os.ReadFile(s.path("profile/DevToolsActivePort")); return len(active) > 0 }) {
		s.t.Fatal("the browser opened no port")
	}
	return "http://127.0.0.1:" + strings.Fields(string(active))[0]
}

func TestInteropShortCommandsOnOtherBrowsers(t *testing.T) {
	for name, words := range map[string][]string{
		"playwright-mcp": {"--timeout-settle", "0", "--cdp-endpoint"}, "chrome-devtools-mcp": {"--no-usage-statistics", "--no-performance-crux", "--browserUrl"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).withChromium()
			shop := s.shop()
			s.setenv("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CIC_BRIDGE=peer")
			s.write("cic/config.toml", fmt.Sprintf("[bridges.peer]\ncommand = [%q, '%s', %q]\n", s.peer(".bin/"+name), strings.Join(words, "', '"), s.debuggableBrowser()))
			s.write("art.txt", "leaf")
			s.does("The current tab is", "open", shop.url("/order"))
			s.does("Label text", "fill", "#label", "-5 tins")
			s.run("click", "nav a").expect(t, 1, "", "4 elements match").expect(t, 1, "", `link "Stock" [`)
			s.does("Blend", "select", "Blend", "oolong")
			s.does("Gift wrap", "check", "Gift wrap")
			s.does("already", "check", "Gift wrap")
			s.does("Artwork", "upload", "Artwork", "art.txt")
			s.does("Place order", "click", "Place order")
			shop.receives("POST shop.localhost/thanks artwork=art.txt:leaf blend=ool label=-5 tins wrap=on")
			s.does("Your tin will read: -5 tins", "read")
			s.does(`link "Order" [`, "outline", "-i")
			s.does("Closed", "close")
			s.run("click", "Order").expect(t, 1, "", "no current tab")

			s.write("cic/config.toml", s.read("cic/config.toml")+"[secrets.KEY]\ncommand = ['sh', '-c', 'echo c0rrect-h0rse']\nsites = ['shop.localhost']\n")
			agent := s.asAgent("CLAUDECODE=1")
			agent.does("The current tab is", "open", shop.url("/login"))
			agent.does("Wrote", "screenshot", "before.png")
			agent.run("fill", "Password", "guess").expect(t, 1, "", "allow_sensitive_fields")
			agent.does("Username", "fill", "Username", "--secret", "KEY")
			s.does("{{secret:KEY}}", "eval", "document.forms[0].user.value")
			s.run("screenshot", "after.png").expect(t, 1, "", "left out: secret KEY was typed")
		})
	}
}
