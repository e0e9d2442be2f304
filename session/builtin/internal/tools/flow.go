package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
	"cic/session/internal/target"
)

const quietSpell = 500 * time.Millisecond

var errTimedOut = errors.New("timed out")

func timedOut(err error) bool {
	return errors.Is(err, errTimedOut) || errors.Is(err, target.ErrNoMatch)
}

func flowTools() []*tool {
	tools := []*tool{
		define("wait_for", acts, waitFor,
			"Wait until every condition given holds: an element, text, a URL, an expression or an idle network. It only reads, unless the expression does more."),
		define("browser_batch", acts, batch, "Run tools in order, in one call. All steps are checked before the first runs, and the first failure stops the rest, unless continueOnError is set."),
	}
	for _, t := range tools {
		t.unlimited = true
	}
	return tools
}

type waitArgs struct {
	onTab
	Selector    string  `json:"selector" doc:"A CSS selector that matches a visible element, in any frame or shadow root."`
	Text        string  `json:"text" doc:"Text that the page shows."`
	URL         string  `json:"url" doc:"Text in the tab's URL, or with * a pattern for the whole of it."`
	Expression  string  `json:"expression" doc:"A JavaScript expression that is true."`
	Gone        bool    `json:"gone" doc:"Wait for the selector, text, URL, expression and target to stop holding."`
	NetworkIdle bool    `json:"networkIdle" doc:"No request under way for half a second."`
	Timeout     float64 `json:"timeout" default:"10" range:"0 300" doc:"Seconds until it fails."`
	Target      string  `json:"target" doc:"A name or a part of one, a role with a name, or a CSS selector, that something visible matches."`
}

type condition struct {
	kind, wanted string
	holds        func(context.Context, string) (bool, error)
}

func (c *call) conditions(a waitArgs) []condition {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return slices.DeleteFunc([]condition{
		{"URL", a.URL, func(ctx context.Context, url string) (bool, error) {
			now := privacy.From(ctx).Scrub(c.tab.URL())
			return strings.Contains(now, url) || page.Glob(url).MatchString(now), nil
		}},
		{"selector", a.Selector, c.tab.Reader.Shows},
		{"text", a.Text, func(ctx context.Context, text string) (bool, error) {
			content, err := c.tab.Reader.Text(ctx)
			return strings.Contains(squeeze(privacy.From(ctx).Scrub(content.Text)), squeeze(text)), err
		}},
		{"expression", a.Expression, c.tab.Holds},
		{"target", a.Target, c.tab.Reader.Has},
	}, func(c condition) bool { return c.wanted == "" })
}

func waitFor(ctx context.Context, c *call, a waitArgs) error {
	conditions := c.conditions(a)
	if len(conditions) == 0 && !a.NetworkIdle {
		return errors.New("wait_for needs a selector, text, url, expression, target or networkIdle")
	}
	start, limit := time.Now(), seconds(a.Timeout)
	// The grace lets a last try finish, and ends one that the page never answers.
	ctx, cancel := context.WithTimeout(ctx, limit+2*time.Second)
	defer cancel()
	awaited := "the page to answer"
	met, err := c.tab.Until(ctx, limit, func(ctx context.Context) (bool, error) {
		for _, condition := range conditions {
			awaited = fmt.Sprintf("%s %q%s", condition.kind, condition.wanted, map[bool]string{true: " to go"}[a.Gone])
			if holds, err := condition.holds(ctx, condition.wanted); err != nil || holds == a.Gone {
				return false, err
			}
		}
		return true, nil
	})
	if met && a.NetworkIdle {
		awaited = "the network to be idle"
		met, err = c.tab.Logs.AwaitNetworkIdle(ctx, quietSpell, limit-time.Since(start))
	}
	if !met && (err == nil || errors.Is(err, context.DeadlineExceeded)) {
		return fmt.Errorf("%w after %v waiting for %s", errTimedOut, limit, awaited)
	}
	if err == nil {
		c.say("The condition held after %d ms.", time.Since(start).Milliseconds())
	}
	return err
}
