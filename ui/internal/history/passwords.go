package history

import (
	"bytes"
	"encoding/json"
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

// Filter learns from the call, and takes the result from its record if that holds a password.
func (p *Passwords) Filter(call session.Call, record *Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if call.Private {
		replaceValues(call.Args, func(key string, value json.RawMessage) json.RawMessage {
			if text := schema.Plain(value); (key == "value" || key == "text") && len(text) >= shortestPassword {
				quoted := schema.String(text)
				p.typed = append(p.typed, quoted[1:len(quoted)-1])
			}
			return value
		})
	}
	if record.Result != nil && slices.ContainsFunc(p.typed, func(password []byte) bool { return bytes.Contains(record.Result.Raw, password) }) {
		record.Result, record.Withheld = nil, true
	}
}

// replaceValues passes each member of a call through replace, those inside a batch's steps too.
func replaceValues(value json.RawMessage, replace func(key string, value json.RawMessage) json.RawMessage) json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) == nil && items != nil {
		for i, item := range items {
			items[i] = replaceValues(item, replace)
		}
		value, _ = json.Marshal(items) // each item is JSON already
	} else if members, _ := schema.Members(value); members != nil {
		for i, member := range members {
			members[i].Value = replace(member.Key, replaceValues(member.Value, replace))
		}
		value = schema.Object(members)
	}
	return value
}
