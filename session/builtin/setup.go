package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/install"
)

// ExtensionDir is the folder that Setup writes the extension to.
func ExtensionDir(cfg Config) string { return cfg.site("chrome").ExtensionDir() }

// SetupSteps tells a person how to load the extension, which Setup cannot do for them.
func SetupSteps(cfg Config) string { return cfg.site("chrome").Steps() }

// Registration says whether an installed browser knows cic's native host.
type Registration struct {
	Browser string
	// Manifest is the file that tells the browser about the host.
	Manifest   string
	Registered bool
	// Obstacle says why the browser cannot start the host, as in a snap or a Flatpak.
	Obstacle string
	// Policy names the company policy that keeps cic out, if one is known to.
	Policy string
	// Running is set if the browser is known to run, and Startable if StartBrowser has a program and a display for it.
	Running, Startable bool
	// LastUsed is zero if the browser is not known to have run.
	LastUsed time.Time
}

func installed() []install.Browser {
	return slices.DeleteFunc(install.Known(), func(b install.Browser) bool { return !b.Installed() })
}

// Registrations lists the installed browsers.
func Registrations(cfg Config) []Registration {
	var list []Registration
	site := cfg.site("chrome")
	for _, b := range installed() {
		list = append(list, Registration{
			Browser: b.Name, Manifest: site.Manifest(b), Registered: site.Registered(b), Obstacle: site.Obstacle(b.Sandbox), Policy: site.Policy(b),
			Running: b.Running(), Startable: install.HasDisplay() && b.Executable() != "", LastUsed: b.LastUsed(),
		})
	}
	return list
}

// HasConnected reports whether the extension has ever connected from one of the user's browsers.
func HasConnected(cfg Config) bool { return cfg.site("chrome").HasConnected() }

// IsSetUp reports whether Setup has run since the last RemoveSetup.
func IsSetUp(cfg Config) bool { return cfg.site("chrome").Written() }

// Setup writes the extension and registers its host with every installed browser that can start it.
func Setup(cfg Config) error {
	browsers := installed()
	if len(browsers) == 0 {
		return fmt.Errorf("%w: install one, then run `cic setup` again", errNoBrowser)
	}
	site := cfg.site("chrome")
	if err := errors.Join(cfg.dir().Prepare(), site.Write()); err != nil {
		return err
	}
	var failures []error
	for _, browser := range browsers {
		if site.Obstacle(browser.Sandbox) == "" {
			failures = append(failures, site.Register(browser))
		}
	}
	return errors.Join(failures...)
}

// StartBrowser opens the browser of a Registration on the user's own profile, and leaves it running. With forSetup it
// shows the SetupSteps there, and the extensions page where the browser allows that.
func StartBrowser(cfg Config, name string, forSetup bool) error {
	browsers := installed()
	i := slices.IndexFunc(browsers, func(b install.Browser) bool { return b.Name == name })
	if i < 0 {
		return fmt.Errorf("%s is not installed", name)
	}
	if !forSetup {
		return browsers[i].Start("")
	}
	guide, err := cfg.site("chrome").WriteGuide()
	if err != nil {
		return err
	}
	return browsers[i].Start(guide)
}

// RemoveSetup undoes Setup, ends the running hosts, and names the browsers that had the host registered.
func RemoveSetup(ctx context.Context, cfg Config) (browsers []string, err error) {
	site := cfg.site("chrome")
	// Browsers share registry keys and folders, so all are looked at before any is changed.
	for _, browser := range installed() {
		if site.Mentioned(browser) {
			browsers = append(browsers, browser.Name)
		}
	}
	var failures []error
	for _, browser := range install.Known() {
		failures = append(failures, site.Unregister(browser))
	}
	failures = append(failures, site.Remove())
	for _, name := range cfg.dir().Chromes() {
		if conn, _, err := cfg.dir().Connect(ctx, name, endpoint.Hello{Purpose: endpoint.Retire}); err == nil {
			conn.Close()
		}
	}
	return browsers, errors.Join(failures...)
}
