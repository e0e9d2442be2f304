package page

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// changing matches an assignment, and any other syntax that may run code or change something without a call.
	changing = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:^|[^=!<>])=(?:$|[^=])|(?:<<|>>)=|\\+\\+|--|[`\\\\]|/[/*]|\\b(?:await|delete|new|import|throw)\\b")
	})
	// calling matches each opening parenthesis, and what it may be calling.
	calling = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s(\[,:?+*/%&|!=<>-]*)\s*\(`) })
)

// isReadOnly reports whether a script is plainly one that reads, such as document.title. Nothing need be waited for
// after it, which halves its time. It errs towards no.
func isReadOnly(script string) bool {
	readers := strings.Fields(`querySelector querySelectorAll getElementById getElementsByTagName getElementsByClassName closest matches
		getAttribute hasAttribute getComputedStyle getPropertyValue getBoundingClientRect getItem stringify keys values entries
		join split slice trim includes startsWith endsWith indexOf toLowerCase toUpperCase String Number Boolean`)
	return !changing().MatchString(script) && !slices.ContainsFunc(calling().FindAllStringSubmatch(script, -1), func(call []string) bool {
		callee := call[1]
		return callee != "" && !slices.Contains(readers, callee[strings.LastIndexByte(callee, '.')+1:])
	})
}
