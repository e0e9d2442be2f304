package bridge

import (
	"context"
	"os"
	"strconv"

	"cic/cmd/internal/config"
	"cic/cmd/internal/currenttab"
	"cic/session"
	"cic/session/builtin"
	"cic/session/guard"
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

// identify tells the host who connects.
func identify(paths config.Paths, options Options) builtin.Config {
	settings := Builtin(paths)
	settings.Group, settings.Client, settings.Name, settings.Owner = options.Group, options.Client+strconv.Itoa(os.Getpid()), options.Client, os.Getpid()
	agent, inAgentsShell := guard.FindShellAgent(os.Getenv)
	settings.Cockpit = options.Cockpit && !inAgentsShell
	if options.Client == "cli" { // a script is one reader of pages, in many processes
		settings.Client, settings.Name, settings.Owner = options.Client, "a script", currenttab.Caller(inAgentsShell)
	}
	if inAgentsShell && isUsers(options.Client) {
		settings.Name = agent.Name
	}
	return settings
}

func isUsers(client string) bool { return client == "cockpit" || client == "cli" }

func dialBuiltin(ctx context.Context, cfg config.Config, name string, options Options) (session.Transport, error) {
	settings, dial := identify(cfg.Paths, options), builtin.DialChrome
	if name == Private {
		dial = builtin.DialPrivate
	}
	conn, err := dial(ctx, settings)
	if err != nil {
		return nil, err
	}
	return session.Stream(conn), nil
}
