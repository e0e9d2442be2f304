package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"cic/session"
	"cic/session/internal/mask"
)

// echoing is a bridge in Claude's dialect with one tab. It answers every other call with its arguments.
type echoing struct {
	url    string
	page   string
	calls  []string
	onCall func()
}

func (e *echoing) Call(_ context.Context, call session.Call) (*session.Result, error) {
	e.calls = append(e.calls, call.Tool)
	if e.onCall != nil {
		e.onCall()
	}
	switch {
	case call.Tool == "tabs_context_mcp" && e.url == "":
		return nil, session.Unknown.Errorf("no reply")
	case call.Tool == "tabs_context_mcp":
		return textResult(false, fmt.Sprintf(`{"availableTabs":[{"tabId":1,"url":%q}]}`, e.url)), nil
	case call.Tool == "read_page":
		return textResult(false, e.page), nil
	}
	return textResult(false, string(call.Args)), nil
}

func guarded(t testing.TB, bridge session.Caller, policy Policy, client string) *Guard {
	t.Helper()
	if err := policy.Check(); err != nil {
		t.Fatal(err)
	}
	g := New(bridge, Options{Policy: policy, Home: Home{StateDir: t.TempDir(), RuntimeDir: t.TempDir()}, Client: client, Agent: client == "agent", Bridge: "claude",
		Tools: func(context.Context) ([]session.Tool, error) {
			return []session.Tool{{Name: "tabs_context_mcp"}, {Name: "read_page"}}, nil
		}})
	t.Cleanup(func() { _ = g.Close() })
	return g
}

// expect makes a call, and checks that its answer holds the text and is a refusal only if the text says so.
func expect(t *testing.T, g *Guard, tool, arguments, want string) {
	t.Helper()
	result, err := g.Call(t.Context(), session.Call{Tool: tool, Args: []byte(arguments)})
	want, refused := strings.CutPrefix(want, "refused: ")
	if result == nil || !strings.Contains(result.Text(), want) || refused != strings.HasPrefix(result.Text(), "BLOCKED_BY_POLICY") ||
		refused != (session.OutcomeOf(err) == session.ToolError) {
		t.Errorf("%s %s gave %+v (%v), want %q", tool, arguments, result, err, want)
	}
}

func entries(t *testing.T, home Home) (all []Entry) {
	t.Helper()
	if err := home.ReadAudit(false).Read(func(e Entry) { all = append(all, e) }); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestFirstMatchingRuleWins(t *testing.T) {
	bridge := &echoing{url: "https://shop.example/"}
	g := guarded(t, bridge, Policy{Rules: []Rule{
		{Effect: deny, Clients: []string{"someone-else"}},
		{Effect: allow, Tools: []string{"get_*"}},
		{Effect: deny, Tools: []string{"javascript_tool"}, Name: "no scripts"},
		{Effect: allow, Sites: []string{"shop.example"}},
		{Effect: deny},
	}}, "cli")
	expect(t, g, "get_page_text", `{"tabId":1}`, "tabId")
	expect(t, g, "javascript", `{"tabId":1}`, "refused: rule 3 (no scripts)")
	expect(t, g, "browser_batch", `{"actions":[{"name":"javascript_tool","input":{}}]}`, "refused: rule 5")
	if !slices.Equal(bridge.calls, []string{"get_page_text"}) {
		t.Errorf("no site mattered, and yet the bridge saw %q", bridge.calls)
	}
	expect(t, g, "navigate", `{"url":"shop.example/cart"}`, "cart")
	expect(t, g, "navigate", `{"url":"other.example"}`, "refused: rule 5")
	for _, sly := range []string{`{"tabId":1,"tabId":2}`, `{"TabId":2}`, `{"tabId":"1"}`, `{"tabId":9}`, `{"tabId":2,"pageId":1}`, `{"tabId":1,"target":{}}`, `{"tabId":1,"url":"http://0x7f.1"}`} {
		expect(t, g, "navigate", sly, "refused: cannot be")
	}
	bridge.url = ""
	expect(t, g, "computer", `{"tabId":1}`, "refused: the site cannot be learned")
}

func TestEachSiteThatAsksIsAskedAboutAndALandingIsCheckedToo(t *testing.T) {
	bridge := &echoing{url: "https://a.example/"}
	g := guarded(t, bridge, Policy{Rules: []Rule{{Effect: ask, Sites: []string{"*.example"}}}}, "cli")
	g.granted["rule 1 on a.example"] = AllowForNow
	expect(t, g, "find", `{"tabId":1}`, "tabId")
	expect(t, g, "navigate", `{"tabId":1,"url":"b.example"}`, "refused: rule 1 on b.example asks")
	for _, landing := range []string{"https://c.example/", ""} {
		bridge.url, bridge.onCall = "https://a.example/", func() {
			if slices.Contains(bridge.calls, "computer") {
				bridge.url, bridge.calls = landing, nil
			}
		}
		expect(t, g, "computer", `{"tabId":1}`, "refused: withheld")
	}
}

func TestAQuestionReachesACockpitWhateverTheLengthOfItsHome(t *testing.T) {
	g := guarded(t, &echoing{}, Policy{Rules: []Rule{{Effect: ask}}}, "cli")
	g.Home.RuntimeDir = filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	ctx, stop := context.WithCancel(t.Context())
	var cockpit sync.WaitGroup
	defer cockpit.Wait()
	defer stop()
	cockpit.Go(func() {
		if err := g.Home.AnswerQuestions(ctx, func(context.Context, Question) Answer { return AllowOnce }); err != nil {
			t.Error(err)
			stop()
		}
	})
	for answer := Deny; answer == Deny && ctx.Err() == nil; { // until it listens
		answer, _ = g.Home.ask(ctx, Question{})
	}
	expect(t, g, "find", `{"query":"x"}`, "query")
	if decision := entries(t, g.Home)[1].Decision; decision != "approved" {
		t.Errorf("the log says %s", decision)
	}
}

func TestBatchWithoutSiteRulesIsJudgedFirstAndSentWhole(t *testing.T) {
	bridge := &echoing{}
	g := guarded(t, bridge, Policy{Rules: []Rule{{Effect: deny, Tools: []string{"javascript_tool"}}}}, "cli")
	expect(t, g, "browser_batch", `{"actions":[{"name":"navigate","input":{}},{"name":"javascript_tool","input":{}}]}`, "refused: in actions[1]")
	expect(t, g, "wait_for", `{"expression":"steal()"}`, "refused: rule 1")
	expect(t, g, "navigate", `{"url":" Java\tScript:steal()"}`, "refused: rule 1")
	expect(t, g, "browser_batch", `{"actions":[{"name":"browser_batch","input":{}}]}`, "refused: other than a batch")
	expect(t, g, "browser_batch", `{"actions":[{"name":"navigate","input":{}},{"name":"find","input":{}}]}`, "find")
	if !slices.Equal(bridge.calls, []string{"browser_batch"}) {
		t.Errorf("the bridge saw %q", bridge.calls)
	}
}

func TestSecretsAreFilledLastAndScrubbedFromEchoes(t *testing.T) {
	t.Setenv("TEST_SECRET", `p"ss w&rd`)
	store := []string{"sh", "-c", `printf 'from-store\r\nnotes'`}
	if runtime.GOOS == "windows" {
		store = []string{"cmd", "/c", "echo from-store&echo notes"}
	}
	bridge := &echoing{url: "https://shop.example/", page: "p%22ss+w%26rd p&#34;ss w&amp;rd"}
	g := guarded(t, bridge, Policy{Secrets: map[string]Secret{
		"A":     {Env: "TEST_SECRET", Sites: []string{"shop.example"}},
		"B":     {Command: store, Sites: []string{"shop.example"}},
		"UNSET": {Env: "TEST_SECRET_UNSET", Sites: []string{"shop.example"}},
	}}, "cli")
	expect(t, g, "read_page", `{"tabId":1}`, "{{secret:A}} {{secret:A}}")
	expect(t, g, "form_input", `{"tabId":1,"value":"{{secret:A}}"}`, `"value":"{{secret:A}}"`)
	expect(t, g, "computer", `{"tabId":1,"action":"type","text":"<\u007b{secret:B}}>"}`, `"<{{secret:B}}>"`)
	expect(t, g, "navigate", `{"tabId":1,"url":"https://shop.example/{{secret:A}}"}`, "refused: only in a value to fill or type")
	expect(t, g, "javascript_tool", `{"tabId":1,"text":"'{{secret:A}}'"}`, "refused: only in a value to fill or type")
	expect(t, g, "form_input", `{"tabId":1,"value":"{{secret:C}}"}`, "refused: no secret named")
	expect(t, g, "form_input", `{"tabId":1,"value":"{{secret:UNSET}}"}`, "refused: $TEST_SECRET_UNSET is not set")
	bridge.url = "https://shop.example.evil.example/"
	expect(t, g, "form_input", `{"tabId":1,"value":"{{secret:A}}"}`, "refused: only into shop.example")
}

func TestAgentLimits(t *testing.T) {
	inside, outside := t.TempDir(), t.TempDir()
	t.Chdir(inside)
	if err := os.Symlink(outside, "door"); err != nil {
		t.Fatal(err)
	}
	bridge := &echoing{url: "https://shop.example/", page: `textbox [ref_1] type="password"` + "\n" + `textbox "Name" [ref_2]`}
	cases := [][3]string{
		{"navigate", `{"url":"file:///etc/hosts"}`, "refused: allow_internal_pages"},
		{"file_upload", `{"paths":["ok.txt","door/key"]}`, "refused: door/key is outside"},
		{"file_upload", `{"paths":["door/../x"]}`, "refused: is outside"},
		{"gif_creator", `{"filename":"/x.gif"}`, "refused: is outside"},
		{"read_storage", `{"reveal":true}`, "refused: allow_tokens_in_results"},
		{"form_input", `{"tabId":1,"ref":"ref_1","value":1234}`, "refused: allow_sensitive_fields"},
		{"computer", `{"tabId":1,"action":"key","text":"a b"}`, "refused: allow_sensitive_fields"},
		{"form_input", `{"tabId":1,"ref":"ref_2","value":"4111 1111 1111 1111 ghp_abcdefghijklmnopqrstuvwx order-77 4111111111111112"}`,
			"[masked] [masked] [masked] 4111111111111112"},
	}
	strict := guarded(t, bridge, Policy{Serve: ServeLimits{Mask: []string{`order-\d+`}}}, "agent")
	lifted := guarded(t, bridge, Policy{Serve: ServeLimits{true, true, true, true, nil}}, "agent")
	expect(t, strict, "read_page", `{"tabId":1}`, "ref_1")
	expect(t, strict, "computer", `{"tabId":1,"action":"left_click","ref":"ref_1"}`, "ref_1")
	expect(t, strict, "computer", `{"tabId":1,"action":"key","text":"Enter"}`, "Enter")
	for _, c := range cases {
		expect(t, strict, c[0], c[1], c[2])
		expect(t, lifted, c[0], c[1], c[1])
	}
}

func TestMasking(t *testing.T) {
	m := mask.NewShapes(true, nil)
	for text, want := range map[string]string{
		"Authorization: Bearer abcdefghijklmnop.1234":                               "Authorization: Bearer [masked]",
		`{"api_key":"a1b2c3d4e5f6g7","tabId":2111487376}`:                           `{"api_key":"[masked]","tabId":2111487376}`,
		"a\neyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.c2ln AKIAABCDEFGHIJKLMNOP":            "a\n[masked] [masked]",
		"-----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY-----\nafter": "[masked]\nafter",
		"3782-822463-10005 at 1798199105807, the key to the task-list":              "[masked] at 1798199105807, the key to the task-list",
	} {
		if got := m.Mask(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestACallIsLoggedBeforeItIsSent(t *testing.T) {
	bridge := &echoing{}
	g := guarded(t, bridge, Policy{}, "cli")
	old := filepath.Join(g.Home.auditDir(), "2001-01-01.jsonl")
	today := filepath.Join(g.Home.auditDir(), time.Now().UTC().Format(time.DateOnly)+".jsonl")
	_, _, _ = os.Mkdir(g.Home.auditDir(), 0o700), os.WriteFile(old, nil, 0o600), os.WriteFile(today, []byte(`{"v":1,"id":"torn`), 0o600)
	bridge.onCall = func() {
		if logged := entries(t, g.Home); len(logged) != 1 || logged[0].Outcome != "" {
			t.Errorf("as the call is sent, the log holds %+v", logged)
		}
	}
	expect(t, g, "browser_batch", `{"actions":[{"input":{"value":1234,"text":"typed","url":"https://u:p@a.example/x?k=1"}}],"tabId":7}`, "typed")
	end := entries(t, g.Home)[1]
	if want := `{"actions":[{"input":{"value":"[masked]","text":"[masked]","url":"https://a.example/x"}}],"tabId":7}`; string(end.Arguments) != want ||
		end.Version != 1 || end.Outcome != "ok" || end.Tab != 7 || end.ResultBytes == 0 || end.Decision != allow {
		t.Errorf("logged %+v with %s", end, end.Arguments)
	}
	if _, err := os.Stat(old); err == nil {
		t.Error("an old file did not expire")
	}
}

func TestNothingIsSentIfItCannotBeLogged(t *testing.T) {
	bridge := &echoing{}
	g := guarded(t, bridge, Policy{}, "cli")
	_ = os.WriteFile(g.Home.auditDir(), nil, 0o600)
	if _, err := g.Call(t.Context(), session.Call{Tool: "navigate"}); session.OutcomeOf(err) != session.NotSent || bridge.calls != nil {
		t.Errorf("%v, after %q", err, bridge.calls)
	}
}

func TestWritersDoNotMixTheirLines(t *testing.T) {
	home := Home{StateDir: t.TempDir()}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			g := New(&echoing{}, Options{Home: home})
			defer g.Close()
			for range 50 {
				_, _ = g.Call(t.Context(), session.Call{Tool: "find", Args: []byte(`{"query":"` + strings.Repeat("x", 400) + `"}`)})
			}
		})
	}
	writers.Wait()
	if len(entries(t, home)) != 400 {
		t.Errorf("%d lines can be read", len(entries(t, home)))
	}
}

func TestPolicyMistakesAreNamed(t *testing.T) {
	for want, policy := range map[string]Policy{
		"rule 1: effect":  {Rules: []Rule{{Effect: "block"}}},
		"an empty list":   {Rules: []Rule{{Effect: deny, Sites: []string{}}}},
		"is not a site":   {Rules: []Rule{{Effect: deny, Sites: []string{"https://bank.example"}}}},
		"it needs sites":  {Secrets: map[string]Secret{"A": {Env: "A"}}},
		"env or command":  {Secrets: map[string]Secret{"A": {Sites: []string{"a.example"}}}},
		"serve.mask: err": {Serve: ServeLimits{Mask: []string{"("}}},
	} {
		if err := policy.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type instant struct{ result *session.Result }

func (i instant) Call(context.Context, session.Call) (*session.Result, error) { return i.result, nil }

// BenchmarkGuard is all that the layer adds to a call when there are no site rules, audit log included.
func BenchmarkGuard(b *testing.B) {
	reply := textResult(false, "Navigated to https://shop.example/cart")
	for _, client := range []string{"cli", "agent"} {
		b.Run(client, func(b *testing.B) {
			g := guarded(b, instant{reply}, Policy{Rules: []Rule{{Effect: deny, Tools: []string{"javascript_tool"}}}}, client)
			for b.Loop() {
				if _, err := g.Call(b.Context(), session.Call{Tool: "navigate", Args: []byte(`{"tabId":1,"url":"https://shop.example/cart"}`)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAMethodIsJudgedLikeTheToolThatItStandsFor(t *testing.T) {
	bridge := &echoing{url: "https://shop.example/"}
	g := guarded(t, bridge, Policy{Rules: []Rule{
		{Effect: deny, Tools: []string{"read_page"}, Sites: []string{"bank.example"}},
		{Effect: deny, Tools: []string{"cic/adopt", "list_open_tabs"}},
	}}, "cockpit")
	refusal := func(method string, poll bool) string {
		_, err := g.Call(t.Context(), session.Call{Method: method, Args: []byte(`{"tabId":1}`), Poll: poll})
		return fmt.Sprint(err)
	}
	for _, poll := range []bool{true, false} {
		bridge.url = "https://shop.example/"
		for method, want := range map[string]string{"cic/document": "<nil>", "cic/release": "<nil>", "cic/adopt": "rule 2", "cic/openTabs": "rule 2", "cic/new": "cannot be judged"} {
			if got := refusal(method, poll); !strings.Contains(got, want) {
				t.Errorf("%s gave %s, want %s", method, got, want)
			}
		}
		bridge.url = "https://bank.example/"
		for _, method := range []string{"cic/document", "cic/watch", "cic/value", "cic/field"} {
			if got := refusal(method, poll); !strings.Contains(got, "rule 1 on bank.example denies "+method) {
				t.Errorf("%s gave %s", method, got)
			}
		}
	}
	bridge.url = "file:///etc/passwd"
	g = guarded(t, bridge, Policy{}, "agent")
	if got := refusal("cic/document", false); !strings.Contains(got, "agents may not read") {
		t.Errorf("an agent read a file: %s", got)
	}
}

// notifying is a bridge whose notices the test sends.
type notifying struct {
	echoing
	send func(session.Notice)
}

func (n *notifying) Notices(receive func(session.Notice)) func() {
	n.send = receive
	return func() {}
}

func TestThePauseStopsPollsAndHoldsNoticesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bridge := &notifying{}
		g := guarded(t, bridge, Policy{}, "cockpit")
		notices := make(chan session.Notice, 10)
		defer g.Notices(func(n session.Notice) { notices <- n })()
		if err := g.Home.Pause(); err != nil {
			t.Fatal(err)
		}
		for _, call := range []session.Call{{Tool: "tabs_context_mcp", Poll: true}, {Method: "cic/openTabs", Poll: true}, {Method: "cic/document", Poll: true}} {
			if _, err := g.Call(t.Context(), call); !errors.Is(err, ErrPaused) {
				t.Errorf("%+v gave %v", call, err)
			}
		}
		bridge.send(session.Notice{Kind: "page", Tab: 1})
		time.Sleep(time.Minute)
		if len(notices) > 0 || bridge.calls != nil {
			t.Fatalf("%d notices and the calls %q passed the pause", len(notices), bridge.calls)
		}
		if err := g.Home.Resume(""); err != nil {
			t.Fatal(err)
		}
		if got := <-notices; got.Tab != 1 {
			t.Errorf("got %v", got)
		}
	})
}
