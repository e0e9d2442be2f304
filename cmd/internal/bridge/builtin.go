package bridge

import (
	"context"
	"fmt"

	"cic/cmd/internal/config"
	"cic/session"
)

func chromeRunning(config.Config) bool { return false }

func dialBuiltin(_ context.Context, _ config.Config, name, _ string) (session.Transport, error) {
	return nil, fmt.Errorf("the %s bridge is not built yet", name)
}
