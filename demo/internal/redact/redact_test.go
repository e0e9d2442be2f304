package redact

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cic/demo/internal/screen"
)

// screens returns the text after each write, once both passes are done.
func screens(r *Redactor, writes ...string) (texts []string) {
	terminal := screen.NewTerminal(12, 3, io.Discard)
	defer terminal.Close()
	var frames []*screen.Frame
	for _, output := range writes {
		_, _ = terminal.Write([]byte(output))
		frames = append(frames, r.Frame(terminal.Frame()))
	}
	for _, frame := range frames {
		texts = append(texts, strings.ReplaceAll(r.Frame(frame).Text(), Mark, "#"))
	}
	return texts
}

func TestRedaction(t *testing.T) {
	for name, c := range map[string]struct{ writes, want []string }{
		"colours":            {[]string{"a key-\x1b[31m12\x1b[1m34 b"}, []string{"a ######## b"}},
		"out of order":       {[]string{"\x1b[5G1234\rkey-"}, []string{"########"}},
		"typed":              {[]string{"> k", "ey-1", "234", " x"}, []string{"> #", "> #####", "> ########", "> ######## x"}},
		"rubbed out":         {[]string{"key-1234", "\b \b", "\b \b"}, []string{"########", "#######", "######"}},
		"wrapped":            {[]string{"12345678 key-1234"}, []string{"12345678 ###\n#####"}},
		"typed and scrolled": {[]string{"\n\n12345678 ke", "y-1234"}, []string{"\n\n12345678 ##", "\n12345678 ###\n#####"}},
		"start out of sight": {[]string{"12345678 key-1234\r\n\nend"}, []string{"#####\n\nend"}},
		"wide":               {[]string{"<秘密 (1)>"}, []string{"<########>"}},
		"in a URL":           {[]string{"?p=a%26b"}, []string{"?p=#####"}},
		"wrapped in a pane":  {[]string{"│a key-1│x\r\n│234 b  │y"}, []string{"│a #####│x\n│### b  │y"}},
		"cut short":          {[]string{"key-12…", "\r\nkey-1234"}, []string{"######…", "######…\n########"}},
		"a near miss":        {[]string{"key-12", "3 keys"}, []string{"key-12", "key-123 keys"}},
	} {
		r := New([]*regexp.Regexp{regexp.MustCompile(`key-\d{4}`)}, []string{"秘密 (1)", "a&b", ""})
		if got := screens(r, c.writes...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAMatchIsHiddenThoughScrollingBackHasCutOffItsEnd(t *testing.T) {
	terminal := screen.NewTerminal(12, 2, io.Discard)
	defer terminal.Close()
	terminal.KeepHistory()
	_, _ = terminal.Write([]byte("one\r\n12345 key-1234\r\ntwo\r\nthree"))
	for back, want := range []string{"two\nthree", "##\ntwo", "12345 ######\n##", "one\n12345 ######"} {
		frame := New([]*regexp.Regexp{regexp.MustCompile(`key-\d{4}`)}, nil).Frame(terminal.Scrolled(back))
		if got := strings.ReplaceAll(frame.Text(), Mark, "#"); got != want {
			t.Errorf("%d lines back: got %q", back, got)
		}
	}
}
