package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/cmd/internal/console"
	"cic/demo"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Record the terminal, and turn recordings into pictures",
		Long: `An output's extension gives its format: .cast (asciicast v2), .gif, .svg (animated), .mp4 and .webm (through
ffmpeg), .png and .txt (the last screen), or .ascii (every screen). A name that ends in / is a folder of frames.
Secrets, passwords that were typed through cic, and matches of --redact are hidden in every output, pictures included.`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("demo has no command %q, only run, record, render and play", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(demoRunCommand(), demoRecordCommand(), demoRenderCommand(), demoPlayCommand(), demoFilmCommand(), demoTypedCommand())
	return cmd
}

// demoFilmCommand is the camera that a recording starts beside its program. It ends with its input.
func demoFilmCommand() *cobra.Command {
	var zoom float64
	cmd := &cobra.Command{Use: "film", Hidden: true, Args: noWords, RunE: func(*cobra.Command, []string) error {
		mailbox, filming := demo.FindMailbox(os.Getenv)
		if !filming {
			return errors.New("demo film is started by a recording that shows the browser")
		}
		cfg, err := config.Load()
		if err != nil {
			mailbox.ShowPage(demo.Page{Missing: "not filmed: the config cannot be read"})
			return err
		}
		ctx, cancel := context.WithCancel(context.Background())
		go func() {
			defer cancel()
			_, _ = io.Copy(io.Discard, os.Stdin)
		}()
		bridge.Film(ctx, cfg, "cli", zoom, mailbox.ShowPage)
		return nil
	}}
	cmd.Flags().Float64Var(&zoom, "zoom", 0, "")
	return cmd
}

// demoTypedCommand tells a recording which parts of its input are secrets or passwords.
func demoTypedCommand() *cobra.Command {
	return &cobra.Command{Use: "typed", Hidden: true, Args: noWords, RunE: func(*cobra.Command, []string) error {
		paths, err := config.Locate()
		if err != nil {
			return err
		}
		console.JSON(console.Stdout(), bridge.FindTyped(context.Background(), paths, sync.OnceValue(func() string {
			shown, _ := io.ReadAll(os.Stdin) // what has come is searched
			return string(shown)
		})))
		return nil
	}}
}

func demoRunCommand() *cobra.Command {
	return withDemoFlags(true, &cobra.Command{
		Use:   "run TAPE",
		Short: "Play a script into a shell, and record it",
		Long: `Play a .tape script, in the language of VHS, into a shell under a pty. This program is on its PATH as cic.
With -o, the tape's own Output lines are ignored. A Wait that times out fails the run and prints the last screen.`,
		Example:           "  cic demo run tour.tape -o tour.gif -o tour.cast",
		Args:              oneFile("a tape"),
		ValidArgsFunction: completeFiles("tape"),
	}, func(ctx context.Context, args []string, options demo.Options) error {
		return demo.Run(ctx, args[0], options)
	})
}

func demoRecordCommand() *cobra.Command {
	cmd := withDemoFlags(true, &cobra.Command{
		Use:   "record [-- COMMAND]",
		Short: "Record live use of the cockpit, or of any command",
		Long: `Record until the command ends, and exit with its code. Without a command, record the cockpit.
An output that ends in .tape gets a script that repeats what you typed, with passwords left out.`,
		Example: `  cic demo record -o tour.gif -o tour.tape
  cic demo record -o shell.cast --redact 'sk-\w+' -- bash`,
	}, func(ctx context.Context, command []string, options demo.Options) error {
		if len(command) == 0 {
			if !console.IsTerminal(os.Stdin) || !console.IsTerminal(os.Stdout) {
				return exitError{exitUsage, errors.New("recording the cockpit needs a terminal; `cic demo run` plays a script without one")}
			}
			command = []string{"cic"}
		}
		exit, err := demo.Record(ctx, command, os.Stdin, os.Stdout, options)
		if err == nil && exit != 0 {
			return exitError{code: exit}
		}
		return err
	})
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func demoRenderCommand() *cobra.Command {
	return withDemoFlags(true, &cobra.Command{
		Use:   "render CAST",
		Short: "Convert an asciicast of any version",
		Example: `  cic demo render tour.cast -o tour.gif --speed 1.5 --idle-limit 2
  cic demo render tour.cast -o short.mp4 --from 'Sign in' --cut 12..20
  cic demo render raw.cast -o clean.cast --redact '\S+@\S+'`,
		Args:              oneFile("a cast"),
		ValidArgsFunction: completeFiles("cast"),
	}, func(ctx context.Context, args []string, options demo.Options) error {
		return demo.Render(ctx, args[0], options)
	})
}

func demoPlayCommand() *cobra.Command {
	return withDemoFlags(false, &cobra.Command{
		Use:               "play CAST",
		Short:             "Replay an asciicast in this terminal",
		Example:           "  cic demo play tour.cast --speed 2",
		Args:              oneFile("a cast"),
		ValidArgsFunction: completeFiles("cast"),
	}, func(ctx context.Context, args []string, options demo.Options) error {
		return demo.Play(ctx, args[0], os.Stdout, options)
	})
}

func oneFile(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("demo %s takes one argument, %s, but got %d", cmd.Name(), what, len(args))
		}
		return nil
	}
}

func completeFiles(extension string) cobra.CompletionFunc {
	return cobra.FixedCompletions([]string{extension}, cobra.ShellCompDirectiveFilterFileExt)
}

// withDemoFlags completes a command with the flags that all four share, and with those for outputs if it writes any.
func withDemoFlags(writes bool, cmd *cobra.Command, run func(context.Context, []string, demo.Options) error) *cobra.Command {
	var options demo.Options
	var patterns []string
	flags := cmd.Flags()
	flags.Float64Var(&options.Speed, "speed", 0, "play `N` times as fast")
	flags.Var((*seconds)(&options.IdleLimit), "idle-limit", "shorten longer pauses to this many `SECONDS`")
	flags.StringArrayVar(&patterns, "redact", nil, "hide the screen's text that matches `REGEXP` (repeatable)")
	if writes {
		flags.VarP((*wordList)(&options.Outputs), "output", "o", "write `FILE`: .cast, .gif, .svg, .mp4, .webm, .png, .txt, .ascii, or a folder/ of frames (repeatable)")
		addLookFlags(cmd, &options.Look)
		_ = cmd.RegisterFlagCompletionFunc("theme", cobra.FixedCompletions(demo.Themes(), cobra.ShellCompDirectiveNoFileComp)) // the flag is there
	}
	switch cmd.Name() {
	case "record":
		flags.StringVar(&options.PauseKey, "pause-key", `Ctrl+\`, "pause the recording, and go on, with `KEY`; empty for none")
	case "run":
	default:
		flags.Var(word{&options.From}, "from", "start at `PLACE`: a time, such as 7.5 or 1:20, or part of a caption")
		flags.Var(word{&options.To}, "to", "end at `PLACE`")
		flags.Var((*wordList)(&options.Cuts), "cut", "leave out `PART`: PLACE..PLACE, or the time under one caption (repeatable)")
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if flags.Changed("speed") && options.Speed == 0 {
			return errors.New("--speed must be more than 0")
		}
		for _, text := range patterns {
			pattern, err := regexp.Compile(text)
			if err != nil {
				return fmt.Errorf("--redact: %w", err)
			}
			options.Redact = append(options.Redact, pattern)
		}
		cfg, err := config.Load()
		if err != nil {
			return err
		}
		options.SecretVariables, options.AsksHosts = secretVariables(cfg), true
		report := &demoReport{terminal: console.IsTerminal(os.Stderr)}
		options.Progress, options.Wrote = report.progress, func(path string) { report.note("wrote " + path) }
		options.Warn = func(message string) { report.note("warning: " + message) }
		until := untilSignal
		if cmd.Name() == "record" { // it answers a closed terminal by writing its outputs, however long that takes
			until = untilOneOf
		}
		ctx := until(os.Interrupt)
		err = run(ctx, args, options)
		report.erase()
		return demoExit(ctx, err)
	}
	return cmd
}

// secretVariables leaves out the secrets that take a command to learn.
func secretVariables(cfg config.Config) (names []string) {
	for _, secret := range cfg.Secrets {
		if secret.Env != "" {
			names = append(names, secret.Env)
		}
	}
	return names
}

func demoExit(ctx context.Context, err error) error {
	_, isInput := errors.AsType[demo.InputError](err)
	_, hasCode := errors.AsType[exitError](err)
	switch {
	case ctx.Err() != nil:
		return signalExit(ctx)
	case err == nil || isInput || hasCode:
		return err
	}
	return exitError{1, err}
}

// demoReport shows on stderr how far a render has come, once it has taken long enough to be waited for.
type demoReport struct {
	terminal bool
	next     time.Time
	barShown bool
}

func (r *demoReport) progress(share float64) {
	const width = 30
	interval := 2 * time.Second
	if r.terminal {
		interval = 200 * time.Millisecond
	}
	if time.Now().Before(r.next) {
		return
	}
	switch done := int(share * width); {
	case r.next.IsZero():
	case r.terminal:
		fmt.Fprintf(os.Stderr, "\rRendering %s%s %3.0f%%", strings.Repeat("█", done), strings.Repeat("░", width-done), 100*share)
		r.barShown = true
	default:
		console.Note("rendering, %.0f%% done", 100*share)
	}
	r.next = time.Now().Add(interval)
}

func (r *demoReport) erase() {
	if r.barShown {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		r.barShown = false
	}
}

func (r *demoReport) note(text string) {
	r.erase()
	console.Note("%s", text)
}
