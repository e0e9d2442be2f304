package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"cic/demo/internal/redact"
	"cic/demo/internal/screen"
)

// patternsFile, in the mailbox, tells a recorded program what to cover in its pictures. A variable would show in `env`.
const patternsFile = "redact"

func (m Mailbox) setPatterns(patterns []*regexp.Regexp) error {
	data, _ := json.Marshal(patterns) // each encodes as its text
	return os.WriteFile(filepath.Join(string(m), patternsFile), data, 0o600)
}

// Patterns are the regular expressions that the recording hides.
func (m Mailbox) Patterns() (patterns []string) {
	if m != "" {
		data, _ := os.ReadFile(filepath.Join(string(m), patternsFile)) // it goes when the recording has ended
		_ = json.Unmarshal(data, &patterns)
	}
	return patterns
}

// learnTyped has the recording hide what the browser's host knows for a secret or a password, wherever the terminal has
// shown it: as printed by a password store, or as typed in a command. It runs `cic demo typed` in the recorded program's
// environment, which sees the same hosts as that does.
func (s *environment) learnTyped(r *recording) {
	const shortestPiece = 3
	ask, err := s.command("cic", "demo", "typed")
	if err != nil || !r.options.AsksHosts {
		return
	}
	var answer bytes.Buffer
	ask.Stdout = &answer
	question, err := ask.StdinPipe()
	if err != nil || ask.Start() != nil {
		return
	}
	_ = r.writeLines(question) // it stops reading at once if no host knows anything
	_, _ = question.Close(), ask.Wait()
	var parts []string
	_ = json.Unmarshal(answer.Bytes(), &parts) // and then it answers nothing
	_ = r.locked(func() {                      // an error comes again from finish
		for _, part := range parts {
			if len(part) >= shortestPiece {
				r.redactor.AddSecret(part)
				r.learnedLate = true
			}
		}
	})
}

// writeLines writes each line that the recording has shown so far, once.
func (r *Recorder) writeLines(to io.Writer) error {
	if err := r.locked(r.save); err != nil {
		return err
	}
	f, err := openCastFile(r.file.Name(), redact.New(nil, nil), Options{})
	if err != nil {
		return err
	}
	defer f.close()
	seen := map[string]bool{}
	return f.eachFrame(context.Background(), nil, func(_ time.Duration, frame *screen.Frame) error {
		var fresh strings.Builder
		for _, line := range append(linesOf(frame), frame.Caption) {
			if !seen[line] {
				seen[line] = true
				fresh.WriteString(line + " .\n") // the dot keeps two lines from being taken for pieces of one value
			}
		}
		_, err := io.WriteString(to, fresh.String())
		return err
	})
}

// linesOf joins the rows that run on.
func linesOf(frame *screen.Frame) (lines []string) {
	line := ""
	for y := range frame.Rows {
		line += screen.Join(frame.Row(y))
		if y+1 == frame.Rows || !screen.RunsOn(frame.Row(y)) {
			lines, line = append(lines, strings.TrimRight(line, " ")), ""
		}
	}
	return lines
}
