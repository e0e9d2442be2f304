package bridge

import (
	"context"
	"sync"
	"time"

	"cic/cmd/internal/config"
	"cic/session"
	"cic/session/browser"
	"cic/session/builtin"
	"cic/session/opentabs"
)

// listLimit is how long a list of tabs waits for a host before it makes do with the disk.
const listLimit = time.Second

// Hosts names the hosts of cic's extension that may be running.
func Hosts(paths config.Paths) []string { return builtin.Hosts(Builtin(paths)) }

func visit(ctx context.Context, paths config.Paths, host string, options Options) (*session.Session, error) {
	conn, err := builtin.Visit(ctx, identify(paths, options), host)
	if err != nil {
		return nil, session.NotSent.Errorf("%w", err)
	}
	return session.Open(ctx, session.Stream(conn), options.Options)
}

// Visit connects a person to one of the Hosts, through the guard. It starts nothing.
func Visit(ctx context.Context, cfg config.Config, host string, options Options) (*Conn, error) {
	s, err := visit(ctx, cfg.Paths, host, options)
	if err != nil {
		return nil, err
	}
	name := Chrome
	if host == Private {
		name = Private
	}
	return &Conn{Session: s, guard: Guard(cfg, options.Client, name, browser.Judged(s), s.Tools)}, nil
}

// LiveTabs asks the running hosts what is open, and returns the answers by host. While cic is paused it asks none.
func LiveTabs(ctx context.Context, paths config.Paths) map[string]opentabs.Live {
	answers := map[string]opentabs.Live{}
	if paths.GuardHome().Paused() {
		return answers
	}
	ctx, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	var asking sync.WaitGroup
	var mu sync.Mutex
	for _, host := range Hosts(paths) {
		asking.Go(func() {
			s, err := visit(ctx, paths, host, Options{})
			if err != nil {
				return
			}
			defer s.Close()
			if live, err := opentabs.Read(ctx, s); err == nil {
				mu.Lock()
				defer mu.Unlock()
				answers[host] = live
			}
		})
	}
	asking.Wait()
	return answers
}
