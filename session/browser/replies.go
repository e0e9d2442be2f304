package browser

import (
	"context"
	"errors"
	"strings"

	"cic/session"
)

// ErrNotConnected is Claude's bridge saying that it reaches no browser.
var ErrNotConnected = errors.New("the Claude browser extension is not connected")

// Judged turns Claude's "not connected" reply, which is not flagged as an error, into a tool error.
// It also restores the outcome that a `cic serve` in between could report only as a tool error.
func Judged(caller session.Caller) session.Caller { return judged{caller} }

type judged struct{ session.Caller }

func (j judged) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	result, err := j.Caller.Call(ctx, call)
	if result == nil {
		return nil, err
	}
	for _, outcome := range []session.Outcome{session.Unknown, session.NotSent} {
		if string(result.Meta["cic/outcome"]) == `"`+outcome.String()+`"` {
			return nil, outcome.Errorf("%s", result.Text())
		}
	}
	if result.Meta["com.anthropic/chrome-not-connected"] != nil ||
		len(result.Content) == 1 && strings.HasPrefix(result.Content[0].Text, "Browser extension is not connected.") {
		result.IsError = true
		err = session.ToolError.Errorf("%w", ErrNotConnected)
	}
	return result, err
}

// Fold parts a result's answer from its trailers: the list of the group's tabs, and advice meant for a model.
func Fold(result *session.Result) (answer, trailers []session.Part) {
	for i, part := range result.Content {
		text := strings.TrimSpace(part.Text)
		isTrailer := false
		for _, start := range []string{"Tab Context:", "Tab context (from front-loaded", "<system-reminder>", "[ok="} {
			isTrailer = isTrailer || i > 0 && strings.HasPrefix(text, start)
		}
		if isTrailer {
			trailers = append(trailers, part)
		} else {
			answer = append(answer, part)
		}
	}
	return answer, trailers
}

// Hint explains a known error of a bridge in plain words, and is empty for any other.
func Hint(err error) string {
	if err == nil {
		return ""
	}
	if errors.Is(err, ErrNotConnected) {
		return "Claude Code runs, but reaches no browser. Chrome must be open, with the Claude extension signed in to the same account. `cic doctor` looks for the cause."
	}
	for _, known := range [][2]string{
		{"is not in Claude's tab group", "The bridge drives only the tabs in its group. Adopt the tab first."},
		{"is not in the same group", "The bridge drives only the tabs in its group. Adopt the tab first."},
		{"tab group no longer exists", "The group is gone. Opening a page makes a new one."},
		{"no longer exists", "The tab has been closed."},
		{"may have already been closed", "The tab has been closed."},
		{"No tab available", "There is no tab to act on. Open a page first."},
		{"Cannot access a chrome:// URL", "No extension may drive the browser's own pages. Go to a web page first."},
		{"browser-internal or unparseable", "No extension may drive the browser's own pages. Go to a web page first."},
		{"chrome-extension:// URL of different extension", "Another extension, often a password manager, has put a frame in this page. Turn it off for this site."},
		{"Permission denied by user", "The extension asked for permission in the browser and got no yes. Its prompt denies itself after 30 s."},
		{"this domain", "Claude's extension blocks this site. Its site permissions are in the extension's settings."},
		{"permission_required", "A batch cannot ask for permission. Make one single call on this site first."},
		{"No element found with reference", "Refs last for one document only. Read the page again."},
		{"JavaScript execution error", "The script ran in the page, and threw."},
		{`"Page.captureScreenshot" timed out`, "Claude's bridge cannot photograph a hidden tab. Bring the tab to the front."},
		{"Page still loading", "Claude's bridge waits for the page to go idle, and this one never does. A screenshot or a script may still work."},
		{"Multiple Chrome browsers are connected", "Choose one of the browsers first."},
	} {
		if strings.Contains(err.Error(), known[0]) {
			return known[1]
		}
	}
	return ""
}
