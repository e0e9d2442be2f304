package tabs

import (
	"cic/session/opentabs"
	"cic/snss"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/view"
)

// sources is what the open-tabs pane is made from.
type sources struct {
	v     *View
	hosts *hosts.Set
	disk  []snss.Profile
	// read is set once the disk has been. One index is built at a time, and outdated asks for another after it.
	read, building, outdated bool
	paused                   bool
}

func (s *sources) start() {
	work := s.v.env.Loop
	s.hosts = hosts.Follow(work, s.v.options.Hosts, s.index)
	work.Go(func() {
		s.v.options.WatchDisk(work.Context(), func(profiles []snss.Profile) {
			work.Post(func() {
				s.disk, s.read = profiles, true
				s.index()
			})
		})
	})
}

// live is what the hosts last said.
func (s *sources) live() []opentabs.Live {
	if s.hosts == nil {
		return nil
	}
	return s.hosts.Live()
}

func (s *sources) update() {
	if paused := s.v.options.Paused(); paused != s.paused {
		s.paused = paused
		s.hosts.Invalidate()
	}
	if s.v.env.Panes.Active() == view.Tabs || s.v.address.prompt != nil || s.v.requests.wantsTabs() {
		s.hosts.Refresh()
	}
}

func (s *sources) index() {
	s.outdated = s.building
	if s.building || !s.read {
		return
	}
	s.building = true
	disk, live, named := s.disk, s.hosts.Live(), s.v.options.NamedOnly
	s.v.env.Loop.Spawn(func() func() {
		profiles := opentabs.Merge(disk, live)
		if named {
			profiles = profiles[:len(disk)]
		}
		index := newIndex(profiles)
		return func() {
			s.building = false
			s.v.open.Set(index)
			if s.outdated {
				s.index()
			}
		}
	})
}
