package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"cic/session/internal/privacy"
)

// MaxLogEntries bounds a tab's console log and its network log. The oldest entries go first.
const MaxLogEntries = 1000

const maxLogText = 8 << 10

// Logs holds what a tab's pages have written to the console and asked of the network. mu guards all of it.
type Logs struct {
	*conn
	console []ConsoleMessage
	// lastMessage is the id of the newest.
	lastMessage int
	network     networkLog
	recent      recent
	// mutedForScript says that the console is muted only until a script has run.
	mutedForScript bool
	// heardUntil is when the last attachment ended. The page repeats its messages to the next.
	heardUntil time.Time
	// lastHeard is the time of the last message, which is as far as a flood was listened to.
	lastHeard time.Time
	// worlds maps a frame to the context in which the page's own scripts run.
	worlds  map[string]pageWorld
	origins map[world]string
}

// recent is what has been logged since the current action began.
type recent struct {
	since time.Time
	// lines counts those of the console, and errors holds the first few.
	lines  int
	errors []ConsoleMessage
	// incomplete says that lines of the console are missing.
	incomplete   bool
	firstRequest int
	// netError says why the top document failed to load.
	netError string
}

// startAction, like forgetPage, is called with the tab's state locked.
func (l *Logs) startAction() {
	l.recent = recent{since: time.Now().Truncate(time.Millisecond), firstRequest: l.network.lastID + 1}
}

func (l *Logs) forgetPage() {
	l.worlds, l.origins = map[string]pageWorld{}, map[world]string{}
	if len(l.console) > 0 {
		l.heardUntil = time.Now()
	}
	l.network.abandon("")
}

// ConsoleMessage is a call of the console, or an uncaught exception.
type ConsoleMessage struct {
	ID   int
	Time time.Time
	// Level is LOG, WARNING, ERROR, EXCEPTION and so on.
	Level, Place, Text string
	// Gap marks our own word that lines are missing, among which may be any that a reader looks for.
	Gap bool

	// from holds the addresses of the page and of the frame or worker that wrote the message.
	from []string
}

// IsError reports whether the message is of an error.
func (m ConsoleMessage) IsError() bool {
	return m.Level == "ERROR" || m.Level == "EXCEPTION" || m.Level == "ASSERT"
}

// Console returns what the filter lets through of the log, oldest first, and empties it if asked. It may be called at any time.
func (l *Logs) Console(s *privacy.Filter, empty bool) []ConsoleMessage {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := filteredMessages(s, l.console)
	if empty {
		l.console = nil
	}
	return messages
}

func (l *Logs) addMessage(message ConsoleMessage) {
	l.lastMessage++
	message.ID = l.lastMessage
	l.console = append(withRoom(l.console, MaxLogEntries), message)
}

// Oldest returns the id of the first entry that each log still has, or else of the next to come.
func (l *Logs) Oldest() (message, request int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	message, request = l.lastMessage+1, l.network.lastID+1
	if len(l.console) > 0 {
		message = l.console[0].ID
	}
	if len(l.network.requests) > 0 {
		request = l.network.requests[0].ID
	}
	return message, request
}

func filteredMessages(s *privacy.Filter, log []ConsoleMessage) (messages []ConsoleMessage) {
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

func (l *Logs) handleRuntime(session, name string, params json.RawMessage) {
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
		delete(l.origins, world{session, event.ExecutionContextID})
		return
	case "executionContextsCleared":
		maps.DeleteFunc(l.origins, func(w world, _ string) bool { return w.session == session })
		return
	case "executionContextCreated":
		if !strings.HasPrefix(event.Context.Origin, ":") { // as an opaque origin is written
			l.origins[world{session, event.Context.ID}] = event.Context.Origin
		}
		if event.Context.AuxData.IsDefault {
			l.worlds[event.Context.AuxData.FrameID] = pageWorld{event.Context.UniqueID, l.origins[world{session, event.Context.ID}]}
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
	if message.Time.Before(l.heardUntil.Truncate(time.Millisecond)) {
		return
	}
	message.from = []string{l.main.url, cmp.Or(l.origins[world{session, cmp.Or(event.ExecutionContextID, at.ExecutionContextID)}], at.URL)}
	message.Text = Clip(message.Text, maxLogText)
	if at.URL != "" {
		message.Place = fmt.Sprintf("%s:%d:%d", Clip(at.URL, 500), at.LineNumber+1, at.ColumnNumber+1)
	}
	l.addMessage(message)
	l.lastHeard = message.Time
	l.announce(LogsChanged)
	if message.Time.Before(l.recent.since) {
		return // the page repeats an old one
	}
	l.recent.lines++
	if message.IsError() && len(l.recent.errors) < maxReported {
		l.recent.errors = append(l.recent.errors, message)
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
		isVerb := format[i] == '%' && i+1 < len(format) && strings.Contains("sdifoOc", format[i+1:i+2])
		if !isVerb || len(rest) == 0 {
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
