package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// longestLink is the most that every terminal takes.
const longestLink = 2000

// Hyperlink tells the terminal where a text leads, if opening that can do no more than show a page or start a letter.
func Hyperlink(url, text string) string {
	scheme, _, _ := strings.Cut(url, ":")
	if !slices.Contains([]string{"http", "https", "mailto"}, scheme) || len(url) > longestLink {
		return text
	}
	var safe []byte
	for _, b := range []byte(url) {
		if b <= ' ' || b > '~' {
			safe = fmt.Appendf(safe, "%%%02X", b)
		} else {
			safe = append(safe, b)
		}
	}
	return ansi.SetHyperlink(string(safe)) + text + ansi.ResetHyperlink()
}
