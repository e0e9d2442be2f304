package tabs

import (
	"cic/session/opentabs"
	"cic/snss"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/core/loop"
)

// sources is what the open-tabs pane is made from.
type sources struct {
	loop      *loop.Loop
	namedOnly bool
	show      func(tabIndex)

	hosts *hosts.Set
	disk  []snss.Profile
	// read is set once the disk has been. One index is built at a time, and outdated asks for another after it.
	read, building, outdated bool
	paused                   bool
}

func (s *sources) start(options Options) {
	s.hosts = hosts.Follow(s.loop, options.Hosts, s.index)
	s.loop.Go(func() {
		options.WatchDisk(s.loop.Context(), func(profiles []snss.Profile) {
			s.loop.Post(func() {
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

// update reads the lists that have changed, if they are needed.
func (s *sources) update(paused, needed bool) {
	if paused != s.paused {
		s.paused = paused
		s.hosts.Invalidate()
	}
	if needed {
		s.hosts.Refresh()
	}
}

func (s *sources) index() {
	s.outdated = s.building
	if s.building || !s.read {
		return
	}
	s.building = true
	disk, live, named := s.disk, s.hosts.Live(), s.namedOnly
	s.loop.Spawn(func() func() {
		profiles := opentabs.Merge(disk, live)
		if named {
			profiles = profiles[:len(disk)]
		}
		index := newIndex(profiles)
		return func() {
			s.building = false
			s.show(index)
			if s.outdated {
				s.index()
			}
		}
	})
}
