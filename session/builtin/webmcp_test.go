//go:build unix

package builtin

import (
	"fmt"
	"strings"
	"testing"

	"cic/session/guard"
)

// declare is a script that declares a tool, whose body has its arguments in a. Calling off.abort() withdraws it.
func declare(name, body string) string {
	return fmt.Sprintf(`<script>window.off = new AbortController(); document.modelContext.registerTool({name: %q, description: "About %[1]s",
		inputSchema: {type: "object", properties: {zip: {type: "string"}, amount: {type: "integer"}}}, execute: async (a) => { %s }}, {signal: off.signal})</script>`, name, body)
}

func TestAPagesToolsAreListedAndCalled(t *testing.T) {
	t.Parallel()
	site := serve(t, map[string]string{
		"/": declare("order", `switch (a.zip) {
			case "throw": throw Error("sold out")
			case "parts": return {content: [{type: "text", text: "one"}, {type: "text", text: "two"}], isError: a.amount > 0}
			case "ask": return confirm("Sure?")
			case "leave": location.href = "/next"; return new Promise(() => {})
			}; return {ordered: a}`) + `<iframe src=/same></iframe><iframe allow=tools src=OTHER/cross></iframe><iframe allow=tools src=OTHER/cross></iframe>
			<form toolname=search tooldescription=Search action=/next><input name=q id=q><button>Go</button></form>`,
		"/same": declare("same", `return "from the same site"`), "/cross": declare("cross", `return location.host`), "/next": declare("later", ""),
	})
	c := open(t, site.url)
	list := func() string { return c.do("list_page_tools", nil) }
	c.holds(list(), `"name":"order","description":"About order","inputSchema":{"type":"object","properties":{"zip":{"type":"string"},"amount"`,
		`"name":"same"`, `"origin":"`+site.other+`","frame":"`)
	// What a frame declared before the debugger came is found too.
	c.method("cic/release", args{"tabId": c.tab})
	c.holds(c.method("cic/adopt", args{"tabId": c.tab}).text(), "Moved")
	eventually(t, "every frame's tools are listed again", func() bool { return strings.Count(list(), `"frame":`) == 3 })
	order := func(zip string, amount int) args {
		return args{"name": "order", "arguments": args{"zip": zip, "amount": amount}}
	}
	c.do("call_page_tool", order("010", 2), `{"ordered":{"amount":2,"zip":"010"}}`)
	c.do("call_page_tool", order("parts", 0), "one\ntwo")
	c.fails("call_page_tool", order("parts", 1), "one\ntwo")
	c.fails("call_page_tool", order("throw", 0), "sold out")
	c.do("call_page_tool", order("ask", 0), "has not returned", "Sure?")
	c.do("handle_dialog", args{"action": "accept"})
	c.fails("call_page_tool", args{"name": "nothing"}, "no tool named")
	c.do("call_page_tool", args{"name": "same"}, "from the same site")
	c.fails("call_page_tool", args{"name": "cross"}, "2 frames declare")
	c.do("call_page_tool", args{"name": "cross", "frame": c.match(list(), `localhost:\d+","frame":"(\w+)`)}, "localhost:")
	c.do("call_page_tool", args{"name": "search", "arguments": args{"q": "tea"}}, "filled in its form")
	c.is("q.value", "tea")

	c.js("frames[0].off.abort(); document.querySelectorAll('iframe[allow]').forEach((frame) => frame.remove())")
	c.lacks(list(), `"same"`, `"cross"`)
	c.do("call_page_tool", order("leave", 0), "Navigated to "+site.url+"/next")
	c.holds(list(), `"later"`)
	c.lacks(list(), `"order"`)
	c.do("navigate", args{"url": "back"})
	c.holds(list(), `"order"`)
	c.lacks(list(), `"later"`)
}

func TestAPagesToolIsJudgedByItsOwnFrame(t *testing.T) {
	pages := map[string]string{
		"/":      declare("pay", `window.paid = a.zip; return a.zip`) + `<iframe allow=tools src=OTHER/cross></iframe>`,
		"/cross": declare("cross", `return "ran with " + a.zip`),
	}
	a := showGuarded(t, pages, nil, "PW=correct-horse")
	secret := args{"zip": "{{secret:PW}}"}
	a.on("call_page_tool", args{"name": "pay", "arguments": secret}, "{{secret:PW}}")
	a.is("paid === 'correct-horse'", "true")
	a.on("call_page_tool", args{"name": "cross", "arguments": secret}, "BLOCKED_BY_POLICY: secret PW")
	a.on("call_page_tool", args{"name": "pay", "arguments": args{"card": args{"cvc": 123}}}, "only through {{secret:NAME}}")
	a.on("call_page_tool", args{"name": "cross", "arguments": args{"zip": "private-words", "path": "/not/a/file"}}, "ran with private-words")

	var last guard.Entry
	check(t, guard.Home{StateDir: shared.StateDir}.ReadAudit(false).Read(func(entry guard.Entry) {
		if entry.Tab == int64(a.tab) {
			last = entry
		}
	}))
	if last.Site != "localhost" || !strings.Contains(string(last.Arguments), `"cross"`) || strings.Contains(string(last.Arguments), "private-words") {
		t.Errorf("the audit log has %s with %s", last.Site, last.Arguments)
	}

	cfg := shared
	cfg.Group = t.Name()
	denied := a.guardedAgent(cfg, denyOther())
	denied.lacks(denied.on("list_page_tools", args{}, `"pay"`, "1 tool withheld"), "cross")
	denied.on("call_page_tool", args{"name": "cross"}, "BLOCKED_BY_POLICY")
	denied.on("call_page_tool", args{"name": "pay", "arguments": args{"zip": "allowed"}}, "allowed")
}
