package history

import (
	"bytes"
	"slices"
	"sync"

	"cic/session"
	"cic/session/schema"
)

// shortestPassword keeps single keystrokes from matching every result.
const shortestPassword = 4

// Passwords remembers what private calls have typed, because some bridges show a field's value in later readings of
// the page. It is safe for concurrent use.
type Passwords struct {
	mu    sync.Mutex
	typed [][]byte // as written in JSON
}

// Screen learns from the call, and takes the result from its record if that holds a password.
func (p *Passwords) Screen(call session.Call, record *Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if call.Private {
		members, _ := schema.Members(call.Args)
		for _, member := range members {
			if value := schema.Plain(member.Value); (member.Key == "value" || member.Key == "text") && len(value) >= shortestPassword {
				quoted := schema.String(value)
				p.typed = append(p.typed, quoted[1:len(quoted)-1])
			}
		}
	}
	if record.Result != nil && slices.ContainsFunc(p.typed, func(password []byte) bool { return bytes.Contains(record.Result.Raw, password) }) {
		record.Result, record.Withheld = nil, true
	}
}
