// Package rpc writes and classifies the JSON-RPC 2.0 messages that carry MCP.
package rpc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"

	"cic/session/internal/privacy"
	"cic/session/schema"
)

// Message is a received message, with its members still raw so that a missing one differs from a null one.
type Message struct {
	Version json.RawMessage `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   json.RawMessage `json:"error"`
}

// Parse reports false for a line that is no JSON object, such as a stray log line.
func Parse(line []byte) (Message, bool) {
	var m Message
	err := fastjson.Unmarshal(line, &m)
	return m, err == nil
}

// Split gives the messages of a batch, which a server of 2025-03-26 may send, or else the line itself.
func Split(line []byte) []json.RawMessage {
	var batch []json.RawMessage
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")) && json.Unmarshal(line, &batch) == nil {
		return batch
	}
	return []json.RawMessage{line}
}

// Refusal is a well-formed JSON-RPC error.
type Refusal struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// The codes of a Refusal.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeNoMethod       = -32601
	CodeInvalidParams  = -32602
	// CodeUnsupportedVersion is MCP's own. The refusal's data lists the versions that are "supported".
	CodeUnsupportedVersion = -32022
	// CodeVisitFirst is MCP's too. Its data lists "elicitations", each with a URL that the user must visit.
	CodeVisitFirst = -32042
)

func (r *Refusal) Error() string { return fmt.Sprintf("%s (JSON-RPC error %d)", r.Message, r.Code) }

// Answer returns a reply's result, a *Refusal, or another error that says why the reply is unusable.
func (m Message) Answer() (json.RawMessage, error) {
	switch {
	case string(m.Version) != `"2.0"`:
		return nil, errors.New(`it lacks "jsonrpc":"2.0"`)
	case m.Result != nil && m.Error != nil:
		return nil, errors.New("it has both a result and an error")
	case m.Result != nil:
		return m.Result, nil
	case m.Error == nil:
		return nil, errors.New("it has neither a result nor an error")
	}
	var body struct {
		Code    *int64          `json:"code"`
		Message *string         `json:"message"`
		Data    json.RawMessage `json:"data"`
	}
	if json.Unmarshal(m.Error, &body) != nil || body.Code == nil || body.Message == nil {
		return nil, errors.New("its error lacks an integer code or a string message")
	}
	return nil, &Refusal{*body.Code, *body.Message, body.Data}
}

// Request builds a request. The method is ASCII and params is compact JSON.
func Request(id int64, method string, params []byte) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

// Notification builds a notification. The method is ASCII and params is compact JSON.
func Notification(method, params string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params)
}

// Respond answers a server's own request, so that it never waits for us.
func Respond(request Message) []byte {
	body := `"error":{"code":-32601,"message":"cic does not offer this method"}`
	switch request.Method {
	case "ping":
		body = `"result":{}`
	case "roots/list":
		body = `"result":{"roots":[]}`
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, request.ID, body)
}

// With gives an object one more member, in place of any of that name. A nil value only takes the name away.
func With(object json.RawMessage, key string, value json.RawMessage) json.RawMessage {
	members, _ := schema.Members(object)
	members = slices.DeleteFunc(members, func(m schema.Member) bool { return strings.EqualFold(m.Key, key) })
	if value != nil {
		members = append(members, schema.Member{Key: key, Value: value})
	}
	return schema.Object(members)
}

// StatelessVersion is the version of MCP that has no initialize: each request says who sends it, and in what version.
const StatelessVersion = "2026-07-28"

// ServerInfoKey is where in a result's _meta a server of that version says who it is.
const ServerInfoKey = "io.modelcontextprotocol/serverInfo"

// OfferedVersion is the version of MCP that cic asks for in initialize.
const OfferedVersion = "2025-11-25"

// Versions lists the versions of MCP that cic speaks after initialize, newest first.
func Versions() []string { return []string{OfferedVersion, "2025-06-18", "2025-03-26", "2024-11-05"} }

// NoticeMethod is the notification by which a server of cic's tells that something has changed.
const NoticeMethod = "notifications/cic/changed"

// Capabilities is what a server declares in its answer to initialize or server/discover.
type Capabilities struct {
	Tools struct {
		ListChanged bool `json:"listChanged,omitempty"`
	} `json:"tools"`
	Experimental struct {
		Cic struct {
			Abilities []string `json:"abilities"`
		} `json:"cic"`
	} `json:"experimental,omitzero"`
}

// Meta is what cic puts in a request's _meta.
type Meta struct {
	CallID        string           `json:"cic/callId,omitempty"`
	Filter        *privacy.Filter  `json:"cic/screen,omitempty"`
	ProgressToken *json.RawMessage `json:"progressToken,omitempty"`
	// These three go with every request of StatelessVersion.
	Version      string           `json:"io.modelcontextprotocol/protocolVersion,omitempty"`
	Client       *json.RawMessage `json:"io.modelcontextprotocol/clientInfo,omitempty"`
	Capabilities *json.RawMessage `json:"io.modelcontextprotocol/clientCapabilities,omitempty"`
}
