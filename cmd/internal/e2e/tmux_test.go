//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi/kitty"
)

// tmux gives the arguments that start the cockpit in a tmux server of the sandbox's own.
func (s *sandbox) tmux(program, config string) []string {
	path, err := exec.LookPath(program)
	s.check(err)
	s.check(os.Symlink(path, s.path("bin/tmux")))
	socket := s.path("tmux")
	s.t.Cleanup(func() { _ = exec.Command(path, "-S", socket, "kill-server").Run() })
	return []string{path, "-u", "-S", socket, "-f", s.write("tmux.conf", config), "new-session", "cic"}
}

// inTmux runs the cockpit in real tmux, whose own terminal is played by the test and has that name.
func (s *sandbox) inTmux(columns, rows int, config, name string) *terminal {
	args := s.tmux("tmux", config)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = s.env, s.home
	term := s.terminalWith(columns, rows, cmd)
	term.receives("\x1b[>q")
	term.press("\x1bP>|" + name + "\x1b\\")
	term.resize(columns, rows+1) // which has the cockpit ask again, should it have been quicker than this answer
	return term
}

func (t *terminal) receives(sequence string) {
	t.t.Helper()
	if !eventually(func() bool { return strings.Contains(t.written(), sequence) }) {
		t.t.Fatalf("the terminal was never sent %q:\n%s", sequence, t.screen())
	}
}

func TestPixelsAndChordsPassThroughTmuxInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.run("open", s.site("testdata/byhand/pictures.html")+"/stripes")
	term := s.inTmux(100, 30, "set -s extended-keys on\n", "kitty(0.35.2)")
	term.see("▸ Stripes")
	term.press("\x1b[13;2u")
	term.see("Shift-Enter does nothing here")
	term.press("2p")
	term.see("▀▀▀▀", "tmux set -g allow-passthrough on")
	if strings.Contains(term.written(), "_G") {
		t.Error("a picture was sent, or its sequence became a title")
	}

	s.check(exec.Command("tmux", "-S", s.path("tmux"), "set", "-g", "allow-passthrough", "on").Run())
	term.press("p")
	term.seeGone("▀▀▀▀")
	term.press("p")
	term.receives("U=1")
	sent := regexp.MustCompile(`\x1b_Ga=T,f=100,i=(\d+),p=1,C=1,c=(\d+),r=(\d+),U=1`).FindStringSubmatch(term.written())
	id, _ := strconv.Atoi(sent[1])
	columns, _ := strconv.Atoi(sent[2])
	rows, _ := strconv.Atoi(sent[3])
	term.receives(fmt.Sprintf("\x1b[38;5;%dm", id&0xff))
	// The test's terminal loses the marks of a cell that is cut between two reads, so either of the last two will do.
	shows := func(column int) bool {
		return strings.Contains(term.screen(), string([]rune{kitty.Placeholder, kitty.Diacritic(rows - 1), kitty.Diacritic(column), kitty.Diacritic(id >> 24)}))
	}
	if !eventually(func() bool { return shows(columns-1) || shows(columns-2) }) {
		t.Fatal("the placeholders never reached the picture's last corner")
	}
	// A tmux that is far behind drops both tries, and gets another picture to delete.
	var pressed time.Time
	deleted := func() bool {
		if time.Since(pressed) > 2*time.Second {
			term.press("p")
			pressed = time.Now()
		}
		return strings.Contains(term.written(), "\x1b_Ga=d,d=I,i=")
	}
	if !eventually(deleted) {
		t.Error("the picture was never deleted")
	}
}

func TestAnswersChooseTheColoursHoweverLateTheyCome(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	s.write("cic/config.toml", "[theme]\ngood = '#102030'\n")
	term := s.cockpit(80, 24)
	term.receives("\x1b[38;2;16;32;48m●")
	term.forget()
	term.press("\x1b]11;rgb:ffff/ff")
	term.resize(80, 25)
	term.receives("help")
	term.press("ff/ffff\x1b\\")
	term.receives("\x1b[1;38;5;24m?")
	term.press("\x1b]11;rgb:0000/0000/0000\x1b\\")
	term.receives("\x1b[1;38;5;80m?")
	term.see("No tabs in the group")
}
