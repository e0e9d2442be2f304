package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"cic/session/builtin/internal/page"
	"cic/session/guard"
	"cic/session/handover"
	"cic/session/internal/privacy"
)

type batchArgs struct {
	Actions []struct {
		Name  string          `json:"name" required:"true" doc:"A tool."`
		Input json.RawMessage `json:"input" required:"true" doc:"Its arguments."`
	} `json:"actions" required:"true" range:"1 200" doc:"The steps, each with a name and an input."`
	ContinueOnError bool `json:"continueOnError" doc:"Go on after a step that fails, though not after one that is refused or may have taken effect."`
}

type batchStep struct {
	label string
	tool  *tool
	work  work
}

func prepareStep(name string, input json.RawMessage) (s batchStep, err error) {
	var computer struct{ Action string }
	if s.label = name; name == "computer" && json.Unmarshal(input, &computer) == nil {
		s.label += ":" + computer.Action
	}
	s.tool, s.work, err = prepare(name, input)
	if err == nil && (name == "browser_batch" || s.tool.choosesBrowser || handover.Asks(name)) {
		err = errors.New("this tool cannot be a step of a batch")
	}
	return s, err
}

func batch(ctx context.Context, c *call, a batchArgs) error {
	steps, failures := make([]batchStep, len(a.Actions)), 0
	stopped := func(i, run int, err error) error {
		c.result.Content = slices.DeleteFunc(c.result.Content, func(p part) bool { return p.Text == nil })
		if run > 0 && (errors.Is(err, page.ErrNotBegun) || errors.Is(err, page.ErrOldDocument) || timedOut(err)) {
			err = errors.New(err.Error()) // these say that nothing was done, which is true only of the step
		}
		return fmt.Errorf("actions[%d] (%s) failed: %w (%d completed, %d remaining)", i, steps[i].label, err, run-failures, len(steps)-run-1)
	}
	for i, action := range a.Actions {
		var err error
		if steps[i], err = prepareStep(action.Name, action.Input); err != nil {
			return stopped(i, 0, err)
		}
	}
	for i, s := range steps {
		switch err := s.run(ctx, c); {
		case err == nil:
		case a.ContinueOnError && ctx.Err() == nil && !errors.Is(err, page.ErrUncertain) && !guard.IsRefusal(err):
			c.say("actions[%d] (%s) failed: %v", i, s.label, err)
			failures++
		default:
			return stopped(i, i, err)
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d steps failed, and the others completed", failures, len(steps))
	}
	return nil
}

// run adds the step's reply to that of its batch.
func (s batchStep) run(ctx context.Context, c *call) error {
	inner := &call{Runner: c.Runner, Caller: c.Caller}
	if err := inner.run(ctx, s.tool, s.work); err != nil {
		if dialog, blocks := errors.AsType[*page.Dialog](err); blocks { // a later step may close it
			return dialog.Filtered(privacy.From(ctx))
		}
		return err
	}
	inner.filterDialog(ctx)
	first := inner.result.Content[0].Text
	if inner.result.IsError { // a page's tool may answer that it has failed
		return errors.New(*first)
	}
	*first = "[" + s.label + "] " + *first
	c.result.Content, c.result.Meta = append(c.result.Content, inner.result.Content...), inner.result.Meta
	c.info, c.tab, c.moved = inner.info, inner.tab, c.moved || inner.moved || inner.navigated
	return nil
}
