package guard

import (
	"context"
	"encoding/json"
	"slices"

	"cic/session"
	"cic/session/browser"
	"cic/session/schema"
)

// pinTarget looks up the target of a call whose field has to be judged, and returns the call with that element's ref.
// Looked up twice, a target could be one field for the guard and another for the bridge.
func (g *Guard) pinTarget(ctx context.Context, r *request) (session.Call, error) {
	call := r.call
	if !r.Types || r.fieldRef() == "" || !g.watchesField(r) && !mentionsSecret(call.Args) {
		return call, nil
	}
	b, err := g.bridge(ctx)
	if err != nil {
		return call, refuse("the call cannot be judged without the bridge's tool list: %v", err)
	}
	lookup, needed := b.TargetLookup(call)
	if !needed {
		return call, nil
	}
	result, err := g.sendInTurn(g.screenFor(r).In(ctx), lookup)
	if session.OutcomeOf(err) == session.ToolError && result != nil {
		r.failedLookup = result
		return call, err
	}
	var field browser.Field
	if err != nil || json.Unmarshal([]byte(result.Text()), &field) != nil || field.Ref == "" {
		return call, session.NotSent.Errorf("the target could not be looked up: %v", err)
	}
	r.Ref = field.Ref
	members, _ := schema.Members(call.Args)
	members = slices.DeleteFunc(members, func(m schema.Member) bool { return m.Key == "target" })
	call.Args = schema.Object(append(members, schema.Member{Key: "ref", Value: schema.String(field.Ref)}))
	return call, nil
}
