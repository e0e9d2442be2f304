package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"cic/session/internal/rpc"
)

// batchVersion is the one version of MCP in which a line may hold a list of messages.
const batchVersion = "2025-03-26"

// responder sends the reply to one message. It is called once, with nil if there is to be none.
type responder func(reply []byte)

func (r responder) reply(id, result []byte) {
	r(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":%s}`, id, result))
}

func (r responder) refuse(id json.RawMessage, code int64, message string) {
	r.refuseWith(id, rpc.Refusal{Code: code, Message: message})
}

func (r responder) refuseWith(id json.RawMessage, reason rpc.Refusal) {
	if id == nil {
		id = json.RawMessage("null")
	}
	refusal, _ := json.Marshal(reason) // a string and a number always encode
	r(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":%s}`, id, refusal))
}

// dispatchLine answers a batch with one list, once each of its requests has ended.
func (s *Server) dispatchLine(ctx context.Context, line []byte, start starter) {
	var messages []json.RawMessage
	if !s.takesBatches || json.Unmarshal(line, &messages) != nil || len(messages) == 0 {
		s.dispatch(ctx, line, start, s.send)
		return
	}
	var mu sync.Mutex
	var replies [][]byte
	open := len(messages)
	for _, message := range messages {
		s.dispatch(ctx, message, start, func(reply []byte) {
			mu.Lock()
			defer mu.Unlock()
			if reply != nil {
				replies = append(replies, reply)
			}
			if open--; open == 0 && replies != nil {
				s.send(fmt.Appendf(nil, "[%s]", bytes.Join(replies, []byte(","))))
			}
		})
	}
}
