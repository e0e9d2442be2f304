package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"cic/session/internal/screen"
)

// MaxLogEntries bounds a tab's console log and its network log. The oldest entries go first.
const MaxLogEntries = 1000

const maxLogText = 8 << 10

// ConsoleMessage is a call of the console, or an uncaught exception.
type ConsoleMessage struct {
	Time time.Time
	// Level is LOG, WARNING, ERROR, EXCEPTION and so on.
	Level, Place, Text string

	// from holds the addresses of the page and of the frame or worker that wrote the message.
	from []string
}

// IsError reports whether the message is of an error.
func (m ConsoleMessage) IsError() bool {
	return m.Level == "ERROR" || m.Level == "EXCEPTION" || m.Level == "ASSERT"
}

// Console returns what the screen lets through of the log, oldest first, and empties it if asked. It may be called at any time.
func (t *Tab) Console(s *screen.Screen, empty bool) []ConsoleMessage {
	t.mu.Lock()
	defer t.mu.Unlock()
	messages := screenedMessages(s, t.console)
	if empty {
		t.console = nil
	}
	return messages
}

func screenedMessages(s *screen.Screen, log []ConsoleMessage) (messages []ConsoleMessage) {
	for _, m := range log {
		if !s.Hides(m.from...) {
			m.Text = s.Scrub(m.Text)
			messages = append(messages, m)
		}
	}
	return messages
}

// world names a context in which scripts run.
type world struct {
	session string
	id      int
}

type preview struct {
	Overflow   bool
	Properties []struct{ Name, Type, Value string }
}

// String writes a value as the console would.
func (r remote) String() string {
	switch {
	case r.Type == "string":
		return decode[string](r.Value)
	case r.Preview == nil || r.Subtype != "" && r.Subtype != "array":
		return cmp.Or(r.Description, string(r.Value), r.Type)
	}
	var items []string
	for _, p := range r.Preview.Properties {
		if p.Type == "string" {
			p.Value = fmt.Sprintf("%q", p.Value)
		}
		if r.Subtype != "array" {
			p.Value = p.Name + ": " + p.Value
		}
		items = append(items, p.Value)
	}
	if r.Preview.Overflow {
		items = append(items, "…")
	}
	if r.Subtype == "array" {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "{" + strings.Join(items, ", ") + "}"
}

// Clip cuts text to at most limit bytes, between characters, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func (t *Tab) handleRuntime(session, name string, params json.RawMessage) {
	event := decode[struct {
		Type               string
		Timestamp          float64
		ExecutionContextID int
		Args               []remote
		StackTrace         struct{ CallFrames []exception }
		ExceptionDetails   exception
		Context            struct {
			ID               int
			UniqueID, Origin string
			AuxData          struct {
				FrameID   string
				IsDefault bool
			}
		}
	}](params)
	message, at := ConsoleMessage{Time: time.UnixMilli(int64(event.Timestamp))}, event.ExceptionDetails
	switch name {
	case "executionContextDestroyed":
		delete(t.origins, world{session, event.ExecutionContextID})
		return
	case "executionContextsCleared":
		maps.DeleteFunc(t.origins, func(w world, _ string) bool { return w.session == session })
		return
	case "executionContextCreated":
		if !strings.HasPrefix(event.Context.Origin, ":") { // as an opaque origin is written
			t.origins[world{session, event.Context.ID}] = event.Context.Origin
		}
		if event.Context.AuxData.IsDefault {
			t.worlds[event.Context.AuxData.FrameID] = pageWorld{event.Context.UniqueID, t.origins[world{session, event.Context.ID}]}
		}
		return
	case "exceptionThrown":
		message.Level, message.Text = "EXCEPTION", at.Error()
	case "consoleAPICalled":
		message.Level, message.Text = strings.ToUpper(event.Type), consoleText(event.Args)
		if frames := event.StackTrace.CallFrames; len(frames) > 0 {
			at = frames[0]
		}
	default:
		return
	}
	if message.Time.Before(t.heardUntil.Truncate(time.Millisecond)) {
		return
	}
	message.from = []string{t.main.url, cmp.Or(t.origins[world{session, cmp.Or(event.ExecutionContextID, at.ExecutionContextID)}], at.URL)}
	message.Text = Clip(message.Text, maxLogText)
	if at.URL != "" {
		message.Place = fmt.Sprintf("%s:%d:%d", Clip(at.URL, 500), at.LineNumber+1, at.ColumnNumber+1)
	}
	t.console = append(withRoom(t.console, MaxLogEntries), message)
	t.lastHeard = message.Time
	t.announce(LogsChanged)
	if message.IsError() && len(t.seen.errors) < maxReported {
		t.seen.errors = append(t.seen.errors, message)
	}
}

// consoleText joins the arguments, after filling the first one's %s and its kin from the rest.
func consoleText(args []remote) string {
	if len(args) == 0 {
		return ""
	}
	var text strings.Builder
	format, rest := args[0].String(), args[1:]
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) || len(rest) == 0 || !strings.Contains("sdifoOc", format[i+1:i+2]) {
			text.WriteByte(format[i])
			continue
		}
		i++
		if format[i] != 'c' {
			text.WriteString(rest[0].String())
		}
		rest = rest[1:]
	}
	for _, arg := range rest {
		text.WriteString(" " + arg.String())
	}
	return text.String()
}
