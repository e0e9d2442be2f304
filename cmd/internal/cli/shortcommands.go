package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cic/session/browser"
)

const targetHelp = `A TARGET is a name (Sign in), a role with a name (button "Sign in"), a ref from cic outline, or a CSS
selector. It is waited for. If several elements match, nothing is done, and exit 1 lists them with their refs.`

const valueHelp = `For a value of -, it is read from stdin, less one final line break; a terminal asks for it without showing it.
A value that begins with two dashes, or is a lone dash, goes behind --.`

func shortCommands() []short {
	return slices.Concat(tabCommands(), actingCommands(), lookingCommands())
}

// asText takes the command's one word for its text.
func asText(_ context.Context, r *shortRun, words []string) error {
	r.Text = strings.Join(words, "")
	if len(words) > 0 && r.Text == "" {
		return errors.New("the argument is empty: cic " + r.cmd.Use)
	}
	return nil
}

// verbFlag adds a flag that turns the command into another verb.
func (r *shortRun) verbFlag(name string, verb browser.Verb, usage string) {
	r.cmd.Flags().BoolFunc(name, usage, func(value string) error {
		if value != "true" {
			return errors.New("it takes no value")
		}
		r.Verb = verb
		return nil
	})
}

func tabCommands() []short {
	return []short{{
		use: "open [URL]", does: "Load a page in a new tab, and make that the current tab", read: readOpen, attempt: (*shortRun).open,
		long: `Load URL in a new tab, which the other commands of this group then use in this script or shell.

With --tab, that tab becomes the current one, and loads URL if there is one.`,
		example: "  cic open https://example.com\n  cic open --tab inbox\n  CIC_TAB=$(cic open --id https://example.com)",
		flags:   func(r *shortRun) { r.cmd.Flags().Bool("id", false, "print only the tab's id") },
	}, {
		use: "goto URL", does: "Load a page in the current tab", verb: browser.Navigate, read: asText, example: "  cic goto https://example.com/cart",
	}, {
		use: "back", does: "Go back in the tab's history", verb: browser.Back, example: "  cic back",
	}, {
		use: "forward", does: "Go forward in the tab's history", verb: browser.Forward, example: "  cic forward",
	}, {
		use: "reload", does: "Load the page again", verb: browser.Reload, example: "  cic reload",
	}, {
		use: "close", does: "Close the current tab", verb: browser.CloseTab, attempt: (*shortRun).close, example: "  cic close\n  cic close --tab example.com",
	}, {
		use: "clear-data [REASON]", does: "Clear the cookies and storage of the tab's site", verb: browser.ClearSiteData, read: asText,
		long:    "This signs you out there. An agent must give a REASON, and waits for you to agree. Only the built-in bridge can do this.",
		example: "  cic clear-data && cic reload",
	}}
}

func actingCommands() []short {
	ticking := func(state string) func(context.Context, *shortRun, []string) error {
		return func(ctx context.Context, r *shortRun, _ []string) error { return asText(ctx, r, []string{state}) }
	}
	return []short{{
		use: "click TARGET", does: "Click an element", verb: browser.Click, long: targetHelp,
		example: "  cic click 'Sign in'\n  cic click 'link \"Edit\" #2'\n  cic click '#cart .remove'\n  cic click ref_12",
		flags: func(r *shortRun) {
			r.verbFlag("double", browser.DoubleClick, "click twice")
			r.verbFlag("right", browser.RightClick, "click the right button")
			r.cmd.MarkFlagsMutuallyExclusive("double", "right")
		},
	}, {
		use: "fill TARGET [VALUE]", does: "Replace the text of a field", verb: browser.Fill, read: readValue, long: targetHelp + "\n\n" + valueHelp,
		example: "  cic fill Email me@example.com\n  cic fill Password --secret SHOP --submit\n  pass show shop | cic fill Password -",
		flags: func(r *shortRun) {
			secretFlag(r)
			r.verbFlag("submit", browser.Submit, "press Enter in the field afterwards")
		},
	}, {
		use: "type [TEXT]", does: "Type into whatever has the focus, key by key", verb: browser.Type, read: readValue, flags: secretFlag, long: valueHelp,
		example: "  cic type 'Dear Ann,'",
	}, {
		use: "press KEY...", does: "Press keys, such as Enter or ctrl+a", verb: browser.Press, attempt: (*shortRun).press, example: "  cic press Enter\n  cic press ctrl+a Delete",
		read: func(ctx context.Context, r *shortRun, keys []string) error {
			return asText(ctx, r, []string{strings.Join(strings.Fields(strings.Join(keys, " ")), " ")})
		},
	}, {
		use: "select TARGET OPTION...", does: "Choose options of a list by their labels or values", verb: browser.Choose, read: readOptions, long: targetHelp,
		example: "  cic select Size Large",
	}, {
		use: "check TARGET", does: "Tick a box, or choose a radio button", verb: browser.Tick, read: ticking("true"), long: targetHelp, example: "  cic check 'Remember me'",
	}, {
		use: "uncheck TARGET", does: "Clear a box", verb: browser.Tick, read: ticking("false"), long: targetHelp, example: "  cic uncheck Newsletter",
	}, {
		use: "upload WHERE FILE...", does: "Give files to a file input, or to a button that asks for them", verb: browser.UploadMany, read: readUpload,
		long: "WHERE is a TARGET, or '' for a file chooser that is open.\n\n" + targetHelp, example: "  cic upload Attachment notes.txt",
	}, {
		use: "hover TARGET", does: "Move the mouse onto an element", verb: browser.Hover, long: targetHelp, example: "  cic hover Account",
	}, {
		use: "drag FROM TO", does: "Drag one element onto another", verb: browser.DragOnto, long: "FROM and TO are each a TARGET.\n\n" + targetHelp,
		example: "  cic drag 'Fix the kettle' Done",
		read: func(_ context.Context, r *shortRun, words []string) error {
			r.StartTarget, r.Target = words[0], words[1]
			return browser.Command{Target: r.StartTarget}.Check()
		},
	}, {
		use: "focus TARGET", does: "Give an element the focus, with no click", verb: browser.Focus, long: targetHelp, example: "  cic focus Message",
	}, {
		use: "scroll TARGET", does: "Scroll to an element, or up, down, to the top or to the bottom", verb: browser.Reveal, read: readScroll,
		long: "The words up, down, top and bottom scroll the page.\n\n" + targetHelp, example: "  cic scroll down\n  cic scroll 'heading Reviews'",
	}, mouseCommand(), dialogCommand(), {
		use: "eval SCRIPT", does: "Run JavaScript in the page, and print its value", verb: browser.Evaluate, read: readValue,
		long: "For a SCRIPT of -, it is read from stdin.", example: "  cic eval document.title\n  cic eval - < count.js",
	}}
}

func lookingCommands() []short {
	return []short{{
		use: "outline [TARGET]", does: "List the page's elements with their roles, names and refs", verb: browser.ReadOutline,
		long:    "List the page's elements, or those in TARGET. Only the built-in bridge takes a TARGET, --changed and --viewport.",
		example: "  cic outline -i\n  cic outline --changed\n  cic outline main --viewport",
		flags: func(r *shortRun) {
			r.cmd.Aliases = []string{"snapshot"}
			r.cmd.Flags().BoolVarP(&r.Interactive, "interactive", "i", false, "list only what can be clicked or filled in")
			r.cmd.Flags().BoolVar(&r.Changed, "changed", false, "list only what differs from the last outline with the same flags")
			r.cmd.Flags().BoolVar(&r.Viewport, "viewport", false, "list only what is scrolled into view")
			r.cmd.Flags().Bool("urls", false, "give the address of every link")
		},
		read: func(_ context.Context, r *shortRun, _ []string) error {
			r.Brief = !r.has("urls")
			return nil
		},
	}, {
		use: "screenshot FILE [TARGET]", does: "Save a picture of the viewport, the whole page or an element", verb: browser.Screenshot, read: readScreenshot,
		long:    "Only the built-in bridge takes a TARGET, --full and --refs.",
		example: "  cic screenshot page.jpg\n  cic screenshot page.png --full --refs\n  cic screenshot chart.png '#chart'",
		flags: func(r *shortRun) {
			r.registerFront(r.cmd)
			r.cmd.Flags().BoolVar(&r.WholePage, "full", false, "show the whole page")
			r.cmd.Flags().BoolVar(&r.Refs, "refs", false, "label each control with the number of its ref, and list them")
		},
	}, {
		use: "wait TARGET", does: "Wait until an element or some text is on the page", verb: browser.Await,
		long:    "Wait for a TARGET, for which a part of a name or a text will do. Several may match.",
		example: "  cic wait 'Order placed'\n  cic wait .spinner --gone --timeout 60",
		flags:   func(r *shortRun) { r.verbFlag("gone", browser.AwaitGone, "wait until nothing matches") },
	}}
}

func (r *shortRun) has(flag string) bool {
	set, _ := r.cmd.Flags().GetBool(flag) // the command has declared it
	return set
}

// press sends the keys one by one, since only some bridges take several in a call.
func (r *shortRun) press(ctx context.Context, b *browser.Browser) error {
	if b.Grouped() {
		return r.attempt(ctx, b)
	}
	return r.print(r.onTab(ctx, b, func(id int64) (report browser.Report, err error) {
		r.Tab = id
		for i, key := range strings.Fields(r.Text) {
			_, err = b.Run(ctx, browser.Command{Action: browser.Action{Verb: browser.Press, Tab: id, Text: key}})
			if err != nil && i > 0 {
				return report, afterActing("a key was pressed", err)
			} else if err != nil {
				return report, err
			}
		}
		return browser.Report{Text: "Pressed " + r.Text}, nil
	}))
}

func readOptions(_ context.Context, r *shortRun, options []string) error {
	r.Text = strings.Join(options, "\n")
	if len(options) > 1 {
		r.Verb = browser.ChooseMany
	}
	return nil
}

func readUpload(_ context.Context, r *shortRun, words []string) error {
	var paths []string
	for _, file := range words[1:] {
		path, err := filepath.Abs(file)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return fmt.Errorf("cannot upload: %w", err)
		}
		if strings.Contains(path, "\n") {
			return fmt.Errorf("cannot upload %q: its name has a line break", path)
		}
		paths = append(paths, path)
	}
	r.Target, r.Text = words[0], strings.Join(paths, "\n")
	if r.Target == "" {
		return nil
	}
	return r.Check()
}

func readScroll(_ context.Context, r *shortRun, _ []string) error {
	if to := map[string]string{"up": "up", "down": "down", "top": "start", "bottom": "end"}[r.Target]; to != "" {
		r.Verb, r.Text, r.Target = browser.ScrollOn, to, ""
	}
	return nil
}

func readScreenshot(_ context.Context, r *shortRun, words []string) error {
	r.output, r.PNG = words[0], strings.EqualFold(filepath.Ext(words[0]), ".png")
	if r.output == "" {
		return errors.New("the name of the file is empty")
	}
	if len(words) == 1 {
		return nil
	}
	r.Target = words[1]
	return r.Check()
}
