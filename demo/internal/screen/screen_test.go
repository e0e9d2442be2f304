package screen

import (
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func open(t *testing.T, columns, rows int, writes ...string) *Terminal {
	terminal := NewTerminal(columns, rows, io.Discard)
	t.Cleanup(terminal.Close)
	for _, output := range writes {
		_, _ = terminal.Write([]byte(output))
	}
	return terminal
}

func TestScreenText(t *testing.T) {
	for name, c := range map[string]struct{ output, want string }{
		"title":                   {"a\x1b]0;✳ secret\ab", "ab"},
		"clipboard and picture":   {"a\x1b]52;c;eA==\x1b\\b\x1b_Gf=100;AAAA\x1b\\c", "abc"},
		"wide at the edge":        {"abcd日本", "abcd日\n本"},
		"wide past the edge":      {"abcde日", "abcde\n日"},
		"narrow after wide":       {"abcd日\x1b[1mx", "abcd日\nx"},
		"line break after wide":   {"abcd日\r\nx", "abcd日\nx"},
		"concealed":               {"a\x1b[8mpin\x1b[0mb", "a   b"},
		"direction and C1":        {"a\u009bb\u202e", "ab"},
		"erasing the history":     {"kept\x1b[3J", "kept"},
		"query":                   {"a\x1b[6n\x1b[cb", "ab"},
		"bytes that are not text": {"a\xffb", "a\ufffdb"},
	} {
		var bytewise []string
		for i := range len(c.output) {
			bytewise = append(bytewise, c.output[i:i+1])
		}
		for _, writes := range [][]string{{c.output}, bytewise} {
			if got := open(t, 6, 3, writes...).Frame().Text(); got != c.want {
				t.Errorf("%s, in %d writes: got %q", name, len(writes), got)
			}
		}
	}
}

func TestChangesReproduceAnyScreen(t *testing.T) {
	pieces := []string{
		"a", "word ", "日本", "😀", "e\u0301", "─", "\r\n", "\b", "\t", "\x1b[K", "\x1b[2J", "\x1b[3;7H", "\x1b[H", "\x1b[2P", "\x1b[3@", "\x1b[L", "\x1bM",
		"\x1b[0m", "\x1b[1;4;31m", "\x1b[2;3;7;9m", "\x1b[104m", "\x1b[38;5;200m", "\x1b[48;2;1;2;3m", "\x1b[?25l", "\x1b[?25h", "\x1b[?1049h", "\x1b[?1049l",
		"\x1b[2;99r", "\x1b[r", "\x1b[999999999S", "\x1b]0;title\a",
	}
	random := rand.New(rand.NewPCG(1, 2))
	source, player := open(t, 12, 5), open(t, 12, 5)
	var last *Frame
	for range 1500 {
		for range 1 + random.IntN(5) {
			_, _ = source.Write([]byte(pieces[random.IntN(len(pieces))]))
		}
		frame := source.Frame()
		changes := Changes(last, frame)
		_, _ = player.Write(changes)
		if got := player.Frame(); !slices.Equal(got.Cells, frame.Cells) || got.Cursor != frame.Cursor || got.CursorShown != frame.CursorShown {
			t.Fatalf("after %q the player shows\n%s\nin place of\n%s", changes, got.Text(), frame.Text())
		}
		last = frame
	}
}

func TestScrollingTheAlternateScreenKeepsNoHistory(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	terminal, line := open(t, 80, 2, "\x1b[?1049h"), "\r\n日"+strings.Repeat("x", 70)
	before := heap()
	for range 1500 {
		_, _ = terminal.Write([]byte(line))
	}
	if grown := heap() - before; grown > 4<<20 || terminal.Frame().Text() != line[2:]+"\n"+line[2:] {
		t.Errorf("the heap grew by %d, and the screen is\n%s", grown, terminal.Frame().Text())
	}
}
