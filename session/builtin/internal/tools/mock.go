package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
)

const maxMocks = 100

type mockArgs struct {
	onTab
	Action      string            `json:"action" required:"true" enum:"respond abort delay remove list" doc:"Add a rule of one of three kinds, remove rules, or list them with their hits."`
	URL         string            `json:"url" doc:"A pattern for the whole URL, in which * stands for any text. remove without it removes every rule."`
	Method      string            `json:"method" doc:"Only requests with this method."`
	Status      int               `json:"status" default:"200" range:"200 599" doc:"For respond."`
	Body        string            `json:"body" doc:"For respond."`
	ContentType string            `json:"contentType" doc:"For respond. If left out, JSON, HTML or plain text, by the body's first character."`
	Headers     map[string]string `json:"headers" doc:"For respond. Those that let other origins read the answer are added."`
	DelayMS     int               `json:"delayMs" range:"0 120000" doc:"Hold the request this long first."`
}

func (a mockArgs) rule() (page.Mock, error) {
	rule := page.Mock{Glob: a.URL, Method: a.Method, Delay: time.Duration(a.DelayMS) * time.Millisecond, Abort: a.Action == "abort"}
	switch {
	case a.URL == "":
		return rule, fmt.Errorf("%s needs a url", a.Action)
	case a.Action == "delay" && a.DelayMS == 0:
		return rule, errors.New("delay needs delayMs")
	case a.Action == "respond":
		guess := map[byte]string{'{': "application/json", '[': "application/json", '<': "text/html; charset=utf-8"}[(strings.TrimSpace(a.Body) + " ")[0]]
		rule.Status, rule.Body, rule.Headers = a.Status, a.Body, map[string]string{"content-type": cmp.Or(a.ContentType, guess, "text/plain; charset=utf-8")}
		for name, value := range a.Headers {
			// The browser would refuse the answer, and leave the request hanging.
			if name == "" || strings.ContainsAny(name, " :\r\n\x00") || strings.ContainsAny(value, "\r\n\x00") {
				return rule, fmt.Errorf("%q: %q is no valid header", name, value)
			}
			rule.Headers[strings.ToLower(name)] = value
		}
	}
	return rule, nil
}

func mock(ctx context.Context, c *call, a mockArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		rules := c.tab.Mocks()
		if a.Action != "list" {
			rules = slices.DeleteFunc(rules, func(m page.Mock) bool {
				sameMethod := strings.EqualFold(m.Method, a.Method) || a.Action == "remove" && a.Method == ""
				return a.URL == "" || m.Glob == a.URL && sameMethod
			})
			if a.Action != "remove" {
				rule, err := a.rule()
				if err != nil {
					return err
				}
				rule.Filter = privacy.From(ctx)
				rules = slices.Insert(rules, 0, rule)
			}
			if len(rules) > maxMocks {
				return fmt.Errorf("a tab can have at most %d rules", maxMocks)
			}
			if err := c.tab.SetMocks(ctx, rules); err != nil {
				return err
			}
		}
		text := count(len(rules), "rule") + " in force"
		for _, m := range rules {
			outcome := "pass on"
			if m.Abort {
				outcome = "abort"
			} else if m.Status != 0 {
				outcome = fmt.Sprint("respond ", m.Status)
			}
			text += fmt.Sprintf("\n- %s %s: %s after %v, %s", cmp.Or(m.Method, "any"), m.Glob, outcome, m.Delay, count(m.Hits, "hit"))
		}
		c.say("%s", text)
		return nil
	})
}
