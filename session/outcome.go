package session

import (
	"errors"
	"fmt"
)

// Outcome is how a call ended. Its value is the exit code that reports it.
type Outcome int

const (
	// OK means that the bridge answered and the tool succeeded.
	OK Outcome = iota
	// ToolError means that the bridge, or a rule, answered no.
	ToolError
	// Unknown means that the request was written and no usable reply came, so the browser may have acted.
	Unknown
	// NotSent means that the request was never written, or is known to have done nothing. No other outcome is safe to retry.
	NotSent
)

func (o Outcome) String() string {
	return [...]string{"ok", "tool error", "unknown", "not sent"}[o]
}

// Errorf returns an error that OutcomeOf reports as o.
func (o Outcome) Errorf(format string, args ...any) error {
	return &failure{o, fmt.Errorf(format, args...)}
}

// OutcomeOf tells how the call that returned err ended. An error that carries no outcome counts as Unknown,
// so that it can never cause a retry.
func OutcomeOf(err error) Outcome {
	if err == nil {
		return OK
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return f.outcome
	}
	return Unknown
}

type failure struct {
	outcome Outcome
	cause   error
}

func (f *failure) Error() string { return f.cause.Error() }
func (f *failure) Unwrap() error { return f.cause }
