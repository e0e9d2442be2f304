//go:build unix && peers

package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// conformance prepares MCP's own suite.
func (s *sandbox) conformance(args ...string) *exec.Cmd {
	suite := []string{"--require", s.keepToLoopback(), s.peer("@modelcontextprotocol/conformance/dist/index.js")}
	cmd := exec.CommandContext(s.t.Context(), filepath.Join(os.Getenv("CIC_PEERS"), "node", "bin", "node"), append(suite, args...)...)
	cmd.Env, cmd.Dir = s.env, s.home
	return cmd
}

func TestInteropConformanceAsAClient(t *testing.T) {
	listed, err := newSandbox(t).conformance("list", "--client").Output()
	scenarios := regexp.MustCompile(`- (\S+) \[(.*)\]`).FindAllStringSubmatch(string(listed), -1)
	if len(scenarios) == 0 {
		t.Fatalf("the suite lists no scenarios: %v", err)
	}
	for _, scenario := range scenarios {
		if scenario[2] != "extension" { // those sign in as a machine, or through a company's identity provider
			t.Run(scenario[1], func(t *testing.T) { newSandbox(t).playClientScenario(scenario[1]) })
		}
	}
}

// playClientScenario gives the suite a command that only hands the server's URL over, and waits while cic is driven.
func (s *sandbox) playClientScenario(name string) {
	handOver := s.write("hand-over.sh", `printf '%s\n%s\n.' "$1" "$MCP_CONFORMANCE_CONTEXT" > given; until [ -e finished ]; do sleep 0.05; done`)
	var report bytes.Buffer
	suite := s.conformance("client", "--command", "sh "+handOver, "--scenario", name)
	suite.Stdout, suite.Stderr = &report, &report
	s.check(suite.Start())
	defer func() {
		s.write("finished", "")
		if err := suite.Wait(); err != nil || !strings.Contains(report.String(), "OVERALL: PASSED") {
			s.t.Errorf("%v\n%s", err, &report)
		}
	}()
	var given []string
	if !eventually(func() bool {
		text, _ := os.ReadFile(s.path("given"))
		given = strings.Split(string(text), "\n")
		return len(given) == 3
	}) {
		return
	}
	var client struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
	}
	_ = json.Unmarshal([]byte(given[1]), &client) // most scenarios have none
	if name == "auth/basic-cimd" {
		client.ID = "https://conformance-test.local/client-metadata.json" // the suite compares it, and fetches nothing
	}
	s.write("cic/config.toml", fmt.Sprintf("bridge = 'suite'\n[bridges.suite]\nurl = %q\noauth = { client_id = %q, client_secret = %q }", given[0], client.ID, client.Secret))
	s.setenv("BROWSER=" + s.path("bin/node") + " " + s.write("browser.js", "fetch(process.argv[2]).catch(() => {})"))
	s.driveClient(name)
}

func (s *sandbox) driveClient(scenario string) {
	t := s.t
	if scenario == "auth/resource-mismatch" {
		s.run("login").expect(t, 1, "", "for another resource")
		return
	}
	s.run("login").expect(t, 0, "", "")
	switch scenario {
	case "initialize":
		s.run("info").expect(t, 0, "test-server", "")
	case "tools_call":
		s.run("call", "add_numbers", "a=2", "b=3").expect(t, 0, "5", "")
	case "sse-retry":
		s.run("call", "test_reconnection").expect(t, 0, "", "")
	case "elicitation-sep1034-client-defaults":
		term := s.terminal(120, 40)
		term.see("no browser tools")
		term.press("3:test_client_elicitation_defaults" + enter)
		term.see("suite asks")
		term.press(enter)
		term.see("test_client_elicitation_defaults · ok")
		term.press("q")
		term.wait()
	case "auth/scope-retry-limit":
		s.run("call", "test-tool").expect(t, 3, "", "cic login")
	case "auth/scope-step-up":
		s.run("call", "test-tool").expect(t, 3, "", "mcp:write")
		s.run("login").expect(t, 0, "Signed in", "")
		fallthrough
	default:
		s.run("call", "test-tool").expect(t, 0, "test", "")
	}
}

// The other server scenarios are for HTTP itself, or for what cic serve does not pass on: all but tools and their results.
func TestInteropConformanceAsAServer(t *testing.T) {
	upstream := filepath.Join(t.TempDir(), "everything")
	if out, err := exec.Command("go", "build", "-o", upstream, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name := range strings.FieldsSeq(`server-initialize ping tools-list json-schema-2020-12 tools-call-simple-text tools-call-image
		tools-call-audio tools-call-embedded-resource tools-call-mixed-content tools-call-error`) {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			url := s.serveOverHTTP("--bridge-cmd", upstream)
			if out, err := s.conformance("server", "--url", url, "--scenario", name).CombinedOutput(); err != nil || !strings.Contains(string(out), " 0 failed, 0 warnings") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// serveOverHTTP carries the suite's messages to cic serve, which has only stdio, and its replies back, unchanged.
func (s *sandbox) serveOverHTTP(flags ...string) (url string) {
	serve := s.command(append([]string{"serve"}, flags...)...)
	in, _ := serve.StdinPipe()
	out, _ := serve.StdoutPipe()
	s.check(serve.Start())
	var turn sync.Mutex
	replies := bufio.NewScanner(out)
	hasID := func(message []byte) bool {
		var members map[string]json.RawMessage
		return json.Unmarshal(message, &members) == nil && members["id"] != nil
	}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		turn.Lock()
		defer turn.Unlock()
		request, _ := io.ReadAll(r.Body)
		fmt.Fprintf(in, "%s\n", request)
		for hasID(request) && replies.Scan() {
			if hasID(replies.Bytes()) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = w.Write(replies.Bytes())
				return
			}
		}
		w.WriteHeader(http.StatusAccepted)
	}))
	s.t.Cleanup(func() {
		web.Close()
		_ = in.Close()
		_ = serve.Wait()
	})
	return web.URL
}
