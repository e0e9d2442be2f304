package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"cic/session/browser"
)

func mouseCommand() short {
	return short{
		use: "mouse down|move|up [WHERE...]", does: "Press a button of the mouse, move it, or let go", verb: browser.MouseStep, read: readMouse,
		long: `WHERE is a TARGET, or X Y in the viewport. Without it, down and up happen where the mouse is.
A button stays down until it is let go, or the tab loads another page. Only the built-in bridge can do this.

` + targetHelp,
		example: "  cic mouse down Volume\n  cic mouse move 400 120\n  cic mouse up",
		flags: func(r *shortRun) {
			r.Button = "left"
			r.cmd.Flags().Var(word{&r.Button}, "button", "the `BUTTON`: left, right or middle")
		},
	}
}

func readMouse(_ context.Context, r *shortRun, words []string) error {
	r.Text, words = words[0], words[1:]
	switch {
	case !slices.Contains([]string{"down", "move", "up"}, r.Text):
		return fmt.Errorf("mouse takes down, move or up, and %q is none", r.Text)
	case !slices.Contains([]string{"left", "right", "middle"}, r.Button):
		return errors.New("--button is left, right or middle")
	case len(words) == 0 && r.Text == "move":
		return errors.New("mouse move needs a TARGET, or X Y")
	case len(words) == 1:
		r.Target = words[0]
		return r.Check()
	}
	for _, word := range words {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil || len(words) > 2 || math.IsNaN(number) || math.IsInf(number, 0) {
			return errors.New("WHERE is one TARGET, or the two numbers X Y. Words that belong together go in quotes")
		}
		r.Point = append(r.Point, number)
	}
	return nil
}

func dialogCommand() short {
	return short{
		use: "dialog accept|dismiss|ask [TEXT]", does: "Answer the page's alert, confirmation or prompt", read: readDialog,
		long: `With --always, the tab's later dialogs get the same answer as they open, until cic dialog ask. A page that asks before
it is left still waits, unless you add --leave. Only the built-in bridge keeps such an answer.`,
		example: "  cic dialog accept\n  cic dialog accept 'New name'\n  cic dialog dismiss --always\n  cic dialog ask",
		flags: func(r *shortRun) {
			r.cmd.Flags().BoolVar(&r.Always, "always", false, "give this answer to the tab's later dialogs too")
			r.cmd.Flags().BoolVar(&r.Leave, "leave", false, "with accept --always, also leave a page that asks first, and lose its unsaved work")
		},
	}
}

func readDialog(_ context.Context, r *shortRun, words []string) error {
	switch {
	case r.Leave && (!r.Always || words[0] != "accept"):
		return errors.New("--leave goes with accept --always")
	case words[0] == "accept":
		r.Verb, r.Text, r.Default = browser.AcceptDialog, strings.Join(words[1:], ""), len(words) == 1
	case words[0] == "dismiss" && len(words) == 1:
		r.Verb = browser.DismissDialog
	case words[0] == "ask" && len(words) == 1 && !r.Always:
		r.Verb = browser.AskDialogs
	default:
		return errors.New("dialog takes accept, with the answer to a prompt if there is one, or dismiss, or ask alone")
	}
	return nil
}
