package e2e

import (
	"bytes"
	"image"
	"image/png"
	"os/exec"
	"slices"
	"syscall"
	"testing"
)

// onDisplay prepares a program of the machine's for the sandbox's X server.
func (s *sandbox) onDisplay(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Dir = append(slices.Clone(s.env), "LIBGL_ALWAYS_SOFTWARE=1"), s.home
	return cmd
}

// stripesOnDisplay finds pure red beside pure blue. Half-blocks mix the two, since a stripe is narrower than a cell.
func (s *sandbox) stripesOnDisplay() (found image.Rectangle) {
	grabbed, err := s.onDisplay("ffmpeg", "-f", "x11grab", "-draw_mouse", "0", "-i", "", "-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-").Output()
	s.check(err)
	screen, err := png.Decode(bytes.NewReader(grabbed))
	s.check(err)
	for y := range screen.Bounds().Dy() {
		for x, lastRed := 0, -9; x < screen.Bounds().Dx(); x++ {
			switch r, g, b, _ := screen.At(x, y).RGBA(); {
			case r > 0xc000 && g+b < 0x6000:
				lastRed = x
			case b > 0xc000 && r+g < 0x6000 && x-lastRed < 5:
				found = found.Union(image.Rect(x-1, y, x, y+1))
			}
		}
	}
	return found
}

// seeSquarePicture starts a terminal that runs the cockpit, and looks at its screen.
func (s *sandbox) seeSquarePicture(terminal ...string) {
	s.run("open", s.site("testdata/byhand/pictures.html")+"/stripes")
	window := s.onDisplay(terminal...)
	s.check(window.Start())
	s.t.Cleanup(func() {
		_ = window.Process.Signal(syscall.SIGTERM)
		_ = window.Wait()
	})
	press := func(key string) { s.check(s.onDisplay("xdotool", "mousemove", "200", "200", "key", key).Run()) }
	// The Page view's reading is in the audit log once the cockpit takes keys.
	if !eventually(func() bool { press("2"); return firstGroup(`(cic/patch)`, s.run("log").stdout) != "" }) {
		s.t.Fatal("the cockpit took no key")
	}
	press("p")
	var stripes image.Rectangle
	isSquare := func() bool {
		return stripes.Dy() > 100 && max(stripes.Dx()-stripes.Dy(), stripes.Dy()-stripes.Dx()) < stripes.Dy()/14
	}
	if !eventually(func() bool { stripes = s.stripesOnDisplay(); return isSquare() }) {
		s.t.Errorf("a square of stripes shows as %v", stripes)
	}
}

func TestRealTerminalsAreAskedAndShowTruePixelsInChromium(t *testing.T) {
	t.Parallel()
	for _, terminal := range [][]string{
		{"xterm", "-ti", "vt340", "-geometry", "200x50+0+0", "-e", "cic"},
		{"kitty", "--config", "NONE", "-o", "adjust_line_height=130%", "-o", "initial_window_width=1100", "-o", "initial_window_height=800", "-o", "term=xterm-256color", "cic"},
	} {
		t.Run(terminal[0], func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t).withWindow().withChromium()
			s.setenv("CIC_HEADLESS=1")
			s.seeSquarePicture(terminal...)
		})
	}
}
