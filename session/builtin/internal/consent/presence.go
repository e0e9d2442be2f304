package consent

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"cic/session/builtin/internal/groups"
	"cic/session/handover"
	"cic/session/opentabs"
)

// Peer is whoever is behind a connection.
type Peer struct {
	// Group is the title of its tab group, and Name what a person is told.
	Group, Name string
	// Owner is the process with which it ends, or 0.
	Owner int
	// Cockpit is set for a person's, and Visitor for a connection that does no work in the group.
	Cockpit, Visitor bool
}

// presence is who is connected.
type presence struct {
	mu      sync.Mutex
	parties []*Peer
	// left holds the owners that have hung up for good, though their processes may linger.
	left map[int]bool
}

// Join notes a connection, until leave is called.
func (c *Consent) Join(peer Peer) (leave func()) {
	p, isServer := &c.presence, peer.Group != groups.Shared && !peer.Visitor
	p.mu.Lock()
	p.parties = append(p.parties, &peer)
	if isServer {
		delete(p.left, peer.Owner)
	}
	p.mu.Unlock()
	if isServer {
		c.host.Groups.NoteOwner(peer.Group, peer.Owner)
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.parties = slices.DeleteFunc(p.parties, func(other *Peer) bool { return other == &peer })
		if isServer { // a script connects anew for each command
			p.left[peer.Owner] = true
		}
	}
}

func (p *presence) has(test func(*Peer) bool) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.parties, test)
}

func (p *presence) hasCockpit() bool { return p.has(func(peer *Peer) bool { return peer.Cockpit }) }

func (p *presence) groups() map[string]bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	titles := map[string]bool{}
	for _, peer := range p.parties {
		if !peer.Visitor {
			titles[peer.Group] = true
		}
	}
	return titles
}

// mayReturn reports whether an owner with no connection may still make one, as after the host has restarted.
func (p *presence) mayReturn(owner int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.left[owner] && running(owner)
}

func running(pid int) bool {
	if pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return runtime.GOOS == "windows" || process.Signal(syscall.Signal(0)) == nil
}

// departed is never true of the shared group, which is the person's own.
func (c *Consent) departed(group string) bool {
	return group != groups.Shared && !c.presence.groups()[group] && !c.presence.mayReturn(c.host.Groups.OwnerOf(group))
}

// returnBorrowed puts back each tab whose borrower has ended.
func (c *Consent) returnBorrowed(ctx context.Context) {
	for tab, adoption := range c.host.Groups.Borrowed() {
		connected := c.presence.has(func(peer *Peer) bool {
			return !peer.Visitor && peer.Group == adoption.Client && peer.Owner == adoption.Borrower
		})
		if connected || c.presence.mayReturn(adoption.Borrower) {
			continue
		}
		group, err := c.host.Groups.Read(ctx, adoption.Client)
		if _, stillHas := group.Find(tab); stillHas {
			_ = c.Release(ctx, tab) // it is no longer the borrower's, even if it could not be moved
		} else if err == nil {
			c.host.Groups.ForgetLoan(tab) // the person has moved it, and it stays where they put it
		}
	}
}

// Release takes a tab from its client, and puts it back where it was.
func (c *Consent) Release(ctx context.Context, tab int) error {
	c.endHold(tab, errTakenBack)
	_, err := c.host.AllTabs.Release(ctx, tab)
	return err
}

// CleanUp closes the tabs that departed clients have opened, and puts their other tabs back. name may be empty.
func (c *Consent) CleanUp(ctx context.Context, name string) (cleaned handover.Cleaned, err error) {
	state, err := c.State(ctx)
	if err != nil {
		return cleaned, err
	}
	var opened []int64
	for _, client := range state.Clients {
		if name == client.Name && !client.Departed {
			return cleaned, fmt.Errorf("%s has not ended, so its tabs stay", name)
		}
		if !client.Departed || name != "" && name != client.Name {
			continue
		}
		for _, tab := range client.Tabs {
			if tab.Opened && tab.HeldFrom == "" {
				opened = append(opened, tab.ID)
				continue
			}
			if err := c.Release(ctx, int(tab.ID)); err != nil {
				return cleaned, err
			}
			cleaned.PutBack++
		}
	}
	if opened == nil {
		return cleaned, nil
	}
	closed, err := c.host.AllTabs.Close(ctx, opentabs.Closing{Tabs: opened, Revision: math.MaxInt})
	cleaned.Closed, cleaned.Kept = closed.Count, len(opened)-closed.Count
	return cleaned, err
}
