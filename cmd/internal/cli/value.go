package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"cic/cmd/internal/console"
	"cic/session/browser"
)

// A value such as "1" would blot out every reply, and a long text is no password.
const shortestHidden, longestHidden = 4, 4096

func secretFlag(r *shortRun) {
	r.cmd.Flags().Var(word{new(string)}, "secret", "use the config's secret `NAME` as the value")
}

func checkUTF8(words []string) error {
	if slices.ContainsFunc(words, func(word string) bool { return !utf8.ValidString(word) }) {
		return errors.New("the arguments are not valid UTF-8")
	}
	return nil
}

// readValue takes a value from its word, from stdin or from a secret.
func readValue(ctx context.Context, r *shortRun, words []string) error {
	flags := r.cmd.Flags()
	switch secret := flags.Changed("secret"); {
	case secret && len(words) > 0:
		return errors.New("a value and --secret cannot be used together")
	case secret && strings.ContainsAny(flags.Lookup("secret").Value.String(), "{}"):
		return errors.New("--secret takes the bare name of a secret")
	case secret:
		r.Text = "{{secret:" + flags.Lookup("secret").Value.String() + "}}"
	case len(words) == 0:
		return fmt.Errorf("the value is missing: give it, or - for stdin, or --secret NAME: cic %s", r.cmd.Use)
	case words[0] != "-" || flags.ArgsLenAtDash() >= 0:
		r.Text = words[0]
	default:
		return r.readStdin(ctx)
	}
	return nil
}

func (r *shortRun) readStdin(ctx context.Context) (err error) {
	var data []byte
	isScript := r.Verb == browser.Evaluate
	if console.IsTerminal(os.Stdin) && !isScript {
		data, err = console.ReadHidden(ctx, "Value (not shown): ")
	} else {
		data, err = console.ReadAll(ctx, os.Stdin)
	}
	switch {
	case ctx.Err() != nil:
		return signalExit(ctx)
	case err != nil:
		return err
	case len(data) == 0: // more likely a command that failed than a wish to clear the field
		return errors.New("stdin is empty")
	}
	r.Text = strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r")
	r.fromStdin = !isScript
	if r.fromStdin && len(r.Text) >= shortestHidden && len(r.Text) <= longestHidden {
		r.hidden = r.hidden.With(r.Text)
	}
	return checkUTF8([]string{r.Text})
}
