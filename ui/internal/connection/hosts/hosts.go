// Package hosts keeps a connection to each running host of cic's extension, whichever bridge the cockpit is on. Through
// these the Tabs view sees and arranges every tab. Its methods are for Update, unless they say otherwise.
package hosts

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/session/handover"
	"cic/session/opentabs"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/loop"
)

// lookInterval paces the search for hosts that have started, and the retries of a list that could not be read.
const lookInterval = time.Second

// Options say how to reach the hosts. The functions are called in the background.
type Options struct {
	// Names lists the hosts that may be running.
	Names func() []string
	// Visit connects to one, through the guard. With a group, the connection can read that group's pages.
	Visit func(ctx context.Context, name, group string) (link.Conn, error)
}

// Set is the hosts that are running.
type Set struct {
	loop    *loop.Loop
	options Options
	changed func()
	look    chan struct{}
	hosts   []*Host
}

// Host is one browser profile.
type Host struct {
	name  string
	conn  link.Conn
	visit func(ctx context.Context, name, group string) (link.Conn, error)

	// live is nil while the list cannot be read.
	live           *opentabs.Live
	stale, reading bool
	// handovers is read whichever view is open.
	handovers                        handover.State
	handoversStale, readingHandovers bool
}

// Bridge names the one that drives the host's browser.
func (h *Host) Bridge() string {
	bridge, _, _ := strings.Cut(h.name, "-")
	return bridge
}

// Handovers is what the host last said of requests and held tabs.
func (h *Host) Handovers() handover.State { return h.handovers }

// Tabs is nil until a Refresh has brought the list up to date.
func (h *Host) Tabs() *opentabs.Live {
	if h.stale || h.reading {
		return nil
	}
	return h.live
}

// Follow looks for hosts until the cockpit ends. changed is called, in Update, when Live would give something new.
func Follow(work *loop.Loop, options Options, changed func()) *Set {
	s := &Set{loop: work, options: options, changed: changed, look: make(chan struct{}, 1)}
	if options.Names != nil {
		work.Go(s.search)
	}
	return s
}

// LookNow is for when a host has probably just started.
func (s *Set) LookNow() { loop.Wake(s.look) }

func (s *Set) search() {
	var followed sync.Map
	for ctx, tick := s.loop.Context(), time.Tick(lookInterval); ctx.Err() == nil; {
		for _, name := range s.options.Names() {
			if _, already := followed.LoadOrStore(name, true); !already {
				s.loop.Go(func() {
					s.follow(ctx, name)
					followed.Delete(name)
				})
			}
		}
		select {
		case <-ctx.Done():
		case <-tick:
		case <-s.look:
		}
	}
}

type notifier interface {
	Notices(receive func(session.Notice)) (stop func())
}

// follow lasts as long as its connection. A host that cannot be reached is no error: the list then comes from disk.
func (s *Set) follow(ctx context.Context, name string) {
	conn, err := s.options.Visit(ctx, name, "")
	if err != nil {
		return
	}
	defer conn.Close()
	noticed, handedOver := make(chan struct{}, 1), make(chan struct{}, 1)
	if source, sends := conn.(notifier); sends {
		defer source.Notices(func(notice session.Notice) {
			switch notice.Kind {
			case string(browser.OpenTabsChanged):
				loop.Wake(noticed)
			case handover.Notice:
				loop.Wake(handedOver)
			}
		})()
	}
	if _, err := conn.Call(ctx, session.Call{Method: "cic/subscribe", Poll: true}); err != nil {
		return
	}
	host := &Host{name: name, conn: conn, visit: s.options.Visit, stale: true, handoversStale: true}
	s.loop.Post(func() { s.add(host) })
	for {
		select {
		case <-noticed:
			s.loop.Post(func() { host.stale = true })
		case <-handedOver:
			s.loop.Post(func() { host.handoversStale = true })
		case <-conn.Done():
			s.loop.Post(func() { s.remove(host) })
			return
		case <-ctx.Done():
			return
		}
	}
}

func (s *Set) add(host *Host) {
	s.hosts = append(s.hosts, host)
	slices.SortFunc(s.hosts, func(a, b *Host) int { return strings.Compare(a.name, b.name) })
}

func (s *Set) remove(host *Host) {
	s.hosts = slices.DeleteFunc(s.hosts, func(other *Host) bool { return other == host })
	s.changed()
}

// Invalidate has every list read again, as when the pause has begun or ended.
func (s *Set) Invalidate() {
	for _, host := range s.hosts {
		host.stale, host.handoversStale = true, true
	}
}

// Connected lists every host, once its requests and held tabs are being read.
func (s *Set) Connected() []*Host {
	for _, host := range s.hosts {
		if host.handoversStale && !host.readingHandovers {
			host.handoversStale, host.readingHandovers = false, true
			s.loop.Spawn(func() func() {
				state, err := handover.Read(s.loop.Context(), host.conn)
				return func() {
					host.handovers, host.readingHandovers = state, false
					if err != nil {
						s.loop.After(lookInterval, func() { host.handoversStale = true })
					}
				}
			})
		}
	}
	return s.hosts
}

// Refresh reads the lists that have changed. It is called only while they are of use.
func (s *Set) Refresh() {
	for _, host := range s.hosts {
		if host.stale && !host.reading {
			host.stale, host.reading = false, true
			s.loop.Spawn(func() func() {
				live, err := opentabs.Read(s.loop.Context(), host.conn)
				return func() { s.show(host, &live, err) }
			})
		}
	}
}

func (s *Set) show(host *Host, live *opentabs.Live, err error) {
	if err != nil {
		live = nil
		s.loop.After(lookInterval, func() { host.stale = true })
	}
	before := host.live
	host.live, host.reading = live, false
	if live != before {
		s.changed()
	}
}

// Live is what each host last said is open.
func (s *Set) Live() (all []opentabs.Live) {
	for _, host := range s.hosts {
		if host.live != nil {
			all = append(all, *host.live)
		}
	}
	return all
}

// All lists the hosts whose tabs are known.
func (s *Set) All() []*Host {
	return slices.DeleteFunc(slices.Clone(s.hosts), func(host *Host) bool { return host.live == nil })
}

// Of returns the host of a device. The methods of a nil one fail.
func (s *Set) Of(device string) *Host {
	for _, host := range s.hosts {
		if host.live != nil && host.live.Device == device {
			return host
		}
	}
	return nil
}
