// Package currenttab remembers which tab a command means when it names none. A script or a shell keeps the tab that it
// opened, and is known by the processes above the command. Any other caller gets the tab that was used last.
package currenttab

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"

	"cic/session/browser"
)

// Tab is a tab as a later command finds it again. The zero Tab is none.
type Tab struct {
	ID int64 `json:"tabId"`
	// A bridge without a group numbers its tabs afresh at each start. There the tab is also known by its host, a hash of
	// its address, how many tabs were open, and whether it alone had that address.
	Host    string `json:"host,omitempty"`
	Address string `json:"address,omitempty"`
	Tabs    int    `json:"tabs,omitempty"`
	Unique  bool   `json:"unique,omitempty"`
}

// Describe is for a tab of a bridge without a group.
func Describe(tab browser.Tab, among browser.Group) Tab {
	address, _ := url.Parse(tab.URL)
	return Tab{
		ID: tab.ID, Host: cmp.Or(address, &url.URL{}).Host,
		Address: fmt.Sprintf("%.8x", sha256.Sum256([]byte(tab.URL))), Tabs: len(among),
		Unique: !slices.ContainsFunc(among, func(other browser.Tab) bool { return other.ID != tab.ID && other.URL == tab.URL }),
	}
}

// IDAmong returns the tab's id in a fresh list, which may be in another order, or 0 if it cannot be told from the rest.
func (saved Tab) IDAmong(group browser.Group) (id int64) {
	for _, tab := range group {
		now := Describe(tab, group)
		sameID, sameAddress, sameCount := now.ID == saved.ID, now.Address == saved.Address, now.Tabs == saved.Tabs
		onlyOne := sameCount && saved.Unique && now.Unique
		if sameAddress && (sameID || onlyOne) {
			return tab.ID
		}
		if sameID && sameCount && now.Host == saved.Host {
			id = tab.ID
		}
	}
	return id
}
