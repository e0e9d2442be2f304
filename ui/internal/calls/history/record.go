// Package history keeps the calls of this run, lists them, and stores the ones saved by name.
package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/session/schema"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// Record is one call, running or ended.
type Record struct {
	ID      int
	Started time.Time
	Call    session.Call
	// Replay is set for a step of browsing. Preparing marks a call that only made the tab for one that Opens.
	Replay    *browser.Replay
	Preparing bool
	// Step is what the call was made for, in the terms of a script. The calls of one action share it.
	Step *script.Step
	// Incidental marks a reading that followed from an action.
	Incidental bool
	// Client is set for the call of another cic process, whose result is not known here.
	Client  string
	AuditID string

	Ended    bool
	Duration time.Duration
	Result   *session.Result
	Err      error
	// Dropped is set once the result has been let go to bound memory.
	Dropped bool
	// Withheld is set if the result was not kept because it held a password.
	Withheld bool
	Marked   bool
}

// Start records a call that is about to be sent. Of a private call it keeps no typed value and no full URL.
func Start(call session.Call) *Record {
	if call.Private {
		call.Args = replaceValues(call.Args, func(key string, value json.RawMessage) json.RawMessage {
			switch key {
			case "url":
				return schema.String(guard.ShortURL(schema.Plain(value)))
			case "value", "text", "key":
				return schema.String("[hidden]")
			}
			return value
		})
	}
	if call.Args == nil {
		call.Args = json.RawMessage("{}")
	}
	return &Record{Started: time.Now(), Call: call}
}

// End completes the record. A private call's reply is not kept, because bridges echo what they were sent.
func (r *Record) End(result *session.Result, err error) {
	r.Ended, r.Duration, r.Result, r.Err = true, time.Since(r.Started), result, err
	if r.Call.Private {
		r.Result = nil
		if err != nil {
			r.Err = session.OutcomeOf(err).Errorf("the call failed")
		}
	}
}

// Name is the tool's, or the method's.
func (r *Record) Name() string { return cmp.Or(r.Call.Tool, r.Call.Method) }

// Status gives the outcome as a symbol and a word, and the time taken so far.
func (r *Record) Status() (role theme.Role, symbol, word, took string) {
	if !r.Ended {
		return theme.Accent, draw.Spinner(), "running", fmt.Sprintf("%.1f s", time.Since(r.Started).Seconds())
	}
	took = fmt.Sprintf("%d ms", r.Duration.Milliseconds())
	if r.Duration >= time.Second {
		took = fmt.Sprintf("%.1f s", r.Duration.Seconds())
	}
	outcome := session.OutcomeOf(r.Err)
	return [...]theme.Role{theme.Good, theme.Bad, theme.Warning, theme.Warning}[outcome],
		[...]string{"✓", "✗", "?", "–"}[outcome], outcome.String(), took
}

// Unrepeatable says why the call cannot be run again or exported, and is empty if it can.
func (r *Record) Unrepeatable() string {
	switch {
	case r.Client != "":
		return "another client made this call, and its arguments are masked"
	case r.Call.Method != "":
		return "that is no tool, and only the cockpit can call it"
	case r.Call.Private:
		return "this call held a password or a private URL, which was not kept"
	}
	return ""
}

// asTool turns the cockpit's own reading of a page into the tool that a script reads it with.
func (r *Record) asTool() (*Record, bool) {
	subject, err := browser.SubjectOf(r.Call)
	if err != nil || !browser.OnlyReads(r.Call) || subject.Ref != "" {
		return nil, false
	}
	return &Record{Call: session.Call{Tool: subject.Tools[0], Args: fmt.Appendf(nil, `{"tabId":%d}`, subject.Tab)}, Replay: r.Replay}, true
}

// Command is the call as a line for a POSIX shell. flags choose the bridge.
func (r *Record) Command(flags []string) string {
	words := append([]string{"cic", "call"}, flags...)
	if strings.HasPrefix(r.Call.Tool, "-") {
		words = append(words, "--")
	}
	return script.Words(append(words, guard.Line(r.Call.Tool), r.arguments())...)
}

// arguments is the JSON on one line, with anything that a terminal might act on escaped.
func (r *Record) arguments() string {
	var text strings.Builder
	for _, char := range string(r.Call.Args) {
		switch {
		case char < ' ': // only ever white space, in valid JSON
			text.WriteByte(' ')
		case guard.Line(string(char)) != string(char):
			fmt.Fprintf(&text, `\u%04x`, char)
		default:
			text.WriteRune(char)
		}
	}
	return text.String()
}

// JSONLines writes the records as input for `cic session --jsonl`.
func JSONLines(records []*Record) []byte {
	var out []byte
	for i, r := range records {
		out = fmt.Appendf(out, `{"id":%d,"tool":%s,"arguments":%s`, i+1, schema.String(r.Call.Tool), r.arguments())
		if hints, _ := json.Marshal(r.Replay); r.Replay != nil {
			out = fmt.Appendf(out, `,"replay":%s`, hints)
		}
		out = append(out, "}\n"...)
	}
	return out
}

func (r *Record) summary(f draw.Frame) string {
	members, _ := schema.Members(r.Call.Args[:min(len(r.Call.Args), 1<<14)])
	var pairs []string
	for _, member := range members {
		if member.Key != "tabId" {
			pairs = append(pairs, member.Key+"="+schema.Plain(member.Value))
		}
	}
	return f.Safe(strings.Join(pairs, " "))
}
