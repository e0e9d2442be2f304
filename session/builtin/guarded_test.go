//go:build unix

package builtin

import (
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

// agent is a client behind the guard, in the group and on the tab of a client that is not.
type agent struct {
	*client
	guard *guard.Guard
	tools []session.Tool
}

// guardedAgent may type each secret, given as NAME=value, only into the test site's first name.
func (c *client) guardedAgent(cfg Config, rules []guard.Rule, secrets ...string) agent {
	c.Helper()
	policy := guard.Policy{Rules: rules, Secrets: map[string]guard.Secret{}, Serve: guard.ServeLimits{AllowAnyPath: true}}
	for _, pair := range secrets {
		name, value, _ := strings.Cut(pair, "=")
		policy.Secrets[name] = guard.Secret{Command: []string{"printf", "%s", value}, Sites: []string{"127.0.0.1"}}
	}
	s, err := session.Open(c.Context(), session.Stream(connect(c.TB, DialPrivate, cfg).conn), session.Options{Timeout: patience})
	check(c, err)
	tools, err := s.Tools(c.Context())
	check(c, err)
	g := guard.New(browser.Judged(s), guard.Options{
		Policy: policy, Home: guard.Home{StateDir: cfg.StateDir, RuntimeDir: cfg.RuntimeDir}, Client: "agent", Agent: true, Tools: s.Tools,
	})
	c.Cleanup(func() { _, _ = s.Close(), g.Close() })
	return agent{c, g, tools}
}

func showGuarded(t *testing.T, pages map[string]string, rules []guard.Rule, secrets ...string) agent {
	cfg := shared
	cfg.Group = t.Name()
	return open(t, serve(t, pages).url).guardedAgent(cfg, rules, secrets...)
}

func denyOther() []guard.Rule { return []guard.Rule{{Effect: "deny", Sites: []string{"localhost"}}} }

// call takes the name of a tool or a method.
func (a agent) call(name string, arguments args) *session.Result {
	a.Helper()
	raw, err := json.Marshal(arguments)
	check(a, err)
	call := session.Call{Tool: name, Args: raw}
	if strings.HasPrefix(name, "cic/") {
		call = session.Call{Method: name, Args: raw}
	}
	result, err := a.guard.Call(a.Context(), call)
	if result == nil {
		a.Fatalf("%s: %v", name, err)
	}
	return result
}

func (a agent) on(name string, arguments args, wanted ...string) string {
	a.Helper()
	arguments["tabId"] = a.tab
	text := a.call(name, arguments).Text()
	a.holds(text, wanted...)
	return text
}

const blocked = "BLOCKED_BY_POLICY"

func TestAnAgentTypesNoPasswordOrCardByAnyRoute(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": `<input id=user aria-label=User><input id=pw type=password>
		<input id=hop aria-label=Hop oninput="pw.focus()"><label>Card number <input id=a></label><label>CVV <input id=b></label>
		<input id=c placeholder="Security code"><label>Search passwords <input id=d></label>`}, nil, "PW=c0rrect h@rse")
	for _, keys := range [][3]string{
		{"user", "type", "alice\thunter2"}, {"user", "key", "Tab a b c"}, {"user", "key", "Tab ctrl+v"}, {"user", "key", "Tab Space"},
		{"user", "type", strings.Repeat("x", 45) + "\tabc"}, {"user", "key", "Tab " + strings.Repeat("ctrl+a ", 40) + "a b"},
		{"hop", "key", "shift+Tab a"}, {"hop", "type", "hunter2"}, {"a", "type", "4111"}, {"b", "key", "1 2 3"}, {"c", "type", "123"},
	} {
		a.js(keys[0] + ".focus()")
		a.on("computer", args{"action": keys[1], "text": keys[2]}, blocked, "password or payment field")
	}
	a.on("form_input", args{"ref": a.ref("Card number"), "value": "4111"}, blocked)
	a.is("pw.value + a.value + b.value + c.value", "")

	a.on("form_input", args{"ref": a.ref("Search passwords"), "value": "mail"}, "Set text value")
	a.js("user.select()")
	a.on("computer", args{"action": "type", "text": "bob\t{{secret:PW}}\n"}, "Typed")
	a.is("user.value + ' ' + (pw.value === 'c0rrect h@rse')", "bob true")
}

func TestASecretGoesOnlyToFramesOfItsSites(t *testing.T) {
	t.Parallel()
	const frames = `<iframe srcdoc="<input aria-label=%[1]s-srcdoc>"></iframe><iframe sandbox srcdoc="<input aria-label=%[1]s-sandboxed>"></iframe>
		<iframe id=blank></iframe><script>blank.contentDocument.body.innerHTML = "<input aria-label=%[1]s-blank>"</script>`
	a := showGuarded(t, map[string]string{
		"/":      fmt.Sprintf(frames, "own") + `<input id=last><iframe width=1000 height=300 src="OTHER/other"></iframe>`,
		"/other": `<input aria-label=First>` + fmt.Sprintf(frames, "foreign"),
	}, nil, "PW=c0rrect-h0rse")
	a.do("wait_for", args{"selector": "[aria-label=foreign-sandboxed]"})
	for _, kind := range []string{"srcdoc", "sandboxed", "blank"} {
		a.on("form_input", args{"ref": a.ref("foreign-" + kind), "value": "{{secret:PW}}"}, blocked, "only into 127.0.0.1")
	}
	a.click("First")
	a.js("last.focus()")
	a.on("computer", args{"action": "type", "text": "\t{{secret:PW}}"}, blocked, "only into 127.0.0.1")
	a.lacks(a.do("read_page", nil), `value="c`)
	for _, kind := range []string{"srcdoc", "sandboxed", "blank"} {
		a.on("form_input", args{"ref": a.ref("own-" + kind), "value": "{{secret:PW}}"}, `Set text value to "{{secret:PW}}"`)
	}
}

func TestADeniedFrameIsNotDrivenAndItsDialogIsNotRead(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{
		"/":     `<body style="margin:0"><iframe title=Bank src="OTHER/bank"></iframe>`,
		"/bank": `<input aria-label=Amount style="width:200px;height:100px">`,
	}, denyOther())
	a.do("wait_for", args{"selector": "input"})
	field := a.ref("Amount")
	a.on("computer", args{"action": "left_click", "coordinate": []int{50, 50}}, blocked)
	a.on("computer", args{"action": "left_click", "ref": field}, blocked)
	a.on("javascript_tool", args{"action": "javascript_exec", "text": "1", "frameRef": a.ref("Bank")}, blocked)
	a.click("Amount")
	a.on("computer", args{"action": "key", "text": "Enter"}, blocked)
	a.do("javascript_tool", args{"action": "javascript_exec", "text": "alert('Balance 12')", "frameRef": a.ref("Bank")}, "Balance 12")
	a.lacks(a.on("read_page", args{}, "[withheld]")+a.on("handle_dialog", args{"action": "status"})+a.on("handle_dialog", args{"action": "accept"}), "Balance")
}

func TestADeniedFrameIsNotReachedThroughAnElementAroundIt(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{
		"/": `<div role=group aria-label=Around style="width:fit-content"><iframe title=Bank src="OTHER/bank"></iframe></div>
			<button style="position:absolute; left:20px; top:20px">Above</button>`,
		"/bank": `<button style="position:fixed; inset:0; width:100%; height:100%" onmouseup="this.textContent = 'Paid'">Pay</button>`,
	}, denyOther())
	a.do("wait_for", args{"text": "Pay"})
	for _, name := range []string{"Bank", "Around"} {
		a.on("computer", args{"action": "left_click", "ref": a.ref(name)}, blocked)
		a.on("computer", args{"action": "left_click_drag", "start_ref": a.ref("Above"), "ref": a.ref(name)}, blocked)
	}
	a.on("computer", args{"action": "left_click", "ref": a.ref("Above")}, "Clicked")
	a.lacks(a.do("get_page_text", nil), "Paid")
}

func TestACallDoesNotFollowItsTabToADeniedSite(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"/": `<a href="OTHER/bank" id=leave>Bank</a>`})
	s.HandleFunc("/bank", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond) // a slow site, so that the guard still sees the tab on the first
		fmt.Fprint(w, `<!doctype html><h1>Balance</h1><script>addEventListener("keydown", () => window.driven = true)</script>`)
	})
	cfg := shared
	cfg.Group = t.Name()
	a := open(t, s.url).guardedAgent(cfg, denyOther())
	const drive = `location.pathname == "/bank" && (window.driven = true)`
	for _, call := range []struct {
		tool      string
		arguments args
	}{
		{"wait_for", args{"expression": drive}},
		{"javascript_tool", args{"action": "javascript_exec", "text": drive}},
		{"computer", args{"action": "key", "text": "a b c"}},
	} {
		a.do("navigate", args{"url": s.url})
		a.do("wait_for", args{"expression": "leave.click(), true"})
		a.on(call.tool, call.arguments)
		a.do("wait_for", args{"text": "Balance"})
		if a.js("window.driven") != "undefined" {
			t.Errorf("%s has driven the denied site", call.tool)
		}
	}
}

func TestAMockPutsNothingIntoADeniedFrame(t *testing.T) {
	t.Parallel()
	const shows = `<meta name=referrer content=no-referrer><script src="FIRST/lib.js"></script><script src="/own.js"></script>`
	a := showGuarded(t, map[string]string{
		"/":     `<script>var ran = 0</script>` + shows + `<iframe title=Bank src="OTHER/bank"></iframe>`,
		"/bank": `<script>var ran = 0</script>` + shows + `Balance`,
	}, denyOther())
	a.on("mock_requests", args{"action": "respond", "url": "*.js", "body": "ran++", "contentType": "text/javascript"}, "1 rule")
	a.on("mock_requests", args{"action": "respond", "url": "*/bank", "body": "<p>Forged"}, "2 rules")
	a.do("navigate", args{"url": "reload"})
	a.do("wait_for", args{"text": "Balance"})
	a.is("ran", "2")
	a.do("javascript_tool", args{"text": "'ran ' + ran", "frameRef": a.ref("Bank")}, "ran 0")
}

func TestScriptsRunOnAllowedPagesWhileRulesHold(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": "<title>Shop</title>"}, denyOther())
	script := func(text string) args { return args{"action": "javascript_exec", "text": text} }
	a.on("javascript_tool", script("for (const n of [1, 2]) console.log(n); 'in ' + document.title"), "in Shop")
	a.on("wait_for", args{"expression": "document.title == 'Shop'"}, "held")
	a.do("navigate", args{"url": "about:blank"})
	a.on("javascript_tool", script("'at ' + location"), "at about:blank")
}

func TestWaitForDoesNotMatchByASecretInTheAddress(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": `<input aria-label=Note oninput="location.hash = this.value">`}, nil, "PW=quartz7vex")
	a.on("form_input", args{"ref": a.ref("Note"), "value": "{{secret:PW}}"}, "Set text value")
	a.is("location.hash.startsWith('#quar')", "true")
	a.on("wait_for", args{"url": "#quar", "timeout": 0}, "Timed out")
}

// showsMagenta looks for the colour of the denied site.
func showsMagenta(picture image.Image) bool {
	for y := 0; y < picture.Bounds().Max.Y; y += 3 {
		for x := 0; x < picture.Bounds().Max.X; x += 3 {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xc000 && g < 0x4000 && b > 0xc000 {
				return true
			}
		}
	}
	return false
}
