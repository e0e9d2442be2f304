package builtin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"path/filepath"
	"time"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/install"
	"cic/session/builtin/internal/supervisor"
)

const (
	idleLimit  = 10 * time.Minute
	startLimit = 60 * time.Second
	// A host that has been away this long is not just restarting: its worker has been stopped.
	reviveAfter  = 2 * time.Second
	dialInterval = 5 * time.Millisecond
)

// errNoBrowser means that there is no browser for the private bridge to start.
var errNoBrowser = errors.New("no Chrome or Chromium was found")

// FindBrowser returns the executable that the private bridge would start.
func FindBrowser(cfg Config) (string, error) {
	if cfg.Browser != "" {
		path, err := exec.LookPath(cfg.Browser)
		if err != nil {
			return "", fmt.Errorf("%w at CIC_BROWSER: %w", errNoBrowser, err)
		}
		return filepath.Abs(path)
	}
	advice := "install one, or set CIC_BROWSER to its executable"
	for _, browser := range install.Known() {
		path, obstacle := browser.Executable(), cfg.site("private").Obstacle(browser.Sandbox)
		switch {
		case path == "":
		case obstacle == "":
			return path, nil
		default:
			advice = path + " will not do, because " + obstacle
		}
	}
	return "", fmt.Errorf("%w: %s", errNoBrowser, advice)
}

// withObstacle adds the likely cause to the failure of a browser that CIC_BROWSER names, if that is a snap or a Flatpak.
func withObstacle(cfg Config, err error) error {
	path, _ := exec.LookPath(cfg.Browser) // no program has no sandbox
	if obstacle := cfg.site("private").Obstacle(install.SandboxOf(path)); obstacle != "" {
		return fmt.Errorf("%w; %s", err, obstacle)
	}
	return err
}

// PrivateUserDataDir is the directory of the private browser's profile.
func PrivateUserDataDir(cfg Config) string { return supervisor.UserDataDir(cfg.site("private")) }

// DialPrivate connects to the private browser, and starts it if need be. The browser outlives the connection.
func DialPrivate(ctx context.Context, cfg Config) (net.Conn, error) {
	if err := cfg.dir().Prepare(); err != nil {
		return nil, err
	}
	site := cfg.site("private")
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit,
		fmt.Errorf("the private browser did not connect within %v: see %s, or run `cic browser stop` and try again", startLimit, site.Path("browser.log")))
	defer cancel()

	var ended <-chan error // of the supervisor that this call started
	revive := time.NewTicker(reviveAfter)
	defer revive.Stop()
	for retry := time.Tick(dialInterval); ; {
		conn, err := connectForWork(ctx, cfg, site, endpoint.Private, false)
		if err == nil {
			return conn, nil
		}
		if ended == nil && ctx.Err() == nil && !cfg.dir().Answers(endpoint.Supervisor) {
			ended, err = spawnSupervisor(cfg)
			if err != nil {
				return nil, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, withObstacle(cfg, context.Cause(ctx))
		case err := <-ended:
			if err != nil {
				return nil, withObstacle(cfg, fmt.Errorf("the private browser did not start: %w", err))
			}
			ended = nil // another process's supervisor came first
		case <-revive.C:
			if conn, _, err := supervisor.Request(cfg.dir(), supervisor.Revive); err == nil {
				conn.Close()
			}
		case <-retry:
		}
	}
}

func spawnSupervisor(cfg Config) (<-chan error, error) {
	browser, err := FindBrowser(cfg)
	if err != nil {
		return nil, err
	}
	return supervisor.Spawn(supervisor.Spec{Site: cfg.site("private"), Browser: browser, Headless: cfg.Headless || !install.HasDisplay(), Idle: idleLimit, NoPipe: cfg.noPipe})
}

// Status describes the running private browser.
type Status struct {
	PID        int
	Executable string
	Headless   bool
	// Product is like "Chromium 156". It is empty while the extension is not connected.
	Product string
	Clients int
}

// PrivateStatus describes the private browser without starting it or keeping it alive.
func PrivateStatus(ctx context.Context, cfg Config) (status Status, running bool) {
	conn, kept, err := supervisor.Request(cfg.dir(), supervisor.Ask)
	if err != nil {
		return status, false
	}
	conn.Close()
	status = Status{PID: kept.PID, Executable: kept.Executable, Headless: kept.Headless}
	for _, welcome := range cfg.dir().Describe(ctx, endpoint.Private) {
		status.Product, status.Clients = welcome.Product, welcome.Clients
	}
	return status, true
}

// StopPrivate closes the private browser, if it runs, and waits until it has exited.
func StopPrivate(cfg Config) (wasRunning bool, err error) {
	if !cfg.dir().Answers(endpoint.Supervisor) {
		return false, nil
	}
	conn, _, err := supervisor.Request(cfg.dir(), supervisor.Stop)
	if err == nil {
		defer conn.Close()
		_, err = io.Copy(io.Discard, conn)
	}
	if err != nil && cfg.dir().Answers(endpoint.Supervisor) {
		return true, fmt.Errorf("the private browser did not stop: %w", err)
	}
	return true, nil
}

// PrivateWouldShow reports whether DialPrivate would open a window.
func PrivateWouldShow(cfg Config) bool {
	return !cfg.Headless && install.HasDisplay() && !cfg.dir().Answers(endpoint.Supervisor)
}
