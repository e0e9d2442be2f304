package browser

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"cic/session"
	"cic/session/internal/logs"
)

// Message and Request are the entries of a tab's logs, as the built-in bridge tells them.
type (
	Message = logs.Message
	Request = logs.Request
)

// openFor is how long a request that has its answer may stay open before it counts as a stream, which is told at once.
const openFor = 2 * time.Second

// LogReader gives each entry of one of a tab's logs once. It leaves the log as it is, for other readers.
type LogReader struct {
	Browser *Browser
	Tab     int64
	// Missed is how many entries left the log before the last reading could see them.
	Missed int

	begun bool
	after int
	// unfinished holds the requests that have been seen, and not yet given.
	unfinished []int
}

// HasLogReader reports whether the bridge serves a LogReader. Others have only Entries.
func (b *Browser) HasLogReader() bool {
	return b.Lacks(feedConsole) == "" || b.Lacks(feedNetwork) == ""
}

func readFeed[T Message | Request](ctx context.Context, r *LogReader, verb Verb) ([]T, error) {
	report, err := r.Browser.doIfAble(ctx, Action{Verb: verb, Tab: r.Tab, Poll: r.begun, log: r})
	if err != nil {
		return nil, err
	}
	var feed logs.Feed[T]
	if err := json.Unmarshal([]byte(report.Text), &feed); err != nil {
		return nil, session.ToolError.Errorf("the bridge sent no log: %w", err)
	}
	r.Missed = max(0, feed.Oldest-1-r.after)
	for _, id := range r.unfinished {
		if id < feed.Oldest {
			r.Missed++
		}
	}
	r.begun, r.after, r.unfinished = true, max(r.after, feed.Oldest-1), nil
	return feed.Entries, nil
}

// Messages returns those that are new.
func (r *LogReader) Messages(ctx context.Context) ([]Message, error) {
	messages, err := readFeed[Message](ctx, r, feedConsole)
	for _, m := range messages {
		r.after = max(r.after, m.ID)
	}
	return messages, err
}

// Requests returns those that are new. With wait, one that is unfinished is kept for a later call.
func (r *LogReader) Requests(ctx context.Context, wait bool) ([]Request, error) {
	requests, err := readFeed[Request](ctx, r, feedNetwork)
	return slices.DeleteFunc(requests, func(request Request) bool {
		r.after = max(r.after, request.ID)
		isStream := request.Status != 0 && time.Since(request.Time) > openFor
		ended := request.Done || request.Failure != ""
		if !wait || ended || isStream {
			return false
		}
		r.unfinished = append(r.unfinished, request.ID)
		return true
	}), err
}

func (r *LogReader) arguments(tab int64) args {
	if r == nil { // as when the action is only spelled
		return args{"tabId": tab}
	}
	return args{"tabId": tab, "after": r.after, "again": append([]int{}, r.unfinished...)}
}
