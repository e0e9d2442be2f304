package status

import (
	"errors"
	"regexp"
	"strings"
	"testing"
)

func TestErrorsAreRewordedForAPerson(t *testing.T) {
	forAgents := regexp.MustCompile(`ref_|(?i)\brefs?\b|\d{4}|[a-z]_[a-z]|cic/|<[a-z]|locator|computer`)
	for said, want := range map[string]string{
		`element ref_12 is covered by "<div#veil.dark> Accept cookies", after waiting 2s`: "The element is covered by “Accept cookies”. Close or move that first.",
		`element ref_3 gives way to "<div.menu>" when the mouse arrives`:                  "gives way to another part of the page when",
		"element ref_7 is not visible, after waiting 1.5s":                                "is out of sight in the browser. Open or scroll",
		"element ref_7 is a file input; use file_upload":                                  "The element is a file input.",
		`No element found with reference: "ref_9". The element may have been removed`:     "The page has changed since it was read",
		"### Result\nError: Ref e12 not found in the current page snapshot":               "The page has changed since it was read",
		"tab 18703751 no longer exists. tabs_context_mcp lists the tabs that can be used": "The tab has been closed. Choose another",
		"the browser would not move tab 18703751: No tab with id: 18703751":               "The browser would not move the tab",
		"rule 2 denies computer to cockpit":                                               "Rule 2 does not allow that here. Change it in the config",
		"cic/type may or may not have happened (timed out)":                               "The last action may or may not have happened (timed out).",
		`A dialog is open (confirm): "Sure?". Answer it with handle_dialog.`:              `"Sure?". Answer it in the Page view.`,
		"the page waits for the print dialog; navigating closes it, and save_pdf prints":  "navigating closes it.",
		"read_page timed out": "That timed out.",
	} {
		if got := Explain(errors.New(said)); !strings.Contains(got, want) || forAgents.MatchString(got) {
			t.Errorf("%q reads %q", said, got)
		}
	}
}
