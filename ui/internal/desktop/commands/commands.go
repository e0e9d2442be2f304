// Package commands runs the user's own commands, which the config names.
package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cic/session"
	"cic/session/guard"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/overlay"
	"cic/ui/internal/widgets/pager"
)

const (
	// mostOutput is how much of the end of a command's output is kept.
	mostOutput = 256 << 10
	// longestValue is a little below what Linux takes in one variable.
	longestValue = 120 << 10
	// lingering is how long what a command has left running may keep its output open.
	lingering = time.Second
)

// Command is one entry of the config's [commands].
type Command struct {
	// Run is the program and its arguments. No shell reads them, and nothing is put into them.
	Run   []string `toml:"run"`
	Key   string   `toml:"key"`
	Label string   `toml:"label"`
}

// Cursor is what the Page view's cursor is on.
type Cursor struct{ Link, Selection, Element string }

// Runner runs one command at a time.
type Runner struct {
	Env      view.Env
	Commands map[string]Command
	// Cursor ends a selection, and gives its text.
	Cursor func() Cursor

	running string
	stop    context.CancelFunc
}

func idOf(name string) string { return "commands." + name }

// Actions has one for each command.
func (r *Runner) Actions() (actions []action.Action) {
	for _, name := range slices.Sorted(maps.Keys(r.Commands)) {
		actions = append(actions, action.Action{
			ID: idOf(name), Label: guard.Line(cmp.Or(r.Commands[name].Label, name)), Section: action.Yours, Scope: view.NotTyping,
			Disabled: func() string {
				return action.Unless(r.stop == nil, r.Env.Say(r.running+" is still running; {cancel} ends it"))
			},
			Run: func() { r.start(name) },
		})
	}
	return actions
}

// WithKeys adds the commands' keys to those of the config's [keys].
func (r *Runner) WithKeys(keys map[string]string) map[string]string {
	all := map[string]string{}
	for name, command := range r.Commands {
		if command.Key != "" {
			all[idOf(name)] = command.Key
		}
	}
	maps.Copy(all, keys)
	return all
}

// Progress implements view.Worker.
func (r *Runner) Progress() (line string, working bool) {
	if r.stop == nil {
		return "", false
	}
	return r.Env.Say("Running " + r.running + " · {cancel} ends it"), true
}

// Cancel ends the running command, and reports whether there was one.
func (r *Runner) Cancel() bool {
	if r.stop != nil {
		r.stop()
	}
	return r.stop != nil
}

// variables are all set, even when empty, so that none is inherited.
func (r *Runner) variables() (variables []string, err error) {
	tab, cursor, id := r.Env.Link.Current(), r.Cursor(), ""
	if tab.ID != 0 {
		id = strconv.FormatInt(tab.ID, 10)
	}
	for name, value := range map[string]string{
		"CIC_TAB": id, "CIC_URL": guard.Line(tab.URL), "CIC_TITLE": guard.Line(tab.Title),
		"CIC_LINK": guard.Line(cursor.Link), "CIC_SELECTION": guard.Text(cursor.Selection), "CIC_ELEMENT": guard.Line(cursor.Element),
	} {
		if len(value) > longestValue {
			return nil, fmt.Errorf("%s would be over the limit of %d KiB", name, longestValue>>10)
		}
		variables = append(variables, name+"="+value)
	}
	return variables, nil
}

func (r *Runner) start(name string) {
	argv, label := r.Commands[name].Run, "“"+guard.Line(cmp.Or(r.Commands[name].Label, name))+"”"
	variables, err := r.variables()
	if err != nil {
		r.Env.Status.Warn(label + " was not run: " + err.Error())
		return
	}
	ctx, stop := context.WithCancel(r.Env.Loop.Context())
	r.running, r.stop = label, stop
	r.Env.Loop.Spawn(func() func() {
		defer stop()
		var output tail
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), variables...), &output, &output, lingering
		session.Detach(cmd)
		err := cmd.Run()
		if ctx.Err() != nil {
			err = context.Canceled
		}
		return func() {
			r.stop = nil
			r.report(label, output.String(), err)
		}
	})
}

// report puts one short line of output on the status line, and more in a box.
func (r *Runner) report(label, output string, err error) {
	const shortLine = 80
	outcome, say := "Ran "+label, r.Env.Status.Succeed
	switch {
	case errors.Is(err, context.Canceled):
		outcome, say = "Ended "+label, r.Env.Status.Inform
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		outcome, say = label+" failed ("+err.Error()+")", r.Env.Status.Warn
	}
	switch {
	case output == "":
		say(outcome)
	case len(outcome+output) <= shortLine && !strings.Contains(output, "\n"):
		say(outcome + ": " + output)
	default:
		say(outcome)
		r.Env.Overlays.PushWhenIdle(overlay.NewText(outcome, pager.Lines(theme.Plain, output, true)), false)
	}
}

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*mostOutput {
		t.kept, t.cut = slices.Clone(t.kept[len(t.kept)-mostOutput:]), true
	}
	return len(p), nil
}

func (t *tail) String() string {
	text := strings.TrimRight(guard.Text(ansi.Strip(strings.ToValidUTF8(string(t.kept), ""))), " \n")
	if t.cut {
		return "(The start of the output is left out.)\n" + text
	}
	return text
}
