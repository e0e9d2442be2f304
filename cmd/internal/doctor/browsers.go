package doctor

import (
	"cmp"
	"fmt"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/session/builtin"
	"cic/snss"
)

func checkBrowsers(cfg config.Config) []Check {
	var checks []Check
	for _, browser := range builtin.Registrations(bridge.Builtin(cfg.Paths)) {
		check := Check{"Browsers", browser.Browser, good, "installed; `cic setup` would let the chrome bridge drive it", ""}
		switch {
		case browser.Obstacle != "":
			check.Status, check.Detail = doubt, "cic cannot drive it: "+browser.Obstacle
		case browser.Policy != "":
			check.Status, check.Detail = doubt, "cic cannot drive it: "+browser.Policy
		case browser.Registered:
			check.Detail = "installed, with cic's native host registered"
		}
		checks = append(checks, check)
	}
	if checks == nil {
		checks = []Check{{"Browsers", "installed", doubt, "none was found in the usual places", "Install Chrome or Chromium, or set CIC_BROWSER."}}
	}
	profiles := snss.Read(snss.Options{Extra: []snss.Source{bridge.PrivateProfile(cfg.Paths)}})
	for _, profile := range profiles {
		checks = append(checks, checkProfile(profile))
	}
	if len(profiles) == 0 {
		checks = append(checks, Check{"Profiles", "session files", absent, "none, so no open tabs can be shown", "For a browser in an unusual place, pass --user-data-dir."})
	}
	return checks
}

func checkProfile(profile snss.Profile) Check {
	tabs := 0
	for _, window := range profile.Windows {
		tabs += len(window.Tabs)
	}
	check := Check{"Profiles", profile.Browser + " · " + cmp.Or(profile.Name, profile.Dir), good, fmt.Sprintf("closed, with %d tabs in its last session", tabs), ""}
	if profile.Running {
		check.Detail = fmt.Sprintf("running, with %d tabs", tabs)
	}
	if profile.Status != snss.StatusOK {
		check.Status, check.Detail = doubt, fmt.Sprintf("%s: %s", profile.Status, profile.Detail)
		check.Fix = "Its tabs may be missing from the list. They can still be adopted by moving them into the group."
	}
	return check
}
