package tools

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
	"cic/session/internal/tree"
)

const maxFound = 20

// candidate is an entry of the outline.
type candidate struct {
	tree.Line
	score   float64
	matched []string
}

// attributeWords are the words of an entry's state and attributes.
func attributeWords(s *privacy.Filter, line tree.Line) (words []string) {
	for key, value := range line.Attributes() {
		words = append(append(words, key), wordsOf(s.Scrub(value))...)
	}
	return words
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// roleWords are what people call each role.
func roleWords() map[string][]string {
	const field = "field input box bar text"
	words := map[string][]string{}
	for role, others := range map[string]string{
		"textbox": field + " textarea", "searchbox": field + " search", "spinbutton": field + " number", "slider": "input range",
		"combobox": field + " dropdown select menu picker", "listbox": "dropdown select list", "checkbox": "box check toggle",
		"switch": "toggle", "radio": "button option choice", "button": "btn", "generic": "button", "link": "anchor",
		"heading": "title header headline", "image": "picture photo icon logo img", "navigation": "nav menu", "iframe": "frame",
		"dialog": "modal popup", "listitem": "item", "menuitem": "item menu", "alert": "message error",
	} {
		words[role] = strings.Fields(others)
	}
	return words
}

// likeness is 1 for a word that is among the words, and less for one that is part of another, as in plurals.
func likeness(word string, words []string) (best float64) {
	for i, other := range words {
		switch {
		case other == word, i > 0 && words[i-1]+other == word:
			return 1
		case len(word) >= 3 && strings.Contains(other, word), len(other) >= 4 && strings.HasPrefix(word, other):
			best = 0.6
		}
	}
	return best
}

// rank returns the outline's elements that match the query best. Secrets are taken out first, or a match would tell
// what they are.
func rank(s *privacy.Filter, outline iter.Seq[tree.Line], query string) []candidate {
	filler := strings.Fields("a an the for of to in on with that which and or all any")
	phrase := wordsOf(query)
	terms := slices.DeleteFunc(slices.Clone(phrase), func(w string) bool { return slices.Contains(filler, w) })
	if len(terms) == 0 {
		terms = phrase
	}
	roles := roleWords()
	var found []candidate
	for line := range outline {
		line.Name = s.Scrub(line.Name)
		c, attributes := candidate{Line: line}, attributeWords(s, line)
		name, kinds := wordsOf(c.Name), append([]string{c.Role}, roles[c.Role]...)
		for _, term := range terms {
			score := max(3*likeness(term, name), 1.5*likeness(term, attributes))
			if slices.Contains(kinds, term) || slices.Contains(kinds, strings.TrimSuffix(term, "s")) {
				score = max(score, 2)
			}
			c.score += score
			if score > 0 {
				c.matched = append(c.matched, term)
			}
		}
		if len(name) > 0 && strings.Contains(" "+strings.Join(phrase, " ")+" ", " "+strings.Join(name, " ")+" ") || c.Name == query {
			c.score += 2
		}
		// Of equals, the element that can be acted on and the shorter name come first.
		c.score -= min(1, math.Log1p(float64(len(name)))/8)
		if c.Role == "text" {
			c.score *= 0.8
		}
		if c.Ref != "" && c.score > 0 && (2*len(c.matched) > len(terms) || slices.ContainsFunc(c.matched, func(term string) bool { return likeness(term, name) > 0 })) {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	if i := slices.IndexFunc(found, func(c candidate) bool { return c.score < found[0].score/2 }); i >= 0 {
		return found[:i]
	}
	return found
}

type findArgs struct {
	Query string `json:"query" required:"true" doc:"Words that describe the element, such as: search box"`
	onTab
}

func find(ctx context.Context, c *call, a findArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		content, err := c.tab.Reader.Tree(ctx, "", page.TreeOptions{Roles: true, TextRefs: true})
		if err != nil {
			return err
		}
		found := rank(privacy.From(ctx), tree.Lines(content.Root), page.Clip(a.Query, 500))
		if len(found) == 0 {
			return fmt.Errorf("no element matches %q; read_page lists them all", a.Query)
		}
		text := fmt.Sprintf("Found %s\n", count(len(found), "matching element"))
		for _, f := range found[:min(len(found), maxFound)] {
			kind := ""
			if f.Node != nil && f.Node.Type != "" {
				kind = " (" + f.Node.Type + ")"
			}
			name := strings.ReplaceAll(strconv.Quote(page.Clip(f.Name, 100)), "ref_", `ref\u005f`)
			text += fmt.Sprintf("\n- %s: %s %s%s - matches %s", f.Ref, f.Role, name, kind, strings.Join(f.matched, ", "))
		}
		if len(found) > maxFound {
			text += fmt.Sprintf("\n\nThese are the best %d. More words narrow the search.", maxFound)
		}
		c.say("%s", text)
		return nil
	})
}
