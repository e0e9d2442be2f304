package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"cic/session"
	"cic/session/browser"
	"cic/session/internal/privacy"
	"cic/session/schema"
)

// The built-in bridge covers what the filter hides. No other tells where a text lies in its picture, so there a picture that
// may show such a text is left out.

type liveKey struct{}

// LiveView marks the calls for pictures that only the person at the cockpit sees, which are not covered.
func LiveView(ctx context.Context) context.Context { return context.WithValue(ctx, liveKey{}, true) }

func (g *Guard) isLive(ctx context.Context) bool { return !g.Agent && ctx.Value(liveKey{}) != nil }

func (g *Guard) masks() privacy.Masks {
	if !g.Agent {
		return privacy.Masks{}
	}
	return privacy.Masks{Tokens: !g.Policy.Serve.AllowTokensInResults, Patterns: g.Policy.Serve.Mask}
}

const cannotCover = "the picture is left out: %s, and only the built-in bridge can cover that"

// admitUncovered is for a bridge that obeys no filter. It refuses a picture before it is taken, since some bridges also
// write it to a file.
func (g *Guard) admitUncovered(ctx context.Context, r *request) error {
	if g.hostRemembers() {
		return nil
	}
	if r.Pictures && !g.isLive(ctx) {
		if reason := g.whyUnsure(ctx, r); reason != "" {
			return refuse(cannotCover, reason)
		}
	}
	return g.noteTyping(ctx, r)
}

func (g *Guard) whyUnsure(ctx context.Context, r *request) string {
	if reason := g.typedInto(ctx, r.Subject); reason != "" {
		return reason
	}
	return g.shownIn(ctx, r)
}

// typedInto says what has been typed that the call's tab may show.
func (g *Guard) typedInto(ctx context.Context, subject browser.Subject) (reason string) {
	notes := g.typings.all()
	if notes == nil {
		return ""
	}
	var tabs []browser.Tab
	b, err := g.bridge(ctx)
	if err == nil {
		tabs, err = b.Touched(ctx, subject)
	}
	// A GIF holds earlier pages, and a batch may have been through several.
	ofAnyPage := err != nil || !subject.OnPage || subject.Tools[0] == "gif_creator"
	for _, note := range notes {
		if !slices.ContainsFunc(tabs, note.mayShowIn) && (!ofAnyPage || note.Secret == "") {
			continue
		}
		if note.Secret != "" {
			return fmt.Sprintf("secret %s was typed on %s", note.Secret, note.Host)
		}
		reason = "a password was typed into this page"
	}
	return reason
}

// shownIn reads the pages that the call touches, and says why one may show what must be hidden.
func (g *Guard) shownIn(ctx context.Context, r *request) (reason string) {
	s := &privacy.Filter{Masks: g.masks(), Redact: g.Redact}
	if s.Secrets, _ = g.secrets.all(); !s.Covers() {
		return ""
	}
	b, err := g.bridge(ctx)
	if err != nil || !b.Recognised() || g.coversItself() {
		return ""
	}
	tabs := []int64{r.Tab}
	if steps, _ := browser.Steps(r.call); steps != nil {
		tabs = nil
		for _, step := range steps {
			if subject := newRequest(step); subject.OnPage && !slices.Contains(tabs, subject.Tab) {
				tabs = append(tabs, subject.Tab)
			}
		}
	}
	for _, tab := range tabs {
		for _, verb := range []browser.Verb{browser.ReadText, browser.ReadOutline} {
			if b.Lacks(verb) != "" {
				continue
			}
			report, err := b.Do(ctx, browser.Action{Verb: verb, Tab: tab, Poll: true})
			if err != nil && s.Seeks() {
				return "the page cannot be searched for what must be hidden"
			}
			if secrets, masked := s.Find(addresses().ReplaceAllString(report.Text, "")); len(secrets)+len(masked) > 0 {
				return "the page holds something that must be hidden"
			}
		}
	}
	return ""
}

// addresses matches those of the page and its links in a bridge's reply, which no picture shows.
var addresses = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)\b(?:href|url)="[^"]*"|^[ -]*(?:/|page )?url: .*`)
})

// coversItself is true of a `cic serve` in front of the built-in bridge, as far as tokens go.
func (g *Guard) coversItself() bool {
	secrets, _ := g.secrets.all()
	return slices.Contains(g.Abilities(), "builtin-tools") && len(secrets)+len(g.Redact)+len(g.masks().Patterns) == 0
}

// withoutUnsurePictures is for the pictures that come unasked, as after a scroll, and for those of a batch.
func (g *Guard) withoutUnsurePictures(ctx context.Context, r *request, result *session.Result) *session.Result {
	isPicture := func(part session.Part) bool { return part.Type == "image" }
	hasPicture := result != nil && slices.ContainsFunc(result.Content, isPicture)
	dealtWith := r.Pictures || g.hostRemembers() || g.isLive(ctx)
	if !hasPicture || dealtWith {
		return result
	}
	reason := g.whyUnsure(ctx, r)
	if reason == "" {
		return result
	}
	members, _ := schema.Members(result.Raw)
	for i, member := range members {
		var parts []json.RawMessage
		if member.Key != "content" || json.Unmarshal(member.Value, &parts) != nil {
			continue
		}
		for j := range parts {
			if isPicture(result.Content[j]) {
				parts[j] = textPart("Note: " + fmt.Sprintf(cannotCover, reason) + ".")
			}
		}
		members[i].Value, _ = json.Marshal(parts) // each part is JSON already
	}
	without, _ := session.ParseResult(schema.Object(members)) // only whole parts have changed
	return without
}
