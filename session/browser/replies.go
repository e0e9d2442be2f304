package browser

import (
	"context"
	"errors"
	"strings"

	"cic/session"
)

// Judged turns Claude's "not connected" reply, which is not flagged as an error, into a tool error.
// It also restores the outcome that a `cic serve` in between could report only as a tool error, and marks the calls
// that only read.
func Judged(caller session.Caller) session.Caller { return judged{caller} }

type judged struct{ session.Caller }

func (j judged) Abilities() []string { return abilitiesOf(j.Caller) }

func (j judged) Notices(receive func(session.Notice)) (stop func()) {
	if source, sends := j.Caller.(notifier); sends {
		return source.Notices(receive)
	}
	return func() {}
}

func (j judged) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	call.Reads = OnlyReads(call)
	result, err := j.Caller.Call(ctx, call)
	if result == nil {
		return nil, err
	}
	for _, outcome := range []session.Outcome{session.Unknown, session.NotSent} {
		if string(result.Meta["cic/outcome"]) == `"`+outcome.String()+`"` {
			return nil, outcome.Errorf("%s", result.Text())
		}
	}
	if saysNotConnected(result) {
		result.IsError = true
		err = session.ToolError.Errorf("%w", ErrNotConnected)
	}
	return result, err
}

// Fold parts a result's answer from its trailers: the list of the group's tabs, and advice meant for a model.
func Fold(result *session.Result) (answer, trailers []session.Part) {
	for i, part := range result.Content {
		text := strings.TrimSpace(part.Text)
		isTrailer := false
		for _, start := range []string{"Tab Context:", "Note: another extension, ", "Tab context (from front-loaded", "<system-reminder>", "[ok="} {
			isTrailer = isTrailer || i > 0 && strings.HasPrefix(text, start)
		}
		if isTrailer {
			trailers = append(trailers, part)
		} else {
			answer = append(answer, part)
		}
	}
	return answer, trailers
}

// Hint explains a known error of a bridge in plain words, and is empty for any other.
func Hint(err error) string {
	if err == nil {
		return ""
	}
	if errors.Is(err, ErrNotConnected) {
		return "Claude Code runs, but reaches no browser. Chrome must be open, with the Claude extension signed in to the same account. `cic doctor` looks for the cause."
	}
	all, _ := allFamilies()
	for _, known := range all.hints {
		if strings.Contains(err.Error(), known[0]) {
			return known[1]
		}
	}
	return ""
}
