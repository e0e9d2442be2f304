package alltabs

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"cic/session/browser"
	"cic/session/builtin/internal/chrome"
	"cic/session/internal/privacy"
	"cic/session/opentabs"
)

// frameMatch is what the extension finds in one frame.
type frameMatch struct {
	// Addresses are those of the frame and of all around it.
	Addresses []string
	Count     int
	// Around is so much more than a line that cutting it cannot leave part of a secret in one.
	Around string
}

// Search looks for a text, whatever its case, in every tab that is awake.
func (s *Manager) Search(ctx context.Context, text string) (found opentabs.Found, err error) {
	now, err := s.read(ctx)
	if err != nil {
		return found, err
	}
	text = strings.Join(strings.Fields(text), " ")
	pattern, err := regexp.Compile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(text), " ", `[\s\pZ]+`))
	if err != nil || text == "" {
		return found, errors.New("there is no text to search for")
	}
	rules, asked := privacy.From(ctx), map[int]chrome.Pending{}
	for _, tab := range now.Tabs {
		switch {
		case (browser.Tab{URL: tab.Address()}).Blank():
		case asleep(tab):
			found.Asleep++
		case rules.Hides(tab.Address()):
			found.Denied++
		default:
			asked[tab.ID] = s.link.Send("frames.find", tab.ID, text)
		}
	}
	deadline := answersDue(len(asked))
	for _, tab := range now.Tabs {
		question, wasAsked := asked[tab.ID]
		if !wasAsked {
			continue
		}
		var frames []struct{ Result frameMatch }
		if question.WaitUntil(ctx, deadline, &frames) != nil {
			found.Unread++
			continue
		}
		found.Searched++
		hit := opentabs.Hit{TabID: int64(tab.ID)}
		for _, frame := range frames {
			if !rules.Hides(frame.Result.Addresses...) {
				addMatch(&hit, pattern, rules.Scrub(frame.Result.Around), frame.Result.Count)
			}
		}
		if hit.Count > 0 {
			found.Hits = append(found.Hits, hit)
		}
	}
	return found, context.Cause(ctx)
}

func addMatch(h *opentabs.Hit, pattern *regexp.Regexp, around string, count int) {
	const reach = 200
	at := pattern.FindStringIndex(around)
	if at == nil {
		return
	}
	if h.Count == 0 {
		h.Before = strings.ToValidUTF8(around[max(0, at[0]-reach):at[0]], "")
		h.Match = around[at[0]:at[1]]
		h.After = strings.ToValidUTF8(around[at[1]:min(len(around), at[1]+reach)], "")
	}
	h.Count += count
}
