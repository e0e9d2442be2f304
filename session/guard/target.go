package guard

import (
	"context"
	"encoding/json"
	"slices"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/target"
	"cic/session/schema"
)

// pinTarget looks up the target of a call whose field has to be judged, and returns the call with that element's ref.
// Looked up twice, a target could be one field for the guard and another for the bridge.
func (g *Guard) pinTarget(ctx context.Context, r *request) (session.Call, error) {
	call := r.call
	typesInField := r.Types && r.fieldRef() != ""
	if !typesInField || !g.watchesField(r) && !mentionsSecret(call.Args) {
		return call, nil
	}
	members, _ := schema.Members(call.Args)
	isTarget := func(m schema.Member) bool { return m.Key == "target" }
	if !slices.Contains(g.Abilities(), target.Ability) || !slices.ContainsFunc(members, isTarget) {
		return call, nil
	}
	result, err := g.sendInTurn(g.filterFor(ctx, r).In(ctx), fieldLookup(members))
	if session.OutcomeOf(err) == session.ToolError && result != nil {
		r.failedLookup = result
		return call, err
	}
	var field browser.Field
	if err != nil || json.Unmarshal([]byte(result.Text()), &field) != nil || field.Ref == "" {
		return call, session.NotSent.Errorf("the target could not be looked up: %v", err)
	}
	r.Ref = field.Ref
	members = slices.DeleteFunc(members, isTarget)
	call.Args = schema.Object(append(members, schema.Member{Key: "ref", Value: schema.String(field.Ref)}))
	return call, nil
}

// fieldLookup is the poll that finds the field which the target among a call's arguments stands for.
func fieldLookup(arguments []schema.Member) session.Call {
	isUnused := func(m schema.Member) bool { return m.Key != "tabId" && m.Key != "target" && m.Key != "timeout" }
	return session.Call{Method: "cic/field", Args: schema.Object(slices.DeleteFunc(slices.Clone(arguments), isUnused)), Poll: true}
}
