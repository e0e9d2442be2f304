package guard

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"cic/session/browser"
)

// The functions here read the names in a rule as people write them.

const (
	// everyAgent is the name in a rule for all clients that have an agent's limits.
	everyAgent = "agents"
	// otherServer marks a tool that cic is not expected to know.
	otherServer = "server:"
)

// fold takes away the differences between two spellings of a name. A star in a path stops at a slash, which means nothing
// in a name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '/' {
			return 0
		}
		return unicode.ToLower(r)
	}, name)
}

func matchesAny(globs, names []string) bool {
	return globs == nil || slices.ContainsFunc(globs, func(glob string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			matched, _ := path.Match(fold(glob), fold(name))
			return matched
		})
	})
}

func namesOfTool(tool string) []string {
	short := strings.TrimSuffix(strings.TrimSuffix(tool, "_mcp"), "_tool")
	return []string{tool, short, short + "_mcp", short + "_tool", strings.ReplaceAll(tool, "_", "-")}
}

// words splits an entry that holds several names.
func words(entry string) []string {
	return strings.FieldsFunc(entry, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|，", r) })
}

// toolsMeant gives the globs that a word stands for.
func toolsMeant(word string) []string {
	if tool, isOthers := strings.CutPrefix(word, otherServer); isOthers {
		return []string{tool}
	}
	// Claude Code's own rules put the server's name in front.
	if parts := strings.SplitN(word, "__", 3); len(parts) == 3 && parts[0] == "mcp" {
		return []string{parts[2], word}
	}
	if fold(word) == "tabs" {
		return []string{"list_open_tabs"}
	}
	return append(browser.ToolsOfCommand(fold(word)), word)
}

// clientsNamed keeps a part with spaces too, since the name of a `cic serve` may hold some.
func clientsNamed(entry string) []string {
	names := words(entry)
	for name := range strings.SplitSeq(entry, ",") {
		if strings.TrimSpace(name) != "" {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

// clientsMeant adds the clients for which a name is another word. It is not for a rule that allows, since a `cic serve` may
// have just that name.
func clientsMeant(name string) []string {
	switch strings.NewReplacer(" ", "", "-", "", "_", "").Replace(fold(name)) {
	case "shell", "script", "scripts", "command", "commands", "commandline", "terminal":
		return []string{name, "cli"}
	case "tui", "ui":
		return []string{name, "cockpit"}
	case "me", "user", "person", "human":
		return []string{name, "cli", "cockpit"}
	case "serve", "mcp", "ai":
		return []string{name, everyAgent}
	case "claude", "claudecode":
		return []string{name, "claude-code"}
	case "gemini":
		return []string{name, "gemini-cli"}
	case "all", "any", "everyone":
		return []string{"*"}
	}
	return []string{name}
}

// expand keeps an absent list absent.
func expand(entries []string, meant func(string) []string) (all []string) {
	for _, entry := range entries {
		for _, name := range meant(entry) {
			if !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	return all
}

// plain returns the policy with one name in each entry, and a command's tools in its place.
func (p Policy) plain() Policy {
	p.Rules, p.Secrets = slices.Clone(p.Rules), maps.Clone(p.Secrets)
	for i, rule := range p.Rules {
		p.Rules[i] = rule.plain()
	}
	for name, secret := range p.Secrets {
		secret.Sites = expand(secret.Sites, words)
		p.Secrets[name] = secret
	}
	return p
}

func (r Rule) plain() Rule {
	r.Effect = strings.ToLower(strings.TrimSpace(r.Effect))
	r.Sites, r.Tools, r.Clients = expand(r.Sites, words), expand(expand(r.Tools, words), toolsMeant), expand(r.Clients, clientsNamed)
	if r.Effect != allow {
		r.Clients = expand(r.Clients, clientsMeant)
	}
	return r
}

// misspelt returns the name of which the word is a slip of the pen, if any.
func misspelt(word string, names []string) string {
	const long = 8
	allowed := 1
	if len(word) >= long {
		allowed = 2
	}
	for _, name := range names {
		if edits := editDistance(fold(word), fold(name)); edits > 0 && edits <= allowed {
			return name
		}
	}
	return ""
}

// editDistance counts two letters that have changed places as one edit.
func editDistance(a, b string) int {
	if max(len(a)-len(b), len(b)-len(a)) > 2 {
		return max(len(a), len(b))
	}
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			switch {
			case i == 0 || j == 0:
				edits[i][j] = i + j
			case a[i-1] == b[j-1]:
				edits[i][j] = edits[i-1][j-1]
			case i > 1 && j > 1 && a[i-2:i] == string([]byte{b[j-1], b[j-2]}):
				edits[i][j] = edits[i-2][j-2] + 1
			default:
				edits[i][j] = min(edits[i-1][j], edits[i][j-1], edits[i-1][j-1]) + 1
			}
		}
	}
	return edits[len(a)][len(b)]
}
