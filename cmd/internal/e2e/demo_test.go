//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const ctrlR = "\x12"

// demo runs a demo command that must succeed.
func (s *sandbox) demo(args ...string) output {
	s.t.Helper()
	out := s.run(append([]string{"demo"}, args...)...)
	if out.exit != 0 {
		s.t.Fatalf("exit %d: %s", out.exit, out.stderr)
	}
	return out
}

func (s *sandbox) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.path(name))
	s.check(err)
	return string(text)
}

// everyScreen is the text of the screen after each event of a cast.
func (s *sandbox) everyScreen(cast string) string {
	s.t.Helper()
	var screens strings.Builder
	emulator := vt.NewEmulator(130, 40)
	_, events, _ := strings.Cut(s.read(cast), "\n")
	for line := range strings.Lines(events) {
		var kind, data string
		s.check(json.Unmarshal([]byte(line), &[]any{new(float64), &kind, &data}))
		if kind == "o" {
			_, _ = emulator.WriteString(data)
			screens.WriteString(emulator.String() + "\n")
		}
	}
	return screens.String()
}

func (s *sandbox) neverShows(cast string, texts ...string) {
	s.t.Helper()
	all := s.read(cast) + s.everyScreen(cast)
	for _, text := range texts {
		if strings.Contains(all, text) {
			s.t.Errorf("%s shows %q", cast, text)
		}
	}
}

func TestDemoRunWritesEveryFormatAndAsciinemaPlaysTheCast(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("cic/config.toml", "[secrets.SHOP]\nenv = \"SHOP_PASSWORD\"\nsites = [\"shop.example\"]\n")
	s.setenv("SHOP_PASSWORD=Zq9.x+kettle", "LANG=C")
	s.write("tour.tape", "\ufeff"+strings.ReplaceAll(`Output out/tour.gif
Output out/tour.cast Output out/tour.svg Output out/tour.png Output out/tour.txt
Require cic
Env GREETING "héllo 日本" Env SHOP_PASSWORD "Zq.set-by-the-tape"
Set FontFamily "Any"
Set TypingSpeed 8ms
Redact /tok-\d{6}/
Hide
Type "echo unseen; clear() { printf '\033[H\033[2J'; }; clear" Enter Wait
Show
Type "cic demo --help | grep -c asciicast; echo $GREETING $CIC_RECORDING # né" Enter Wait
Screenshot out/early.txt
Type "echo $SHOP_PASSWORD" Enter Wait
Type "echo Zq9.x+kettle; printf 'tok-\033[31m12'; sleep 0.1; printf '3456\033[0m\n\033]52;c;Y2xpcA==\a'" Enter Wait
`, "\n", "\r\n"))
	if out := s.demo("run", "tour.tape"); !strings.Contains(out.stderr, "line 5: Set FontFamily is not supported") {
		t.Errorf("no warning: %s", out.stderr)
	}
	if text := s.read("out/tour.txt"); !strings.Contains(text, "\nhéllo 日本 1\n") || !strings.HasSuffix(text, "\n▒▒▒▒▒▒▒▒▒▒▒▒\n▒▒▒▒▒▒▒▒▒▒\n>\n") {
		t.Errorf("the last screen:\n%s", text)
	}
	if early := s.read("out/early.txt"); !strings.Contains(early, "# né\n") || !strings.HasSuffix(early, "héllo 日本 1\n>\n") {
		t.Errorf("the screenshot:\n%s", early)
	}
	s.neverShows("out/tour.cast", "unseen", "Zq", "tok-12", `u001b]`)
	for name, start := range map[string]string{"gif": "GIF89a", "png": "\x89PNG", "svg": "<svg"} {
		if content := s.read("out/tour." + name); !strings.HasPrefix(content, start) || strings.Contains(content, "Zq9") {
			t.Errorf("tour.%s is wrong", name)
		}
	}

	player := exec.Command("asciinema", "play", "--speed", "20", s.path("out/tour.cast"))
	player.Env = append(os.Environ(), "HOME="+s.home, "XDG_CONFIG_HOME="+s.home, "LC_ALL=C.UTF-8")
	screen, err := pty.Start(player)
	if err != nil {
		t.Fatalf("this test needs asciinema, which `make test` installs: %v", err)
	}
	defer screen.Close()
	if played, _ := io.ReadAll(screen); player.Wait() != nil || !strings.Contains(string(played), "héllo 日本 1") {
		t.Errorf("asciinema showed %q", played)
	}

	term := s.terminal(100, 30, "demo", "play", "out/tour.cast", "--speed", "20")
	if term.wait() != 0 || strings.TrimSpace(term.screen()) != strings.TrimSpace(s.read("out/tour.txt")) {
		t.Errorf("play showed:\n%s", term.screen())
	}
}

func TestDemoRunFailsClearlyAndKeepsWhatWasGood(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("good.gif", "the old picture")
	for _, c := range []struct {
		tape, want string
		exit       int
	}{
		{"Type \"echo ran > ran\" Enter\n\nTpye \"x\"", `line 3: unknown command "Tpye"`, 64},
		{"Type \"echo ran > ran\" Enter\nRequire no-such-program", "line 2: no-such-program is not on the PATH", 64},
		{"Type@0 \"exit\" Enter\nWait+Screen /never/", "line 2: the shell ended before", 1},
		{"Redact /k-\\d+/\nType@0 \"echo at$((6*7)) k-1\" Enter Wait\nWait+Screen@100ms /never/", "line 3: Wait timed out", 1},
	} {
		out := s.run("demo", "run", s.write("bad.tape", c.tape), "-o", "good.gif", "-o", "so-far.cast")
		if out.exit != c.exit || !strings.Contains(out.stderr, c.want) || strings.Contains(c.want, "timed") && !strings.Contains(out.stderr, "\nat42 ▒▒▒\n") {
			t.Errorf("%q: got %+v", c.tape, out)
		}
	}
	if _, err := os.Stat(s.path("ran")); err == nil || s.read("good.gif") != "the old picture" || !strings.Contains(s.everyScreen("so-far.partial.cast"), "at42") {
		t.Error("a bad tape ran, or a picture was replaced, or the cast was lost")
	}
}

func TestAFailedTapeLeavesTheCastOfTheRunBefore(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.demo("run", s.write("good.tape", `Type@0 "echo good$((6*7))" Enter Wait`), "-o", "a.cast")
	good := s.read("a.cast")
	s.run("demo", "run", s.write("bad.tape", "Type@0 \"echo bad$((6*7))\" Enter Wait\nWait+Screen@100ms /never/"), "-o", "a.cast").expect(t, 1, "", "a.partial.cast")
	if s.read("a.cast") != good || !strings.Contains(s.everyScreen("a.partial.cast"), "bad42") {
		t.Error("the good cast was replaced, or the partial one lost")
	}
	s.demo("run", s.write("next.tape", `Type@0 "echo next$((6*7))" Enter Wait`), "-o", "a.cast")
	if left, _ := filepath.Glob(s.path("a.*cast")); len(left) != 2 || !strings.Contains(s.everyScreen("a.cast"), "next42") {
		t.Errorf("a good run did not replace the cast, or left one more: %q", left)
	}
}

func TestClosingTheTerminalStillWritesEveryOutput(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	term := s.terminal(80, 24, "demo", "record", "-o", "a.gif", "-o", "a.txt", "--", "sh", "-c", "echo said$((6*7)); read never")
	term.see("said42")
	s.check(term.cmd.Process.Signal(syscall.SIGHUP))
	same(t, "the exit code", term.wait(), 128+int(syscall.SIGHUP))
	if !strings.HasPrefix(s.read("a.gif"), "GIF89a") || !strings.Contains(s.read("a.txt"), "said42") {
		t.Error("an output is missing")
	}
}

// A limit on the size of files fails a write just as a full disk does.
func TestDemoSurvivesAFullDiskAndACrash(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	limited := func(command string) string {
		cmd := exec.Command("sh", "-c", "ulimit -f 4; cic demo "+command)
		cmd.Env, cmd.Dir = s.env, s.home
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: %v: %s", command, cmd.ProcessState, out)
		}
		return string(out)
	}
	s.write("long.tape", `Type@0 "i=0; while sleep 0.01; do echo line $((i+=1)) of many, each long enough to count; done" Enter Wait+Screen /never/`)
	if out := limited("run long.tape -o full.cast"); !strings.Contains(out, "cannot write full.cast") || !strings.Contains(s.everyScreen("full.cast"), "line 1 of") {
		t.Errorf("got %s", out)
	}
	s.write("good.gif", "the old picture")
	out := limited("render full.cast -o good.gif")
	if litter, _ := filepath.Glob(s.path(".cic-*")); !strings.Contains(out, "cannot write good.gif") || s.read("good.gif") != "the old picture" || litter != nil {
		t.Errorf("got %s, and left %q", out, litter)
	}

	term := s.terminal(80, 24, "demo", "record", "-o", "crash.cast", "--", "sh", "-c", "echo before the crash; cat")
	term.see("before the crash")
	eventually(func() bool { return strings.Contains(s.read("crash.cast"), "crash") })
	s.check(term.cmd.Process.Signal(syscall.SIGKILL))
	term.wait()
	s.demo("render", "crash.cast", "-o", "crash.txt")
	if s.read("crash.txt") != "before the crash\n" {
		t.Errorf("got %q", s.read("crash.txt"))
	}
}

func TestDemoRecordPassesResizesAndWritesATapeWithoutThePassword(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("ask.sh", `printf 'Name? '; read name
stty -echo; printf 'Word? '; read word; stty echo
echo; echo "$name gave ${#word} letters"; read wait; stty size; exit 7`)
	term := s.terminal(80, 24, "demo", "record", "-o", "live.cast", "-o", "live.tape", "--", "sh", "ask.sh")
	term.see("Name?")
	term.press(`"Adx` + "\x7f" + `a"` + enter)
	term.see("Word?")
	term.press("hunter2" + enter)
	term.see(`"Ada" gave 7 letters`)
	term.resize(90, 20)
	eventually(func() bool { return strings.Contains(s.read("live.cast"), `"r","90x20"`) })
	term.press(enter)
	if exit := term.wait(); exit != 7 || !strings.Contains(s.everyScreen("live.cast"), "20 90") {
		t.Errorf("exit %d:\n%s", exit, term.screen())
	}
	s.neverShows("live.cast", "hunter2")
	if tape := s.read("live.tape"); strings.Contains(tape, "hunter") || !strings.Contains(tape, "Hidden: a password") {
		t.Errorf("the tape:\n%s", tape)
	}
	s.demo("run", "live.tape", "-o", "again.txt")
	if !strings.Contains(s.read("again.txt"), `"Ada" gave 0 letters`) {
		t.Errorf("the tape gave:\n%s", s.read("again.txt"))
	}
}

func TestDemoRecordsTheCockpitWithoutItsPasswordInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	shop := s.shop()
	term := s.terminal(100, 30, "demo", "record", "-o", "tour.cast", "-o", "tour.tape", "-o", "tour.txt")
	term.see("No tabs in the group")
	term.openPage(shop.url("/login"), "Sign in")
	term.press("2")
	term.see("Username [")
	term.actOn("pass")
	term.see("Enter set")
	term.press("hunter2" + enter)
	term.see("Password [••••••")
	term.press("y")
	term.see("clipboard")
	term.press("q")
	term.wait()
	s.neverShows("tour.cast", "hunter2", "7301;", `u001b]`)
	tape := s.read("tour.tape")
	if strings.Contains(tape, "hunter") || !strings.Contains(tape, "Hidden: a password") || !strings.Contains(tape, "/login\"\nEnter\n") || !strings.Contains(tape, `q"`) {
		t.Errorf("the tape:\n%s", tape)
	}
	if last := s.read("tour.txt"); !strings.Contains(last, "Password [") {
		t.Errorf("the last screen:\n%s", last)
	}
}

func TestCtrlRRecordsTheCockpitMasked(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withChromium()
	shop := s.shop()
	term := s.cockpit(120, 30)
	s.person("elsewhere").openTab(shop.at("bank", "/statement?month=may"), "1")
	term.see("Statement")
	term.press("u")
	term.see("full URLs")
	term.press("/statement" + tab + enter)
	term.see("Reopen its URL")
	term.press(ctrlR)
	term.see("first, and then start recording")
	term.press(ctrlC)
	term.seeGone("Reopen its URL")
	term.press(esc)
	term.seeGone("/statement ·")
	term.press(ctrlR)
	term.see("● REC", "░ hidden")
	term.openPage(shop.url("/guide"), "Brewing guide")
	term.press(ctrlR)
	term.see("saves cic-", "Statement")
	term.seeGone("● REC")
	term.press(ctrlR + "q") // quits before the recording's first frame is painted
	term.wait()

	casts, _ := filepath.Glob(s.path("cic-*.cast"))
	if len(casts) != 2 || !strings.Contains(term.screen(), "cic demo render cic-") {
		t.Fatalf("casts %q:\n%s", casts, term.screen())
	}
	for _, cast := range casts {
		name := filepath.Base(cast)
		s.neverShows(name, "tatement", "month", "full URLs")
		s.demo("render", name, "-o", "last.txt")
		if !strings.Contains(s.read("last.txt"), "▸ Brewing guide") {
			t.Errorf("%s ends with:\n%s", name, s.read("last.txt"))
		}
	}
}
