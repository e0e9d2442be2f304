package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/session/browser"
	"cic/session/builtin"
)

func checkBridges(ctx context.Context, cfg config.Config, chosen bridge.Choice) []Check {
	others, faults := bridge.Others(cfg)
	choices := slices.DeleteFunc(append(bridge.Own(cfg), others...), func(choice bridge.Choice) bool { return choice.Name == chosen.Name })
	if chosen.Name != "" {
		choices = append(choices, chosen)
	}
	var checks []Check
	var probeErr error
	for _, choice := range choices {
		note, available := bridge.Survey(ctx, cfg, choice)
		check := Check{"Bridges", choice.Name, good, note, ""}
		if !available {
			check.Status, check.Fix = absent, remedy(cfg, choice)
		}
		if choice.Name != chosen.Name {
			checks = append(checks, check)
			continue
		}
		check.Name += " (chosen)"
		if !available {
			check.Status = bad
		} else if choice.Custom || choice.Argv != nil || choice.Name == bridge.Socket {
			check.Detail, probeErr = probe(ctx, cfg, choice)
			if probeErr != nil {
				check.Status, check.Detail = bad, probeErr.Error()
				check.Fix = cmp.Or(browser.Hint(probeErr), "Run `cic list` with this bridge to see what it prints.")
				if errors.Is(probeErr, browser.ErrNotConnected) {
					check.Fix = "Open Chrome, with the Claude extension signed in. The lines under Claude narrow the cause down."
				}
			}
		}
		checks = slices.Insert(checks, 0, check)
	}
	for _, fault := range faults {
		checks = append(checks, Check{"Bridges", "another program's config", doubt, fault.Error(), "Correct it, if you want its servers here."})
	}
	if !chosen.Custom && (chosen.Name == bridge.Claude || chosen.Name == bridge.Socket) {
		checks = append(checks, checkClaude(ctx, cfg, probeErr)...)
	}
	return checks
}

func remedy(cfg config.Config, choice bridge.Choice) string {
	settings := bridge.Builtin(cfg.Paths)
	switch {
	case choice.Fault != nil:
		return "Correct its entry, or set what it needs."
	case choice.Custom:
		return "Install it, or correct its command."
	case choice.Name == bridge.Claude:
		return "Install Claude Code, or set CIC_CLAUDE_BIN."
	case choice.Name == bridge.Socket:
		return "Open Chrome, with the Claude extension installed."
	case choice.Name == bridge.Private:
		return "Install Chrome or Chromium, or set CIC_BROWSER."
	case slices.ContainsFunc(builtin.Registrations(settings), func(r builtin.Registration) bool { return r.Registered }):
		return "Open your browser, and check in chrome://extensions that " + builtin.ExtensionDir(settings) + " is loaded and on."
	}
	return "Run `cic setup`, once."
}

// probe makes the handshake and lists the tools. It reads the group only on Claude's bridges, since others would start a
// browser for that.
func probe(ctx context.Context, cfg config.Config, choice bridge.Choice) (string, error) {
	cfg.Audit.Off = true
	conn, err := bridge.Connect(ctx, cfg, choice, bridge.Options{Client: "cli"})
	if err != nil {
		return "", err
	}
	defer conn.Close()
	tools, err := conn.Tools(ctx)
	if err != nil {
		return "", fmt.Errorf("it does not list its tools: %w", err)
	}
	detail := fmt.Sprintf("it answers, with %d tools", len(tools))
	if choice.Custom {
		return detail, nil
	}
	group, err := browser.New(conn, nil).Group(ctx)
	return fmt.Sprintf("%s, and reaches a browser with %d tabs in its group", detail, len(group)), err
}
