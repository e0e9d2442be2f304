package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/cmd/internal/imagefile"
	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
	"cic/session/schema"
)

const (
	// pageGroup holds the short commands in the help.
	pageGroup = "page"
	// isShort is an annotation of each, by which its words may begin with a dash.
	isShort = "short"
)

// shortRun is one run of a short command: one browser.Command, on one tab.
type shortRun struct {
	tabShot
	browser.Command
	cmd *cobra.Command
	// fromStdin is set for a value that the output must not repeat, and hidden finds it there.
	fromStdin bool
	hidden    guard.Hidden
}

// short describes a short command.
type short struct {
	// use names the command and its words. Those in brackets may be left out, and one with dots repeated.
	use, does, long, example string
	verb                     browser.Verb
	// flags adds the command's own.
	flags func(*shortRun)
	// read fills the command in from its words, apart from a leading TARGET.
	read func(ctx context.Context, r *shortRun, words []string) error
	// attempt replaces the usual one.
	attempt func(*shortRun, context.Context, *browser.Browser) error
}

func (s short) command() *cobra.Command {
	r := &shortRun{cmd: &cobra.Command{Use: s.use, Short: s.does, Long: s.long, Example: s.example, GroupID: pageGroup}}
	r.Verb, r.cmd.Annotations = s.verb, map[string]string{isShort: "yes"}
	r.acts = !slices.Contains([]browser.Verb{browser.ReadOutline, browser.Screenshot, browser.Await}, s.verb)
	r.closes = s.verb == browser.CloseTab
	r.register(r.cmd)
	if strings.Contains(s.use, "TARGET") {
		r.cmd.Flags().Lookup("timeout").Usage = "wait at most `SECONDS` for each reply; if given, also for the target, which otherwise has 5"
	}
	if !strings.Contains(s.use, "FILE") {
		r.cmd.ValidArgsFunction = cobra.NoFileCompletions
	}
	if s.flags != nil {
		s.flags(r)
	}
	r.cmd.RunE = func(_ *cobra.Command, words []string) error {
		// The process is over before more threads, or collecting its garbage, could pay.
		runtime.GOMAXPROCS(1)
		debug.SetGCPercent(400)
		ctx := untilSignal(os.Interrupt)
		if err := s.readWords(ctx, r, unshield(words)); err != nil {
			return err
		}
		return r.runOnTab(ctx, func(conn *bridge.Conn) error {
			b, err := r.browser(ctx, conn)
			if err != nil {
				return exitWith(err)
			}
			if s.attempt != nil {
				return s.attempt(r, ctx, b)
			}
			return r.attempt(ctx, b)
		})
	}
	return r.cmd
}

func (s short) readWords(ctx context.Context, r *shortRun, words []string) error {
	names := strings.Fields(s.use)[1:]
	required := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name[0] == '[' })
	switch {
	case len(words) < len(required):
		return fmt.Errorf("%s is missing: cic %s", strings.TrimSuffix(required[len(words)], "..."), s.use)
	case len(words) > len(names) && !strings.Contains(s.use, "..."):
		return fmt.Errorf("unexpected argument %q: cic %s. Words that belong together go in quotes", words[len(names)], s.use)
	}
	if err := checkUTF8(words); err != nil {
		return err
	}
	if len(words) > 0 && strings.Trim(names[0], "[]") == "TARGET" {
		r.Target, words = words[0], words[1:]
		if err := r.Check(); err != nil {
			return err
		}
	}
	// The wait ends in time for its answer to arrive.
	if limit := time.Duration(r.timeout); r.cmd.Flags().Changed("timeout") {
		r.Wait = max(limit-500*time.Millisecond, limit/2, 1)
	}
	if s.read == nil {
		return nil
	}
	return s.read(ctx, r, words)
}

func (r *shortRun) attempt(ctx context.Context, b *browser.Browser) error {
	report, err := r.onTab(ctx, b, func(id int64) (browser.Report, error) {
		r.Tab = id
		return b.Run(ctx, r.Command)
	})
	return r.print(report, err)
}

// inCommands words a bridge's advice for someone who types commands.
func inCommands(text string) string {
	return strings.NewReplacer(
		"Answer it with handle_dialog.", "Answer it with `cic dialog accept` or `cic dialog dismiss`.",
		"Answer it with file_upload, without a ref.", "Answer it with `cic upload '' FILE`.",
		"is a file input; use file_upload", "is a file input; use `cic upload`",
		"click it with computer", "use `cic click`", "use the type action", "use `cic type`",
	).Replace(text)
}

// print says how the command ended, without the list of tabs that a bridge adds for a model.
func (r *shortRun) print(report browser.Report, err error) error {
	if err != nil {
		exit := exitWith(err)
		exit.err = errors.New(r.hidden.Scrub(textResult(inCommands(exit.err.Error()))).Text())
		return withAside(exit, r.where())
	}
	if r.output != "" {
		saved, err := imagefile.Save(report.Result, r.output)
		if err != nil {
			return err
		}
		// The bridge's own words matter where they say what is cut off, or list the refs.
		first, legend, _ := strings.Cut(report.Text, "\n")
		report = browser.Report{Text: strings.Replace(saved, "wrote", "Wrote", 1)}
		if _, cut, isCut := strings.Cut(first, " — cut"); isCut {
			report.Text += " — cut" + cut
		}
		if r.Refs {
			report.Text += "\n" + legend
		}
	}
	if r.fromStdin { // a bridge's first line repeats the value
		_, effects, _ := strings.Cut(report.Text, "\n")
		report = browser.Report{Text: strings.TrimSpace("Entered the value from stdin\n" + effects)}
	}
	out := console.Stdout()
	if r.json {
		result := report.Result
		if result == nil {
			result = textResult(report.Text)
		}
		members, _ := schema.Members(r.hidden.Scrub(result).Raw)
		members = append(members, schema.Member{Key: "tabId", Value: strconv.AppendInt(nil, r.Tab, 10)})
		if r.borrowed != "" {
			members = append(members, schema.Member{Key: "site", Value: schema.String(r.borrowed)})
		}
		console.JSON(out, schema.Object(members))
		return out.Err()
	}
	if text := r.answer(report); text != "" || r.Verb == browser.Evaluate {
		out.Line(text)
	}
	if r.borrowed != "" && r.Verb == browser.Evaluate { // its output is the value alone
		console.Note("%s", r.where())
	} else if r.borrowed != "" {
		out.Line("(" + r.where() + ")")
	}
	return out.Err()
}

// where tells a caller that has opened no tab which site its action went to.
func (r *shortRun) where() string {
	if r.borrowed == "" {
		return ""
	}
	return "on " + r.borrowed + ", in the tab last used"
}

func (r *shortRun) answer(report browser.Report) string {
	switch {
	case r.Verb == browser.ReadOutline:
		outline, _, _ := strings.Cut(report.Text, "\n\nViewport: ")
		return outline
	case r.Verb != browser.Evaluate:
		return r.hidden.Scrub(textResult(inCommands(report.Text))).Text()
	}
	// What a script caused stays out of its value.
	parts, _ := browser.Fold(report.Result)
	if len(parts) < 2 {
		return report.Text
	}
	console.Note("%s", inCommands(parts[1].Text))
	return parts[0].Text
}

func textResult(text string) *session.Result {
	result, _ := session.ParseResult(fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, schema.String(text))) // it is made of valid parts
	return result
}
