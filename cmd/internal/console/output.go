// Package console is the input and output of the commands that scripts use.
package console

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	fastjson "github.com/go-json-experiment/json/v1"
	"golang.org/x/term"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Output carries text from pages: unchanged into a pipe, harmless to a terminal.
// It keeps the first write error and writes nothing after it.
type Output struct {
	To       io.Writer
	Terminal bool
	err      error
}

// Stdout returns the standard output.
func Stdout() *Output { return &Output{To: os.Stdout, Terminal: IsTerminal(os.Stdout)} }

func (o *Output) write(data []byte) {
	if o.err == nil {
		_, o.err = o.To.Write(data)
	}
}

// Print writes text as it is, or without control characters on a terminal.
func (o *Output) Print(text string) {
	if o.Terminal {
		text = guard.Text(text)
	}
	o.write([]byte(text))
}

// Line is Print with a line break.
func (o *Output) Line(text string) { o.Print(text + "\n") }

// Result prints each text part, and the type of any other. A result without text has its structured content printed.
func (o *Output) Result(result *session.Result) {
	for _, part := range result.Content {
		if part.Type == "text" {
			o.Line(part.Text)
		} else {
			o.Line("[" + part.Type + "]")
		}
	}
	if result.Structured != nil && strings.TrimSpace(result.Text()) == "" {
		JSON(o, result.Structured)
	}
}

// JSON writes value on one line. On a terminal it escapes what Print would drop, so the value stays the same.
func JSON[T any](o *Output, value T) {
	var line bytes.Buffer
	encoder := fastjson.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		o.err = cmp.Or(o.err, err)
		return
	}
	if !o.Terminal {
		o.write(line.Bytes())
		return
	}
	var safe []byte
	for _, r := range line.String() {
		if r > '~' && guard.Text(string(r)) != string(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	o.write(safe)
}

// Report prints a command's whole answer, as one line of JSON or else as the text.
func Report[T any](asJSON bool, value T, text string) error {
	out := Stdout()
	if asJSON {
		JSON(out, value)
	} else {
		out.Print(text)
	}
	return out.Err()
}

// Closed reports whether writing has failed, for whatever reason.
func (o *Output) Closed() bool { return o.err != nil }

// Err returns the write error, unless it only means that the reader has seen enough.
func (o *Output) Err() error {
	if o.err == nil || errors.Is(o.err, errBrokenPipe) {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", o.err)
}

// Note tells the user something on stderr.
func Note(format string, args ...any) { NoteTo(os.Stderr, format, args...) }

// NoteTo is Note for a stderr that has been wrapped.
func NoteTo(stderr io.Writer, format string, args ...any) {
	fmt.Fprintln(stderr, "cic:", strings.TrimRight(guard.Text(fmt.Sprintf(format, args...)), "\n"))
}

// Explain words a failed call. It adds advice only where the bridge's own words give none.
func Explain(err error) string {
	const doubt = "the browser may have acted"
	switch _, leftTask := errors.AsType[*session.LeftTaskError](err); {
	case leftTask:
		return err.Error() + "; `cic task` with its id picks it up again"
	case errors.Is(err, browser.ErrNotConnected):
		return err.Error() + "; run `cic doctor` to find out why"
	case session.OutcomeOf(err) == session.Unknown && !strings.Contains(err.Error(), doubt):
		return err.Error() + "; " + doubt
	}
	return err.Error()
}
