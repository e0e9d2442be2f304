//go:build unix

package e2e

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const ownCommands = `[commands.note]
key = "f5"
run = ["sh", "-c", 'printf "%s|" "$CIC_TAB" "$CIC_URL" "$CIC_TITLE" "$CIC_LINK" "$CIC_SELECTION" "$CIC_ELEMENT" > "$HOME/note"; echo noted $CIC_SELECTION']
[commands.broken]
label = "Break loudly"
run = ["sh", "-c", 'printf "\033[31mfirst\nsecond\n" >&2; exit 3']
[commands.absent]
run = ["no-such-program"]
[commands.slow]
key = "f6"
run = ["sh", "-c", 'sleep 600 & echo $! > "$HOME/pid"; wait']
`

func TestTheUsersOwnCommandsRunWithThePagesValues(t *testing.T) {
	t.Parallel()
	const f5, f6, title = "\x1b[15~", "\x1b[17~", `$(touch hacked); "x"`
	s := browserSandbox(t)
	s.write("cic/config.toml", ownCommands)
	s.setenv("HOME="+s.home, "CIC_LINK=inherited")
	site := servePages(t, map[string]string{"": `<script>document.title = '` + title + `'</script><p>Plain words<p><a href=/kettle>Kettle</a>`})
	s.run("open", site)
	tab := firstGroup(`"tabId":(\d+)`, s.run("eval", "1", "--json").stdout)
	term := s.terminal(120, 40)
	term.see("▸ $(touch")
	term.press("2")
	term.see("Kettle")
	term.press("/Kettle\t" + f5)
	term.see("Ran “note”: noted")
	if want := tab + "|" + site + "/|" + title + "|" + site + "/kettle||ref_"; !strings.HasPrefix(s.read("note"), want) {
		t.Errorf("the command got %q", s.read("note"))
	}
	term.press("/Plain\tV")
	term.see("SELECT")
	term.press(f5)
	term.see("noted Plain words")
	same(t, "the values of a selection", strings.SplitN(s.read("note"), "|", 4)[3], "|Plain words||")

	term.press("\x10break loudly" + enter)
	term.see("“Break loudly” failed (exit status 3)", "first", "second")
	term.press(esc)
	term.seeGone("second")
	term.press("\x10absent" + enter)
	term.see("“absent” failed", "not found")

	term.press(f6)
	term.see("Running “slow”")
	pid := 0
	if !eventually(func() bool {
		text, _ := os.ReadFile(s.path("pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0
	}) {
		t.Fatal("the command did not start")
	}
	term.press("\x03")
	term.see("Ended “slow”")
	if !eventually(func() bool {
		stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // in a container, nothing may reap an orphan
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z")
	}) {
		t.Error("the command's child is still running")
	}
	term.press("?/loudly")
	term.see("Break loudly")
}

func TestABadCommandIsRefusedByName(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for config, want := range map[string]string{
		"[commands.a]\nkey = 'f5'":                                                 "commands.a has no run",
		"[commands.a]\nrun = ['x']\nkey = 'f99x'":                                  `commands.a: "f99x" is not a key`,
		"[commands]\na = {run = ['x'], key = 'f5'}\nb = {run = ['x'], key = 'f5'}": "is bound to both",
		"[commands.a]\nrun = ['x']\nshell = true":                                  `line 3: unknown key "commands.a.shell"`,
	} {
		s.write("cic/config.toml", config)
		s.terminal(200, 10).see(want)
	}
}
