//go:build unix

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func (s *sandbox) picture(name string) image.Image {
	s.t.Helper()
	decoded, _, err := image.Decode(strings.NewReader(s.read(name)))
	s.check(err)
	return decoded
}

func TestWhatATapeSetsIsTakenAsFlags(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const hello = `printf "\033[?25lhello"`
	const look = "Columns 30 Rows 3 FontSize 20 LineHeight 1.5 Padding 9 Margin 11 MarginFill #102030 BorderRadius 2 WindowBar none Theme light"
	tape, flags := "Type@0 \"printf '\\033[H\\033[J\\033[?25lhello'; read\" Enter Wait /hello$/", []string(nil)
	for words := strings.Fields(look); len(words) > 0; words = words[2:] {
		tape += fmt.Sprintf("\nSet %s %s", words[0], words[1])
		flags = append(flags, "--"+strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(words[0], "-$0")), words[1])
	}
	s.demo("run", s.write("in.tape", tape), "-o", "tape.png")
	s.demo(slices.Concat([]string{"record", "-o", "record.png"}, flags, []string{"sh", "-c", hello})...)
	s.demo("record", "-o", "plain.cast", "sh", "-c", hello)
	s.demo(append([]string{"render", "plain.cast", "-o", "render.png"}, flags...)...)
	if want := s.read("tape.png"); s.read("record.png") != want || s.read("render.png") != want {
		t.Errorf("the pictures differ: %v, %v and %v", s.picture("tape.png").Bounds(), s.picture("record.png").Bounds(), s.picture("render.png").Bounds())
	}
	s.demo("render", "plain.cast", "-o", "narrow.png", "--width", "640")
	if width := s.picture("narrow.png").Bounds().Dx(); width > 640 || width < 620 {
		t.Errorf("it is %d wide", width)
	}
	s.run("demo", "render", "plain.cast", "-o", "x.png", "--padding", "much").expect(t, 64, "", `--padding: must be a number from 0 to 500, not "much"`)
	s.run("demo", "render", "plain.cast", "-o", "x.png", "--width", "99").expect(t, 64, "", "100×30 cells do not fit")
}

func TestCtrlRGivesEveryOutputInTheTerminalsColours(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	s.write("cic/config.toml", "record_outputs = ['PNG', '.tape']\n")
	term := s.cockpit(80, 24)
	term.press("\x1b]11;rgb:fdfd/f6f6/e3e3\a3\x12")
	term.see("● REC")
	term.press("/nav\x1b[13;2u" + ctrlC + "4\x12")
	term.see("✓ Saved cic-")
	casts, _ := filepath.Glob(s.path("cic-*.cast"))
	name := strings.TrimSuffix(filepath.Base(casts[0]), ".cast")
	if got := color.NRGBAModel.Convert(s.picture(name+".png").At(400, 400)); got != (color.NRGBA{0xfd, 0xf6, 0xe3, 0xff}) {
		t.Errorf("the background is %v", got)
	}
	if tape := s.read(name + ".tape"); !strings.Contains(tape, "Type \"3/nav\"\nShift+Enter\nCtrl+C\nType \"4\"\nSleep") {
		t.Errorf("the tape:\n%s", tape)
	}
	term.press("\x05" + ctrlU + "out.doc" + enter)
	term.see("an output must end in")
	term.press(ctrlU + "out.gif 'last screen.txt' frames/" + enter + "q")
	if term.wait() != 0 || s.picture("out.gif").Bounds().Empty() || !strings.Contains(s.read("last screen.txt"), "No calls yet") {
		t.Errorf("at the end:\n%s", term.screen())
	}
	if frames, _ := filepath.Glob(s.path("frames/*.png")); len(frames) == 0 {
		t.Error("there are no frames")
	}
}

func TestRecordTakesTheColoursAndKeysOfAModernTerminal(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withScriptedBridge()
	term := s.terminal(80, 24, "demo", "record", "-o", "out.cast", "-o", "out.tape")
	term.see("No tabs in the group")
	term.press("\x1b]11;rgb:fdfd/f6f6/e3e3\a\x1b[112;5u")
	term.see("Every action")
	term.press("\x1b[27u\x1b[92;5u")
	term.receives("recording paused")
	term.press("\x1b[92;5uq")
	term.wait()
	if !strings.Contains(s.read("out.cast"), `"bg":"#fdf6e3"`) || !strings.Contains(s.read("out.tape"), "Ctrl+P\n") || !strings.Contains(s.read("out.tape"), "Escape\n") {
		t.Errorf("%.300s\n%s", s.read("out.cast"), s.read("out.tape"))
	}
}

func TestAZoomedPageIsAsItWasAfterAFailureInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.run("open", s.shop().url("/order"))
	const size = "innerWidth + 'x' + innerHeight + '@' + devicePixelRatio"
	before := s.run("eval", size).stdout
	s.run("demo", "run", "-o", "out.cast", s.write("in.tape", `Set Browser right Set BrowserZoom 2 Set TypingSpeed 0 Set WaitTimeout 40s
Type "until cic eval devicePixelRatio | grep -q ^2; do :; done; cic click 'Gift wrap'; until grep -qs click out.pictures.jsonl; do sleep .05; done" Enter Wait
Type "cic eval 'document.querySelector(`+"`:checked[type=checkbox]`"+`) && innerWidth'" Enter Wait
Wait@1ms /never/`)).expect(t, 1, "", "\n640\n")
	if f := s.filmed("out.pictures.jsonl"); len(f.clicks) != 1 {
		t.Errorf("clicks: %v", f.clicks)
	}
	if !eventually(func() bool { return s.run("eval", size).stdout == before }) {
		t.Errorf("the page was %s, and is %s", before, s.run("eval", size).stdout)
	}
}
