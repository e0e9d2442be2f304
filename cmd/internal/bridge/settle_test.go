package bridge

import (
	"context"
	"encoding/json"
	"net"
	"strings"
	"testing"

	"cic/session"
	"cic/session/mcpserver"
)

// keeping is a bridge that hangs up on a tool's call, and afterwards knows what became of it.
func keeping(t *testing.T, calls chan session.Call) (*session.Session, error) {
	ours, theirs := net.Pipe()
	stream := session.Stream(theirs)
	server := &mcpserver.Server{
		Abilities: []string{"kept-replies"},
		Write:     func(message []byte) { _ = stream.Send(message) },
		Route: func(call session.Call) mcpserver.Answer {
			calls <- call
			if call.Method == "" {
				theirs.Close()
			}
			return func(context.Context) (json.RawMessage, error) {
				return []byte(`{"content":[{"type":"text","text":"Clicked"}]}`), nil
			}
		},
	}
	go func() { _ = server.Serve(t.Context(), stream.Receive) }()
	return session.Open(t.Context(), session.Stream(ours), session.Options{})
}

func TestALostConnectionIsSettledOverAnotherAndNothingIsSentTwice(t *testing.T) {
	calls := make(chan session.Call, 10)
	first, err := keeping(t, calls)
	if err != nil {
		t.Fatal(err)
	}
	defer first.Close()
	result, err := settler{first, func(context.Context) (*session.Session, error) { return keeping(t, calls) }}.Call(t.Context(), session.Call{Tool: "computer"})
	if err != nil || result.Text() != "Clicked" {
		t.Fatalf("got %+v, %v", result, err)
	}
	sent, asked := <-calls, <-calls
	if sent.ID == "" || asked.Method != "cic/outcome" || !strings.Contains(string(asked.Args), sent.ID) || len(calls) > 0 {
		t.Errorf("the bridge got %+v, %+v and %d more", sent, asked, len(calls))
	}
}
