package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/jsontext"
	"cic/session/internal/privacy"
	"cic/session/schema"
)

// admitBatch judges every step now if it can. Where a step's fate depends on the page that the steps before it will
// have left, the batch is taken apart instead.
func (g *Guard) admitBatch(ctx context.Context, batch *request, steps []session.Call) error {
	var requests []*request
	for _, step := range steps {
		requests = append(requests, newRequest(step))
	}
	if g.goesOnForBridge(batch.call) || slices.ContainsFunc(requests, func(r *request) bool {
		return g.Policy.siteMatters(g.use(r)) || mentionsSecret(r.call.Args) || g.watchesField(r)
	}) {
		batch.steps = steps
		return nil
	}
	for i, r := range requests {
		if _, err := g.admit(ctx, r); err != nil {
			return refuse("%s, in actions[%d]; no step was run", reasonOf(err), i)
		}
	}
	return nil
}

// goesOnForBridge reports whether a batch is to go on after a failure, which only the built-in bridge's can do by itself.
func (g *Guard) goesOnForBridge(call session.Call) bool {
	return browser.GoesOn(call) && !slices.Contains(g.Abilities(), privacy.Ability)
}

// runSteps makes each step a call of its own, and answers in the shape of the bridge's own batch.
func (g *Guard) runSteps(ctx context.Context, steps []session.Call, goesOn bool) (*session.Result, error) {
	var parts, trailers []json.RawMessage
	failed := 0
	for i, step := range steps {
		result, err := g.pass(ctx, newRequest(step))
		label := stepLabel(step)
		if outcome := session.OutcomeOf(err); outcome == session.Unknown || outcome == session.NotSent && i == 0 {
			return nil, outcome.Errorf("actions[%d] (%s), after %d completed: %w", i, label, i-failed, err)
		}
		if goesOn && session.OutcomeOf(err) == session.ToolError && !IsRefusal(err) {
			parts, failed = append(parts, textPart(fmt.Sprintf("actions[%d] (%s) failed: %v", i, label, err))), failed+1
			continue
		}
		if err != nil {
			failure := fmt.Sprintf("actions[%d] (%s) failed: %v (%d completed, %d remaining)", i, label, err, i-failed, len(steps)-i-1)
			parts = append(parts, textPart(failure))
			if reason := reasonOf(err); reason != err.Error() {
				failure = refusal(fmt.Sprintf("%s, in actions[%d]", reason, i)).Error()
				parts = slices.Insert(parts, 0, textPart(failure))
			}
			return resultOf(true, parts), session.ToolError.Errorf("%s", failure)
		}
		var raw struct{ Content []json.RawMessage }
		_ = json.Unmarshal(result.Raw, &raw) // parsed once already
		answer, _ := browser.Fold(result)
		trailers = nil
		for j, part := range result.Content {
			switch {
			case !slices.Contains(answer, part):
				trailers = append(trailers, raw.Content[j])
			case j == 0 && part.Type == "text":
				parts = append(parts, textPart("["+label+"] "+part.Text))
			default:
				parts = append(parts, raw.Content[j])
			}
		}
	}
	if failed > 0 {
		err := session.ToolError.Errorf("%d of %d steps failed, and the others completed", failed, len(steps))
		return resultOf(true, append(parts, textPart(err.Error()))), err
	}
	return resultOf(false, append(parts, trailers...)), nil
}

// IsRefusal reports whether an error is the guard's no, or the host's in its name.
func IsRefusal(err error) bool { return strings.Contains(err.Error(), refusal("").Error()) }

func stepLabel(step session.Call) string {
	label := step.Tool
	jsontext.Rewrite(step.Args, func(key, value string) string {
		if _, _, hasActions := browser.Needs(step.Tool, value); key == "action" && hasActions {
			label += ":" + value
		}
		return value
	})
	return label
}

func textPart(text string) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"text","text":%s}`, schema.String(text))
}

func textResult(isError bool, text string) *session.Result {
	return resultOf(isError, []json.RawMessage{textPart(text)})
}

func resultOf(isError bool, parts []json.RawMessage) *session.Result {
	raw, _ := json.Marshal(struct {
		Content []json.RawMessage `json:"content"`
		IsError bool              `json:"isError,omitempty"`
	}{append([]json.RawMessage{}, parts...), isError})
	result, _ := session.ParseResult(raw) // made of valid parts
	return result
}
