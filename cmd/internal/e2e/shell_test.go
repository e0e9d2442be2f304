//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"
)

const (
	waitingLine   = "Waiting for a tab…  Ctrl-C to cancel"
	cancelledLine = "Cancelled. No page was touched."
)

func TestShellOnAPipe(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("no", func(r *request) { r.fail("it said \x1b[1mno") })
	out := s.runWithInput("\uFEFFt {\"a\":1}\r\n\nno\nt {\n.what\ncomputer text=1\nt\n.exit\nlater\n", "shell")
	for _, text := range []string{
		"cic> t got {\"a\":1}\ncic> cic> tool error: it said \x1b[1mno\n", "usage: the arguments are not a JSON object",
		"no command .what", `computer got {"text":"1"}`, "t got {}",
	} {
		out.expect(t, 0, text, "")
	}
	s.runWithInput(".quit\nlater\n", "shell").expect(t, 0, "cic> ", "")
	s.runWithInput("t", "shell").expect(t, 0, "t got {}", "")

	b.on("die", (*request).die)
	p := s.pipe("shell")
	p.send("die\nlater\n")
	p.end().expect(t, 2, "unknown outcome: ", "cic: ")
	same(t, "lines after the end", len(b.received("later")), 0)
	b.on("initialize", (*request).die)
	s.run("shell").expect(t, 3, "", "handshake")
}

func TestShellEditsRecallsAndCompletes(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("hostile", func(r *request) { r.text("a\x1b]0;title\x07b") })
	b.on("stall", func(*request) {})
	term := s.terminal(100, 60, "shell")
	term.see("cic>")
	term.see("Connected. ", "relay started") // in either order
	same(t, "whether the greeting starts a line", strings.Contains("\n"+term.screen(), "\nConnected. "), true)
	term.press("tabs_" + tab + tab)
	term.see("tabs_context_mcp  tabs_create_mcp  tabs_close_mcp")
	term.press(ctrlC + "comp" + tab + "te" + tab + "13\x1b[D2" + enter)
	term.see(`computer got {"text":"123"}`)
	term.press(up + "4" + enter)
	term.see(`computer got {"text":"1234"}`)
	term.press("hostile" + enter)
	term.see("a]0;titleb")
	term.press("stall" + enter)
	s.awaitCalls(b, "stall", 1)
	term.press(ctrlC)
	term.see("unknown outcome")
	same(t, "exit", term.wait(), 2)

	for _, key := range []string{ctrlC, ctrlD} {
		term = s.terminal(100, 10, "shell")
		term.see("cic>")
		term.press(key)
		same(t, "exit", term.wait(), 0)
	}
}

func TestShellRefusesALineTheEditorCut(t *testing.T) {
	s, b := scriptedSandbox(t)
	term := s.terminal(200, 40, "shell")
	term.see("cic>")
	term.press("computer text=" + strings.Repeat("x", 4200) + enter)
	term.see("under 4096 characters")
	same(t, "calls", len(b.received("computer")), 0)
}

func TestShellAdoptsATab(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.setenv("CIC_ADOPT_POLL_MS=5")
	p := s.pipe("shell")
	p.send(".adopt\nqueued\n")
	if intro := p.until(waitingLine); !strings.Contains(intro, "signed in as you") || !strings.Contains(intro, "Add tab to group") {
		t.Errorf("the move is not explained: %s", intro)
	}
	anchor := b.group()[0]
	b.setTabs(anchor, usersTab, scriptedTab{8, "Other", scriptedPage})
	p.until("2 new tabs")
	b.setTabs(anchor, usersTab)
	same(t, "the report", p.until("Adopted"), "✓ Inbox\n  mail.example/inbox\nAdopted as tab 7\n")
	p.until("queued got {}")
	p.send(".exit\n")
	p.end().expect(t, 0, "anchor tab 1001 was left open", "")
	same(t, "tabs", len(b.group()), 2)
}

func TestShellAdoptionIsCancelled(t *testing.T) {
	s, b := scriptedSandbox(t)
	s.setenv("CIC_ADOPT_POLL_MS=5")
	s.runWithInput(".adopt\n.exit\n", "shell").expect(t, 0, waitingLine+"\n"+cancelledLine, "")
	same(t, "tabs after the end of input", len(b.group()), 0)

	p := s.pipe("shell")
	for _, cancel := range []func(){func() { s.check(p.cmd.Process.Signal(os.Interrupt)) }, func() { p.send(ctrlC) }} {
		p.send(".adopt\n")
		p.until(waitingLine)
		cancel()
		p.until(cancelledLine)
	}
	p.send("t\n.exit\n")
	p.end().expect(t, 0, "t got {}", "")

	term := s.terminal(120, 20, "shell")
	term.see("cic>")
	term.press(".adopt" + enter)
	term.see(waitingLine, "checked")
	stalled := make(chan struct{})
	b.on("tabs_context_mcp", func(*request) { b.on("tabs_context_mcp", nil); close(stalled) })
	<-stalled
	term.press(ctrlC)
	term.see(cancelledLine)
	term.press("t" + enter + ".adopt" + enter + ctrlD)
	same(t, "exit", term.wait(), 0)
	term.see("t got {}")
	same(t, "cancellations", strings.Count(term.screen(), cancelledLine), 2)
	same(t, "tabs", len(b.group()), 0)
}
