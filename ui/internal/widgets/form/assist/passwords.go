package assist

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cic/session/browser"
	"cic/ui/internal/widgets/form"
)

// A call is matched as text, in JSON or as key=value, since it must be hidden before it is finished enough to parse.
var (
	refArgument    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:=|"\s*:\s*)["']?([\w-]+)`) })
	targetArgument = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\btarget=|"target"\s*:\s*)(?:"((?:[^"\\]|\\.?)*)|'([^']*)|(\S*))`)
	})
	typedArgument = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\b(?:value|text)=|"(?:value|text)"\s*:\s*)(?:"((?:[^"\\]|\\.?)*)|'([^']*)|(\S*))`)
	})
)

// PasswordFields holds a page's password fields.
type PasswordFields []browser.Element

// With adds those among the elements.
func (p PasswordFields) With(elements []browser.Element) PasswordFields {
	for _, e := range elements {
		if e.Ref != "" && e.IsPassword() && !p.hasRef(e.Ref) {
			p = append(p, e)
		}
	}
	return p
}

func (p PasswordFields) hasRef(ref string) bool {
	return slices.ContainsFunc(p, func(e browser.Element) bool { return e.Ref == ref })
}

func (p PasswordFields) namedIn(call string) bool {
	return len(p) > 0 && slices.ContainsFunc(refArgument().FindAllStringSubmatch(call, -1), func(match []string) bool { return p.hasRef(match[1]) }) ||
		slices.ContainsFunc(targetArgument().FindAllStringSubmatch(call, -1), func(match []string) bool { return p.mayMatch(match[1] + match[2] + match[3]) })
}

// mayMatch errs on the side of hiding, since only the page can tell what a selector or a pattern stands for.
func (p PasswordFields) mayMatch(target string) bool {
	if browser.NamesPassword(target) {
		return true
	}
	target = strings.ToLower(target)
	return slices.ContainsFunc(p, func(e browser.Element) bool {
		return strings.ContainsAny(target, "#.[*=>") || strings.HasSuffix(target, "input") ||
			slices.ContainsFunc(strings.Fields(strings.ToLower(e.Name+" "+e.Placeholder)), func(word string) bool {
				return strings.Contains(target, strings.TrimRight(word, ":"))
			})
	})
}

// Typed gives the byte range of each text that a call types, if the call names one of the fields.
func (p PasswordFields) Typed(call string) (ranges [][2]int) {
	if !p.namedIn(call) {
		return nil
	}
	for _, match := range typedArgument().FindAllStringSubmatchIndex(call, -1) {
		// Only one of the three ways to quote has matched, and the others are -1.
		from, to := max(match[2], match[4], match[6]), max(match[3], match[5], match[7])
		if !NamesSecret(call[from:to]) {
			ranges = append(ranges, [2]int{from, to})
		}
	}
	return ranges
}

// NamesSecret reports whether the text is a secret's placeholder and nothing else.
func NamesSecret(text string) bool {
	return strings.HasPrefix(text, "{{secret:") && strings.Index(text, "}}") == len(text)-2
}

// LearnPasswordFields notes those of the last page read. None is ever forgotten, so that a password in the form stays
// hidden after its page has gone.
func (a *Assistant) LearnPasswordFields() { a.passwords = a.passwords.With(a.now().Elements) }

// Passwords implements form.Assistant.
func (a *Assistant) Passwords(call string) [][2]int { return a.passwords.Typed(call) }

// TakesPassword implements form.Assistant.
func (a *Assistant) TakesPassword(place form.Place) bool {
	parent, ok := place.Parent()
	isTyped := ok && a.now().Browser.MeaningOf(a.owner(place), place.Key()) == browser.TypedText
	return isTyped && !NamesSecret(place.Text()) && a.passwords.namedIn(parent.Text())
}
