package builtin

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/install"
)

const (
	// A socket without a listener is from a host that was killed, which a running browser replaces at once.
	staleGrace = time.Second
	// Replacing a host can include reloading the extension.
	replaceLimit = 20 * time.Second
)

// ChromeRunning reports whether one of the user's browsers is connected.
func ChromeRunning(cfg Config) bool {
	return slices.ContainsFunc(cfg.dir().Chromes(), cfg.dir().Answers)
}

// DialChrome connects to the user's browser: the one that the group last selected, or else the only one.
// If that is not clear, tools refuse to work until select_browser has been called.
func DialChrome(ctx context.Context, cfg Config) (net.Conn, error) {
	deadline := time.Now()
	if len(cfg.dir().Chromes()) > 0 {
		deadline = deadline.Add(staleGrace)
	}
	replacing := false
	for retry := time.Tick(dialInterval); ; {
		conn, err := dialChosen(ctx, cfg, replacing)
		if errors.Is(err, errReplacing) && !replacing {
			replacing, deadline = true, time.Now().Add(replaceLimit)
		}
		if err == nil || time.Now().After(deadline) {
			return conn, err
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-retry:
		}
	}
}

func dialChosen(ctx context.Context, cfg Config, replacing bool) (net.Conn, error) {
	dir, site := cfg.dir(), cfg.site("chrome")
	live := slices.DeleteFunc(dir.Chromes(), func(name string) bool { return !dir.Answers(name) })
	choice := dir.Choice(cfg.group())
	switch {
	case slices.Contains(live, endpoint.Chrome(choice)):
		return connectForWork(ctx, cfg, site, endpoint.Chrome(choice), false)
	case len(live) > 0 && (choice == "" || !replacing):
		// While one of several hosts is being replaced, the other only seems to be alone.
		return connectForWork(ctx, cfg, site, live[0], choice != "" || len(live) > 1 || replacing && len(dir.Chromes()) > 1)
	case slices.ContainsFunc(install.Known(), site.Registered):
		return nil, fmt.Errorf("no browser is connected: start yours, or check in chrome://extensions that cic is loaded from %s and turned on. --bridge private uses a browser without your sign-ins", site.ExtensionDir())
	default:
		return nil, errors.New("the chrome bridge is not set up: run `cic setup`")
	}
}

// SameChrome notes which browser DialChrome reaches now. Its function tells later whether that one is connected, since
// any other may be signed in as someone else.
func SameChrome(cfg Config) func(context.Context) bool {
	dir := cfg.dir()
	before := slices.DeleteFunc(dir.Chromes(), func(name string) bool { return !dir.Answers(name) })
	return func(context.Context) bool {
		if choice := dir.Choice(cfg.group()); choice != "" {
			return dir.Answers(endpoint.Chrome(choice))
		}
		// Of several, none had been chosen. All must be back, or the first would pass for the only one.
		return len(before) > 0 && !slices.ContainsFunc(before, func(name string) bool { return !dir.Answers(name) })
	}
}

// Connected names the user's browsers that are connected, one entry for each profile, like "Chromium 156".
func Connected(ctx context.Context, cfg Config) []string {
	var products []string
	for _, welcome := range cfg.dir().Describe(ctx, cfg.dir().Chromes()...) {
		products = append(products, welcome.Product)
	}
	return products
}
