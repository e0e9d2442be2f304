//go:build unix

package builtin

import (
	"encoding/json"
	"testing"

	"cic/session/internal/privacy"
)

func (c *client) step(tool string, input args) args {
	return args{"name": tool, "input": with(input, "tabId", c.tab)}
}

func TestAPagesToolThatFailsStopsABatch(t *testing.T) {
	t.Parallel()
	c := show(t, declare("order", `return {content: [{type: "text", text: "sold out"}], isError: true}`))
	c.fails("browser_batch", args{"actions": []args{
		c.step("call_page_tool", args{"name": "order"}),
		c.step("javascript_tool", args{"text": "window.paid = true"}),
	}}, "actions[0] (call_page_tool) failed", "sold out", "0 completed, 1 remaining")
	c.is("window.paid", "undefined")
}

func TestABatchThatHasActedDoesNotSayThatItDidNothing(t *testing.T) {
	t.Parallel()
	c := show(t, "<button>Buy</button>")
	c.send("tools/call", c.callParams("browser_batch", args{"actions": []args{
		c.step("navigate", args{"url": "reload"}),
		c.step("computer", args{"action": "left_click", "ref": c.ref("Buy")}),
	}}))
	var result json.RawMessage
	c.receive(&result)
	c.holds(string(result), "No element found", "1 completed")
	c.lacks(string(result), "cic/staleRef")
}

func TestADeniedFramesDialogIsWithheldInEveryStepOfABatch(t *testing.T) {
	t.Parallel()
	c := open(t, serve(t, map[string]string{"/": `<iframe title=Bank src="OTHER/bank"></iframe>`, "/bank": "<input>"}).url)
	c.do("wait_for", args{"selector": "input"})
	c.do("javascript_tool", args{"text": "alert('Balance 12')", "frameRef": c.ref("Bank")}, "Balance 12")
	batch := c.callParams("browser_batch", args{"actions": []args{
		c.step("handle_dialog", args{"action": "status"}),
		c.step("handle_dialog", args{"action": "accept"}),
	}})
	batch["_meta"] = args{"cic/screen": &privacy.Filter{Rules: [][]privacy.Rule{{{Effect: "deny", Sites: []string{"localhost"}}}}}}
	text := c.method("tools/call", batch).text()
	c.holds(text, "Accepted the dialog", "[withheld]")
	c.lacks(text, "Balance")
}

func TestABatchGoesOnAfterAFailure(t *testing.T) {
	t.Parallel()
	c := show(t, "<p>Shop</p>")
	count := c.step("javascript_tool", args{"text": "window.count = (window.count ?? 0) + 1"})
	missing := c.step("computer", args{"action": "left_click", "target": "Close", "timeout": 0})
	c.fails("browser_batch", args{"continueOnError": true, "actions": []args{missing, count, missing, count}},
		"actions[0] (computer:left_click) failed", "[javascript_tool] 2", "2 of 4 steps failed")
}
