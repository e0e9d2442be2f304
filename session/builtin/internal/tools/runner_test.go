package tools

import (
	"context"
	"testing"
	"testing/synctest"

	"cic/session/builtin/internal/consent"
)

func TestAnActionThatPassesTheLimitHasAnUnknownOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for impact, want := range map[impact]string{reads: "", acts: "unknown"} {
			c := &call{Runner: &Runner{consent: consent.New(consent.Options{StateDir: t.TempDir()})}}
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
