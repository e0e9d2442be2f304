package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/cmd/internal/signin"
	"cic/session"
	"cic/session/guard"
)

type loginFlags struct {
	bridgeFlags
	json bool
}

func (f *loginFlags) register(cmd *cobra.Command) {
	f.bridgeFlags.register(cmd)
	cmd.Flags().BoolVar(&f.json, "json", false, "print one line of JSON: the message, or an error object")
}

func loginCommand() *cobra.Command {
	var flags loginFlags
	cmd := &cobra.Command{
		Use:   "login",
		Short: "Sign in to a hosted MCP server",
		Long: `Sign in to the bridge's server with OAuth. This opens $BROWSER, or the system's browser, and prints the address.
If the browser is on another machine, paste the address at which it ends.

It asks for any scope that a call has been refused for. A server that needs no sign-in is a success. A failure is exit 1.`,
		Example: `  cic login --bridge tracker
  cic login --bridge-url https://mcp.tracker.example/mcp`,
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			cfg, choice, err := flags.choose()
			if err != nil {
				return err
			}
			ctx, pasted := untilSignal(os.Interrupt), make(chan string)
			report, err := bridge.Login(ctx, cfg, choice, signin.Person{
				Pasted: pasted, Mistaken: func(err error) { console.Note("%v", err) },
				Visit: func(address string) {
					askToVisit(address)
					go readPasted(ctx, pasted)
				},
			})
			return flags.print(ctx, report, err)
		},
	}
	flags.register(cmd)
	return cmd
}

func askToVisit(address string) {
	opening := "finish in your browser. If none has opened, go to:"
	if err := signin.OpenBrowser(address); err != nil {
		opening = fmt.Sprintf("no browser could be opened (%v). Sign in at:", err)
	}
	console.Note("%s\n\n%s\n\nA browser on another machine ends at a page that does not load. Paste that page's address here.", opening, guard.Line(address))
}

// readPasted ends with the input, after which the sign-in still waits for the browser.
func readPasted(ctx context.Context, pasted chan<- string) {
	lines := console.NewLines(console.Decode(os.Stdin))
	for {
		line, err := lines.Next(ctx)
		if err != nil {
			return
		}
		if text := strings.TrimSpace(string(line)); text != "" {
			pasted <- text
		}
	}
}

func (f *loginFlags) print(ctx context.Context, report string, err error) error {
	switch {
	case err != nil && ctx.Err() != nil:
		return signalExit(ctx)
	case err != nil:
		return exitError{int(session.ToolError), err}
	}
	return console.Report(f.json, map[string]string{"message": report}, report+"\n")
}

func logoutCommand() *cobra.Command {
	var flags loginFlags
	cmd := &cobra.Command{
		Use:               "logout",
		Short:             "Sign out of a hosted MCP server",
		Long:              "Forget the sign-in to the bridge's server, and have the server revoke its tokens if it can.",
		Example:           "  cic logout --bridge tracker",
		Args:              noWords,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			cfg, choice, err := flags.choose()
			if err != nil {
				return err
			}
			ctx := untilSignal(os.Interrupt)
			report, err := bridge.Logout(ctx, cfg, choice)
			return flags.print(ctx, report, err)
		},
	}
	flags.register(cmd)
	return cmd
}

// SignIn is the cockpit's `cic login`.
func (c cockpit) SignIn(ctx context.Context, name string, visiting func(string), pasted <-chan string, mistaken func(error)) (string, error) {
	choice, err := c.choice(name)
	if err != nil {
		return "", err
	}
	return bridge.Login(ctx, c.cfg, choice, signin.Person{Pasted: pasted, Mistaken: mistaken, Visit: func(address string) {
		_ = signin.OpenBrowser(address) // the address is shown either way
		visiting(address)
	}})
}

// SignOut is the cockpit's `cic logout`.
func (c cockpit) SignOut(ctx context.Context, name string) (string, error) {
	choice, err := c.choice(name)
	if err != nil {
		return "", err
	}
	return bridge.Logout(ctx, c.cfg, choice)
}
