package tools

import (
	"context"
	"fmt"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
)

type clearSiteArgs struct {
	onTab
	Reason  string  `json:"reason" doc:"Why, in a sentence for the person. An agent must give one."`
	Timeout float64 `json:"timeout" default:"120" range:"1 1800" doc:"Seconds to wait for the answer."`
}

func clearSiteData(ctx context.Context, c *call, a clearSiteArgs) error {
	origin, err := c.tab.Origin(ctx)
	if err != nil {
		return err
	}
	if !privacy.From(ctx).ByPerson {
		if err := c.consent.AskToClear(ctx, c.Peer, origin, a.Reason, seconds(a.Timeout)); err != nil {
			return withdrawn(ctx, fmt.Errorf("nothing was cleared: %w", err))
		}
		// The tab may have changed hands meanwhile.
		if err := c.use(ctx, a.TabID); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit, fmt.Errorf("the clearing did not finish within %v, and %w", callLimit, page.ErrUncertain))
	defer cancel()
	return c.act(ctx, func(ctx context.Context) (string, error) {
		return fmt.Sprintf("Cleared the cookies, storage and service workers of %s. The page has not been reloaded.", origin), c.tab.ClearSiteData(ctx, origin)
	})
}
