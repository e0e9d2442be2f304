package guard

import (
	"fmt"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/internal/site"
)

// Explanation says what a rule matches. Doubt, if set, says why that may be less than was meant.
type Explanation struct{ Name, Matches, Doubt string }

// Explain goes through the rules of a policy that has passed Check.
func (p Policy) Explain() (all []Explanation) {
	for i, written := range p.Rules {
		rule := written.plain()
		verb := map[string]string{allow: "allows", ask: "asks about", deny: "denies"}[rule.Effect]
		matches := fmt.Sprintf("%s %s; on %s; for %s", verb, explainTools(rule.Tools), explainSites(rule.Sites), explainClients(rule.Clients))
		all = append(all, Explanation{p.ruleName(i), matches, strings.Join(written.doubts(), " ")})
	}
	return all
}

func explainTools(globs []string) string {
	if globs == nil || slices.Contains(globs, "*") {
		return "every tool"
	}
	tools := toolsMatched(globs, browser.KnownTools())
	if len(tools) == 0 {
		return "any other server's " + strings.Join(globs, ", ")
	}
	own := toolsMatched(globs, browser.BuiltinTools())
	if others := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return slices.Contains(own, tool) }); own != nil && len(others) > 0 {
		return fmt.Sprintf("%s (and %s)", strings.Join(own, ", "), strings.Join(others, ", "))
	}
	return strings.Join(tools, ", ")
}

func explainSites(written []string) string {
	if written == nil {
		return "every site"
	}
	var sites []string
	for _, entry := range written {
		pattern, _ := site.Pattern(entry) // it has been checked
		parent, hasSubdomains := strings.CutPrefix(pattern, "*.")
		switch {
		case hasSubdomains && !strings.Contains(parent, "*"):
			sites = append(sites, parent+" and its subdomains")
		case strings.Contains(pattern, "*"):
			sites = append(sites, "hosts like "+pattern)
		default:
			sites = append(sites, pattern+" alone")
		}
	}
	return strings.Join(sites, ", ")
}

func explainClients(globs []string) string {
	if globs == nil || slices.Contains(globs, "*") {
		return "every client"
	}
	var clients []string
	for _, glob := range globs {
		switch name := strings.ToLower(glob); name {
		case "cli", "cockpit":
			clients = append(clients, name)
		case everyAgent:
			clients = append(clients, "every agent")
		case anyAgent:
			clients = append(clients, "agents in a shell and an unnamed `cic serve`")
		default:
			clients = append(clients, "a client named "+glob)
		}
	}
	return strings.Join(clients, ", ")
}

func (r Rule) doubts() (doubts []string) {
	for _, word := range expand(r.Tools, words) {
		if isUnknownTool(word, nil) {
			doubts = append(doubts, fmt.Sprintf("%q is no tool of a known bridge.", word))
		}
	}
	plain := r.plain()
	for _, host := range plain.Sites {
		if !strings.ContainsAny(host, ".*:") && fold(host) != "localhost" {
			doubts = append(doubts, fmt.Sprintf("%q matches only a host of just that name; \"*%s*\" matches any that holds it.", host, host))
		}
	}
	known := []string{"cli", "cockpit", anyAgent, everyAgent}
	for _, agent := range shellAgents() {
		known = append(known, agent.Name)
	}
	if !matchesAny(plain.Clients, known) {
		doubts = append(doubts, "It binds only a `cic serve --name` or a CIC_AGENT of that name; \"agents\" means every agent.")
	}
	return doubts
}
