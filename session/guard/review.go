package guard

import (
	"context"
	"errors"
	"slices"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/site"
)

// review withholds a reply if the tab has meanwhile reached a page that may not be read, as by a redirect.
func (g *Guard) review(ctx context.Context, r *request, result *session.Result) error {
	if result == nil {
		return nil
	}
	if landed := browser.AddressIn(result, r.Tab); landed != "" {
		address, _ := site.Parse(landed)
		if len(g.seen) > 1000 {
			clear(g.seen)
		}
		g.seen[r.Tab] = address.Host
		if g.offLimits(landed) && !result.IsError {
			return errOffLimits
		}
	}
	if g.Agent {
		g.fields.learn(g.browser, r, result)
	}
	if err := g.reviewMethod(ctx, r); err != nil {
		return err
	}
	if !r.located || !r.OnPage && r.Targets == nil {
		return nil
	}
	return g.reviewSite(ctx, r)
}

// reviewMethod keeps an agent from a page that is off limits. A method's reply has no list of tabs that would tell.
func (g *Guard) reviewMethod(ctx context.Context, r *request) error {
	restricted := g.Agent && !g.Policy.Serve.AllowInternalPages
	if !restricted || r.call.Method == "" || !r.OnPage {
		return nil
	}
	after := r.tabOnly()
	b, err := g.bridge(ctx)
	if err == nil {
		after.tabs, err = b.Touched(ctx, after.Subject)
	}
	switch {
	case errors.Is(err, browser.ErrNoSuchTab):
		return nil
	case err != nil:
		return refuse("the call was made, but its reply is withheld: the tab's page cannot be learned: %v", err)
	case slices.ContainsFunc(after.addresses(), g.offLimits):
		return errOffLimits
	}
	return nil
}

const errOffLimits refusal = "the call was made, but the tab is on a page that agents may not read (serve.allow_internal_pages)"

func (g *Guard) reviewSite(ctx context.Context, r *request) error {
	const withheld = "the call was made, but its reply is withheld: "
	after := r.tabOnly()
	after.pageTool = pageTool{} // it may have gone, and the bridge watches its frame
	switch err := g.locate(ctx, after); {
	case errors.Is(err, browser.ErrNoSuchTab), err == nil && after.hosts == nil:
		return nil // a tab that is gone or blank has nothing to give away
	case err != nil:
		return refuse(withheld+"the site that the tab is now on cannot be learned: %v", err)
	}
	approved := g.Policy.judge(g.use(r), r.hosts)
	for _, v := range g.Policy.judge(g.use(r), after.hosts) {
		if v.effect == deny || !slices.Contains(approved, v) && g.granted[v.rule] != AllowForNow {
			return refuse(withheld+"%s covers the page that the tab is now on", v.rule)
		}
	}
	return nil
}
