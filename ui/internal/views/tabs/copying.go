package tabs

import (
	"cmp"
	"regexp"
	"strings"

	"cic/session/guard"
	"cic/session/opentabs"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
)

// copier puts tabs on the clipboard.
type copier struct{ *tabList }

// markedURLs is nil unless the list with the marks has the focus.
func (c copier) markedURLs() (urls []string) {
	if len(c.open.marked) > 0 && c.env.Panes.Focused() == view.OpenPane {
		for _, entry := range withURLs(c.open.Chosen()) {
			urls = append(urls, entry.URL)
		}
	}
	return urls
}

func (c copier) cannotCopy() string {
	return action.Unless(c.selectedURL() != "" || c.markedURLs() != nil, "there is no URL to copy; select a tab first")
}

func (c copier) urls() {
	if urls := c.markedURLs(); urls != nil {
		c.onceSeen("Copy the URLs of %s", c.open.Chosen(), func() {
			clip.Copy(c.env, strings.Join(urls, "\n"), draw.Count(len(urls), "full URL"))
		})
	} else {
		clip.Copy(c.env, c.selectedURL(), "the full URL")
	}
}

func (c copier) links(entries []*tabEntry) {
	tabs := savedSet{Windows: windowsOf(withURLs(entries))}.Tabs()
	clip.Copy(c.env, markdownLinks(tabs), draw.Count(len(tabs), "Markdown link"))
}

// markdownLinks writes one link, or a list of several. No title or URL can end its link early, or start other markup.
func markdownLinks(tabs []opentabs.SavedTab) string {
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
