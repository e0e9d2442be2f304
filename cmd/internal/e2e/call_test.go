//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// scriptedSandbox starts a parallel test.
func scriptedSandbox(t *testing.T) (*sandbox, *scripted) {
	t.Parallel()
	s := newSandbox(t)
	return s, s.withScriptedBridge()
}

// expect checks the exit code, and that each stream contains a text.
func (o output) expect(t testing.TB, exit int, stdout, stderr string) output {
	t.Helper()
	if o.exit != exit || !strings.Contains(o.stdout, stdout) || !strings.Contains(o.stderr, stderr) {
		t.Errorf("want exit %d, stdout with %q, stderr with %q\ngot exit %d\nstdout: %.2000s\nstderr: %.2000s",
			exit, stdout, stderr, o.exit, o.stdout, o.stderr)
	}
	return o
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// bothWays runs a failing command with and without --json, which must exit alike.
func (s *sandbox) bothWays(exit int, message string, args ...string) {
	s.t.Helper()
	s.run(args...).expect(s.t, exit, "", "cic: ").expect(s.t, exit, "", message)
	kind := map[int]string{1: "tool_error", 2: "unknown_outcome", 3: "transport", 64: "usage"}[exit]
	out := s.run(append(slices.Clone(args), "--json")...)
	out.expect(s.t, exit, fmt.Sprintf(`{"error":true,"kind":%q,"exit":%d,"message":"`, kind, exit), "")
	if strings.Count(out.stdout, "\n") != 1 || !json.Valid([]byte(out.stdout)) {
		s.t.Errorf("%q: stdout is not one line of JSON: %s", args, out.stdout)
	}
}

// methods lists what the bridge has been sent, with a tool's name in place of tools/call.
func (b *scripted) methods() string {
	var names []string
	b.locked(func() {
		for _, r := range b.requests {
			names = append(names, strings.Replace(r.Method, "tools/call", r.Params.Name, 1))
		}
	})
	return strings.Join(names, " ")
}

func (s *sandbox) awaitCalls(b *scripted, tool string, count int) {
	s.t.Helper()
	if !eventually(func() bool { return len(b.received(tool)) >= count }) {
		s.t.Fatalf("%s was not called %d times: %s", tool, count, b.methods())
	}
}

func (s *sandbox) checkReaped(b *scripted) {
	s.t.Helper()
	for _, pid := range b.children() {
		if syscall.Kill(pid, 0) == nil {
			s.t.Errorf("the bridge's process %d is still there", pid)
		}
	}
}

// piped is a running cic whose stdin stays open.
type piped struct {
	*sandbox
	cmd    *exec.Cmd
	in     io.WriteCloser
	stdout io.ReadCloser
	lines  *bufio.Reader
	stderr strings.Builder
}

func (s *sandbox) pipe(args ...string) *piped { return s.pipeFrom(s.command(args...)) }

func (s *sandbox) pipeFrom(cmd *exec.Cmd) *piped {
	s.t.Helper()
	p := &piped{sandbox: s, cmd: cmd}
	var err error
	p.in, err = p.cmd.StdinPipe()
	s.check(err)
	p.stdout, err = p.cmd.StdoutPipe()
	s.check(err)
	p.lines, p.cmd.Stderr = bufio.NewReader(p.stdout), &p.stderr
	s.check(p.cmd.Start())
	return p
}

func (p *piped) send(text string) {
	p.t.Helper()
	_, err := io.WriteString(p.in, text)
	p.check(err)
}

// until reads up to the first line that contains text, and returns what it read.
func (p *piped) until(text string) (read string) {
	p.t.Helper()
	for !strings.Contains(read, text) {
		line, err := p.lines.ReadString('\n')
		read += line
		if err != nil {
			p.t.Fatalf("the output ended without %q:\n%s", text, read)
		}
	}
	return read
}

// end waits for the exit, and returns the output not yet read.
func (p *piped) end() output {
	rest, _ := io.ReadAll(p.lines)
	_ = p.cmd.Wait()
	return output{string(rest), p.stderr.String(), p.cmd.ProcessState.ExitCode()}
}

func TestListPrintsALineATool(t *testing.T) {
	s, b := scriptedSandbox(t)
	tools := `{"name":"a","description":"First.\nSecond."},{"name":"b","description":"` + strings.Repeat("é", 90) + `"},{"name":"c"}`
	b.locked(func() { b.tools = tools })
	same(t, "list", s.run("list").stdout, "- a :: First.\n- b :: "+strings.Repeat("é", 80)+"\n- c :: \n")
	same(t, "list --json", s.run("--timeout", "9", "--json", "list").stdout, `{"tools":[`+tools+"]}\n")
}

func TestCallOnTheWire(t *testing.T) {
	s, b := scriptedSandbox(t)
	const args = `{"z":9007199254740993,"a":1.10,"s":"<é>"}`
	const result = `{"content":[{"type":"text","text":"one <\u001b[2J"},{"type":"image","data":""},{"type":"text","text":"two"}],"n":9007199254740993}`
	b.on("tool", func(r *request) { r.result(result) })
	same(t, "stdout", s.run("call", "tool", args).expect(t, 0, "", "relay started").stdout, "one <\x1b[2J\n[image]\ntwo\n")
	same(t, "messages", b.methods(), "initialize notifications/initialized tool")
	same(t, "arguments", b.received("tool")[0], args)
	same(t, "--json", s.run("call", "--json", "tool").stdout, result+"\n")
	s.checkReaped(b)
}

func TestCallTypesPairsAndReadsStdin(t *testing.T) {
	s, _ := scriptedSandbox(t)
	s.run("call", "computer", "tabId=0", "text=007", "url=a=b c").expect(t, 0, `got {"tabId":0,"text":"007","url":"a=b c"}`, "")
	s.bothWays(64, "tabId takes number", "call", "computer", "tabId=x")
	s.bothWays(64, "no tool named", "call", "computr", "tabId=1")
	for _, input := range []string{`{"a":1}`, "\uFEFF{\r\n \"a\": 1\r\n}\r\n\r\n", "\xff\xfe{\x00\"\x00a\x00\"\x00:\x001\x00}\x00"} {
		s.runWithInput(input, "call", "tool", "-").expect(t, 0, `got {"a":1}`, "")
	}
	s.runWithInput("", "call", "tool", "-").expect(t, 64, "", "not valid JSON")
	s.runWithInput("{\"a\":\"caf\xe9\"}", "call", "tool", "-").expect(t, 64, "", "UTF-8")
	s.runWithInput(strings.Repeat(" ", 16<<20+1), "call", "tool", "-").expect(t, 64, "", "limit of 16 MiB")
}

func TestUsageIsJudgedBeforeAnythingStarts(t *testing.T) {
	s, b := scriptedSandbox(t)
	for _, line := range []string{
		"lsit", "list extra", "list --output f", "call", "call t {} extra", "call t [1]", "call t null", "call t {", "call t a=1 b",
		"call t --keep-tab", "call t --timeout 0", "call t --timeout -1", "call t --timeout NaN", "call t --timeout Inf", "call t --timeout",
		"call t --retries 1.5", "call t --retries -1", "call t --output", "call t --output -v", "call t --output nowhere/f.png",
		"call t --output .", "call t --bridge nameless", "with-tab url", `with-tab url t {"tabId":1}`, "with-tab url t tabId=1",
		"session", "session --jsonl --retries 1", "shell --retries 1", "shell extra", "tabs --timeout 1", "tabs --profile",
		"tabs --user-data-dir nowhere", "serve --include [", "serve --name cli", "completion tcsh",
	} {
		s.bothWays(64, "", strings.Fields(line)...)
	}
	s.run("--json", "call").expect(t, 64, `"kind":"usage"`, "")
	s.run("lsit").expect(t, 64, "", "Did you mean this?\n\tlist")
	same(t, "bridges started", len(b.children()), 0)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.run("-h").expect(t, 0, "with-tab", "")
	s.run("call", "--help").expect(t, 0, "Examples:", "")
	version := s.run("--version").expect(t, 0, "\n", "").stdout
	same(t, "-v", s.run("call", "-v").stdout, version)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		s.run("completion", shell).expect(t, 0, "__complete", "")
	}
	same(t, "a completion's stderr", s.run("__complete", "call", "navi").expect(t, 0, "navigate\n", "").stderr, "")
	s.run("__complete", "with-tab", "url", "read_page", "filter=i").expect(t, 0, "filter=interactive\n", "")
	s.run("__complete", "list", "--bridge", "").expect(t, 0, "private\n", "")
	same(t, "bridges started", len(b.children()), 0)
}

func TestToolErrorsAreExit1(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("flagged", func(r *request) { r.fail("it said no") })
	b.on("refused", func(r *request) {
		r.raw(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":-1,"message":"refused"}}`+"\n", r.ID))
	})
	b.on("lonely", func(r *request) { r.text("Browser extension is not connected. Please install it.") })
	same(t, "stdout", s.run("call", "flagged", "--retries", "2").stdout, "it said no\n")
	same(t, "calls", len(b.received("flagged")), 1)
	s.bothWays(1, "", "call", "flagged")
	s.bothWays(1, "refused", "call", "refused")
	s.bothWays(1, "cic doctor", "call", "lonely")
}

func TestUnusableRepliesAreExit2(t *testing.T) {
	s, b := scriptedSandbox(t)
	for _, members := range []string{
		`"result":{"content":[]}`, `"jsonrpc":"2.0"`, `"jsonrpc":"2.0","result":{"content":[]},"error":{"code":1,"message":"m"}`,
		`"jsonrpc":"2.0","error":{"code":1.5,"message":"m"}`, `"jsonrpc":"2.0","error":{"code":1}`,
	} {
		b.on("t", func(r *request) { r.raw(fmt.Sprintf(`{"id":%s,%s}`+"\n", r.ID, members)) })
		s.bothWays(2, "unusable", "call", "t")
	}
	for _, result := range []string{`{}`, `null`, `{"content":[{}]}`, `{"content":[{"type":"text"}]}`, `{"content":[],"isError":"yes"}`} {
		b.on("t", func(r *request) { r.result(result) })
		s.bothWays(2, "unusable", "call", "t")
	}
	for _, result := range []string{`{}`, `{"tools":[{}]}`, `{"tools":[{"name":"a","description":1}]}`} {
		b.on("tools/list", func(r *request) { r.result(result) })
		s.bothWays(2, "unusable", "list")
	}
	s.bothWays(3, "cannot list", "call", "t", "a=1")
}

func TestALostReplyIsExit2AndNeverRetried(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("stall", func(*request) {})
	b.on("die", (*request).die)
	s.bothWays(2, "timed out after 1.5s", "call", "stall", "--timeout", "1.5", "--retries", "3")
	s.bothWays(2, "exit status 7", "call", "die", "--retries", "3")
	same(t, "calls", len(b.received("stall"))+len(b.received("die")), 4)

	running := s.pipe("call", "stall")
	s.awaitCalls(b, "stall", 3)
	s.check(running.cmd.Process.Signal(os.Interrupt))
	running.end().expect(t, 2, "", "may have acted")
	s.checkReaped(b)
}

func TestNoiseIsPassedOver(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("t", func(r *request) {
		r.raw("starting up\n[1]\n" + `{"jsonrpc":"2.0","id":99,"result":{"content":[{"type":"text","text":"not ours"}]}}` + "\n")
		r.raw(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"content":[]}}`, r.ID))
		r.die()
	})
	// A run that waited for this timeout would be killed first.
	same(t, "stdout", s.run("call", "t", "--timeout", "1e99").expect(t, 0, "", "").stdout, "")
}

func TestHandshakeFailuresAreExit3(t *testing.T) {
	s, b := scriptedSandbox(t)
	speaking := func(version string) func(*request) {
		return func(r *request) { r.result(`{"protocolVersion":"` + version + `"}`) }
	}
	for _, handler := range []func(*request){(*request).die, func(*request) {}, speaking("1999-01-01"), func(r *request) { r.result("{}") }} {
		b.on("initialize", handler)
		s.bothWays(3, "handshake", "call", "t", "--timeout", "0.2")
	}
	s.bothWays(3, "cannot start", "call", "t", "--bridge-cmd", "no-such-program")
	same(t, "calls", len(b.received("t")), 0)
	for _, version := range []string{"2024-11-05", "2025-03-26", "2025-11-25"} {
		b.on("initialize", speaking(version))
		s.run("call", "t").expect(t, 0, "t got {}", "")
	}
}

func TestFallingThroughToThePrivateBridgeIsSaid(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.setenv("CIC_BROWSER=" + s.path("no-browser"))
	s.run("call", "t").expect(t, 3, "", "uses the private browser")
}

func TestRetriesRepeatExit3(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("initialize", func(r *request) {
		r.die()
		if len(b.children()) == 4 {
			b.on("initialize", nil)
		}
	})
	s.run("call", "t", "--retries", "1").expect(t, 3, "", "again in 250ms")
	same(t, "attempts", len(b.children()), 2)
	s.run("call", "t", "--retries", "5").expect(t, 0, "t got", "again in 500ms")
	same(t, "attempts", len(b.children()), 5)
}

func TestAStubbornChildIsKilled(t *testing.T) {
	s, _ := scriptedSandbox(t)
	script := s.write("stubborn", `trap '' TERM; echo $$ > pid; relay scripted.sock; exec sleep 600`)
	s.run("call", "t", "--bridge-cmd", "sh "+script).expect(t, 0, "t got", "")
	if syscall.Kill(s.pidIn("pid"), 0) == nil {
		t.Error("the child outlived cic")
	}
}

func (s *sandbox) pidIn(name string) (pid int) {
	text, err := os.ReadFile(s.path(name))
	s.check(err)
	_, err = fmt.Sscan(string(text), &pid)
	s.check(err)
	return pid
}

func TestAGrandchildDoesNotDelayExit(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("die", (*request).die)
	script := s.write("parent", `sleep 600 & echo $! > pid; exec relay scripted.sock`)
	for tool, exit := range map[string]int{"t": 0, "die": 2} {
		s.run("call", tool, "--timeout", "600", "--bridge-cmd", "sh "+script).expect(t, exit, "", "")
		_ = syscall.Kill(s.pidIn("pid"), syscall.SIGKILL)
	}
}

func TestAClosedPipeCausesNoNoise(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("big", func(r *request) { r.text(strings.Repeat("line\n", 100_000)) })
	for _, line := range []string{"call big", "call big --json", "session --jsonl", "shell"} {
		p := s.pipe(strings.Fields(line)...)
		_, _ = io.WriteString(p.in, `{"id":1,"tool":"big"}`+"\nbig\n")
		s.check(p.stdout.Close())
		same(t, line, p.end(), output{stderr: "relay started\n"})
	}
	s.checkReaped(b)
}

func TestATerminalGetsNoControlCharacters(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("t", func(r *request) { r.text("a\x1b]0;b\x07c\u009bd\u202ee") })
	for want, args := range map[string][]string{"a]0;bcde": {"call", "t"}, `c\u009bd\u202ee`: {"call", "t", "--json"}} {
		term := s.terminal(120, 10, args...)
		term.wait()
		if written := term.written(); !strings.Contains(written, want) || strings.ContainsAny(written, "\x1b\x07\u009b\u202e") {
			t.Errorf("%q wrote %q", args, written)
		}
	}
}
