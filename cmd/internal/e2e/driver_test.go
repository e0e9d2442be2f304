//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// driver is one client of a soak. Every action of it has an id of its own, which the reply and the server must both show.
type driver struct {
	*soak
	name    string
	random  *rand.Rand
	session *mcp.ClientSession
	// harms counts the kills that may break this client's calls, and settled is that count when it last loaded a page.
	harms   atomic.Int64
	settled int64
	// failures counts the steps that have failed since the last page or the last kill.
	failures, lastID         int
	failedAt                 int64
	tab, page, field, button string
	lastOutcome              string
}

func (d *driver) well() bool { return d.page != "" && d.settled == d.harms.Load() }

func (d *driver) newID() string {
	d.lastID++
	return fmt.Sprintf("%s-%d-end", d.name, d.lastID)
}

func (d *driver) connect() (err error) {
	cmd := exec.Command(binDir+"/cic", "serve", "--name", d.name)
	log, err := os.Create(d.path(d.name + ".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Env, cmd.Dir, cmd.Stderr = d.env, d.home, log
	d.session, err = mcp.NewClient(&mcp.Implementation{Name: "soak"}, nil).Connect(d.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	return err
}

func (d *driver) hangUp() {
	if d.session != nil {
		_ = d.session.Close() // it may have been killed
		d.session = nil
	}
}

// call fails the test on a hang, or on a reply that succeeds without the wanted text. Other failures are returned.
func (d *driver) call(tool, arguments, wanted string) (text string, err error) {
	d.lastOutcome = ""
	if d.session == nil {
		if err := d.connect(); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	defer cancel()
	start, outcome := time.Now(), "ok"
	result, err := d.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(strings.ReplaceAll(arguments, "TAB", d.tab))})
	if err != nil {
		outcome, result = "client killed", &mcp.CallToolResult{}
		d.hangUp()
	}
	for _, part := range result.Content {
		if part, ok := part.(*mcp.TextContent); ok && !strings.HasPrefix(part.Text, "\n\nTab Context:") {
			text += part.Text
		}
	}
	if result.IsError {
		outcome, err = "tool error", errors.New(text)
		if stated, ok := result.Meta["cic/outcome"].(string); ok {
			outcome = stated
		}
	}
	d.calls.Add(1)
	d.lastOutcome = outcome
	d.locked(func() { d.outcomes[outcome], d.slowest = d.outcomes[outcome]+1, max(d.slowest, time.Since(start)) })
	switch {
	case ctx.Err() != nil || strings.Contains(text, "did not finish within") || strings.Contains(text, "timed out after"):
		d.t.Errorf("%s: %s %s hung: %s\n%s", d.name, tool, arguments, text, d.postMortem())
	case err != nil:
		return "", fmt.Errorf("%s %s: %w", tool, arguments, err)
	case !strings.Contains(text, wanted):
		d.t.Errorf("%s: %s %s was answered without %q:\n%s", d.name, tool, arguments, wanted, text)
	}
	return text, err
}

// act is call for an action, which must reach the server if it succeeded and nothing was killed, and must not if it failed.
func (d *driver) act(id, tool, arguments, wanted string) error {
	_, err := d.call(tool, arguments, wanted)
	if d.lastOutcome == "tool error" || d.lastOutcome == "not sent" {
		d.locked(func() { d.denied[id] = err })
	}
	if err == nil && !eventually(func() (arrived bool) {
		d.locked(func() { arrived = d.hits[id] > 0 })
		return arrived || d.settled != d.harms.Load()
	}) {
		d.t.Errorf("%s: %s %s succeeded, and never happened", d.name, tool, arguments)
	}
	return err
}

// step does one thing. It may fail only after a kill, and then only a few times in a row.
func (d *driver) step() {
	const mostFailures = 4
	var err error
	if d.page == "" || d.failures == 0 && !d.well() && d.random.IntN(4) == 0 {
		err = d.recover()
	} else {
		err = d.anything()
	}
	if err == nil {
		return
	}
	harms := d.harms.Load()
	if harms != d.failedAt {
		d.failures, d.failedAt = 0, harms
	}
	d.failures++
	if d.well() || d.failures > mostFailures {
		d.t.Errorf("%s: with nothing newly killed, %v", d.name, err)
	}
	d.page = ""
}

// recover takes up the group's first tab again, as a user would.
func (d *driver) recover() error {
	harms := d.harms.Load()
	tabs, err := d.call("tabs_context_mcp", `{"createIfEmpty":true}`, "availableTabs")
	if err != nil {
		return err
	}
	d.tab, d.page = firstGroup(`"tabId":(\d+)`, tabs), ""
	err = d.load()
	if err == nil {
		d.failures = 0
		if harms%2 == 0 { // an odd count is a kill under way
			d.settled = harms
		}
	}
	return err
}

func (d *driver) load() error {
	id := d.newID()
	if err := d.act(id, "navigate", fmt.Sprintf(`{"tabId":TAB,"url":"%s/page?id=%s","force":true}`, d.url, id), id); err != nil {
		return err
	}
	outline, err := d.call("read_page", `{"tabId":TAB}`, id)
	if err == nil {
		d.page, d.field, d.button = id, firstGroup(`"Field" \[(\w+)`, outline), firstGroup(`"Send" \[(\w+)`, outline)
	}
	return err
}

func script(text string) string {
	return fmt.Sprintf(`{"tabId":TAB,"action":"javascript_exec","text":%q}`, text)
}

func (d *driver) anything() (err error) {
	switch id, choice := d.newID(), d.random.IntN(40); {
	case choice < 2:
		err = d.load()
	case choice < 12:
		err = d.act(id, "javascript_tool", script("hit('"+id+"')"), id)
	case choice < 18:
		err = d.submit(id, "click-", `{"tabId":TAB,"action":"left_click","ref":"`+d.button+`"}`, "Clicked on element "+d.button)
	case choice < 21:
		err = d.submit(id, "key-", `{"tabId":TAB,"action":"key","text":"Enter"}`, "Pressed 1 key")
	case choice < 24:
		err = d.act(id, "browser_batch", `{"actions":[{"name":"javascript_tool","input":`+script("hit('"+id+"')")+`},{"name":"get_page_text","input":{"tabId":TAB}}]}`, id)
	case choice < 26:
		_, err = d.call("computer", `{"tabId":TAB,"action":"screenshot"}`, "Successfully captured")
	case choice < 27:
		err = d.openAndClose()
	case choice < 29:
		err = d.confirm(id)
	case choice < 31:
		_, err = d.call("find", `{"tabId":TAB,"query":"heading"}`, d.page)
	case choice < 35:
		_, err = d.call("get_page_text", `{"tabId":TAB}`, d.page)
	default:
		_, err = d.call("read_page", `{"tabId":TAB}`, d.page)
	}
	return err
}

// submit puts the id in the field, and has the page send it on a click or a key.
func (d *driver) submit(id, prefix, arguments, wanted string) error {
	if err := d.act(id, "form_input", fmt.Sprintf(`{"tabId":TAB,"ref":%q,"value":%q}`, d.field, id), id); err != nil {
		return err
	}
	return d.act(prefix+id, "computer", arguments, wanted)
}

// confirm has the page ask before it sends the id, and says yes.
func (d *driver) confirm(id string) error {
	text, err := d.call("javascript_tool", script("confirm('"+id+"') && hit('"+id+"')"), "")
	if err == nil && !strings.Contains(text, id) {
		err = fmt.Errorf("no dialog opened: %s", text)
	}
	if err != nil {
		return err
	}
	return d.act(id, "handle_dialog", `{"tabId":TAB,"action":"accept"}`, id)
}

func (d *driver) openAndClose() error {
	created, err := d.call("tabs_create_mcp", `{}`, "Created new tab")
	if err == nil {
		tab := firstGroup(`Tab ID: (\d+)`, created)
		_, err = d.call("tabs_close_mcp", `{"tabId":`+tab+`}`, "Closed tab "+tab)
	}
	return err
}
