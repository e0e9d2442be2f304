// Package target finds the one element that a person's words stand for: a ref, a name, a role with a name, or a CSS
// selector. The built-in host and the dialects of other bridges share it, so a target means the same on every bridge.
package target

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"cic/session/internal/tree"
)

// Ability is declared by a bridge whose tools take the arguments that serve scripts, such as target and changed.
const Ability = "targets"

// maxLength is far more than any name or selector, in bytes.
const maxLength = 4096

// query is one way to read a target as a name.
type query struct {
	// role is empty for any.
	role, name string
	// exact is set for a name in quotes.
	exact bool
	// nth counts from 1, and is 0 if there must be only one.
	nth int
}

// parsed holds each way in which a target can be read.
type parsed struct {
	queries  []query
	selector string
	// onlySelector is set behind css=. punctuated is set for a selector that is more than plain words.
	onlySelector, punctuated bool
}

// Check says why text is no target.
func Check(text string) error {
	_, err := parse(text)
	return err
}

// IsRef reports whether the text is a ref of the built-in bridge or of Claude's.
func IsRef(text string) bool {
	digits, prefixed := strings.CutPrefix(text, "ref_")
	return prefixed && digits != "" && strings.Trim(digits, "0123456789") == ""
}

func parse(text string) (parsed, error) {
	text = strings.TrimSpace(text)
	selector, onlySelector := strings.CutPrefix(text, "css=")
	switch {
	case selector == "":
		return parsed{}, errors.New("the target is empty")
	case len(text) > maxLength:
		return parsed{}, fmt.Errorf("the target is longer than %d bytes", maxLength)
	case onlySelector:
		return parsed{selector: selector, onlySelector: true}, nil
	}
	// The text itself comes first, since a name may hold quotes or begin with a role.
	p := parsed{queries: []query{{name: text}}}
	if q, is := quoted(text); is {
		p.queries = append(p.queries, q)
		return p, nil
	}
	if at := strings.IndexAny(text, " :"); at > 0 && isRole(text[:at]) {
		name := strings.TrimSpace(text[at+1:])
		if q, is := quoted(name); is {
			q.role = text[:at]
			return parsed{queries: []query{q, {name: text}}}, nil
		}
		p.queries = append(p.queries, query{role: text[:at], name: name})
	}
	// "Code" and "Menu" are names, and must not reach a <code> or a <menu> while their elements are late.
	p.punctuated = strings.ContainsAny(text, "#.[>:~+")
	first := []rune(text)[0]
	startsWithTag := unicode.IsLower(first) && (p.punctuated || text == strings.ToLower(text))
	if strings.ContainsRune("#.[", first) || startsWithTag {
		p.selector = text
	}
	return p, nil
}

// quoted reads "NAME" as an outline writes it, or 'NAME', and then #N if that follows.
func quoted(text string) (q query, is bool) {
	if at := strings.LastIndex(text, " #"); at > 0 {
		if n, err := strconv.ParseUint(text[at+2:], 10, 31); err == nil && n > 0 {
			text, q.nth = text[:at], int(n)
		}
	}
	last := len(text) - 1
	quoted := last >= 1 && text[0] == text[last] && strings.ContainsRune(`"'`, rune(text[0]))
	if !quoted {
		return q, false
	}
	q.name, q.exact = text[1:last], true
	if unescaped, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		q.name = unescaped
	}
	return q, true
}

func isRole(word string) bool {
	return tree.Interactive(word) || slices.Contains(strings.Fields(`alert alertdialog application article banner blockquote canvas cell
		columnheader complementary contentinfo definition dialog document feed figure form generic grid gridcell group heading iframe image
		img list listitem log main marquee math media menu menubar meter navigation note paragraph progressbar radiogroup region row
		rowgroup rowheader scrollbar search separator status table tablist tabpanel term text timer toolbar tooltip tree treegrid`), word)
}

// plainRole gives one name to the roles that bridges call differently.
func plainRole(role string) string {
	switch role {
	case "img":
		return "image"
	case "StaticText":
		return "text"
	}
	return role
}

func squeeze(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

// loosen drops what nobody would type: case, invisible characters, typographic quotes, and the icons, stars and colons
// around a name.
func loosen(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII:
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, squeeze(norm.NFKC.String(name)))
	bare := strings.TrimFunc(name, func(r rune) bool {
		return strings.ContainsRune(" *:.‹›«»←→", r) || r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Co)
	})
	if bare == "" {
		return name
	}
	return bare
}

// fitsPattern reports whether the name is the pattern, in which each * stands for any text.
func fitsPattern(name, pattern string) bool {
	parts := strings.Split(pattern, "*")
	rest, fits := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1:max(1, len(parts)-1)] {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		fits = fits && found
	}
	return len(parts) > 1 && fits && strings.HasSuffix(rest, parts[len(parts)-1])
}
