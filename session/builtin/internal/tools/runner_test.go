package tools

import (
	"context"
	"testing"
	"testing/synctest"
)

func TestAnActionThatPassesTheLimitHasAnUnknownOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for impact, want := range map[impact]string{reads: "", acts: "unknown"} {
			c := &call{Caller: Caller{Subscriber: &Subscriber{}}}
			c.fail(c.run(t.Context(), &tool{impact: impact}, func(ctx context.Context, _ *call) error {
				<-ctx.Done()
				return context.Cause(ctx)
			}))
			if !c.result.IsError || c.result.Meta.Outcome != want {
				t.Errorf("impact %d gave %+v", impact, c.result)
			}
		}
	})
}
