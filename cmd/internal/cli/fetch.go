package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/console"
	"cic/cmd/internal/imagefile"
	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

// maxBodyInJSON bounds the one output that cannot stream.
const maxBodyInJSON = 32 << 20

// fetchRun is one run of cic fetch.
type fetchRun struct {
	tabShot
	curl      curlFlags
	include   bool
	redirects wholeNumber
	request   browser.FetchRequest
	out       *console.Output
}

func fetchCommand() *cobra.Command {
	f := &fetchRun{redirects: 20}
	cmd := &cobra.Command{
		Use: "fetch URL", GroupID: pageGroup, ValidArgsFunction: cobra.NoFileCompletions,
		Short: "Make a request with the current tab's cookies, and print the body",
		Long: `Make a request from the current tab, with the cookies that its page would send, and stream the body to stdout or a file.
URL may be relative to that page. Redirects are followed, and the guard judges each before it is requested.

A status of 400 or more, or a body that is cut short, is exit 1, and leaves the file of -o as it was. If no answer comes,
the exit is 2, since the server may have acted. Only the built-in bridge can fetch.`,
		Example: `  cic fetch /api/orders | jq length
  cic fetch /invoices/17.pdf -o invoice.pdf
  cic fetch /api/notes/3 -X PUT -H 'Content-Type: application/json' --data-binary @note.json`,
		RunE: func(_ *cobra.Command, words []string) error { return f.start(words) },
	}
	f.register(cmd)
	f.curl.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("json").Usage = "print one line of JSON: the URL, status, headers and body, or an error object"
	flags.Lookup("timeout").Usage = "wait at most `SECONDS` for the answer, and for each further part of its body"
	flags.StringVarP(&f.output, "output", "o", "", "save the body as `FILE`, once it is whole")
	flags.BoolVarP(&f.include, "include", "i", false, "print the status and the headers of each answer first")
	flags.Var(&f.redirects, "max-redirs", "follow at most `N` redirects")
	// A command that was written for curl often has these, which ask for what happens anyway.
	for name, short := range map[string]string{"location": "L", "silent": "s", "show-error": "S", "fail": "f", "compressed": ""} {
		flags.BoolP(name, short, false, "")
		flags.Lookup(name).Hidden = true
	}
	return cmd
}

func (f *fetchRun) start(words []string) (err error) {
	switch {
	case len(words) == 0:
		return errors.New("URL is missing: cic fetch URL")
	case len(words) > 1 && f.json:
		return errors.New("--json chooses the output and takes no value; to send JSON, use -H 'Content-Type: application/json' -d DATA")
	case len(words) > 1:
		return fmt.Errorf("unexpected argument %q: cic fetch takes one URL", words[1])
	}
	if err := checkUTF8(append(words, f.curl.headers...)); err != nil {
		return err
	}
	if err := f.choose(); err != nil {
		return err
	}
	if f.request, err = f.curl.request(words[0], f.admitFile); err != nil {
		return err
	}
	f.acts, f.out = f.request.Method != http.MethodGet && f.request.Method != http.MethodHead, console.Stdout()
	file := f.output
	if file == "-" || file == os.DevNull {
		f.output = ""
	}
	ctx := untilSignal(os.Interrupt)
	return f.run(ctx, func(conn *bridge.Conn) error { return f.attempt(ctx, conn, file == os.DevNull) })
}

func (f *fetchRun) admitFile(path string) error {
	if home := f.cfg.GuardHome(); home.ForAgent {
		if err := home.AdmitFile(f.cfg.Serve, path); err != nil {
			return exitWith(session.ToolError.Errorf("%w", err))
		}
	}
	return nil
}

func (f *fetchRun) attempt(ctx context.Context, conn *bridge.Conn, discard bool) error {
	b, err := f.browser(ctx, conn)
	if err == nil {
		err = b.CanFetch()
	}
	if err != nil {
		return exitWith(err)
	}
	var head browser.FetchHead
	fetch := &browser.Fetch{Browser: b, Patience: time.Duration(f.timeout)}
	_, err = f.onTab(ctx, b, func(id int64) (_ browser.Report, err error) {
		fetch.Tab = id
		head, err = f.send(ctx, fetch)
		return browser.Report{}, err
	})
	if err != nil {
		exit := exitWith(err)
		exit.err = errors.New(inCommands(exit.err.Error()))
		return exit
	}
	if f.borrowed != "" {
		console.Note("from %s, in the tab last used", f.borrowed)
	}
	err = f.deliver(head, fetch.Body(ctx), discard)
	if fetch.Progress.Hidden > 0 {
		console.Note("places in the body where a secret or a credential was replaced: %d", fetch.Progress.Hidden)
	}
	if err != nil && ctx.Err() != nil {
		return signalExit(ctx)
	}
	return err
}

// send returns the first answer that is no redirect.
func (f *fetchRun) send(ctx context.Context, fetch *browser.Fetch) (head browser.FetchHead, err error) {
	request := f.request
	if request.URL, err = absolute(ctx, fetch, request.URL); err != nil {
		return head, err
	}
	head, err = fetch.Send(ctx, request)
	for followed := 0; err == nil; followed++ {
		f.printHead(head)
		if head.Location == "" {
			break
		}
		answered := fmt.Sprintf("%s leads to %s", statusOf(head), guard.ShortURL(head.Location))
		if followed == int(f.redirects) {
			return head, session.ToolError.Errorf("%s, and %d redirects have been followed (--max-redirs)", answered, followed)
		}
		if head, err = fetch.Follow(ctx, head); err != nil {
			return head, afterActing("the request was answered", session.OutcomeOf(err).Errorf("%s: %w", answered, err))
		}
	}
	return head, err
}

// absolute resolves an address against the tab's page.
func absolute(ctx context.Context, fetch *browser.Fetch, address string) (string, error) {
	if lower := strings.ToLower(address); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		return address, nil
	}
	group, err := fetch.Browser.Group(ctx)
	if session.OutcomeOf(err) == session.Unknown {
		err = session.NotSent.Errorf("cannot list the tabs: %w", err)
	}
	if err != nil {
		return "", err
	}
	tab, _ := group.Find(fetch.Tab)
	page, err := url.Parse(guard.ShortURL(tab.URL))
	if err != nil || !strings.HasPrefix(page.Scheme, "http") {
		return "", session.ToolError.Errorf("the tab shows no web page that the URL could be relative to")
	}
	if strings.HasPrefix(address, "#") {
		return tab.URL, nil
	}
	if page, err = page.Parse(address); err != nil {
		return "", session.ToolError.Errorf("the URL is not valid: %w", err)
	}
	return page.String(), nil
}

func statusOf(head browser.FetchHead) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", head.Status, cmp.Or(head.StatusText, http.StatusText(head.Status))))
}

func (f *fetchRun) printHead(head browser.FetchHead) {
	if f.json || !f.include && !f.curl.head {
		return
	}
	f.out.Line(statusOf(head))
	for _, h := range head.Headers {
		f.out.Line(h.Name + ": " + h.Value)
	}
	f.out.Line("")
}

// deliver puts the body where it is wanted, and returns how the command ends.
func (f *fetchRun) deliver(head browser.FetchHead, body io.Reader, discard bool) (err error) {
	var refused error
	if head.Status >= http.StatusBadRequest {
		refused = fmt.Errorf("%s from %s", statusOf(head), guard.ShortURL(head.URL))
	}
	var inJSON []byte
	switch {
	case f.output != "" && refused != nil:
		refused = fmt.Errorf("%w, so nothing was written to %s", refused, f.output)
	case f.output != "" && f.request.Method != http.MethodHead:
		if err = imagefile.Replace(f.output, body); err != nil {
			err = fmt.Errorf("nothing was written to %s: %w", f.output, err)
		}
	case discard:
		_, err = io.Copy(io.Discard, body)
	case f.json:
		if inJSON, err = io.ReadAll(io.LimitReader(body, maxBodyInJSON+1)); len(inJSON) > maxBodyInJSON {
			err = fmt.Errorf("the body passes %d MB, which is too much for --json without -o", maxBodyInJSON>>20)
		}
	default:
		err = printBody(f.out, body)
	}
	if f.json && err == nil {
		console.JSON(f.out, answerRecord(head, inJSON))
		if refused != nil {
			return exitError{code: int(session.ToolError)}
		}
	}
	if err = errors.Join(refused, err, f.out.Err()); err != nil {
		return exitError{int(session.ToolError), err}
	}
	return nil
}

// fetchRecord is an answer as --json shows it. A body that is no UTF-8 is in Base64.
type fetchRecord struct {
	browser.FetchHead
	Body   string `json:"body,omitempty"`
	Base64 []byte `json:"base64,omitempty"`
}

func answerRecord(head browser.FetchHead, body []byte) fetchRecord {
	if utf8.Valid(body) {
		return fetchRecord{FetchHead: head, Body: string(body)}
	}
	return fetchRecord{FetchHead: head, Base64: body}
}

// printBody passes each part on as it comes, until nobody reads any more.
func printBody(out *console.Output, body io.Reader) error {
	parts := bufio.NewScanner(body)
	parts.Buffer(make([]byte, 256<<10), 0)
	parts.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := len(data)
		for start := end - 1; out.Terminal && !atEnd && start >= max(0, len(data)-utf8.UTFMax); start-- {
			if !utf8.FullRune(data[start:]) { // a character is judged whole
				end = start
			}
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	last := "\n"
	for !out.Closed() && parts.Scan() {
		if last = parts.Text(); out.Terminal && strings.Contains(last, "\x00") {
			return errors.New("the body is no text; save it with -o FILE, or pipe it")
		}
		out.Print(last)
	}
	if out.Terminal && !strings.HasSuffix(last, "\n") {
		out.Line("")
	}
	return parts.Err()
}
