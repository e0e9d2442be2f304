package guard

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"cic/session"
	"cic/session/handover"
	"cic/session/internal/jsontext"
	"cic/session/internal/privacy"
	"cic/session/internal/spelling"
	"cic/session/schema"
)

// filterFor tells the built-in bridge what a call that has been admitted must still be kept from.
func (g *Guard) filterFor(ctx context.Context, r *request) *privacy.Filter {
	s := &privacy.Filter{Typed: r.typed, NoSensitiveFields: g.watchesField(r)}
	s.Secrets, _ = g.secrets.all()
	s.Masks, s.Redact, s.Live = g.masks(), g.Redact, g.isLive(ctx)
	if u := g.use(r); g.Policy.siteMatters(u) {
		s.Rules, s.Approved = g.Policy.rulesFor(u), slices.Clone(r.hosts)
		for rule, answer := range g.granted {
			if answer == AllowForNow {
				s.Approved = append(s.Approved, rule[strings.LastIndexByte(rule, ' ')+1:])
			}
		}
	}
	s.ByPerson = !g.Agent && r.call.Tool == handover.ClearSiteData
	if !s.ByPerson && !s.Live && !s.Covers() && !s.WatchesKeys() {
		return nil
	}
	return s
}

func (p Policy) rulesFor(u use) [][]privacy.Rule {
	lists := make([][]privacy.Rule, len(u.tools))
	for i, tool := range u.tools {
		for _, rule := range p.Rules {
			if rule.applies(u, tool) {
				lists[i] = append(lists[i], privacy.Rule{Sites: rule.Sites, Effect: rule.Effect})
			}
		}
	}
	return lists
}

// What an agent's lists of tabs show of a tab that it may not read.
const withheldTitle, withheldURL = "[withheld]", "about:withheld"

// Listed returns a tab's title and URL as this client's lists may show them. An agent is not shown those of a site on
// which a rule denies it read_page.
func (g *Guard) Listed(title, url string) (shownTitle, shownURL string) {
	if g.listFilter().Hides(url) {
		return withheldTitle, withheldURL
	}
	return g.Clean(title), g.Clean(url)
}

// Shown returns an entry of the audit log as this client may see it.
func (g *Guard) Shown(entry Entry) Entry {
	for host := range strings.FieldsSeq(entry.Site) {
		if g.listFilter().Hides(host) {
			entry.Site, entry.Arguments = withheldTitle, json.RawMessage("{}")
		}
	}
	entry.Arguments = jsontext.Rewrite(entry.Arguments, func(_, text string) string { return g.Clean(text) })
	return entry
}

func (g *Guard) listFilter() *privacy.Filter {
	policy, u := g.latest.Load(), use{clients: g.clientNames(), tools: []string{"read_page"}}
	if !g.Agent || !policy.siteMatters(u) {
		return nil
	}
	rules := policy.rulesFor(u)
	for i, rule := range rules[0] {
		if rule.Effect == ask {
			rules[0][i].Effect = allow // an agent must see a tab to ask for it
		}
	}
	return &privacy.Filter{Rules: rules}
}

// tabLine matches a tab in the lists that bridges write as text: its start, its URL, and what follows.
var tabLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^( *(?:• tabId |- )?\d+: (?:\(current\) )?)(?:.*[ \]]\("?)?([a-z-]+:\S+?)"?\)?((?: \[selected\])?)$`)
})

// withoutDeniedTabs takes the titles and URLs of denied sites out of a reply's lists of tabs.
func (g *Guard) withoutDeniedTabs(r *request, result *session.Result, err error) (*session.Result, error) {
	s := g.listFilter()
	if s == nil {
		return result, err
	}
	return cleaned(result, err, spelling.Set{}, func(text string) string {
		var list json.RawMessage
		if !r.OnPage && json.NewDecoder(strings.NewReader(text)).Decode(&list) == nil {
			text = strings.Replace(text, string(list), string(withoutDenied(list, s)), 1)
		}
		if r.OnPage && !strings.Contains(text, "• tabId ") && !strings.Contains(text, "## Pages") && !strings.Contains(text, "## Open tabs") {
			return text
		}
		return tabLine().ReplaceAllStringFunc(text, func(line string) string {
			if parts := tabLine().FindStringSubmatch(line); s.Hides(parts[2]) {
				return parts[1] + `"` + withheldTitle + `" ("` + withheldURL + `")` + parts[3]
			}
			return line
		})
	})
}

// withoutDenied rewrites each object, at any depth, whose url is hidden.
func withoutDenied(value json.RawMessage, s *privacy.Filter) json.RawMessage {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) == nil && items != nil {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = string(withoutDenied(item, s))
		}
		return json.RawMessage("[" + strings.Join(texts, ",") + "]")
	}
	members, _ := schema.Members(value)
	if members == nil {
		return value
	}
	hidden := slices.ContainsFunc(members, func(m schema.Member) bool { return strings.EqualFold(m.Key, "url") && s.Hides(schema.Plain(m.Value)) })
	// The last change that can be undone names a tab by its title alone.
	hidden = hidden || slices.ContainsFunc(members, func(m schema.Member) bool { return m.Key == "Action" })
	for i, member := range members {
		members[i].Value = withoutDenied(member.Value, s)
		if standIn := map[string]string{"title": withheldTitle, "url": withheldURL}[strings.ToLower(member.Key)]; hidden && standIn != "" {
			members[i].Value = schema.String(standIn)
		}
	}
	return schema.Object(members)
}
