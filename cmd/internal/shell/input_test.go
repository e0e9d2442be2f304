package shell

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

func TestCtrlCEndsWhatRunsAndKeepsTheRightInput(t *testing.T) {
	for name, c := range map[string]struct {
		terminal bool
		onEnd    func()
		stops    bool
		left     string
	}{
		"a terminal drops what was typed ahead": {terminal: true, stops: true, left: "after\n"},
		"a watched pipe loses only the key":     {onEnd: func() {}, stops: true, left: "ahead\nafter\n"},
		"any other pipe is not looked into":     {left: "ahead\n\x03after\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			in := &input{life: t.Context(), terminal: c.terminal, chunks: make(chan []byte)}
			go in.pump(strings.NewReader("ahead\n\x03after\n"))
			running, done := in.watch(c.onEnd)
			synctest.Wait()
			stopped := running.Err() != nil
			done()
			if left, err := io.ReadAll(in); err != nil || stopped != c.stops || string(left) != c.left {
				t.Errorf("%s: stopped %v, left %q, %v", name, stopped, left, err)
			}
		})
	}
}

func TestAReadTakesOneLineAtMost(t *testing.T) {
	in, line := &input{terminal: true, pending: []byte("a\x03b\r\x03")}, make([]byte, 99)
	n, err := in.Read(line)
	if err != nil || string(line[:n]) != "a\x07b\r" || !in.takeCtrlC() {
		t.Errorf("%q, %v", line[:n], err)
	}
}
