package browser

import (
	"context"
	"encoding/json"

	"cic/session"
	"cic/session/browser/stroke"
)

// CanStroke reports whether the bridge takes a field's keys one by one.
func (b *Browser) CanStroke() bool { return b.Lacks(sendStrokes) == "" }

// Stroke carries out strokes in the field that an action names, and describes the field that has the focus then.
func (b *Browser) Stroke(ctx context.Context, action Action, strokes []stroke.Stroke) (field stroke.Field, report Report, err error) {
	action.Verb, action.strokes = sendStrokes, strokes
	report, err = b.Do(ctx, action)
	if report.Result != nil {
		_ = json.Unmarshal(report.Result.Meta["cic/field"], &field) // there is none after a failure
	}
	return field, report, err
}

// CallFor is the call that would carry out an action, or the first of several.
func (b *Browser) CallFor(action Action) session.Call {
	calls, _ := b.spell(action)
	if calls == nil {
		return session.Call{}
	}
	calls[0].Private = action.Private
	return calls[0]
}
