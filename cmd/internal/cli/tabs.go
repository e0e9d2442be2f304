package cli

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/cmd/internal/tablist"
	"cic/snss"
)

func tabsCommand() *cobra.Command {
	var places profilePlaces
	var profile string
	var asJSON, fullURLs bool
	cmd := &cobra.Command{
		Use:   "tabs",
		Short: "List every open tab, read from disk",
		Long: `List the tabs of every Chromium-based browser, from its session files. No bridge is started.

The tabs of a profile that is not running are shown apart, as its last session.
URLs are cut to scheme, host and path, since the rest often holds credentials.`,
		Example: `  cic tabs
  cic tabs --profile Work --full-urls
  cic tabs --json | jq -r '.groups[] | select(.running) | .tabs[].url'`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if err := places.check(); err != nil {
				return err
			}
			debug.SetGCPercent(400) // nearly all that is read stays in use until the exit
			profiles, err := tablist.Select(places.read(), profile)
			if err != nil {
				return err
			}
			surviveClosedPipe()
			out := console.Stdout()
			switch {
			case asJSON:
				console.JSON(out, tablist.NewReport(profiles, fullURLs))
			case fullURLs:
				out.Print(tablist.Text(profiles, tablist.FullURLs))
			default:
				out.Print(tablist.Text(profiles, tablist.ShortURLs))
			}
			return out.Err()
		},
	}
	places.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one line of JSON")
	cmd.Flags().BoolVar(&fullURLs, "full-urls", false, "show whole URLs, with their queries and passwords")
	cmd.Flags().Var(word{&profile}, "profile", "show only the profile with this directory or display `NAME`")
	_ = cmd.RegisterFlagCompletionFunc("profile", places.completeProfile) // the flag is there
	return cmd
}

// profilePlaces is where open tabs are looked for.
type profilePlaces struct{ dirs wordList }

func (p *profilePlaces) register(cmd *cobra.Command) {
	cmd.Flags().Var(&p.dirs, "user-data-dir", "read open tabs from `DIR` in place of the usual places (repeatable)")
	_ = cmd.MarkFlagDirname("user-data-dir") // the flag is there
}

func (p *profilePlaces) check() error {
	for _, dir := range p.dirs {
		if info, err := os.Stat(dir); err != nil {
			return fmt.Errorf("--user-data-dir: %w", err)
		} else if !info.IsDir() {
			return fmt.Errorf("--user-data-dir: %s is not a directory", dir)
		}
	}
	return nil
}

func (p *profilePlaces) read() []snss.Profile {
	options := snss.Options{UserDataDirs: p.dirs}
	if paths, err := config.Locate(); err == nil { // with no home, there is no private browser either
		options.Extra = []snss.Source{bridge.PrivateProfile(paths)}
	}
	return snss.Read(options)
}
