package adopt

import "cic/session/browser"

// machine decides from snapshots of the group, and nothing else, which tab the user has moved in.
type machine struct {
	baseline map[int64]bool
	// taken says that the bridge has taken the tab itself, so that nobody needs a tab group to move one into.
	taken bool
	// candidate is the one new tab of the last snapshot, and sightings how many snapshots in a row have said so.
	candidate int64
	sightings int
	// nextProbe is the number of sightings at which the candidate is due to be probed.
	nextProbe int
}

// verdict is what one snapshot calls for.
type verdict struct {
	groupGone bool
	// newcomers are the real tabs that were not there at the start.
	newcomers []browser.Tab
	// probe is set when there is one newcomer and it has held still long enough.
	probe bool
}

const sightingsNeeded = 2

func newMachine(baseline browser.Group) *machine {
	m := &machine{baseline: map[int64]bool{}}
	for _, tab := range baseline {
		m.baseline[tab.ID] = true
	}
	return m
}

func (m *machine) observe(group browser.Group) verdict {
	v := verdict{groupGone: len(group) == 0 || !m.taken && len(group.Members()) == 0}
	for _, tab := range group {
		if !m.baseline[tab.ID] && !tab.Blank() && !tab.Internal() {
			v.newcomers = append(v.newcomers, tab)
		}
	}
	if len(v.newcomers) != 1 {
		m.interrupt()
		return v
	}
	if id := v.newcomers[0].ID; id != m.candidate {
		m.candidate, m.sightings, m.nextProbe = id, 0, sightingsNeeded
	}
	m.sightings++
	v.probe = m.sightings >= m.nextProbe
	return v
}

// interrupt breaks the run of sightings, as a poll that cannot be read does.
func (m *machine) interrupt() { m.candidate, m.sightings = 0, 0 }

// probeFailed tries again ever more rarely: the page may only be busy, but each try may raise a permission prompt.
func (m *machine) probeFailed() { m.nextProbe = m.sightings * 3 }
