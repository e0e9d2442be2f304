package bridge

import (
	"context"
	"os/exec"
	"strings"

	"cic/cmd/internal/config"
	"cic/session/builtin"
	"cic/session/socket"
)

// Survey tells whether a bridge looks usable, without starting or changing anything. The note says what it would
// drive, or what it lacks.
func Survey(ctx context.Context, cfg config.Config, choice Choice) (note string, available bool) {
	settings := Builtin(cfg.Paths)
	switch {
	case choice.Fault != nil:
		return choice.Fault.Error(), false
	case choice.Remote != nil:
		return choice.Summary, true
	case choice.Argv != nil:
		if _, err := exec.LookPath(choice.Argv[0]); err != nil {
			return "the program " + choice.Argv[0] + " is not found", false
		}
		if choice.Custom {
			return choice.Summary, true
		}
		return "your Chrome, through Claude Code", true
	case choice.Name == Chrome:
		if browsers := builtin.Connected(ctx, settings); len(browsers) > 0 {
			return "your " + strings.Join(browsers, " and ") + ", through cic's extension", true
		}
		return "no browser is connected through cic's extension", false
	case choice.Name == Private:
		if status, running := builtin.PrivateStatus(ctx, settings); running {
			return strings.TrimSpace("a browser of cic's own, now running " + status.Product), true
		}
		if _, err := builtin.FindBrowser(settings); err != nil {
			return err.Error(), false
		}
		return "a browser of cic's own, with its own sign-ins", true
	}
	note = "Claude's native host has no socket"
	for _, candidate := range socket.Find() {
		conn, err := candidate.Connect(ctx)
		if err == nil {
			_ = conn.Close()
			return "your Chrome, straight through Claude's native host", true
		}
		note = err.Error()
	}
	return note, false
}
