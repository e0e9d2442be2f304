package mcpserver

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"cic/session"
)

func TestABatchIsAnsweredOnlyInTheVersionThatHasThem(t *testing.T) {
	const batch = `[{"id":1,"method":"ping"},{"method":"notifications/initialized"},{"id":null,"method":"ping"},{"id":2,"method":"tools/list"}]`
	for version, want := range map[string]string{
		batchVersion: `[{"jsonrpc":"2.0","id":1,"result":{}},{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"a request's id is a string or a number"}},{"jsonrpc":"2.0","id":2,"result":7}]`,
		"2025-06-18": `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"a request is one JSON object with a method"}}`,
	} {
		var written []string
		server := Server{Write: func(message []byte) { written = append(written, string(message)) }, Route: func(session.Call) Answer {
			return func(context.Context) (json.RawMessage, error) { return []byte("7"), nil }
		}}
		lines := []string{`{"id":0,"method":"initialize","params":{"protocolVersion":"` + version + `"}}`, batch}
		_ = server.Serve(t.Context(), func() (line []byte, err error) {
			if len(lines) == 0 {
				return nil, io.EOF
			}
			line, lines = []byte(lines[0]), lines[1:]
			return line, nil
		})
		if got := strings.Join(written[1:], "\n"); got != want {
			t.Errorf("%s: got %s", version, got)
		}
	}
}
