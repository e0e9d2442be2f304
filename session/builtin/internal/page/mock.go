package page

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"cic/session/internal/privacy"
)

// Mock is a rule for requests. It delays one, and then aborts it, answers it if there is a Status, or lets it go.
type Mock struct {
	Glob, Method string
	Delay        time.Duration
	Abort        bool
	Status       int
	Headers      map[string]string
	Body         string
	Hits         int
	// Filter is that of the call which made the rule. The rule leaves the sites that it hides alone.
	Filter *privacy.Filter

	pattern *regexp.Regexp
}

// Glob compiles a pattern for a whole URL, in which * stands for any text.
func Glob(glob string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*") + "$")
}

// Mocks returns the rules, the newest first. It may be called at any time.
func (t *Tab) Mocks() (mocks []Mock) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, m := range t.mocks {
		mocks = append(mocks, *m)
	}
	return mocks
}

// SetMocks replaces the rules. The first that matches a request applies.
func (t *Tab) SetMocks(ctx context.Context, mocks []Mock) error {
	t.update(func() {
		t.mocks = nil
		for _, m := range mocks {
			m.pattern = Glob(m.Glob)
			t.mocks = append(t.mocks, &m)
		}
	})
	return t.apply(ctx, t.interception(), setting{"cache", "Network.setCacheDisabled", object{"cacheDisabled": len(mocks) > 0}})
}

// interception has the browser stop each request for as long as a mock or a fetch needs that.
func (t *Tab) interception() setting {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.mocks)+len(t.fetches) == 0 {
		return setting{"interception", "Fetch.disable", nil}
	}
	return setting{"interception", "Fetch.enable", object{"handleAuthRequests": true}}
}

func (t *Tab) answerPaused(session string, params json.RawMessage) {
	event := decode[networkEvent](params)
	sent := merged(event.Request.Headers)
	preflight := event.Request.Method == http.MethodOptions && sent["access-control-request-method"] != ""
	method := event.Request.Method
	if preflight {
		method = sent["access-control-request-method"]
	}
	parties := []string{event.Request.URL, t.main.url, t.Logs.worlds[event.FrameID].origin, sent["referer"], strings.TrimPrefix(sent["origin"], "null")}
	mock := &Mock{}
	if i := slices.IndexFunc(t.mocks, func(m *Mock) bool {
		sameMethod := m.Method == "" || strings.EqualFold(m.Method, method)
		return sameMethod && m.pattern.MatchString(event.Request.URL) && !m.Filter.Hides(parties...)
	}); i >= 0 {
		mock = t.mocks[i]
	}
	if !preflight {
		mock.Hits++
	} else if mock.Status != 0 {
		mock = &Mock{Status: http.StatusNoContent, Headers: map[string]string{
			"access-control-allow-methods": method, "access-control-allow-headers": sent["access-control-request-headers"],
		}}
	} else {
		mock = &Mock{}
	}

	command, answer := "Fetch.continueRequest", object{"requestId": event.RequestID}
	if mock.Abort {
		command, answer["errorReason"] = "Fetch.failRequest", "Failed"
		t.Logs.network.stopped = append(withRoom(t.Logs.network.stopped, MaxLogEntries), event.NetworkID)
	} else if mock.Status != 0 {
		// These let a page of another origin read the answer.
		open := map[string]string{"access-control-allow-origin": cmp.Or(sent["origin"], "*"), "access-control-allow-credentials": "true"}
		var headers []object
		for name, value := range merged(open, mock.Headers) {
			headers = append(headers, object{"name": name, "value": value})
		}
		command, answer["responseCode"], answer["responseHeaders"], answer["body"] = "Fetch.fulfillRequest", mock.Status, headers, []byte(mock.Body)
		answer["responsePhrase"] = cmp.Or(http.StatusText(mock.Status), "Mocked")
	}
	time.AfterFunc(mock.Delay, func() { t.send(session, command, answer) })
}

// setting is a command that has to be repeated in each new frame, and after a detachment.
type setting struct {
	key, method string
	params      object
}

// apply sends settings to the tab and its frames. Only the tab's verdict counts, as some mean nothing to a frame.
func (t *Tab) apply(ctx context.Context, settings ...setting) error {
	for _, s := range settings {
		for _, session := range peek(t.conn, t.allSessions) {
			if err := t.call(ctx, session, s.method, s.params, nil); err != nil && session == "" {
				return err
			}
		}
		t.update(func() {
			t.settings = append(slices.DeleteFunc(t.settings, func(old setting) bool { return old.key == s.key }), s)
		})
	}
	return nil
}
