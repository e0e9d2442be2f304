package guard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/session/internal/site"
)

// ErrUnknownTool is wrapped in the error for a rule that names a tool which the bridge does not have.
var ErrUnknownTool = errors.New("matches no tool or command")

// at puts the line of a place in front of a mistake, or that of the nearest place around it.
func (p Policy) at(place string, err error) error {
	for parts := strings.Split(strings.ToLower(place), "."); len(parts) > 0; parts = parts[:len(parts)-1] {
		if line, known := p.Lines[strings.Join(parts, ".")]; known {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
	return err
}

func (p Policy) inRule(i int, key string, err error) error {
	return p.at(fmt.Sprintf("rules.%d.%s", i, key), fmt.Errorf("rule %d: %w", i+1, err))
}

// Check reports the first mistake in the policy.
func (p Policy) Check() error {
	for i, rule := range p.Rules {
		if key, err := rule.check(); err != nil {
			return p.inRule(i, key, err)
		}
		if earlier := p.overruledBy(i); earlier >= 0 {
			return p.inRule(i, "", fmt.Errorf("it can never apply, since rule %d allows all that it matches; put it before that one", earlier+1))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Secrets)) {
		if key, err := p.Secrets[name].check(); err != nil {
			return p.at("secrets."+name+"."+key, fmt.Errorf("secrets.%s: %w", name, err))
		}
	}
	for i, pattern := range p.Serve.Mask {
		if _, err := regexp.Compile(pattern); err != nil {
			return p.at(fmt.Sprint("serve.mask.", i), fmt.Errorf("serve.mask: %w", err))
		}
	}
	return nil
}

func (r Rule) check() (key string, err error) {
	effect := r.plain().Effect
	if !slices.Contains([]string{allow, ask, deny}, effect) {
		return "effect", fmt.Errorf("effect is %q, and must be allow, ask or deny", r.Effect)
	}
	checkTool, checkClient := checkGlob, checkGlob
	if effect != allow {
		checkTool, checkClient = checkToolSpelling, checkClientSpelling
	}
	if key, err := checkList("sites", r.Sites, checkSite); err != nil {
		return key, err
	}
	if key, err := checkList("tools", r.Tools, checkTool); err != nil {
		return key, err
	}
	if effect != allow && r.Sites != nil && r.touchesNoSite() {
		return "sites", errors.New("its tools touch no site, so it can never apply; to keep a site out of an agent's lists, deny read_page on it")
	}
	return checkList("clients", r.Clients, checkClient)
}

func (r Rule) touchesNoSite() bool {
	siteless := []string{"list_open_tabs", "browser_batch", "list_connected_browsers", "select_browser", "switch_browser", "request_tab"}
	return r.Tools != nil && !slices.ContainsFunc(r.plain().Tools, func(tool string) bool { return !slices.Contains(siteless, fold(tool)) })
}

func checkList(list string, entries []string, check func(word string) error) (key string, err error) {
	if entries != nil && len(entries) == 0 {
		return list, errors.New("an empty list could mean everything or nothing; leave it out to mean everything")
	}
	for i, entry := range entries {
		key = fmt.Sprint(list, ".", i)
		if len(words(entry)) == 0 {
			return key, fmt.Errorf("%q in %s names nothing", entry, list)
		}
		for _, word := range words(entry) {
			if err := check(word); err != nil {
				return key, err
			}
		}
	}
	return "", nil
}

func checkSite(word string) error {
	_, err := site.Pattern(word)
	return err
}

func checkGlob(word string) error {
	if _, err := path.Match(word, ""); err != nil {
		return fmt.Errorf("%q: %w", word, err)
	}
	if strings.ContainsAny(word, `{}()^$"'!`) || word == ".*" {
		return fmt.Errorf("%q is no name; write each as an entry of its own, with * for any text", word)
	}
	return nil
}

func checkToolSpelling(word string) error {
	if err := checkGlob(word); err != nil || !isUnknownTool(word, nil) {
		return err
	}
	if meant := misspelt(word, browser.KnownTools()); meant != "" {
		return fmt.Errorf("%q matches no tool; write %q or, for another server's tool, %q", word, meant, otherServer+word)
	}
	return nil
}

func checkClientSpelling(word string) error {
	if edits := editDistance(fold(word), "cockpit"); edits > 0 && edits <= 2 && !strings.ContainsAny(word, "*?[") {
		return fmt.Errorf(`%q is no client; write "cockpit"`, word)
	}
	return checkGlob(word)
}

func (s Secret) check() (key string, err error) {
	if (s.Env == "") == (len(s.Command) == 0) {
		return "", errors.New("it needs either env or command")
	}
	if len(s.Sites) == 0 {
		return "", errors.New("it needs sites: the only ones that it may be typed into")
	}
	return checkList("sites", s.Sites, checkSite)
}

// overruledBy finds an earlier rule that allows all that a rule would deny or ask about. It returns -1 if there is none.
func (p Policy) overruledBy(i int) int {
	rule := p.Rules[i].plain()
	covers := func(wide, narrow []string, matches func(patterns []string, name string) bool) bool {
		isAll := wide == nil || slices.Contains(wide, "*")
		return isAll || narrow != nil && !slices.ContainsFunc(narrow, func(name string) bool { return !matches(wide, name) })
	}
	byName := func(globs []string, name string) bool { return matchesAny(globs, []string{name}) }
	bySite := func(patterns []string, written string) bool {
		pattern, _ := site.Pattern(written) // it has been checked
		return site.Matches(patterns, pattern)
	}
	return slices.IndexFunc(p.Rules[:i], func(earlier Rule) bool {
		earlier = earlier.plain()
		// A rule without sites also matches the calls that touch none.
		coversSites := earlier.Sites == nil || rule.Sites != nil && covers(earlier.Sites, rule.Sites, bySite)
		coversCalls := covers(earlier.Tools, rule.Tools, byName) && covers(earlier.Clients, rule.Clients, byName)
		allowedEarlier := earlier.Effect == allow && coversSites && coversCalls
		return rule.Effect != allow && allowedEarlier
	})
}

// toolsMatched lists those among the tools that the globs match.
func toolsMatched(globs, tools []string) (matched []string) {
	for _, tool := range tools {
		if matchesAny(globs, namesOfTool(tool)) && !slices.Contains(matched, tool) {
			matched = append(matched, tool)
		}
	}
	return matched
}

func isUnknownTool(word string, offered []string) bool {
	globs := toolsMeant(word)
	isMatched := func(tool string) bool { return matchesAny(globs, namesOfTool(tool)) }
	return !strings.HasPrefix(word, otherServer) && !slices.ContainsFunc(browser.KnownTools(), isMatched) && !slices.ContainsFunc(offered, isMatched)
}

// CheckTools reports a rule that denies or asks about a tool which is neither among those offered nor a known bridge's.
func (p Policy) CheckTools(offered []string) error {
	for i, rule := range p.Rules {
		key, err := checkList("tools", rule.Tools, func(word string) error {
			if rule.plain().Effect == allow || !isUnknownTool(word, offered) {
				return nil
			}
			return fmt.Errorf("%q %w; `cic list` shows the tools, and another server's is written %q", word, ErrUnknownTool, otherServer+word)
		})
		if err != nil {
			return p.inRule(i, key, err)
		}
	}
	return nil
}

// checkRuleTools asks the bridge for its tools only if a rule names one that cic does not know.
func (g *Guard) checkRuleTools(ctx context.Context) error {
	written := g.inForce.written
	if !g.ChecksRules || written.HasOtherServers || g.checked == written {
		return nil
	}
	if written.CheckTools(nil) != nil {
		tools, err := g.Tools(ctx)
		if err != nil {
			return refuse("the rules cannot be checked without the bridge's tool list: %v", err)
		}
		var offered []string
		for _, tool := range tools {
			offered = append(offered, tool.Name)
		}
		if err := written.CheckTools(offered); err != nil {
			return refuse("the config has a mistake: %v", err)
		}
	}
	g.checked = written
	return nil
}
