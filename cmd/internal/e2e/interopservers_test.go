//go:build unix && peers

package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withSDK copies the programs of testdata/sdk to where Node finds the official SDK for them.
func (s *sandbox) withSDK() *sandbox {
	s.check(os.Symlink(filepath.Dir(s.peer("typescript")), s.path("node_modules")))
	s.check(os.CopyFS(s.home, os.DirFS("testdata/sdk")))
	return s
}

func (s *sandbox) node(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), s.path("bin/node"), args...)
	cmd.Env, cmd.Dir = s.env, s.home
	return cmd
}

func (s *sandbox) runNode(args ...string) string {
	s.t.Helper()
	out, err := s.node(args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", args[0], err, out)
	}
	return string(out)
}

// sdkOverHTTP starts the official SDK's server, and returns its URL.
func (s *sandbox) sdkOverHTTP() string {
	server := s.node("server.mjs", "http")
	out, _ := server.StdoutPipe()
	s.check(server.Start())
	s.t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	url, err := bufio.NewReader(out).ReadString('\n')
	s.check(err)
	return strings.TrimSpace(url)
}

// keepToLoopback is a module for a Node program that by itself would listen on every interface. Given a host, listen
// would bind only later, and some programs read their port at once.
func (s *sandbox) keepToLoopback() string {
	return s.write("loopback.cjs", `const { Server } = require("net"), { _listen2 } = Server.prototype;
		Server.prototype._listen2 = function (address, port, family, ...rest) { return _listen2.call(this, "127.0.0.1", port, 4, ...rest) }`)
}

// everythingOverHTTP starts server-everything, and returns its URL.
func (s *sandbox) everythingOverHTTP() string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	s.check(free.Close())
	server := s.node("--require", s.keepToLoopback(), s.peer(".bin/mcp-server-everything"), "streamableHttp")
	server.Env = append(server.Env, fmt.Sprint("PORT=", free.Addr().(*net.TCPAddr).Port))
	s.check(server.Start())
	s.t.Cleanup(func() { _ = server.Wait() })
	url := "http://" + free.Addr().String() + "/mcp"
	if !eventually(func() bool { return s.run("list", "--bridge-url", url).exit == 0 }) {
		s.t.Fatalf("it does not answer: %+v", s.run("list", "--bridge-url", url))
	}
	return url
}

func TestInteropResourcesPromptsAndQuestionsOverBothTransports(t *testing.T) {
	s := newSandbox(t).withSDK()
	url := s.everythingOverHTTP()
	s.run("list", "--bridge-url", url+"/typo").expect(t, 3, "", "404 Not Found. Check the URL")
	for _, flags := range [][]string{{"--bridge-url", url}, {"--bridge-cmd", s.peer(".bin/mcp-server-everything")}} {
		term := s.terminal(120, 50, flags...)
		term.see("no browser tools")
		term.press("3")
		term.see("Resources", "Prompts")
		term.press("/features.md" + enter)
		term.see("resources/read · ok", "# Everything Server - Features")
		term.press(esc + "/Dynamic Blob" + enter + "7" + enter)
		term.see("demo://resource/dynamic/blob/7", "Resource 7: This is a base64 blob")
		term.press(esc + esc + "/args-prompt" + enter + "Bonn" + enter)
		term.see("prompts/get · ok", "weather in Bonn")
		term.press(":trigger-elicitation-request" + enter)
		term.see("Please provide inputs", "hero-1 (Superman)")
		term.press("Ada" + enter)
		term.see("- Name: Ada")
		term.press(":trigger-url-elicitation url=http://localhost/consent?step=1" + enter)
		term.see("asks you to open a page", "http://localhost/consent?step=1")
		term.press("n")
		term.see("trigger-url-elicitation · ok")
		term.press(":trigger-long-running-operation duration=2 steps=2" + enter)
		term.see("50%")
		term.see("operation completed")
		term.press(":simulate-research-query topic=tea ambiguous=true" + enter)
		term.see("Gathering sources")
		term.see("interpretation")
		term.press(" " + enter)
		term.see("simulate-research-query · ok", "Research Report")
		term.press(esc + esc + "/completable" + enter + "S")
		term.see("Sales · Support")
	}
}

func TestInteropTheStatelessProtocolWithTheOfficialSDK(t *testing.T) {
	s := newSandbox(t).withSDK()
	for _, flags := range [][]string{{"--bridge-url", s.sdkOverHTTP()}, {"--bridge-cmd", "node server.mjs"}} {
		s.run(append(flags, "call", "ship-to", `{"by":"post","zip":"010","region":"süd"}`)...).expect(t, 0, `{"name":"010","next":[]}`, "")
		s.run(append(flags, "call", "greet")...).expect(t, 1, "", "elicitation")
		term := s.terminal(120, 40, flags...)
		term.see("tea-shop", "no browser tools")
		term.press("3")
		term.see("Resources")
		term.press(":greet" + enter)
		term.see("Who is there?")
		term.press("Ada" + enter)
		term.see("Hello, Ada")
		term.press(esc + "/menu" + enter)
		term.see("sencha and matcha")
		term.press("4m")
		term.see(`"io.modelcontextprotocol/protocolVersion"`)
		s.run(append(flags, "call", "crash")...).expect(t, 2, "", "")
	}
	same(t, "what the SDK's client got from cic serve", s.runNode("client.mjs", "--bridge-url", s.everythingOverHTTP()),
		"2026-07-28 cic echo The sum of 2 and 40 is 42.\n")
}

func TestInteropTheEmittedClientCompilesAndCalls(t *testing.T) {
	s := newSandbox(t).withSDK().withChromium()
	files := []string{"use.mts"}
	for file, flags := range map[string][]string{
		"shop.mts": {"--bridge-cmd", "node server.mjs"}, "everything.mts": {"--bridge-url", s.everythingOverHTTP()}, "builtin.mts": {"--bridge", "private"},
		"playwright.mts": {"--bridge-cmd", commandLine(s.playwrightCommand())}, "devtools.mts": {"--bridge-cmd", commandLine(s.devToolsCommand())},
	} {
		files = append(files, s.write(file, s.run(append(flags, "schema", "--emit", "ts")...).expect(t, 0, "export async function connect", "").stdout))
	}
	s.write("tsconfig.json", `{"files":["`+strings.Join(files, `","`)+`"],"compilerOptions":{"strict":true,"noUncheckedIndexedAccess":true,
		"exactOptionalPropertyTypes":true,"noUnusedLocals":true,"erasableSyntaxOnly":true,"module":"nodenext","target":"es2022","types":[]}}`)
	s.runNode(s.peer("typescript/bin/tsc"))
	same(t, "what the script printed", s.runNode("use.mjs"), "010,box 7 tool_error\nunknown_outcome transport\nThe sum of 2 and 40 is 42.\ntransport\n")
}
