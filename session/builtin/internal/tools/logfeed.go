package tools

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"cic/session/builtin/internal/page"
	"cic/session/internal/logs"
	"cic/session/internal/mask"
	"cic/session/internal/privacy"
)

// feedArgs ask for the entries after one, and again for some that were unfinished.
type feedArgs struct {
	onTab
	After int   `json:"after" range:"0 2000000000"`
	Again []int `json:"again"`
}

func consoleFeed(ctx context.Context, c *call, a feedArgs) error {
	if err := c.tab.StartLogs(ctx); err != nil {
		return err
	}
	var feed logs.Feed[logs.Message]
	for _, m := range c.tab.Logs.Console(privacy.From(ctx), false) {
		if m.ID > a.After {
			feed.Entries = append(feed.Entries, logs.Message{ID: m.ID, Time: m.Time, Level: strings.ToLower(m.Level), Text: m.Text, Place: m.Place, Failed: m.IsError(), Gap: m.Gap})
		}
	}
	feed.Oldest, _ = c.tab.Logs.Oldest()
	return c.sayJSON(feed)
}

func networkFeed(ctx context.Context, c *call, a feedArgs) error {
	requests, err := c.requests(ctx, urlFilter{}, false)
	if err != nil {
		return err
	}
	var feed logs.Feed[logs.Request]
	for _, r := range requests {
		if r.ID > a.After || slices.Contains(a.Again, r.ID) {
			feed.Entries = append(feed.Entries, feedEntry(r))
		}
	}
	_, feed.Oldest = c.tab.Logs.Oldest()
	return c.sayJSON(feed)
}

func feedEntry(r page.Request) logs.Request {
	return logs.Request{
		ID: r.ID, Time: r.Started, Method: r.Method, URL: mask.Masker{}.Text(r.URL), Type: strings.ToLower(r.Type), Status: r.Response.Status,
		Failure: r.Failure, Failed: r.Failure != "" || r.Response.Status >= http.StatusBadRequest, Done: r.Done, Bytes: r.Size, Milliseconds: r.Duration.Milliseconds(),
	}
}
