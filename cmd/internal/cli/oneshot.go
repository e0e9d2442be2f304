package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/cmd/internal/imagefile"
	"cic/session"
)

// oneShot is what list, call and with-tab share: connect, do one thing, leave.
type oneShot struct {
	link
	json    bool
	retries wholeNumber
	output  string
}

func (o *oneShot) register(cmd *cobra.Command) {
	o.link.register(cmd, usualTimeout)
	cmd.Flags().BoolVar(&o.json, "json", false, "print one line of JSON: the raw result, or an error object")
	cmd.Flags().Var(&o.retries, "retries", "try up to `N` more times when nothing was sent (exit 3)")
}

func (o *oneShot) registerOutput(cmd *cobra.Command) {
	cmd.Flags().Var(word{&o.output}, "output", "save the result's image as `FILE`")
}

// run repeats attempt, each time on a new connection, for as long as it ends as not sent.
func (o *oneShot) run(ctx context.Context, attempt func(*bridge.Conn) error) error {
	if o.output != "" {
		if err := imagefile.CheckTarget(o.output); err != nil {
			return err
		}
	}
	if o.choice.Name == "" {
		if err := o.choose(); err != nil {
			return err
		}
	}
	if o.output != "" && o.cfg.GuardHome().ForAgent {
		if err := o.cfg.Serve.AdmitPath(o.output); err != nil {
			return exitWith(session.ToolError.Errorf("%w", err))
		}
	}
	wait := 250 * time.Millisecond
	for left := o.retries; ; left-- {
		err := o.try(ctx, attempt)
		if exit, ok := errors.AsType[exitError](err); !ok || exit.code != int(session.NotSent) {
			return err
		}
		if left > 0 && ctx.Err() == nil {
			console.Note("%v; trying again in %s", err, wait)
			select {
			case <-ctx.Done():
			case <-time.After(wait):
			}
		}
		if ctx.Err() != nil {
			return signalExit(ctx)
		}
		if left == 0 {
			return err
		}
		wait = min(2*wait, 4*time.Second)
	}
}

func (o *oneShot) try(ctx context.Context, attempt func(*bridge.Conn) error) error {
	if console.IsTerminal(os.Stderr) {
		ctx = session.Person{Progress: func(progress session.Progress) { console.Note("%s", progress) }}.In(ctx)
	}
	conn, err := o.connect(ctx, os.Stderr, nil)
	if err != nil {
		return exitWith(err)
	}
	defer conn.Close()
	return attempt(conn)
}

// finish prints how a call ended. aside is added to a failure, and is a warning after success.
func (o *oneShot) finish(result *session.Result, err error, aside string) error {
	out := console.Stdout()
	if err != nil {
		exit := exitWith(err)
		if result != nil && !o.json {
			out.Result(result)
			if err.Error() == result.Text() {
				exit.err = errors.New("the tool reported an error")
			}
		}
		return withAside(exit, aside)
	}
	if o.output != "" {
		report, err := imagefile.Save(result, o.output)
		if err != nil {
			if !o.json {
				out.Result(result)
			}
			return withAside(exitError{exitUsage, err}, aside)
		}
		console.Note("%s", report)
	}
	if o.json {
		console.JSON(out, result.Raw)
	} else {
		out.Result(result)
	}
	if aside != "" {
		console.Note("%s", aside)
	}
	return out.Err()
}

func withAside(exit exitError, aside string) exitError {
	if aside != "" {
		exit.err = errors.New(exit.err.Error() + "; " + aside)
	}
	return exit
}
