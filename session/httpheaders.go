package session

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"cic/session/internal/rpc"
	"cic/session/schema"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// maxMirrorDepth bounds the search of a schema for arguments that go into headers.
	maxMirrorDepth = 16
)

// headersFor gives the user's headers and the protocol's. In the version that has no initialize, those repeat parts of
// the request for whatever routes it.
func (t *httpTransport) headersFor(message rpc.Message) (http.Header, error) {
	header := http.Header{"User-Agent": {"cic"}}
	for name, value := range t.headers {
		header.Set(name, value)
	}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, "+eventStream)
	t.mu.Lock()
	version, sessionID := t.version, t.sessionID
	t.mu.Unlock()
	if version != "" {
		header.Set(versionHeader, version)
		if sessionID != "" {
			header.Set(sessionHeader, sessionID)
		}
	}
	if version != "" || message.Method == "initialize" {
		return header, nil
	}
	header.Set(versionHeader, rpc.StatelessVersion)
	header.Set("Mcp-Method", message.Method)
	params := asObject(message.Params)
	name := cmp.Or(schema.Plain(params["name"]), schema.Plain(params["uri"]), schema.Plain(params["taskId"]))
	if name != "" {
		header.Set("Mcp-Name", headerValue(name))
	}
	if tools := t.tools.Load(); tools != nil && message.Method == "tools/call" {
		if at := slices.IndexFunc(*tools, func(tool Tool) bool { return tool.Name == name }); at >= 0 {
			return header, mirror(header, (*tools)[at].InputSchema, params["arguments"], 0)
		}
	}
	return header, nil
}

// mirror copies each argument whose schema has x-mcp-header into a header.
func mirror(header http.Header, objectSchema, arguments json.RawMessage, depth int) error {
	properties := asObject(asObject(objectSchema)["properties"])
	for key, value := range asObject(arguments) {
		name, marked := asObject(properties[key]).text("x-mcp-header")
		switch {
		case marked && (!isToken(name) || header.Get("Mcp-Param-"+name) != ""):
			return fmt.Errorf("the tool's schema wants %s in the header %q, which is no name or is used twice", key, name)
		case marked && string(value) != "null":
			header.Set("Mcp-Param-"+name, headerValue(schema.Plain(value)))
		case properties[key] != nil && depth < maxMirrorDepth:
			if err := mirror(header, properties[key], value, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func isToken(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) })
}

// headerValue wraps a text that a header could not carry unchanged.
func headerValue(text string) string {
	const opening, closing = "=?base64?", "?="
	plain := text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if plain && (!strings.HasPrefix(text, opening) || !strings.HasSuffix(text, closing)) {
		return text
	}
	return opening + base64.StdEncoding.EncodeToString([]byte(text)) + closing
}

// learnTools lists the tools before a call, if they could ask for headers or for a task and have not been seen.
func (s *Session) learnTools(ctx context.Context) error {
	web := s.overHTTP()
	needsHeaders := web != nil && s.envelope.Version != "" && web.tools.Load() == nil
	needsTasks := s.takesTaskRequests() && s.taskTools.Load() == nil
	if !needsHeaders && !needsTasks {
		return nil
	}
	if _, err := s.Tools(ctx); err != nil {
		return NotSent.Errorf("cannot list the server's tools: %w", err)
	}
	return nil
}

func (s *Session) forgetTools() {
	s.taskTools.Store(nil)
	if web := s.overHTTP(); web != nil {
		web.tools.Store(nil)
	}
}
