package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/cmd/internal/tablist"
	"cic/session"
	"cic/session/guard"
	"cic/session/opentabs"
	"cic/snss"
)

func tabsCommand() *cobra.Command {
	var places profilePlaces
	var profile, focus string
	var asJSON, fullURLs, unmasked bool
	cmd := &cobra.Command{
		Use:   "tabs",
		Short: "List every open tab, or bring one to the front",
		Long: `List the tabs of every Chromium-based browser, from its session files. A profile in which cic's extension is
connected tells its tabs itself. No browser or bridge is started.

The tabs of a profile that is not running are shown apart, as its last session.
URLs are cut to scheme, host and path, since the rest often holds credentials.`,
		Example: `  cic tabs
  cic tabs --profile Work --full-urls
  cic tabs --json | jq -r '.groups[] | select(.running) | .tabs[].url'
  cic tabs --focus 1834`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if err := places.check(); err != nil {
				return err
			}
			listing, err := listingGuard("cli")
			if err != nil {
				return err
			}
			defer listing.Close()
			if err := admitListing(listing); err != nil {
				return err
			}
			debug.SetGCPercent(400) // nearly all that is read stays in use until the exit
			all, hosts := places.readWithHosts()
			profiles, err := tablist.Select(all, profile)
			if err != nil {
				return err
			}
			if focus != "" {
				return focusTab(focus, profiles, hosts, asJSON)
			}
			filterTabs(listing, profiles, !unmasked)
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
	cmd.Flags().BoolVar(&unmasked, "no-mask", false, "show the tabs outside the group even in a recording")
	cmd.Flags().BoolVar(&places.diskOnly, "disk", false, "read only the session files, and ask no browser")
	cmd.Flags().Var(word{&focus}, "focus", "bring the tab with this `ID`, and its window, to the front")
	cmd.Flags().Var(word{&profile}, "profile", "show only the profile with this directory or display `NAME`")
	cmd.MarkFlagsMutuallyExclusive("disk", "focus")
	_ = cmd.RegisterFlagCompletionFunc("profile", places.completeProfile) // the flag is there
	return cmd
}

// focusTab prints nothing when it succeeds, unless as JSON. hosts names the host of each live profile, by its device.
func focusTab(written string, profiles []opentabs.Profile, hosts map[string]string, asJSON bool) error {
	id, err := strconv.ParseInt(written, 10, 32)
	if err != nil {
		return fmt.Errorf("--focus takes a tab's id from `cic tabs`, and %q is none", written)
	}
	cfg, err := config.Load()
	if err != nil {
		return err
	}
	if cfg.GuardHome().Paused() {
		return exitWith(session.ToolError.Errorf("%w", guard.ErrPaused))
	}
	profile, err := tablist.Holder(profiles, id)
	if err != nil {
		return exitWith(err)
	}
	ctx := untilSignal(os.Interrupt)
	conn, err := bridge.Visit(ctx, cfg, hosts[profile.Live.Device], bridge.Options{Client: "cli", Options: session.Options{Timeout: usualTimeout}})
	if err != nil {
		return exitWith(err)
	}
	defer conn.Close()
	if err := opentabs.Focus(ctx, conn, id); err != nil {
		return exitWith(err)
	}
	if asJSON {
		console.JSON(console.Stdout(), map[string]int64{"focused": id})
	}
	return nil
}

// profilePlaces is where open tabs are looked for.
type profilePlaces struct {
	dirs     wordList
	diskOnly bool
}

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

func (p *profilePlaces) read() []opentabs.Profile {
	profiles, _ := p.readWithHosts()
	return profiles
}

// readWithHosts also names the host of each live profile, by its device.
func (p *profilePlaces) readWithHosts() (profiles []opentabs.Profile, hosts map[string]string) {
	options, answered := snss.Options{UserDataDirs: p.dirs}, make(chan map[string]opentabs.Live, 1)
	paths, err := config.Locate()
	if err == nil { // with no home, there is no private browser and no host
		options.Extra = []snss.Source{bridge.PrivateProfile(paths)}
	}
	if err == nil && !p.diskOnly {
		go func() { answered <- bridge.LiveTabs(context.Background(), paths) }()
	} else {
		close(answered)
	}
	disk, answers := snss.Read(options), <-answered
	var live []opentabs.Live
	hosts = map[string]string{}
	for _, host := range slices.Sorted(maps.Keys(answers)) {
		live, hosts[answers[host].Device] = append(live, answers[host]), host
	}
	profiles = opentabs.Merge(disk, live)
	if err == nil && (p.diskOnly || paths.GuardHome().Paused()) {
		hideTyped(paths, profiles)
	}
	if len(p.dirs) > 0 {
		profiles = profiles[:len(disk)]
	}
	return profiles, hosts
}
