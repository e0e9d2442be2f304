package tablist

import (
	"strings"

	"cic/session/browser"
	"cic/session/guard"
	"cic/session/opentabs"
)

// hidden is what the cockpit shows of such a tab too.
const hidden = "░░░░ hidden"

// Mask leaves only the site of each tab outside the group of that title, for a recording.
func Mask(profiles []opentabs.Profile, group string) {
	for _, profile := range profiles {
		for i := range profile.Windows {
			window := &profile.Windows[i]
			window.Name = ""
			for j := range window.Tabs {
				if tab := &window.Tabs[j]; tab.Client != group {
					maskTab(tab)
				}
			}
		}
	}
}

func maskTab(tab *opentabs.Tab) {
	tab.Group, tab.Client = nil, ""
	if tab.URL != "" && (browser.Tab{URL: tab.URL}).Blank() {
		return
	}
	scheme, rest, _ := strings.Cut(guard.ShortURL(tab.URL), ":")
	site, _, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "/")
	tab.Title, tab.URL = hidden, scheme+"://"+site+"/░░░"
	if !strings.HasPrefix(rest, "//") {
		tab.URL = "about:░░░"
	}
}

// Rewrite passes the title and the URL of each tab through change.
func Rewrite(profiles []opentabs.Profile, change func(title, url string) (string, string)) {
	for _, profile := range profiles {
		for _, window := range profile.Windows {
			for i, tab := range window.Tabs {
				window.Tabs[i].Title, window.Tabs[i].URL = change(tab.Title, tab.URL)
			}
		}
	}
}
