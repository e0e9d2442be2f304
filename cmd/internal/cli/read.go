package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/demo"
	"cic/session/browser"
	"cic/ui"
)

const (
	leastReadWidth, usualReadWidth, mostReadWidth = 20, 80, 1000
	// A page that was just opened is read again until two readings agree, since scripts draw many pages after they load.
	settleStep, settleLimit = 150 * time.Millisecond, 2 * time.Second
)

type pageRead struct {
	tabShot
	ui.ReadOptions
	url string
}

func readCommand() *cobra.Command {
	var run pageRead
	var width wholeNumber
	cmd := &cobra.Command{
		Use:     "read [URL]",
		GroupID: pageGroup,
		Short:   "Print a page as the Page view lays it out",
		Long: `Print the current tab, or load URL in a tab of its own, print it and close that tab.

Open menus and dialogs follow the page. A terminal gets styles, hyperlinks, and colours unless NO_COLOR is set;
a pipe gets plain text. Exit codes are those of cic call.`,
		Example: `  cic read
  cic read --front | less
  cic read https://example.com --article
  cic read https://example.com --markdown > page.md`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && args[0] == "" {
				return errors.New("read takes one URL, or none for the current tab")
			}
			if len(args) == 1 && run.tab != "" {
				return errors.New("read takes a URL or --tab, not both")
			}
			if len(args) == 1 && run.front {
				return errors.New("read takes a URL or --front, not both")
			}
			if len(args) == 1 {
				run.url = args[0]
			}
			if cmd.Flags().Changed("width") && (width < leastReadWidth || width > mostReadWidth) {
				return fmt.Errorf("--width must be from %d to %d", leastReadWidth, mostReadWidth)
			}
			run.fitOutput(int(width))
			ctx := untilSignal(os.Interrupt)
			return run.runOnTab(ctx, func(conn *bridge.Conn) error { return run.attempt(ctx, conn) })
		},
	}
	run.register(cmd)
	run.registerFront(cmd)
	cmd.Flags().Lookup("json").Usage = "print one line of JSON: the page's title, URL and text, or an error object"
	cmd.Flags().Var(&width, "width", "lay the page out in `N` columns (default: the terminal's, or 80)")
	cmd.Flags().BoolVar(&run.Article, "article", false, "print the main content alone")
	cmd.Flags().BoolVar(&run.Markdown, "markdown", false, "print Markdown")
	return cmd
}

func (r *pageRead) fitOutput(width int) {
	r.Width = usualReadWidth
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 {
		r.Width = columns
	}
	if width > 0 {
		r.Width = width
	}
	r.Styled = console.IsTerminal(os.Stdout) && !r.json
	r.Colour = r.Styled && os.Getenv("NO_COLOR") == ""
	r.Links = os.Getenv(demo.Variable) == ""
}

// printedPage is what --json prints.
type printedPage struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Text    string `json:"text"`
	Loading bool   `json:"loading"`
	Cut     bool   `json:"cut"`
}

func (r *pageRead) attempt(ctx context.Context, conn *bridge.Conn) error {
	r.Theme = r.cfg.Theme
	b, err := r.browser(ctx, conn)
	if err != nil {
		return exitWith(err)
	}
	if r.url == "" {
		page, err := r.readCurrent(ctx, b)
		return r.print(page, err, "")
	}
	var page printedPage
	id, _, err := r.openTab(ctx, b, r.url)
	if id == 0 {
		return r.print(page, err, "")
	}
	if err == nil {
		page, err = r.readSettled(ctx, b, id)
	}
	// The tab is cic's own, and only a reading can be in doubt, so it is closed even after an interruption.
	return r.print(page, afterOpening(err), closeOwnTab(context.WithoutCancel(ctx), b, id))
}

func (r *pageRead) readCurrent(ctx context.Context, b *browser.Browser) (page printedPage, err error) {
	_, err = r.onTab(ctx, b, func(id int64) (_ browser.Report, err error) {
		page, err = r.readTab(ctx, b, browser.Action{Tab: id})
		return browser.Report{}, err
	})
	return page, err
}

func (r *pageRead) readTab(ctx context.Context, b *browser.Browser, action browser.Action) (printedPage, error) {
	doc, _, err := b.Document(ctx, action)
	if err != nil {
		return printedPage{}, err
	}
	return printedPage{doc.Tab.Title, doc.Tab.URL, ui.Read(doc, r.ReadOptions), doc.Loading, doc.Cut}, nil
}

func (r *pageRead) readSettled(ctx context.Context, b *browser.Browser, id int64) (printedPage, error) {
	deadline := time.Now().Add(settleLimit)
	page, err := r.readTab(ctx, b, browser.Action{Tab: id})
	for err == nil && time.Now().Before(deadline) {
		time.Sleep(settleStep)
		previous := page
		page, err = r.readTab(ctx, b, browser.Action{Tab: id, Poll: true})
		if page == previous && page.Text != "" && !page.Loading {
			break
		}
	}
	return page, err
}

// print says how the reading ended. aside is added to a failure, and is a warning after success.
func (r *pageRead) print(page printedPage, err error, aside string) error {
	if err != nil {
		return withAside(exitWith(err), aside)
	}
	out := console.Stdout()
	if r.json {
		console.JSON(out, page)
	} else {
		out.Terminal = false // the text is safe already, and its styles must stay
		out.Print(page.Text)
	}
	if page.Loading {
		console.Note("the page is still loading")
	}
	if page.Cut {
		console.Note("the page is too large to read whole, and is cut")
	}
	if aside != "" {
		console.Note("%s", aside)
	}
	return out.Err()
}
