//go:build unix

package builtin

import (
	"strings"
	"testing"

	"cic/session/internal/privacy"
)

func TestAButtonStaysDownAcrossCalls(t *testing.T) {
	t.Parallel()
	c := show(t, `<style>div{width:200px;height:60px}</style><div role=button>Pad</div><div role=button draggable=true>Card</div>
<div role=button ondragover="event.preventDefault()" ondrop="seen.push('drop')">Bin</div><input type=range aria-label=Volume value=0><script>
seen = []
for (const kind of ["mousedown", "mousemove", "mouseup"]) addEventListener(kind, e => { const line = kind + e.buttons; if (seen.at(-1) != line) seen.push(line) })</script>`)
	mouse := func(action string, a args, wanted ...string) {
		t.Helper()
		c.do("computer", with(a, "action", action), wanted...)
	}
	c.fails("computer", args{"action": "mouse_down"}, "needs a place")
	c.fails("computer", args{"action": "mouse_up", "target": "Pad"}, "not down")
	mouse("mouse_down", args{"target": "Pad"}, `Holding the left button on button "Pad"`)
	c.fails("computer", args{"action": "mouse_down"}, "down already")
	mouse("mouse_move", args{"coordinate": []int{150, 30}}, "with a button down")
	mouse("mouse_down", args{"button": "middle"})
	mouse("mouse_up", args{})
	mouse("mouse_up", args{"button": "middle"}, "Released the middle button at (150, 30)")
	c.is("seen.splice(0).join(' ').replaceAll(/ ?mousemove[04] ?/g, ' ').trim()", "mousedown1 mousemove1 mousedown5 mouseup4 mouseup0")

	mouse("mouse_down", args{"target": "Card"})
	mouse("mouse_move", args{"target": "Bin"})
	c.is("seen.includes('drop')", "false")
	mouse("mouse_up", args{})
	c.is("seen.includes('drop')", "true")
	mouse("mouse_down", args{"target": "Volume"})
	mouse("mouse_up", args{"coordinate": []int{400, 200}})
	c.is("document.querySelector('input').value", "100")

	mouse("mouse_down", args{"target": "Pad"})
	c.do("navigate", args{"url": "reload"})
	c.fails("computer", args{"action": "mouse_up", "target": "Pad"}, "not down")
}

func TestAStandingAnswerIsToldAndSparesUnsavedWork(t *testing.T) {
	t.Parallel()
	c := show(t, `<button onclick="window.got = [confirm('Sure?'), prompt('Name?', 'Ann')]">Ask</button><script>onbeforeunload = e => e.preventDefault()</script>`)
	c.click("Ask", "A dialog is open")
	c.do("handle_dialog", args{"action": "accept", "always": true}, `Accepted the dialog (confirm)`, `(prompt): "Name?", by the standing answer`)
	c.is("got.join()", "true,Ann")
	c.do("handle_dialog", args{"action": "dismiss", "always": true}, "dismissed as they open")
	c.click("Ask", `Dismissed the dialog (confirm): "Sure?", by the standing answer`)
	c.is("got.join()", "false,")
	c.do("javascript_tool", args{"text": "Array(8).fill().map(alert).length"}, "3 more dialogs")
	c.do("handle_dialog", args{"action": "ask"})
	c.do("javascript_tool", args{"text": "alert(1)"}, "A dialog is open")

	c.do("handle_dialog", args{"action": "accept", "always": true})
	c.fails("navigate", args{"url": "reload"}, "A dialog is open (beforeunload)")
	c.do("handle_dialog", args{"action": "accept", "always": true}, "A dialog is open (beforeunload)")
	c.do("handle_dialog", args{"action": "dismiss"})
	c.is("got.join()", "false,")
	c.do("handle_dialog", args{"action": "accept", "always": true, "leave": true}, "loses unsaved work")
	c.do("navigate", args{"url": "reload"}, "Accepted the dialog (beforeunload)")
	c.is("window.got", "undefined")
}

func TestAStandingAnswerLeavesADeniedSitesDialogOpen(t *testing.T) {
	t.Parallel()
	c := open(t, serve(t, map[string]string{"/": `<iframe title=Bank src="OTHER/bank"></iframe>`, "/bank": "<input>"}).url)
	c.do("wait_for", args{"selector": "input"})
	always := c.callParams("handle_dialog", args{"action": "accept", "always": true})
	always["_meta"] = args{"cic/screen": &privacy.Filter{Rules: [][]privacy.Rule{{{Effect: "deny", Sites: []string{"localhost"}}}}}}
	c.holds(c.method("tools/call", always).text(), "accepted as they open")
	c.do("javascript_tool", args{"text": "confirm('Pay?')", "frameRef": c.ref("Bank")}, "A dialog is open")
	c.do("handle_dialog", args{"action": "dismiss"})
}

// fetchesAndClears is for a person's own browser, whose extension may use less of the debugger than the private one's pipe.
func fetchesAndClears(c *client, url string) {
	c.newTab(url)
	c.js(`localStorage.a = 1; document.cookie = "a=1"`)
	c.holds(c.method("cic/fetch", args{"tabId": c.tab, "url": url}).text(), `"status":200`)
	eventually(c, "the body has come", func() bool {
		return strings.Contains(c.method("cic/fetchBody", args{"tabId": c.tab}).text(), `"done":true`)
	})
	c.fails("clear_site_data", nil, "needs a reason")
	c.is("localStorage.length + document.cookie", "1a=1")
	call := c.callParams("clear_site_data", nil)
	call["_meta"] = args{"cic/screen": &privacy.Filter{ByPerson: true}}
	c.holds(c.method("tools/call", call).text(), "Cleared")
	c.is("localStorage.length + document.cookie", "0")
	c.do("tabs_close_mcp", nil)
}
