package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/internal/mask"
	"cic/session/internal/privacy"
)

const trackingNote = "\n\nNote: tracking starts when cic first uses a tab. Reload the page to see what it does as it loads."

func logTools() []*tool {
	return []*tool{
		define("read_console_messages", reads, readConsole,
			fmt.Sprintf("Read the console messages and uncaught exceptions of the tab and its frames. The last %d are kept. clear empties only cic's own log.", page.MaxLogEntries)),
		define("read_network_requests", reads, readNetwork,
			fmt.Sprintf("List the requests of the tab and its frames. The last %d are kept. clear empties only cic's own log.", page.MaxLogEntries)),
		define("network_request", reads, requestDetail, "Show one request: its headers, bodies and timing. Credentials are masked."),
		define("export_har", adjusts, exportHAR, "Export the tab's requests as a HAR 1.2 file. Credentials are masked."),
		define("mock_requests", acts, mock,
			"Answer, delay or abort the tab's requests by URL, to any origin and from any frame. The newest matching rule applies, until it is removed or the tab leaves the group."),
	}
}

type logArgs struct {
	Clear bool `json:"clear" doc:"Empty the log after reading it."`
	Limit int  `json:"limit" default:"100" range:"1 100000" doc:"Give only this many of the newest."`
}

// newest heads a list, and cuts it to its end.
func newest[T any](entries []T, limit int, noun string) (string, []T) {
	if len(entries) <= limit {
		return fmt.Sprintf("Found %s:", count(len(entries), noun)), entries
	}
	return fmt.Sprintf("Found %s (showing the last %d):", count(len(entries), noun), limit), entries[len(entries)-limit:]
}

type consoleArgs struct {
	onTab
	OnlyErrors bool   `json:"onlyErrors" doc:"Leave out all but errors and exceptions."`
	Pattern    string `json:"pattern" doc:"A regular expression that a message must match, whatever its case."`
	logArgs
}

func readConsole(ctx context.Context, c *call, a consoleArgs) error {
	pattern, err := regexp.Compile("(?i)" + a.Pattern)
	if err == nil {
		err = c.tab.StartLogs(ctx)
	}
	if err != nil {
		return err
	}
	messages := slices.DeleteFunc(c.tab.Logs.Console(privacy.From(ctx), a.Clear), func(m page.ConsoleMessage) bool {
		unwanted := a.OnlyErrors && !m.IsError() || !pattern.MatchString(m.Text)
		return unwanted && !m.Gap
	})
	if len(messages) == 0 {
		c.say("No console messages found for this tab." + trackingNote)
		return nil
	}
	heading, messages := newest(messages, a.Limit, "console message")
	blocks := []string{heading}
	for i, m := range messages {
		if m.Place != "" {
			m.Place = " (" + strings.ReplaceAll(m.Place, "\n", "") + ")"
		}
		// The space keeps a message from passing a line off as the next entry.
		blocks = append(blocks, fmt.Sprintf("[%d] [%s] [%s]%s\n%s", i+1, m.Time.Format(time.TimeOnly), m.Level, m.Place, strings.ReplaceAll(m.Text, "\n[", "\n [")))
	}
	c.say("%s", strings.Join(blocks, "\n\n"))
	return nil
}

type urlFilter struct {
	URLPattern string `json:"urlPattern" doc:"Only requests whose URL holds this text."`
}

func (c *call) requests(ctx context.Context, filter urlFilter, empty bool) ([]page.Request, error) {
	err := c.tab.StartLogs(ctx)
	return slices.DeleteFunc(c.tab.Logs.Requests(privacy.From(ctx), empty), func(r page.Request) bool { return !strings.Contains(r.URL, filter.URLPattern) }), err
}

func statusOf(r page.Request) string {
	if r.Response.Status != 0 {
		return strconv.Itoa(r.Response.Status)
	}
	return cmp.Or(r.Failure, "pending")
}

type networkArgs struct {
	onTab
	urlFilter
	logArgs
}

func readNetwork(ctx context.Context, c *call, a networkArgs) error {
	requests, err := c.requests(ctx, a.urlFilter, a.Clear)
	if err != nil {
		return err
	}
	if len(requests) == 0 {
		c.say("No network requests found for this tab." + trackingNote)
		return nil
	}
	heading, requests := newest(requests, a.Limit, "network request")
	blocks := []string{heading}
	for i, r := range requests {
		blocks = append(blocks, fmt.Sprintf("%d. url: %s\n   method: %s\n   statusCode: %s\n   id: %d", i+1, mask.Masker{}.Text(r.URL), r.Method, statusOf(r), r.ID))
	}
	c.say("%s", strings.Join(blocks, "\n\n"))
	return nil
}

type revealing struct {
	Reveal bool `json:"reveal" doc:"Show credentials as they are. Values named like passwords stay masked."`
}

func (r revealing) masker() mask.Masker { return mask.Masker{Reveal: r.Reveal} }

type detailArgs struct {
	onTab
	RequestID scalar `json:"requestId" required:"true" doc:"The id in read_network_requests."`
	revealing
	sized
}

func requestDetail(ctx context.Context, c *call, a detailArgs) error {
	requests := c.tab.Logs.Requests(privacy.From(ctx), false)
	i := slices.IndexFunc(requests, func(r page.Request) bool { return strconv.Itoa(r.ID) == scalarText(a.RequestID) })
	if i < 0 {
		return fmt.Errorf("there is no request %q in this tab's log", scalarText(a.RequestID))
	}
	r, m := requests[i], a.masker()
	var text strings.Builder
	section := func(title, content string) {
		if content != "" {
			fmt.Fprintf(&text, "\n\n%s:\n%s", title, content)
		}
	}
	lines := func(pairs []harPair) string {
		var lines []string
		for _, p := range pairs {
			lines = append(lines, "  "+p.Name+": "+p.Value)
		}
		return strings.Join(lines, "\n")
	}
	fmt.Fprintf(&text, "%s %s\nStatus: %s\nType: %s\nTransferred: %s", r.Method, m.Text(r.URL),
		strings.TrimSpace(statusOf(r)+" "+r.Response.StatusText), strings.TrimSpace(r.Type+" "+r.Response.MimeType), count(r.Size, "byte"))
	if r.Done {
		t := timingsOf(r)
		fmt.Fprintf(&text, "\nTiming: %.1f ms (blocked %.1f, dns %.1f, connect %.1f, send %.1f, wait %.1f, receive %.1f)",
			t.total(), t.Blocked, max(0, t.DNS), max(0, t.Connect), t.Send, t.Wait, t.Receive)
	}
	section("Request headers", lines(headersOf(r.Headers, m)))
	section("Request body", m.Text(r.PostData))
	section("Response headers", lines(headersOf(r.Response.Headers, m)))
	return c.tab.Do(ctx, func(ctx context.Context) error {
		switch body, available := c.tab.Logs.Body(ctx, r); {
		case !available:
			section("Response body", "(not available)")
		case body.Base64:
			section("Response body (base64)", cut(ctx, body.Text, a.MaxChars))
		default:
			// Masking is slow, so only what is kept is masked. It also hides a value that the cut leaves unfinished.
			kept, note := cut(ctx, body.Text, a.MaxChars), ""
			if kept != body.Text {
				end := strings.LastIndexByte(kept, '\n')
				kept, note = kept[:end], kept[end:]
			}
			section("Response body", m.Text(kept)+note)
		}
		c.say("%s", text.String())
		return nil
	})
}

func headersOf(headers map[string]string, m mask.Masker) []harPair {
	pairs := []harPair{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		for value := range strings.SplitSeq(headers[name], "\n") { // the browser joins a repeated header so
			pairs = append(pairs, harPair{name, m.Header(name, value)})
		}
	}
	return pairs
}
