package shell

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"cic/session/callline"
	"cic/session/guard"
)

// editorLimit is where the line editor starts to drop what is typed.
const editorLimit = 4096

var errEditorFull = fmt.Errorf("the prompt takes lines of under %d characters; for more, use a pipe or `cic call TOOL -`", editorLimit)

func (s *Shell) editLine() (string, error) {
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		_ = s.editor.SetSize(width, height) // the read below meets any write error
	}
	line, err := s.editor.ReadLine()
	if utf8.RuneCountInString(line) >= editorLimit {
		return "", errEditorFull
	}
	return line, err
}

// onKey sees each key that the editor has no use of its own for.
func (s *Shell) onKey(line string, cursor int, key rune) (newLine string, newCursor int, handled bool) {
	switch {
	case key == keyAbandon && line == "":
		s.input.pending, s.input.ended = nil, true
		return "", 0, true
	case key == keyAbandon:
		return "", 0, true
	case key == '\t':
		head := s.complete(line[:cursor])
		return head + line[cursor:], len(head), true
	}
	return "", 0, false
}

// complete extends head as far as is certain, and lists the choices if that is no further.
func (s *Shell) complete(head string) string {
	var lines []string
	if strings.HasPrefix(head, ".") {
		lines = slices.DeleteFunc([]string{".adopt", ".exit", ".help", ".quit"}, func(c string) bool { return !strings.HasPrefix(c, head) })
	} else {
		ctx, done := s.Interruptible()
		tools, _ := s.listTools(ctx) // without them there is only nothing to offer
		done()
		lines = slices.DeleteFunc(callline.Complete(head, tools), func(line string) bool { return guard.Line(line) != line })
	}
	if len(lines) == 0 {
		return head
	}
	shared := lines[0]
	for _, line := range lines {
		for !strings.HasPrefix(line, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	if shared == head && len(lines) > 1 {
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line[strings.LastIndexByte(head, ' ')+1:])
		}
		s.out.Line(strings.Join(lines, "  "))
	}
	return shared
}
