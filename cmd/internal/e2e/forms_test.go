//go:build unix

package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const orderTool = `{"name":"order","description":"Place an order.","annotations":{"destructiveHint":true},"inputSchema":{
"type":"object","required":["tabId","customer"],"properties":{
"note":{"type":"string","description":"For the courier."},"tabId":{"type":"number"},
"customer":{"type":"object","required":["id"],"properties":{"id":{"type":"integer","minimum":1},"vip":{"type":"boolean"}}},
"lines":{"type":"array","items":{"$ref":"#/$defs/line"}}},
"$defs":{"line":{"type":"object","required":["tea"],"properties":{"tea":{"enum":["sencha","assam"]}}}}}}`

const (
	ctrlG, ctrlN, ctrlS = "\x07", "\x0e", "\x13"
	shiftUp             = "\x1b[1;2A"
)

func withOrderTool(t *testing.T) (*sandbox, *scripted) {
	t.Helper()
	s := newSandbox(t)
	bridge := s.withScriptedBridge()
	bridge.addTool(strings.ReplaceAll(orderTool, "\n", ""))
	bridge.setTabs(scriptedTab{2111487376, "Cart", "https://shop.example/"})
	return s, bridge
}

func TestFormSendsANestedCallAndTheLogRepeatsIt(t *testing.T) {
	t.Parallel()
	s, bridge := withOrderTool(t)
	term := s.terminal(120, 36)
	term.see("▸ Cart")
	term.press("3/order")
	term.see("destructive", "For the courier.", "integer, required", "≥ 1")
	term.press(enter + "0" + enter)
	term.see("✗ minimum: got 0, want 1")

	note := strings.Repeat("héllo 日本 end ", 60)
	term.press(ctrlU + "9007199254740993" + tab + "f" + tab + note + "\x1b[200~it's\r\t$(two)\x1b[201~" + tab)
	term.press(ctrlN + "s" + ctrlN + "a" + shiftUp + enter)
	term.see("order · ok")
	quoted, _ := json.Marshal(note + "it's\n\t$(two)")
	want := fmt.Sprintf(`{"tabId":2111487376,"customer":{"id":9007199254740993,"vip":false},"note":%s,"lines":[{"tea":"assam"},{"tea":"sencha"}]}`, quoted)

	term.press("4c")
	term.see("Offered the call")
	copied, _ := base64.StdEncoding.DecodeString(regexp.MustCompile(`\x1b\]52;c;([^\a]*)`).FindStringSubmatch(term.written())[1])
	shell := exec.Command("sh", "-c", string(copied))
	shell.Env = s.env
	s.check(shell.Run())

	term.press("x" + ctrlU + "calls.jsonl" + enter + "g" + "wweekly" + enter)
	term.see("Saved as “weekly”")
	exported, _ := os.ReadFile(s.path("calls.jsonl"))
	s.runWithInput(string(exported), "session", "--jsonl")
	term.press("q")
	term.wait()

	term = s.terminal(120, 36)
	term.see("▸ Cart")
	term.press("S")
	term.see("weekly")
	term.press(enter + ctrlS)
	term.see("order · ok")
	if got := bridge.received("order"); !slices.Equal(got, slices.Repeat([]string{want}, 4)) {
		t.Errorf("by form, shell command, export and saved call, the bridge received\n%s\nwant\n%s", strings.Join(got, "\n"), want)
	}
}

func TestFormHandsTextToTheEditor(t *testing.T) {
	t.Parallel()
	s, bridge := withOrderTool(t)
	s.setenv("EDITOR=sh " + s.write("editor.sh", `printf ' and more\n' >> "$1"`))
	term := s.terminal(120, 36)
	term.see("▸ Cart")
	term.press("3/order" + enter + "5" + tab + tab + "some" + ctrlG)
	term.see(`"some and more"`)
	term.press(enter)
	term.see("order · ok")
	if got := bridge.received("order"); !strings.Contains(got[0], `"note":"some and more"`) {
		t.Errorf("got %q", got)
	}
}

func TestCommandLineCompletesRemembersAndShowsResults(t *testing.T) {
	t.Parallel()
	s, bridge := withOrderTool(t)
	bridge.on("order", func(r *request) {
		r.result(`{"content":[{"type":"text","text":"{\"total\":12,\"paid\":true}"},{"type":"resource_link","name":"Receipt","uri":"demo://receipt/1"},` +
			`{"type":"text","text":"\n\nTab Context:\n- Available tabs:"}],"structuredContent":{"eta":"Monday"}}`)
		r.raw(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}` + "\n")
	})
	term := s.terminal(120, 40)
	term.see("▸ Cart")
	bridge.addTool(`{"name":"newcomer"}`)
	term.press(":ord" + tab + "no" + tab + "42" + enter)
	term.see(`  "total": 12,`, "→ Receipt demo://receipt/1", `"eta": "Monday"`, "1 folded")
	term.press(tab + "v")
	term.see("Arguments")
	term.press("/available" + enter)
	term.see("Tab Context", "/available · line")
	term.press(":" + up + "3" + enter + "3")
	term.see("newcomer")
	eventually(func() bool { return len(bridge.received("order")) == 2 })
	if got := bridge.received("order"); !slices.Equal(got, []string{`{"note":"42","tabId":2111487376}`, `{"note":"423","tabId":2111487376}`}) {
		t.Errorf("got %q", got)
	}
}

func TestAGraphicsProtocolDrawsOverTheBlocksAndIsErased(t *testing.T) {
	t.Parallel()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
		t.Fatal(err)
	}
	for protocol, sequences := range map[string][2]string{"kitty": {"\x1b_Ga=T,f=100", "\x1b_Ga=d"}, "iterm2": {"\x1b]1337;File=inline=1", ""}} {
		s, bridge := withOrderTool(t)
		s.setenv("CIC_IMAGES=" + protocol)
		bridge.on("computer", func(r *request) {
			r.result(fmt.Sprintf(`{"content":[{"type":"image","mimeType":"image/png","data":%q}]}`, base64.StdEncoding.EncodeToString(encoded.Bytes())))
		})
		term := s.terminal(100, 30)
		term.see("▸ Cart")
		term.press(":computer" + enter)
		term.see("▀▀▀▀")
		term.press("2")
		term.seeGone("▀▀▀▀")
		if _, after, drawn := strings.Cut(term.written(), sequences[0]); !drawn || !strings.Contains(after, sequences[1]) {
			t.Errorf("%s: drawn is %v, or it was never erased", protocol, drawn)
		}
	}
}

func TestSchemaCommand(t *testing.T) {
	t.Parallel()
	s, _ := withOrderTool(t)
	if out := s.run("schema", "order"); !strings.Contains(out.stdout, "    tea  choice, required\n      one of sencha, assam\n") {
		t.Errorf("got %+v", out)
	}
	if out := s.run("schema", "order", "--json"); out.stdout != strings.ReplaceAll(orderTool, "\n", "")+"\n" {
		t.Errorf("got %+v", out)
	}
	if out := s.run("schema", "odrer"); out.exit != 64 || !strings.Contains(out.stderr, "no tool named") {
		t.Errorf("got %+v", out)
	}
}
