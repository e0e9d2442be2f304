//go:build unix && peers

package e2e

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func (s *sandbox) claudeCode() string {
	s.setenv("DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	architecture := map[string]string{"amd64": "x64", "arm64": "arm64"}[runtime.GOARCH]
	return s.peer(fmt.Sprintf("@anthropic-ai/claude-code-%s-%s/claude", runtime.GOOS, architecture))
}

func (s *sandbox) olderClaudeCode() string {
	s.setenv("DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	return s.peer("claude-code-2.0/cli.js")
}

// standInForTheExtension starts a real native host, and answers each of its requests with the tool and its arguments.
func (s *sandbox) standInForTheExtension(claude string, echoIDs bool) {
	s.t.Helper()
	host := exec.Command(claude, "--chrome-native-host")
	host.Env, host.Dir = s.env, s.home
	toHost, _ := host.StdinPipe()
	fromHost, _ := host.StdoutPipe()
	s.check(host.Start())
	s.t.Cleanup(func() {
		_ = host.Process.Kill()
		_ = host.Wait()
		_ = os.RemoveAll("/tmp/claude-mcp-browser-bridge-" + filepath.Base(s.home))
	})
	go func() {
		for {
			var size uint32
			var message struct {
				Type   string
				Params struct {
					Tool  string
					Args  json.RawMessage
					UseID string `json:"tool_use_id"`
				}
			}
			if binary.Read(fromHost, binary.LittleEndian, &size) != nil {
				return
			}
			payload, _ := io.ReadAll(io.LimitReader(fromHost, int64(size)))
			_ = json.Unmarshal(payload, &message)
			if message.Type != "tool_request" {
				continue
			}
			if !echoIDs {
				message.Params.UseID = ""
			}
			reply := fmt.Sprintf(`{"type":"tool_response","tool_use_id":%q,"result":{"content":%s}}`,
				message.Params.UseID, textParts(fmt.Sprintf("%s got %s", message.Params.Tool, message.Params.Args)))
			_, _ = toHost.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(reply))), reply...))
		}
	}()
	if !eventually(func() bool { return s.run("list", "--bridge", "socket").exit == 0 }) {
		s.t.Fatalf("the host made no socket: %+v", s.run("list", "--bridge", "socket"))
	}
}

func TestInteropClaudeCodeListsAndSaysNotConnected(t *testing.T) {
	s := newSandbox(t)
	s.setenv("CIC_CLAUDE_BIN=" + s.claudeCode())
	s.run("list").expect(t, 0, "- tabs_context_mcp :: ", "")
	term := s.terminal(100, 30)
	s.run("call", "tabs_context_mcp").expect(t, 1, "not connected", "cic doctor")
	term.see("✗ claude · not connected")
	s.run("doctor").expect(t, 1, "✗ claude (chosen): the Claude browser extension is not connected", "")
}

func TestInteropNativeHostWithTwoClients(t *testing.T) {
	for _, echoIDs := range []bool{true, false} {
		s := newSandbox(t)
		s.standInForTheExtension(s.claudeCode(), echoIDs)
		s.setenv("CIC_BRIDGE=socket")
		term := s.terminal(120, 30, "shell")
		term.see("cic>")
		term.press(`find {"query":"first"}` + enter)
		term.see(`find got {"query":"first"}`)
		s.run("call", "find", `{"query":"other"}`).expect(t, 0, `find got {"query":"other"}`, "")
		if !echoIDs {
			term.see("another client shares")
		}
		term.press(`find {"query":"second"}` + enter)
		if echoIDs {
			term.see(`find got {"query":"second"}`)
		} else {
			same(t, "the exit code on a shared socket", term.wait(), 2)
		}
		same(t, "another client's answer on screen", strings.Contains(term.screen(), "other\"}"), false)
	}
}

func TestInteropWholeChainThroughAnOlderClaudeCode(t *testing.T) {
	s := newSandbox(t)
	s.standInForTheExtension(s.olderClaudeCode(), false)
	s.setenv("CIC_CLAUDE_BIN=" + s.olderClaudeCode())
	for _, bridge := range []string{"claude", "socket"} {
		s.run("call", "--bridge", bridge, "get_page_text", `{"tabId":5}`).expect(t, 0, `get_page_text got {"tabId":5}`, "")
	}
}

func commandLine(words []string) string { return "'" + strings.Join(words, "' '") + "'" }

func TestInteropOtherBrowsersCompleteTheFormTask(t *testing.T) {
	for name, command := range map[string]func(*sandbox) []string{"playwright": (*sandbox).playwrightCommand, "devtools": (*sandbox).devToolsCommand} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).withChromium()
			shop := s.shop()
			term := s.terminal(110, 30, "--bridge-cmd", commandLine(command(s)))
			term.see("All its tabs (1)")
			term.openPage(shop.url("/order"), "Order form")
			term.press("2")
			term.orderTea(shop)

			term.press("e" + shop.url("/stock") + enter)
			term.see("Empty the shelf")
			term.actOn("empty")
			term.see("Really empty the shelf?")
			term.press("y")
			shop.receives("POST shop.localhost/api/clear sure=yes")
			term.see("Accepted the dialog")
			term.press("n")
			term.see("/api/clear")
			term.press("nt")
			term.see("Check stock Empty the shelf")
			term.press("p")
			term.see("▀▀▀▀")
			term.press("x")
			term.see("Closed Stock")
			s.run("with-tab", "--bridge-cmd", commandLine(command(s)), shop.url("/guide"), map[string]string{
				"playwright": "browser_snapshot", "devtools": "take_snapshot",
			}[name]).expect(t, 0, "Green tea likes", "")
		})
	}
}

func TestInteropServerEverything(t *testing.T) {
	s := newSandbox(t)
	command := s.peer(".bin/mcp-server-everything")
	s.run("call", "--bridge-cmd", command, "get-sum", "a=2", "b=40").expect(t, 0, "42", "")
	term := s.terminal(120, 40, "--bridge-cmd", command)
	term.see("no browser tools")
	term.press("3/structured" + enter + "c" + enter)
	term.see("get-structured-content · ok", "Structured content")
	term.press(":get-resource-links count=2" + enter)
	term.see("→ ", "demo://resource")
	term.press(":get-tiny-image" + enter)
	term.see("image 1 of 1")
}
