package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
)

// bridgeFlags are the flags of every command that connects to a bridge.
type bridgeFlags struct {
	bridge.Selection
	approve bool
}

func (f *bridgeFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var(word{&f.Name}, "bridge", "use the bridge `NAME`: chrome, private, claude, socket, or a server from cic's or another program's config")
	cmd.Flags().Var(word{&f.Command}, "bridge-cmd", "use the stdio MCP server `'COMMAND ARGS'` as the bridge")
	cmd.Flags().Var(word{&f.URL}, "bridge-url", "use the Streamable HTTP MCP server at `URL` as the bridge")
	cmd.Flags().BoolVar(&f.approve, "approve", false, "agree to a bridge that the project's folder defines, without being asked")
	_ = cmd.RegisterFlagCompletionFunc("bridge", completeBridge) // fails only for a flag that is not there
}

// choose loads the config and picks the bridge.
func (f *bridgeFlags) choose() (config.Config, bridge.Choice, error) {
	cfg, err := config.Load()
	if err != nil {
		return cfg, bridge.Choice{}, err
	}
	choice, err := f.chooseFrom(cfg)
	return cfg, choice, err
}

func (f *bridgeFlags) chooseFrom(cfg config.Config) (bridge.Choice, error) {
	choice, err := bridge.Choose(cfg, f.Selection)
	if unknown := cfg.CheckTools(nil); err == nil && unknown != nil && !choice.Custom {
		unknown = fmt.Errorf("%s: %w", cfg.ConfigFile, unknown)
		if !cfg.HasOtherServers {
			return choice, unknown
		}
		console.Note("%v", unknown)
	}
	if err != nil || !choice.NeedsApproval(cfg) {
		return choice, err
	}
	disclosure := fmt.Sprintf("this project defines the bridge %q:\n%s", choice.Name, choice.Disclosure)
	if !f.approve && (!console.IsTerminal(os.Stdin) || !console.IsTerminal(os.Stderr)) {
		return choice, errors.New(disclosure + "\nNothing was run. If you trust it, add --approve, once.")
	}
	console.Note("%s", disclosure)
	if !f.approve && !agrees("Use it, now and until it changes? [y/N] ") {
		return choice, errors.New("nothing was run")
	}
	return choice, choice.Approve(cfg)
}

func agrees(question string) bool {
	fmt.Fprint(os.Stderr, question)
	var answer string
	_, _ = fmt.Scanln(&answer) // no answer is a no
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
