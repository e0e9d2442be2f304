package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"

	"cic/session"
	"cic/session/internal/rpc"
	"cic/session/schema"
)

// dispatchStateless serves a request of the protocol version that has no initialize.
func (s *Server) dispatchStateless(ctx context.Context, request rpc.Message, p params, start starter, respond responder) {
	supported, _ := json.Marshal(append([]string{rpc.StatelessVersion}, rpc.Versions()...)) // strings always encode
	switch {
	case p.Meta.Version == "" || p.Meta.Version == rpc.StatelessVersion && p.Meta.Capabilities == nil:
		respond.refuse(request.ID, rpc.CodeInvalidParams, "_meta must give the protocol version and the client's capabilities")
		return
	case p.Meta.Version != rpc.StatelessVersion:
		data := fmt.Appendf(nil, `{"supported":%s,"requested":%s}`, supported, schema.String(p.Meta.Version))
		respond.refuseWith(request.ID, rpc.Refusal{Code: rpc.CodeUnsupportedVersion, Message: "cic does not speak this protocol version", Data: data})
		return
	}
	s.stateless.Store(true)
	switch request.Method {
	case "server/discover":
		capabilities, _ := s.describe()
		respond.reply(request.ID, s.complete(request.Method, fmt.Appendf(nil, `{"supportedVersions":%s,"capabilities":%s}`, supported, capabilities)))
	case "subscriptions/listen":
		s.listen(string(request.ID), p.Notifications.Tools && s.ToolsMayChange)
		respond(nil)
	default:
		request.Params = rpc.With(request.Params, "_meta", nil) // it is about this client, and must not be passed on
		s.answer(ctx, request.ID, callOf(request, p), s.routeStateless, start, respond)
	}
}

func (s *Server) routeStateless(call session.Call) Answer {
	answer := s.Route(call)
	if answer == nil {
		return nil
	}
	return func(ctx context.Context) (json.RawMessage, error) {
		result, err := answer(ctx)
		if err != nil {
			return nil, err
		}
		return s.complete(call.Method, result), nil
	}
}

// complete adds the members that the version asks of a result.
func (s *Server) complete(method string, result json.RawMessage) json.RawMessage {
	members := []schema.Member{{Key: "resultType", Value: schema.String("complete")}}
	if method == "tools/list" || method == "server/discover" {
		// What is offered depends on the user's flags and bridge, so nothing may be cached.
		members = append(members, schema.Member{Key: "ttlMs", Value: []byte("0")}, schema.Member{Key: "cacheScope", Value: schema.String("private")})
	}
	var meta json.RawMessage
	own, _ := schema.Members(result)
	for _, member := range own {
		switch member.Key {
		case "resultType":
		case "_meta":
			meta = member.Value
		default:
			members = append(members, member)
		}
	}
	_, info := s.describe()
	return schema.Object(append(members, schema.Member{Key: "_meta", Value: rpc.With(meta, rpc.ServerInfoKey, info)}))
}

// listen opens a subscription. Its request is never answered: the client cancels it.
func (s *Server) listen(id string, tools bool) {
	granted := "{}"
	if tools {
		granted = `{"toolsListChanged":true}`
	}
	s.send(rpc.Notification("notifications/subscriptions/acknowledged", `{"notifications":`+granted+","+subscription(id)+"}"))
	if tools {
		s.listeners.Store(id, true)
	}
}

// subscription is the member that tells to which subscriptions/listen a notification belongs.
func subscription(id string) string {
	return `"_meta":{"io.modelcontextprotocol/subscriptionId":` + id + "}"
}
