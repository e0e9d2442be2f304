package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/session"
	"cic/session/browser"
	"cic/session/browser/table"
)

type tableRead struct {
	tabShot
	url, pick string
	csv, list bool
	pages     wholeNumber
	// printed is set once the rows are out.
	printed bool
}

func tableCommand() *cobra.Command {
	run := tableRead{pages: 1}
	cmd := &cobra.Command{
		Use:     "table [URL]",
		GroupID: pageGroup,
		Short:   "Print a page's main list as rows",
		Long: `Print the main list of the current tab, or load URL in a tab of its own, print its list and close that tab.
The list may be a table, a grid, cards or search results, and needs no selector.

A terminal gets aligned columns, and a pipe gets them parted by tabs, with each row's links last. --pages clicks
and scrolls in the tab, and says on stderr why it stopped. If it fails on the way, the rows so far are still printed.
A page with no list is exit 1; the other exit codes are those of cic call.`,
		Example: `  cic table
  cic table https://example.com/orders --pages 20 --csv > orders.csv
  cic table --front --json | jq -r '.[].links[0]'
  cic table --list
  cic table --pick 'Blue kettle'`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && args[0] == "" {
				return errors.New("table takes one URL, or none for the current tab")
			}
			if len(args) == 1 {
				run.url = args[0]
			}
			if err := run.check(); err != nil {
				return err
			}
			run.acts = run.pages > 1
			ctx := untilSignal(os.Interrupt)
			return run.runOnTab(ctx, func(conn *bridge.Conn) error { return run.attempt(ctx, conn) })
		},
	}
	run.register(cmd)
	run.registerFront(cmd)
	cmd.Flags().Lookup("json").Usage = "print one line of JSON: an array with an object for each row, or an error object"
	cmd.Flags().BoolVar(&run.csv, "csv", false, "print CSV, in which no cell can run as a formula")
	cmd.Flags().BoolVar(&run.list, "list", false, "describe each of the page's lists, with its number")
	cmd.Flags().Var(word{&run.pick}, "pick", "take the `LIST` with this number, or the one that this target is in")
	cmd.Flags().Var(&run.pages, "pages", `read up to `+"`N`"+` pages, by "next", "load more" or scrolling`)
	return cmd
}

func (r *tableRead) check() error {
	number, notNumber := strconv.Atoi(r.pick)
	switch {
	case r.url != "" && (r.tab != "" || r.front):
		return errors.New("table takes a URL, --tab or --front, and only one of them")
	case r.csv && r.json:
		return errors.New("--csv and --json cannot be used together")
	case r.pages == 0:
		return errors.New("--pages must be 1 or more")
	case r.list && (r.pick != "" || r.pages > 1):
		return errors.New("--list describes all the lists of one page, and takes no --pick or --pages")
	case r.front && r.pages > 1:
		return errors.New("--front only reads the tab, and --pages would click and scroll in it; give its URL instead")
	case notNumber == nil && number < 1:
		return errors.New("--pick counts from 1")
	case r.pick != "":
		return browser.Command{Target: r.pick}.Check()
	}
	return nil
}

func (r *tableRead) attempt(ctx context.Context, conn *bridge.Conn) error {
	b, err := r.browser(ctx, conn)
	if err != nil {
		return exitWith(err)
	}
	if r.url == "" {
		_, err := r.onTab(ctx, b, func(id int64) (browser.Report, error) { return browser.Report{}, r.printFrom(ctx, listTab{b, id}) })
		return r.ended(err, "")
	}
	id, _, err := r.openTab(ctx, b, r.url)
	if id == 0 {
		return exitWith(err)
	}
	if err == nil {
		err = r.printFrom(ctx, listTab{b, id})
	}
	return r.ended(afterOpening(err), closeOwnTab(context.WithoutCancel(ctx), b, id))
}

func (r *tableRead) ended(err error, aside string) error {
	if err != nil && r.printed { // the rows stay all that stdout has
		console.Note("%v", withAside(exitWith(err), aside))
		return exitError{code: exitWith(err).code}
	}
	if err != nil {
		return withAside(exitWith(err), aside)
	}
	if aside != "" {
		console.Note("%s", aside)
	}
	return nil
}

// find reads the tab's lists. A page that was just opened is read until two readings agree on them.
func (r *tableRead) find(ctx context.Context, tab listTab) (doc *browser.Document, lists []*table.List, err error) {
	deadline, before := time.Now().Add(settleLimit), 0
	for poll := false; ; poll = true {
		if doc, _, err = tab.browser.Document(ctx, browser.Action{Tab: tab.id, Poll: poll}); err != nil {
			return nil, nil, err
		}
		lists = table.Find(doc.Root)
		rows := 0
		if main, err := table.Pick(lists, 0); err == nil {
			rows = main.Len()
		}
		isSettled := rows > 0 && rows == before && !doc.Loading
		if r.url == "" || isSettled || time.Now().After(deadline) {
			return doc, lists, nil
		}
		before = rows
		time.Sleep(settleStep)
	}
}

func (r *tableRead) printFrom(ctx context.Context, tab listTab) error {
	doc, lists, err := r.find(ctx, tab)
	if err != nil {
		return err
	}
	if r.list && len(lists) > 0 {
		return r.printSummaries(table.Summaries(lists))
	}
	number, notNumber := strconv.Atoi(r.pick)
	list, err := table.Pick(lists, number)
	if r.pick != "" && notNumber != nil {
		if doc, list, err = tab.listAt(ctx, r.pick); err != nil {
			return err
		}
	}
	if err != nil && len(lists) > 0 {
		return session.ToolError.Errorf("%w; --list shows what there is", err)
	} else if err != nil {
		return session.ToolError.Errorf("%w", err)
	}
	if doc.Loading {
		console.Note("the page is still loading, so rows may be missing")
	}
	if doc.Cut {
		console.Note("the page is too large to read whole, so rows may be missing")
	}
	rows := table.Collect(tab, pageOf(doc), list)
	var stopped error
	if r.pages > 1 {
		stopped = r.follow(ctx, rows)
	}
	if err := r.print(rows.Table()); err != nil {
		return session.ToolError.Errorf("%w", err)
	}
	r.printed = true
	return afterActing("the rows so far were printed", stopped)
}

// follow gathers the further pages. On a terminal, one line counts them as they come.
func (r *tableRead) follow(ctx context.Context, rows *table.Collection) error {
	progress := func(text string) {
		if console.IsTerminal(os.Stderr) {
			fmt.Fprint(os.Stderr, "\r\x1b[K"+text)
		}
	}
	end, err := "", rows.Rewind(ctx)
	for err == nil && end == "" && rows.Pages < int(r.pages) {
		progress(fmt.Sprintf("cic: %d rows from %d of up to %d pages", rows.Len(), rows.Pages, r.pages))
		end, err = rows.Next(ctx)
	}
	progress("")
	if err != nil {
		end = "the next one could not be read"
	} else if end == "" {
		end = "that is the limit of --pages"
	}
	console.Note("rows: %d, pages: %d; %s", rows.Len(), rows.Pages, end)
	if rows.Repeats > 0 {
		console.Note("rows left out because an earlier page had the same: %d", rows.Repeats)
	}
	if rows.Equals > 0 {
		console.Note("rows that equal an earlier page's, and are kept since no link or id shows them to be the same: %d", rows.Equals)
	}
	return err
}

func (r *tableRead) printSummaries(summaries []table.Summary) error {
	if !r.json {
		return r.print(table.Overview(summaries))
	}
	out := console.Stdout()
	console.JSON(out, summaries)
	return out.Err()
}

func (r *tableRead) print(t table.Table) error {
	out := console.Stdout()
	switch {
	case r.json:
		console.JSON(out, json.RawMessage(t.JSON()))
	case r.csv:
		out.Print(t.CSV())
	case out.Terminal:
		rows := [][]string{t.Columns}
		for _, row := range t.Rows {
			rows = append(rows, row.Cells)
		}
		out.Columns(rows, console.Width())
	default:
		out.Print(t.TSV())
	}
	return out.Err()
}

// listTab is a tab as a table.Collection drives it.
type listTab struct {
	browser *browser.Browser
	id      int64
}

func pageOf(doc *browser.Document) table.Page {
	return table.Page{Root: doc.Root, Viewport: doc.Viewport, Size: doc.Size, Loading: doc.Loading}
}

func (t listTab) listAt(ctx context.Context, target string) (*browser.Document, *table.List, error) {
	doc, n, err := t.browser.Locate(ctx, t.id, target)
	if err != nil {
		return nil, nil, err
	}
	list := table.At(table.Find(doc.Root), n)
	if list == nil {
		err = session.ToolError.Errorf("%q is in no list, and holds none; --list shows what there is", target)
	}
	return doc, list, err
}

func (t listTab) Read(ctx context.Context) (table.Page, error) {
	doc, _, err := t.browser.Document(ctx, browser.Action{Tab: t.id, Poll: true})
	if err != nil {
		return table.Page{}, err
	}
	return pageOf(doc), nil
}

func (t listTab) Click(ctx context.Context, ref string) error {
	_, err := t.browser.Run(ctx, browser.Command{Action: browser.Action{Verb: browser.Click, Tab: t.id}, Target: ref})
	return err
}

func (t listTab) Scroll(ctx context.Context, ref, to string) error {
	_, err := t.browser.Run(ctx, browser.Command{Action: browser.Action{Verb: browser.ScrollOn, Tab: t.id, Ref: ref, Text: to}})
	return err
}
