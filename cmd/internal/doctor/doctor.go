// Package doctor finds what is wrong with a set-up and says how to mend it. It changes nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/session/guard"
	"cic/ui"
)

// limit leaves room for the ten seconds that Claude's bridge takes to say that it is not connected,
// and for ending a child that ignores being asked to.
const limit = 13 * time.Second

// The statuses of a check.
const (
	good = "ok"
	// absent is something that is not set up and need not be.
	absent = "absent"
	doubt  = "warning"
	bad    = "failed"
)

// Check is one line of a report.
type Check struct {
	Area   string `json:"area"`
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is the whole diagnosis.
type Report struct {
	// OK is false when the chosen bridge cannot work.
	OK     bool    `json:"ok"`
	Bridge string  `json:"bridge"`
	Checks []Check `json:"checks"`
}

// Run diagnoses the set-up. choose picks the bridge to look at most closely.
func Run(ctx context.Context, choose func(config.Config) (bridge.Choice, error), terminal ui.Terminal) Report {
	cfg, configErr := config.Load()
	chosen, choiceErr := choose(cfg)
	if configErr != nil || choiceErr != nil {
		chosen = bridge.Choice{} // the broken config may name another, and a bridge that was not chosen is never started
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	areas := []func() []Check{
		func() []Check { return checkConfig(cfg, configErr, choiceErr) },
		func() []Check { return checkBrowsers(cfg) },
		func() []Check { return checkBridges(ctx, cfg, chosen) },
		func() []Check { return checkTerminal(terminal) },
	}
	results := make([][]Check, len(areas))
	var running sync.WaitGroup
	for i, area := range areas {
		running.Go(func() { results[i] = area() })
	}
	running.Wait()
	checks := slices.Concat(results...)
	return Report{!slices.ContainsFunc(checks, func(c Check) bool { return c.Status == bad }), chosen.Name, checks}
}

func checkConfig(cfg config.Config, configErr, choiceErr error) []Check {
	check := Check{"Config", "file", good, cfg.ConfigFile, ""}
	if _, err := os.Stat(cfg.ConfigFile); err != nil {
		check.Status, check.Detail = absent, cfg.ConfigFile+" does not exist, so the defaults apply"
	}
	if configErr != nil {
		check.Status, check.Detail, check.Fix = bad, configErr.Error(), "Correct the file. Until then cic makes no call at all."
	}
	checks := []Check{check}
	if err := ui.CheckKeys(cfg.Keys, cfg.Commands); err != nil {
		checks = append(checks, Check{"Config", "keys", doubt, err.Error(), "Correct [keys]. Until then the cockpit does not start."})
	}
	if errors.Is(choiceErr, guard.ErrUnknownTool) {
		checks = append(checks, Check{"Config", "rules", bad, choiceErr.Error(), "Correct the file. Until then cic makes no call at all."})
	} else if choiceErr != nil {
		checks = append(checks, Check{"Config", "bridge", bad, choiceErr.Error(), "Correct --bridge, CIC_BRIDGE or the config's `bridge`."})
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Secrets)) {
		if variable := cfg.Secrets[name].Env; variable != "" && os.Getenv(variable) == "" {
			checks = append(checks, Check{"Config", "secret " + name, doubt, "$" + variable + " is not set", "Export it before you start cic."})
		}
	}
	for _, rule := range cfg.Explain() {
		check := Check{"Config", rule.Name, good, rule.Matches, ""}
		if rule.Doubt != "" {
			check.Status, check.Fix = doubt, rule.Doubt
		}
		checks = append(checks, check)
	}
	if agent, isAgent := guard.FindShellAgent(os.Getenv); isAgent {
		checks = append(checks, Check{"Config", "agent", good, agent.Variable + " is set, so commands have an agent's limits; [serve] lifts them", ""})
	}
	if cfg.GuardHome().AllPaused() {
		checks = append(checks, Check{"Config", "pause", bad, "cic is paused, so every call is refused", "Run `cic resume`."})
	}
	for _, group := range cfg.GuardHome().PausedGroups() {
		checks = append(checks, Check{"Config", "pause", bad, "Cancel on the debugging bar has paused " + guard.Line(group), "Run `cic resume`."})
	}
	return checks
}

func checkTerminal(terminal ui.Terminal) []Check {
	colour := Check{"Terminal", "colour", good, "256 colours", ""}
	switch name := os.Getenv("TERM"); {
	case terminal.Colours == 0:
		colour.Status, colour.Detail = absent, "off, because NO_COLOR is set"
	case terminal.Colours > 256:
		colour.Detail = "true colour"
	case !strings.Contains(name, "256"):
		colour.Status, colour.Detail = doubt, fmt.Sprintf("TERM is %q, which may have too few colours for pictures", name)
		colour.Fix = "Set TERM=xterm-256color, or COLORTERM=truecolor, if the terminal can do that."
	}
	background := Check{"Terminal", "background", good, terminal.Background, ""}
	if terminal.Background == "" {
		background.Status, background.Detail = absent, `not told; mode = "light" or "dark" under [theme] in the config says which it is`
	}
	images := Check{"Terminal", "images", good, terminal.Protocol, ""}
	switch {
	case terminal.Advice != "":
		images.Status, images.Detail, images.Fix = doubt, "coloured half-blocks", terminal.Advice
	case terminal.Protocol == "blocks":
		images.Detail = "coloured half-blocks; CIC_IMAGES=kitty, iterm2 or sixel chooses a protocol"
	case terminal.InTmux:
		images.Detail += ", through tmux"
	}
	return []Check{colour, background, images}
}

// String lays the report out for a person, safe for a terminal.
func (r Report) String() string {
	var out strings.Builder
	area := ""
	for _, c := range r.Checks {
		if c.Area != area {
			area = c.Area
			fmt.Fprintf(&out, "\n%s\n", area)
		}
		symbol := map[string]string{good: "✓", absent: "–", doubt: "⚠", bad: "✗"}[c.Status]
		fmt.Fprintf(&out, "  %s %s: %s\n", symbol, guard.Line(c.Name), guard.Line(c.Detail))
		if c.Fix != "" {
			fmt.Fprintf(&out, "      %s\n", guard.Line(c.Fix))
		}
	}
	verdict := fmt.Sprintf("The %s bridge can work.", guard.Line(r.Bridge))
	if !r.OK {
		verdict = "cic cannot work until the lines marked ✗ are mended."
	}
	return strings.TrimPrefix(out.String(), "\n") + "\n" + verdict + "\n"
}
