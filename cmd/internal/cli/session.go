package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
)

func sessionCommand() *cobra.Command {
	var l link
	var jsonl bool
	cmd := &cobra.Command{
		Use:   "session --jsonl",
		Short: "Make many calls on one connection, as JSON Lines",
		Long: `Read one call a line from stdin, and write one record a line to stdout.

  in   {"id":ANY,"tool":NAME,"arguments":{...},"timeout":SECONDS}   the last two are optional
  out  {"id":SAME,"exit":0,"result":{...}}
       {"id":SAME,"error":true,"kind":...,"exit":...,"message":...}

The session goes on after a tool error, a malformed line, or a line over 16 MiB.
An unknown outcome ends it with exit 2, and a lost connection with exit 3.
A line exported from the cockpit may carry "replay", which finds its tab and element again. Its failure ends the session.`,
		Example: `  echo '{"id":1,"tool":"tabs_context_mcp"}' | cic session --jsonl
  cic session --jsonl < calls.jsonl > results.jsonl`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if !jsonl {
				return errors.New("session needs --jsonl; for a prompt, use `cic shell`")
			}
			if err := l.choose(); err != nil {
				return err
			}
			runtime.GOMAXPROCS(1) // calls run one at a time, and waking a second thread for each step costs more than the step
			ctx, out := untilSignal(os.Interrupt), console.Stdout()
			conn, err := l.connect(ctx, os.Stderr, nil)
			if err != nil {
				failure := writeFailure(out, nil, exitWith(err))
				return cmp.Or(signalExit(ctx), failure)
			}
			defer conn.Close()
			return answerLines(ctx, newReplayer(conn), out)
		},
	}
	l.register(cmd, usualTimeout)
	cmd.Flags().BoolVar(&jsonl, "jsonl", false, "speak JSON Lines (required)")
	return cmd
}

func answerLines(ctx context.Context, player *replayer, out *console.Output) error {
	lines := console.NewLines(console.Decode(os.Stdin))
	for !out.Closed() {
		line, err := lines.Next(ctx)
		switch {
		case ctx.Err() != nil, errors.Is(err, io.EOF):
			return signalExit(ctx)
		case errors.Is(err, console.ErrTooLong):
			err = writeFailure(out, nil, exitError{exitUsage, err})
		case err == nil:
			err = answerLine(ctx, player, out, line)
		}
		if err != nil {
			return err
		}
	}
	return out.Err()
}

// answerLine returns an error only when the session must end.
func answerLine(ctx context.Context, player *replayer, out *console.Output, line []byte) error {
	// Files joined together have a byte-order mark at the start of each.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return nil
	}
	id, call, hints, err := parseSessionLine(line)
	if err != nil {
		return writeFailure(out, id, exitError{exitUsage, err})
	}
	result, err := player.Call(ctx, call, hints)
	if err != nil {
		exit := exitWith(err)
		ending := writeFailure(out, id, exit)
		if hints != nil {
			// The rest of a recorded sequence assumes that this step worked, and could submit a half-filled form.
			return exitError{code: exit.code}
		}
		return ending
	}
	console.JSON(out, struct {
		ID     json.RawMessage `json:"id"`
		Exit   int             `json:"exit"`
		Result json.RawMessage `json:"result"`
	}{id, 0, result.Raw})
	return nil
}

// writeFailure writes a record, and returns an error if that kind of failure ends the session.
func writeFailure(out *console.Output, id json.RawMessage, exit exitError) error {
	console.JSON(out, struct {
		ID json.RawMessage `json:"id"`
		errorRecord
	}{id, exit.record()})
	if exit.code == exitUsage || exit.code == int(session.ToolError) {
		return nil
	}
	return exitError{code: exit.code}
}

func parseSessionLine(line []byte) (id json.RawMessage, call session.Call, hints *browser.Replay, err error) {
	var members map[string]json.RawMessage
	if line[0] != '{' {
		return nil, call, nil, errors.New("the line is not a JSON object")
	}
	if !utf8.Valid(line) {
		return nil, call, nil, errors.New("the line is not valid UTF-8")
	}
	if err := json.Unmarshal(line, &members); err != nil {
		return nil, call, nil, fmt.Errorf("the line is not valid JSON: %w", err)
	}
	id = members["id"]
	if id == nil {
		return nil, call, nil, errors.New(`the line has no "id"`)
	}
	if json.Unmarshal(members["tool"], &call.Tool) != nil || call.Tool == "" {
		return id, call, nil, errors.New(`"tool" must be the name of a tool`)
	}
	call.Args = members["arguments"]
	if call.Args != nil && call.Args[0] != '{' {
		return id, call, nil, errors.New(`"arguments" must be a JSON object`)
	}
	var timeout seconds
	if raw := members["timeout"]; raw != nil {
		if err := timeout.Set(string(raw)); err != nil {
			return id, call, nil, fmt.Errorf(`"timeout" is wrong: %w`, err)
		}
	}
	call.Timeout = time.Duration(timeout)
	if raw := members["replay"]; raw != nil && json.Unmarshal(raw, &hints) != nil {
		return id, call, nil, errors.New(`"replay" is not as the cockpit exports it`)
	}
	return id, call, hints, nil
}
