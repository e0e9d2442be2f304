package history

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/session/schema"
)

// shortestPassword keeps single keystrokes from matching every result.
const shortestPassword = 4

// Passwords remembers what private calls have typed, because some bridges show a field's value in later readings of
// the page. It is safe for concurrent use.
type Passwords struct {
	mu sync.Mutex
	// run is the text that is being typed, often a key a call. ended holds what was typed before it, and all holds both.
	run        string
	ended, all guard.Hidden
}

// Filter learns from the call, and takes the result from its record if that holds a password.
func (p *Passwords) Filter(call session.Call, record *Record) {
	if known := p.learn(call); known.Scrub(record.Result) != record.Result {
		record.Result, record.Withheld = nil, true
	}
}

// Known returns the passwords that have been typed so far.
func (p *Passwords) Known() guard.Hidden {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.all
}

func (p *Passwords) learn(call session.Call) guard.Hidden {
	p.mu.Lock()
	defer p.mu.Unlock()
	subject, _ := browser.SubjectOf(call) // what could be read of it is enough
	var typed []string
	if call.Private || subject.Keys {
		replaceValues(call.Args, func(key string, value json.RawMessage) json.RawMessage {
			if key == "value" || key == "text" || key == "key" {
				typed = append(typed, schema.Plain(value))
			}
			return value
		})
	}
	typesAtFocus := subject.Types && subject.Ref == ""
	switch {
	case subject.Keys && slices.Equal(typed, []string{"Backspace"}):
		_, size := utf8.DecodeLastRuneInString(p.run)
		p.setRun(p.run[:len(p.run)-size])
	case call.Private && typesAtFocus && len(typed) == 1:
		p.setRun(p.run + typed[0])
	case !browser.OnlyReads(call):
		p.ended, p.run = p.all, ""
		if call.Private && !subject.Keys {
			p.ended = withPasswords(p.ended, typed...)
			p.all = p.ended
		}
	}
	return p.all
}

func (p *Passwords) setRun(text string) { p.run, p.all = text, withPasswords(p.ended, text) }

// withPasswords parts each text where a Tab or Enter has moved it on to another field.
func withPasswords(known guard.Hidden, texts ...string) guard.Hidden {
	for part := range strings.FieldsFuncSeq(strings.Join(texts, "\n"), func(r rune) bool { return r == '\t' || r == '\n' }) {
		if len(part) >= shortestPassword {
			known = known.With(part)
		}
	}
	return known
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
