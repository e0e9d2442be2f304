package tabs

import (
	"cmp"
	"regexp"
	"strings"

	"cic/session/guard"
	"cic/ui/internal/hosts"
)

// markdownLinks writes one link, or a list of several. No title or URL can end its link early, or start other markup.
func markdownLinks(tabs []hosts.Tab) string {
	markup := regexp.MustCompile("[\\\\\\[\\]<>*_`~&|$]")
	inURL := strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60")
	var lines []string
	for _, tab := range tabs {
		title := markup.ReplaceAllString(strings.TrimSpace(guard.Line(cmp.Or(tab.Title, guard.ShortURL(tab.URL)))), `\$0`)
		lines = append(lines, "["+title+"]("+inURL.Replace(guard.Line(tab.URL))+")")
	}
	if len(lines) == 1 {
		return lines[0]
	}
	return "- " + strings.Join(lines, "\n- ") + "\n"
}
