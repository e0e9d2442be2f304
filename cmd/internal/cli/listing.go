package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/tablist"
	"cic/demo"
	"cic/session"
	"cic/session/builtin"
	"cic/session/guard"
	"cic/session/opentabs"
)

// onDisk takes the place of a bridge's name for lists of open tabs.
const onDisk = "disk"

func noTools(context.Context) ([]session.Tool, error) { return nil, nil }

// permit is a tool that does nothing, so that the guard can judge and log what its caller then does itself.
type permit struct{}

func (permit) Call(context.Context, session.Call) (*session.Result, error) {
	return textResult(""), nil
}

// listingGuard tells what a command may list. A person's list does not wait for a broken config to be mended.
func listingGuard(client string) (*guard.Guard, error) {
	cfg, err := config.Load()
	g := bridge.Guard(cfg, client, onDisk, permit{}, noTools)
	if !g.Agent {
		err = nil
	}
	return g, err
}

// admitListing treats `cic tabs` as list_open_tabs: an agent's always, and a person's if a rule names that.
func admitListing(g *guard.Guard) error {
	const tool = "list_open_tabs"
	isNamed := slices.ContainsFunc(g.Policy.Rules, func(r guard.Rule) bool { return r.Effect != "allow" && slices.Contains(r.Tools, tool) })
	if !g.Agent && !isNamed {
		return nil
	}
	if _, err := g.Call(context.Background(), session.Call{Tool: tool, Args: []byte("{}")}); err != nil {
		return exitWith(err)
	}
	return nil
}

// filterTabs takes out of the profiles what the guard withholds and, if masked, what a recording must not show.
func filterTabs(g *guard.Guard, profiles []opentabs.Profile, masked bool) {
	if g.Agent || len(g.Policy.Secrets) > 0 {
		tablist.Rewrite(profiles, g.Listed)
	}
	if masked && os.Getenv(demo.Variable) != "" {
		tablist.Mask(profiles, builtin.SharedGroup)
	}
}

// hideTyped does for the tabs of a session file what a host does for those that it lists itself.
func hideTyped(paths config.Paths, profiles []opentabs.Profile) {
	var text strings.Builder
	saved := slices.DeleteFunc(slices.Clone(profiles), func(p opentabs.Profile) bool { return p.Live != nil })
	tablist.Rewrite(saved, func(title, url string) (string, string) {
		text.WriteString(strings.ToValidUTF8(title+" . "+url+" .\n", "?"))
		return title, url
	})
	var pairs []string
	for _, part := range bridge.FindTyped(context.Background(), paths, text.String) {
		pairs = append(pairs, part, "[hidden]")
	}
	hide := strings.NewReplacer(pairs...).Replace
	tablist.Rewrite(saved, func(title, url string) (string, string) { return hide(title), hide(url) })
}
