//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

// restored reports whether each mode that the cockpit sets was last reset.
func (t *terminal) restored() bool {
	written := t.written()
	for set, reset := range map[string]string{
		"?1049h": "?1049l", "?1002h": "?1002l", "?1006h": "?1006l", "?2004h": "?2004l", "?25l": "?25h", ">4;2m": ">4m", ">5u": "<1u",
	} {
		if strings.LastIndex(written, "\x1b["+reset) <= strings.LastIndex(written, "\x1b["+set) {
			return false
		}
	}
	return true
}

func TestKeysTypedAheadArriveInOrderAmongAnswers(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	term := s.terminal(240, 24)
	keys, want := "o", ""
	for i := range 50 {
		keys += fmt.Sprintf("%02d\x1b]11;rgb:ffff/ffff/ffff\x1b\\x\x1b[127u\x1b[27;2;65~é", i)
		want += fmt.Sprintf("%02dAé", i)
	}
	term.see("No tabs in the group")
	term.press(keys)
	seeWrapped := func(text string) {
		if !eventually(func() bool {
			return strings.Contains(strings.NewReplacer("\n", "", " ", "", "│", "").Replace(term.screen()), text)
		}) {
			t.Fatalf("no %q in:\n%s", text, term.screen())
		}
	}
	seeWrapped(want[len(want)-100:])
	term.press(ctrlA)
	seeWrapped(want[:100])
}

func TestAChordIsBoundOrSaidToDoNothingInEveryMode(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	s.write("cic/config.toml", "[keys]\nview-log = \"Ctrl-Shift-L\"\n")
	term := s.cockpit(100, 24)
	for _, step := range [][2]string{
		{"\x1b[13;5u", "Ctrl-Enter does nothing here"}, {"\x07", "Ctrl-G does nothing here"}, {"\x1b[113;3u", "Alt-Q does nothing here"},
		{"/ab\x1b[27;2;13~", "Shift-Enter does nothing here"}, {"c", "abc"}, {"\x1b[91;5u\x1b[108:76;6u", "No calls yet"},
	} {
		term.press(step[0])
		term.see(step[1])
	}
}

func TestASuspendedCockpitGivesTheTerminalBack(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	term := s.cockpit(80, 24)
	s.check(term.cmd.Process.Signal(syscall.SIGTSTP))
	var status syscall.WaitStatus
	_, err := syscall.Wait4(term.cmd.Process.Pid, &status, syscall.WUNTRACED, nil)
	s.check(err)
	if !eventually(term.restored) {
		t.Errorf("the terminal was left as it was: %q", term.written())
	}
	s.check(term.cmd.Process.Signal(syscall.SIGCONT))
	term.see("? help")
	term.press("4")
	term.see("No calls yet")
}

func TestACockpitEndsAfterItsShellHasTakenTheTerminalBack(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	shell := s.command()
	shell.Path, shell.Args = s.path("bin/bash"), []string{"bash", "--norc", "-mc", `sh -c 'echo $$ >pid; exec cic'; mkdir stopped; read`}
	s.terminalWith(80, 24, shell).see("? help")
	cockpit := s.pidIn("pid")
	s.check(syscall.Kill(cockpit, syscall.SIGSTOP))
	if !eventually(func() bool { return os.Remove(s.path("stopped")) == nil }) {
		t.Fatal("the shell did not go on")
	}
	s.check(syscall.Kill(cockpit, syscall.SIGHUP))
	if !eventually(func() bool { return syscall.Kill(cockpit, syscall.SIGCONT) != nil }) {
		t.Error("the cockpit was left stopped")
		s.check(syscall.Kill(cockpit, syscall.SIGKILL))
	}
}
