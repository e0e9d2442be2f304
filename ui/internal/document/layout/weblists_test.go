//go:build unix && web

package layout

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session/browser"
	pagetable "cic/session/browser/table"
)

// plainAddress undoes the ways in which two spellings of one address differ.
func plainAddress(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	_, address, _ = strings.Cut(strings.TrimSpace(address), "://")
	return strings.TrimSuffix(strings.TrimPrefix(address, "www."), "/")
}

// A list is found if it has four in five of the labelled links, and two in three of its rows have one.
func TestWebListsAreFound(t *testing.T) {
	const leastFound = 18
	tab, folder := newTab(t), os.Getenv("CIC_WEB")
	labels, err := filepath.Glob(filepath.Join(folder, "*", "links.txt"))
	tab.check(err)
	address, found := serveSites(t, folder, nil), 0
	for _, path := range labels {
		text, err := os.ReadFile(path)
		tab.check(err)
		wanted, got := map[string]bool{}, map[string]bool{}
		for line := range strings.Lines(string(text)) {
			wanted[plainAddress(line)] = true
		}
		site := filepath.Base(filepath.Dir(path))
		tab.do(browser.Action{Verb: browser.Navigate, Text: address + "/" + site + "/"})
		doc := tab.after("document.getAnimations().forEach(a => a.effect.getTiming().iterations < Infinity && a.finish())")
		lists := pagetable.Find(doc.Root)
		main, err := pagetable.Pick(lists, 0)
		if err != nil {
			t.Logf("%s: %v", site, err)
			continue
		}
		rows, right := main.Table().Rows, 0
		for _, row := range rows {
			isRight := false
			for _, link := range row.Links {
				if wanted[plainAddress(link)] {
					got[plainAddress(link)], isRight = true, true
				}
			}
			if isRight {
				right++
			}
		}
		if len(got)*5 >= len(wanted)*4 && right*3 >= len(rows)*2 {
			found++
		} else {
			t.Logf("%s: %d of %d labelled links, in %d of %d rows", site, len(got), len(wanted), right, len(rows))
		}
	}
	t.Logf("the labelled list is found on %d of %d sites", found, len(labels))
	if found < leastFound {
		t.Errorf("it must be found on %d", leastFound)
	}
}
