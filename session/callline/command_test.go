package callline

import (
	"slices"
	"strings"
	"testing"
)

func TestACommandIsSplitAsItsSystemWould(t *testing.T) {
	for _, c := range []struct {
		goos, line string
		want       []string
	}{
		{"windows", `C:\tools\srv.exe --root \\nas\share\ #1`, []string{`C:\tools\srv.exe`, "--root", `\\nas\share\`, "#1"}},
		{"windows", ` "C:\Program Files\Vim\vim.exe"  -f ""`, []string{`C:\Program Files\Vim\vim.exe`, "-f", ""}},
		{"windows", `'C:\My tools\' C:\Users\O'Neil\é.js`, []string{`C:\My tools\`, `C:\Users\O'Neil\é.js`}},
		{"windows", `srv --dir="C:\a b\\" "{\"a\": 1}"`, []string{"srv", `--dir=C:\a b\`, `{"a": 1}`}},
		{"windows", `"C:\open`, nil},
		{"linux", `my\ server 'a b' "c\"d"`, []string{"my server", "a b", `c"d`}},
		{"darwin", `/Applications/Sublime\ Text.app/subl -w`, []string{"/Applications/Sublime Text.app/subl", "-w"}},
	} {
		if got, err := SplitCommand(c.goos, c.line); !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: %s gives %q, %v", c.goos, c.line, got, err)
		}
	}
}

func FuzzAQuotedWindowsWordComesBack(f *testing.F) {
	f.Add(`C:\a b\`)
	f.Add(`say \"it's"`)
	f.Fuzz(func(t *testing.T, word string) {
		_, _ = SplitCommand("windows", word)
		parts := strings.Split(word, `"`)
		for i, part := range parts {
			parts[i] += part[len(strings.TrimRight(part, `\`)):]
		}
		quoted := `"` + strings.Join(parts, `\"`) + `"`
		if got, err := SplitCommand("windows", quoted); err != nil || !slices.Equal(got, []string{word}) {
			t.Errorf("%s gives %q, %v", quoted, got, err)
		}
	})
}
