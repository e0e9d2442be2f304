package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"cic/cmd/internal/console"
	"cic/session"
)

const exitUsage = 64

// exitError ends the program with a code of its own. Any other error is a usage error.
type exitError struct {
	code int
	err  error // nil if everything has been said
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }

// exitWith gives a failed call the exit code of its outcome.
func exitWith(err error) exitError {
	return exitError{int(session.OutcomeOf(err)), errors.New(console.Explain(err))}
}

// errorRecord is a failure as --json and --jsonl show it.
type errorRecord struct {
	Error   bool   `json:"error"`
	Kind    string `json:"kind"`
	Exit    int    `json:"exit"`
	Message string `json:"message"`
}

func (e exitError) record() errorRecord {
	kind := "usage"
	switch session.Outcome(e.code) {
	case session.ToolError:
		kind = "tool_error"
	case session.Unknown:
		kind = "unknown_outcome"
	case session.NotSent:
		kind = "transport"
	}
	return errorRecord{true, kind, e.code, e.err.Error()}
}

func reportExit(err error, asJSON bool) int {
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		exit = exitError{exitUsage, err}
	}
	if exit.err == nil {
		return exit.code
	}
	if asJSON {
		surviveClosedPipe()
		out := console.Stdout()
		console.JSON(out, exit.record())
		if out.Err() == nil {
			return exit.code
		}
	}
	console.Note("%v", exit.err)
	return exit.code
}

// surviveClosedPipe turns SIGPIPE into a write error, so that tabs and children are still tidied up.
// Ignoring the signal would do that too, but children would inherit it.
func surviveClosedPipe() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// interrupted is why the context of untilSignal ended.
type interrupted struct{ signal syscall.Signal }

func (i interrupted) Error() string { return "stopped by a signal (" + i.signal.String() + ")" }

// untilSignal returns a context that SIGTERM, SIGHUP or one of the extra signals ends. The command then has a few
// seconds to end its bridge, which a signal to the terminal's process group does not reach.
func untilSignal(extra ...os.Signal) context.Context {
	return untilOneOf(append(extra, syscall.SIGTERM, syscall.SIGHUP)...)
}

func untilOneOf(ending ...os.Signal) context.Context {
	surviveClosedPipe()
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range ending {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		received, _ := (<-signals).(syscall.Signal)
		cancel(interrupted{received})
		time.Sleep(8 * time.Second)
		os.Exit(128 + int(received))
	}()
	return ctx
}

// signalExit is how a command ends that a signal stopped with no call in doubt. It is nil if none did.
func signalExit(ctx context.Context) error {
	if cause, ok := errors.AsType[interrupted](context.Cause(ctx)); ok {
		return exitError{code: 128 + int(cause.signal)}
	}
	return nil
}
