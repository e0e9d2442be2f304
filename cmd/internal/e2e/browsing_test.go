//go:build unix

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// actOn acts on the element that best matches the words.
func (t *terminal) actOn(words string) { t.press("/" + words + enter) }

// escape presses Esc and waits for it to take a text away, so that the next key cannot be taken for an Alt chord.
func (t *terminal) escape(text string) {
	t.t.Helper()
	t.see(text)
	t.press(esc)
	t.seeGone(text)
}

// orderTea is the form task: a text field, a list, a checkbox and an upload.
func (t *terminal) orderTea(shop shop) {
	t.t.Helper()
	t.write("logo.txt", "a teapot")
	t.see("Label text [", "Place order")
	t.actOn("label")
	t.press("For Ada" + enter)
	t.see("✓ Set", "[For Ada_")
	t.actOn("blend")
	t.press("ool" + enter)
	t.see("✓ Chose", "Oolong ▾")
	t.actOn("gift")
	t.see("[x] Gift wrap")
	t.actOn("artwork")
	t.see("File for")
	t.press("lo" + tab + enter)
	t.see("✓ Gave logo.txt")
	t.actOn("place")
	t.see("Your tin will read: For Ada")
	shop.receives("POST shop.localhost/thanks artwork=logo.txt:a teapot blend=ool label=For Ada wrap=on")
}

func TestBrowsingSignsInAndOrdersInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	shop := s.shop()
	term := s.cockpit(100, 30)
	term.openPage(shop.url("/login"), "Sign in")
	term.press("2")
	term.see("Username [")
	term.actOn("user")
	term.press("ada" + enter)
	term.see("[ada_")
	term.actOn("pass")
	term.press("hunter2" + enter)
	term.see("Password [••••••••_")
	term.press("f")
	term.see("LABELS", "[Continue]")
	term.press(regexp.MustCompile(`(\w)\[Continue`).FindStringSubmatch(term.screen())[1])
	term.see("Signed in as ada.", "→ shop.localhost:"+shop.port+"/account")
	shop.receives("POST shop.localhost/account password=hunter2 user=ada")

	term.press("e" + shop.url("/order") + enter)
	term.orderTea(shop)

	// The export leaves the password out, and replays the rest in a tab of its own, with new refs.
	term.press("4x" + ctrlU + "order.jsonl" + enter)
	term.see("Saved order.jsonl", "1 left out")
	term.press("2x")
	term.see("Closed Thank you")
	exported, _ := os.ReadFile(s.path("order.jsonl"))
	if out := s.runWithInput(string(exported), "session", "--jsonl"); out.exit != 0 || strings.Contains(out.stdout, `"error":true`) {
		t.Errorf("the replay failed: %+v", out)
	}
	s.runWithInput(strings.Replace(string(exported), `"name":"Gift wrap"`, `"name":"Gone"`, 1), "session", "--jsonl").expect(t, 1, "the page has no checkbox", "")
	// Without the line that opened the tab, the steps still get a tab of their own.
	_, fromTheOrder, _ := strings.Cut(string(exported), `"page":"`+shop.url("/account")+`"}}`+"\n")
	s.runWithInput(fromTheOrder[strings.Index(fromTheOrder, "\n")+1:], "session", "--jsonl").expect(t, 0, "Your tin will read", "")
	orders := slices.DeleteFunc(shop.Received(), func(r string) bool { return !strings.Contains(r, "/thanks") })
	if len(orders) != 3 || len(slices.Compact(orders)) != 1 {
		t.Errorf("orders: %q", orders)
	}
	if strings.Contains(term.written()+string(exported)+s.run("log", "--json").stdout, "hunter2") {
		t.Error("the password reached the screen or the audit log")
	}
}

func TestBrowsingASinglePageAppInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	shop := s.shop()
	term := s.cockpit(160, 48)
	term.openPage(shop.url("/stock"), "Stock")
	term.press("2")
	term.see("Check stock")
	term.press("|")
	term.see("a click here clicks the page", "▀▀▀▀")
	term.actOn("tea")
	term.press("assam" + enter)
	term.see("[assam_")
	term.actOn("check")
	term.see("12 tins of assam", "[Reserve one]")
	term.actOn("reserve")
	term.see("One tin is reserved.")
	shop.receives("POST shop.localhost/api/reserve tea=assam")

	term.actOn("empty")
	term.see("Really empty the shelf?")
	term.press("y")
	shop.receives("POST shop.localhost/api/clear sure=yes")

	term.see("Accepted the dialog")
	term.press("!tea.select(), 6 * 7" + enter)
	term.see("│ 42 ")
	term.press("/tea" + tab + "i" + ctrlA + "oolong" + enter)
	shop.receives("POST shop.localhost/api/stock tea=oolong")
	term.escape("KEYS")
	term.press("c")
	term.see("Console (", "checking oolong")
	term.press("n")
	term.see("Network (", "/api/reserve")
	term.press("/reserve" + enter)
	term.see("Request", "One tin is reserved.")
	term.press(ctrlC + "nt")
	term.see("12 tins of oolong", " text ")

	term.press("te" + shop.url("/inbox") + enter + `!document.body.innerHTML = '<a href=/guide style="position:fixed;inset:0 0 50% 50%">top right</a>'` + enter)
	term.see("top right", "Picture · shop.localhost:"+shop.port+"/inbox")
	// A frame arrives in pieces, so only after a later one is it sure that the blocks are the new page's.
	term.press("u")
	term.see("full URLs", "▀▀▀▀")
	term.press("\x1b[<0;150;6M\x1b[<0;150;6m")
	term.see("Green tea likes")
	term.see("✓ Clicked in the picture")
	term.press("echrome://version" + enter)
	term.see("cannot be driven")
}

func TestBrowsingOnClaudeNeverSendsARefFromAnotherPage(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	bridge := s.withScriptedBridge()
	bridge.setTabs(scriptedTab{1002, "Plans", "https://shop.example/plans"})
	bridge.on("read_page", func(r *request) {
		r.text(`link "Home" [ref_1] href="/"
label "Name" [ref_2]
 textbox [ref_3] type="text" placeholder="Your name"
combobox "Pro" [ref_4]
 option "Free" value="f"
 option "Pro" (selected) value="p"
checkbox "on" [ref_5] type="checkbox"
generic [ref_6]
textbox "[value redacted]" [ref_7] type="password"

Viewport: 1280x720`, "\n\nTab Context:\n- Executed on tabId: 1002", "<system-reminder>Prefer browser_batch</system-reminder>")
	})
	bridge.on("form_input", func(r *request) { r.text(fmt.Sprintf("Set text value to %s", r.Params.Arguments)) })
	bridge.on("read_network_requests", func(r *request) {
		r.text("Found 1 network request:\n\n1. url: https://shop.example/api\n   method: POST\n   statusCode: 200")
	})
	term := s.terminal(100, 30)
	term.see("▸ Plans")
	term.press("2")
	term.see("Home", "[Your name", "Pro ▾")
	term.actOn("your name")
	term.press("Ada" + enter)
	term.see("✓ Set")
	term.actOn("pro")
	term.press("free" + enter)
	term.see("✓ Chose")
	term.actOn("redacted")
	term.press("hunter2" + enter)
	term.see("✓ Set")
	term.actOn("checkbox")
	term.see("✓ Clicked")
	term.press("n")
	term.see("200  POST")
	term.press(enter)
	term.see("this bridge has no tool for that")

	term.press("n/your name" + enter)
	term.see("Enter set")
	bridge.setTabs(scriptedTab{1002, "Delete account", "https://shop.example/delete"})
	term.press("late" + enter)
	term.see("The page has changed since it was read")
	want := []string{`{"ref":"ref_3","tabId":1002,"value":"Ada"}`, `{"ref":"ref_4","tabId":1002,"value":"f"}`, `{"ref":"ref_7","tabId":1002,"value":"hunter2"}`}
	if got := bridge.received("form_input"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := bridge.received("computer"); !slices.Equal(got, []string{`{"action":"left_click","ref":"ref_5","tabId":1002}`}) {
		t.Errorf("got %q", got)
	}
	term.press("4/hidden" + tab + "v")
	term.see(`"value": "[hidden]"`)
	if strings.Contains(term.written(), "hunter2") {
		t.Error("the password reached the screen")
	}
}
