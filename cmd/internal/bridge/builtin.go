package bridge

import (
	"context"
	"os"
	"strconv"

	"cic/cmd/internal/config"
	"cic/session"
	"cic/session/builtin"
	"cic/snss"
)

// Builtin is the built-in bridge's configuration, for the shared tab group.
func Builtin(paths config.Paths) builtin.Config {
	return builtin.Config{
		StateDir: paths.StateDir, RuntimeDir: paths.RuntimeDir,
		Browser: os.Getenv("CIC_BROWSER"), Headless: os.Getenv("CIC_HEADLESS") == "1",
	}
}

// PrivateProfile is where the private browser keeps its open tabs.
func PrivateProfile(paths config.Paths) snss.Source {
	return snss.Source{Browser: "Private", UserDataDir: builtin.PrivateUserDataDir(Builtin(paths))}
}

func chromeRunning(cfg config.Config) bool { return builtin.ChromeRunning(Builtin(cfg.Paths)) }

func builtinRunning(ctx context.Context, cfg config.Config, choice Choice) bool {
	if choice.Custom || choice.Name != Private {
		return !choice.Custom && choice.Name == Chrome && chromeRunning(cfg)
	}
	_, running := builtin.PrivateStatus(ctx, Builtin(cfg.Paths))
	return running
}

func dialBuiltin(ctx context.Context, cfg config.Config, name string, options Options) (session.Transport, error) {
	settings, dial := Builtin(cfg.Paths), builtin.DialChrome
	settings.Group, settings.Client = options.Group, options.Client
	if options.Client != "cli" { // a script is one reader of pages, in many processes
		settings.Client += strconv.Itoa(os.Getpid())
	}
	if name == Private {
		dial = builtin.DialPrivate
	}
	conn, err := dial(ctx, settings)
	if err != nil {
		return nil, err
	}
	return session.Stream(conn), nil
}
