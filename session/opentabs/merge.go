package opentabs

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cic/snss"
)

// Merge lists the profiles on disk, with the live tabs in place of the saved ones wherever a host has told them. A host
// whose profile is not among them comes last, with no UserDataDir.
func Merge(disk []snss.Profile, hosts []Live) []Profile {
	profiles := make([]Profile, len(disk))
	for i, profile := range disk {
		profiles[i] = fromDisk(profile)
	}
	hosts = slices.Clone(hosts)
	// No extension is told which profile it runs in, so the host is matched by signs, the cheapest first.
	for _, belongs := range []func(Profile, Live) bool{sharesATab, storesDevice, isUnread} {
		hosts = slices.DeleteFunc(hosts, func(host Live) bool {
			profile := only(profiles, func(p Profile) bool { return p.Live == nil && belongs(p, host) })
			if profile != nil {
				profile.takeLive(host)
			}
			return profile != nil
		})
	}
	for _, host := range hosts {
		profile := Profile{Profile: snss.Profile{Browser: host.Browser, Dir: ".", Name: "profile " + host.Device}}
		profile.takeLive(host)
		profiles = append(profiles, profile)
	}
	return profiles
}

func fromDisk(saved snss.Profile) Profile {
	profile, groups := Profile{Profile: saved}, map[*snss.Group]int64{nil: 0}
	profile.Profile.Windows = nil
	for _, window := range saved.Windows {
		tabs := make([]Tab, len(window.Tabs))
		for i, tab := range window.Tabs {
			if _, known := groups[tab.Group]; !known {
				groups[tab.Group] = int64(len(groups))
			}
			tabs[i] = Tab{Tab: tab, GroupID: groups[tab.Group]}
		}
		profile.Windows = append(profile.Windows, Window{window.ID, window.Name, window.App, tabs})
	}
	return profile
}

// only returns the one profile that passes the test, or nil.
func only(profiles []Profile, test func(Profile) bool) *Profile {
	i := slices.IndexFunc(profiles, test)
	if i < 0 || slices.ContainsFunc(profiles[i+1:], test) {
		return nil
	}
	return &profiles[i]
}

// sharesATab wants more than an id, since two browsers may count through the same numbers.
func sharesATab(p Profile, host Live) bool {
	for _, window := range host.Windows {
		i := slices.IndexFunc(p.Windows, func(saved Window) bool { return saved.ID == window.ID })
		if i < 0 || !p.Running {
			continue
		}
		for _, saved := range p.Windows[i].Tabs {
			if slices.ContainsFunc(window.Tabs, func(tab Tab) bool { return tab.ID == saved.ID && tab.URL == saved.URL }) {
				return true
			}
		}
	}
	return false
}

// storesDevice works where the session files cannot be read, and before the browser has written any.
func storesDevice(p Profile, host Live) bool {
	dir := filepath.Join(p.UserDataDir, p.Dir, host.Storage)
	entries, _ := os.ReadDir(dir) // most profiles have none
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		stored, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // the lock file cannot be read, and holds nothing
		return bytes.Contains(stored, []byte(`"`+host.Device+`"`))
	})
}

// isUnread is the last resort, for a browser whose whole folder is closed to us.
func isUnread(p Profile, host Live) bool {
	return p.Status == snss.StatusUnreadable && p.Dir == "." && strings.Contains(host.Browser, p.Browser)
}

func (p *Profile) takeLive(host Live) {
	saved := p.Windows
	p.Windows = slices.Clone(host.Windows)
	for i, window := range p.Windows {
		// No extension is told the name that a window was given.
		if at := slices.IndexFunc(saved, func(w Window) bool { return w.ID == window.ID }); at >= 0 && p.Running {
			p.Windows[i].Name = saved[at].Name
		}
	}
	p.Live, p.Running, p.Status, p.Detail = &host, true, snss.StatusOK, ""
}
