package mcpserver

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"cic/session"
)

// FuzzServe checks that whatever a client sends, every message to it is JSON and its next request is answered.
func FuzzServe(f *testing.F) {
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	f.Add(`{"id":1,"method":"initialize","params":{"protocolVersion":"x"}}` + "\n" + `{"id":"a","method":"tools/call","params":{"name":"t","arguments":[]}}`)
	f.Add(`{"id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + meta + "}}\n" + `{"id":2,"method":"tools/list","params":{` + meta + "}}")
	f.Add("[]\n{\n" + `{"method":"notifications/cancelled","params":{"requestId":1}}`)
	f.Fuzz(func(t *testing.T, input string) {
		var sent []string
		server := &Server{
			Serial: true, ToolsMayChange: true,
			Write: func(message []byte) { sent = append(sent, string(message)) },
			Route: func(call session.Call) Answer {
				return func(context.Context) (json.RawMessage, error) { return call.Args, nil }
			},
		}
		lines := append(strings.Split(input, "\n"), `{"id":"last","method":"echo","params":{"a":1}}`)
		err := server.Serve(t.Context(), func() (line []byte, err error) {
			if len(lines) == 0 {
				return nil, io.EOF
			}
			line, lines = []byte(lines[0]), lines[1:]
			return line, nil
		})
		if err != nil || sent[len(sent)-1] != `{"jsonrpc":"2.0","id":"last","result":{"a":1}}` {
			t.Errorf("it sent %q (%v)", sent, err)
		}
		server.ToolsChanged()
		for _, message := range sent {
			if !json.Valid([]byte(message)) {
				t.Errorf("it sent %q", message)
			}
		}
	})
}
