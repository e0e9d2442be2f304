package bridge

import (
	"context"

	"cic/cmd/internal/config"
	"cic/session/builtin"
)

// Returning is called on connecting. Its function tells later whether the same browser can be reached again, with nothing
// having to be started. It is nil for a bridge that is a program or a server of its own.
func Returning(cfg config.Config, choice Choice) func(context.Context) bool {
	settings := Builtin(cfg.Paths)
	switch {
	case choice.Custom || choice.Argv != nil || choice.Remote != nil:
		return nil
	case choice.Name == Chrome:
		return builtin.SameChrome(settings)
	case choice.Name == Private:
		return func(ctx context.Context) bool {
			status, _ := builtin.PrivateStatus(ctx, settings)
			return status.Product != ""
		}
	}
	return func(ctx context.Context) bool {
		_, available := Survey(ctx, cfg, choice)
		return available
	}
}
