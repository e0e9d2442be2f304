package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"cic/session/browser"
)

// curlFlags describe a request as those of curl do.
type curlFlags struct {
	method        string
	headers       []string
	data          []dataFlag
	head, inQuery bool
}

type dataFlag struct{ name, value string }

func (c *curlFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.VarP(word{&c.method}, "request", "X", "use this `METHOD` (default: GET, or POST with data)")
	flags.StringArrayVarP(&c.headers, "header", "H", nil, "send the header `'NAME: VALUE'`, or with no value leave the browser's out (repeatable)")
	data := func(name, short, usage string) {
		flags.FuncP(name, short, usage, func(value string) error { c.data = append(c.data, dataFlag{name, value}); return nil })
	}
	data("data", "d", "post `DATA` as a form; @FILE or @- reads it, less its line breaks (repeatable)")
	data("data-binary", "", "post `DATA`; @FILE or @- reads it byte for byte")
	data("data-raw", "", "post `DATA`, in which @ means nothing")
	data("data-urlencode", "", "post `NAME=VALUE` or NAME@FILE, with the value escaped")
	flags.BoolVarP(&c.inQuery, "get", "G", false, "put the data in the URL's query, and use GET")
	flags.BoolVarP(&c.head, "head", "I", false, "use HEAD, and print the status and the headers")
}

// request reads the files that the flags name, each if admit lets it.
func (c *curlFlags) request(address string, admit func(path string) error) (r browser.FetchRequest, err error) {
	r.URL = strings.TrimSpace(address)
	if err := checkAddress(r.URL); err != nil {
		return r, err
	}
	for _, line := range c.headers {
		header, err := parseHeader(line)
		if err != nil {
			return r, err
		}
		r.Headers = append(r.Headers, header)
	}
	r.Headers = r.Headers.Without("content-length", "connection", "accept-encoding") // the browser sets these
	r.Body, err = c.body(admit)
	if err != nil {
		return r, err
	}
	posts, usual := c.data != nil && !c.inQuery, http.MethodGet
	if posts {
		usual = http.MethodPost
		if _, typed := r.Headers.Get("content-type"); !typed {
			r.Headers = append(r.Headers, browser.Header{Name: "Content-Type", Value: "application/x-www-form-urlencoded"})
		}
	} else if c.data != nil {
		r.URL, r.Body = withQuery(r.URL, string(r.Body)), nil
	}
	if c.head {
		usual = http.MethodHead
	}
	r.Method = strings.ToUpper(cmp.Or(c.method, usual))
	switch {
	case !httpguts.ValidHeaderFieldName(r.Method) || slices.Contains([]string{http.MethodConnect, http.MethodTrace, "TRACK"}, r.Method):
		return r, fmt.Errorf("%q is no method that a browser sends", r.Method)
	case posts && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		return r, fmt.Errorf("a browser sends no body with %s; -G puts the data in the URL", r.Method)
	}
	return r, nil
}

// checkAddress refuses what curl would take for a host and a page for a path.
func checkAddress(address string) error {
	first, _, hasPath := strings.Cut(address[:strings.IndexAny(address+"?", "?#")], "/")
	ending := first[strings.LastIndexByte(first, '.')+1:]
	looksLikeHost := hasPath && strings.Index(first, ".") > 0 && len(ending) > 1 || strings.HasPrefix(first, "www.")
	switch scheme := strings.ToLower(first); {
	case address == "":
		return errors.New("the URL is empty")
	case scheme == "http:" || scheme == "https:":
	case strings.Contains(first, ":"):
		return fmt.Errorf("%q must begin with http:// or https://, or be relative to the tab's page", address)
	case looksLikeHost:
		return fmt.Errorf("%q could be a site or a path; write https://%s or ./%[2]s", address, address)
	}
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		return errors.New("a browser sends no name or password that is in a URL; use -H 'Authorization: …'")
	}
	return nil
}

func withQuery(address, query string) string {
	address, _, _ = strings.Cut(address, "#")
	if strings.Contains(address, "?") {
		return address + "&" + query
	}
	return address + "?" + query
}

func parseHeader(line string) (browser.Header, error) {
	name, value, found := strings.Cut(line, ":")
	header := browser.Header{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
	switch lower := strings.ToLower(header.Name); {
	case !found || !httpguts.ValidHeaderFieldName(header.Name):
		return header, errors.New("a header is written 'NAME: VALUE'")
	case !httpguts.ValidHeaderFieldValue(header.Value):
		return header, fmt.Errorf("the header %s has a line break or a control character", header.Name)
	case strings.HasPrefix(lower, "proxy-") || slices.Contains(strings.Fields("host te trailer upgrade keep-alive transfer-encoding set-cookie cookie2"), lower):
		return header, fmt.Errorf("the browser lets nobody set the header %s", header.Name)
	}
	return header, nil
}

func (c *curlFlags) body(admit func(path string) error) (body []byte, err error) {
	for i, flag := range c.data {
		part, err := flag.bytes(admit)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			body = append(body, '&')
		}
		if body = append(body, part...); len(body) > browser.MaxFetchBody {
			return nil, errLargeBody
		}
	}
	return body, nil
}

var errLargeBody = fmt.Errorf("the data may not pass %d MB", browser.MaxFetchBody>>20)

func (d dataFlag) bytes(admit func(path string) error) ([]byte, error) {
	if d.name == "data-urlencode" {
		return d.escaped(admit)
	}
	path, inFile := strings.CutPrefix(d.value, "@")
	if !inFile || d.name == "data-raw" {
		return []byte(d.value), nil
	}
	data, err := readData(path, admit)
	if d.name == "data" {
		data = slices.DeleteFunc(bytes.TrimPrefix(data, []byte("\ufeff")), func(b byte) bool { return b == '\r' || b == '\n' })
	}
	return data, err
}

func (d dataFlag) escaped(admit func(path string) error) ([]byte, error) {
	name, value, named := strings.Cut(d.value, "=")
	if !named {
		name, value = "", d.value
	}
	if field, path, inFile := strings.Cut(d.value, "@"); inFile && !named {
		data, err := readData(path, admit)
		if err != nil {
			return nil, err
		}
		name, value = field, string(data)
	}
	return []byte(strings.TrimPrefix(name+"=", "=") + url.QueryEscape(value)), nil
}

func readData(path string, admit func(path string) error) ([]byte, error) {
	file := os.Stdin
	if path != "-" {
		err := admit(path)
		if err != nil {
			return nil, err
		}
		if file, err = os.Open(path); err != nil {
			return nil, fmt.Errorf("cannot read the data: %w", err)
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, browser.MaxFetchBody+1))
	if len(data) > browser.MaxFetchBody {
		return nil, errLargeBody
	}
	return data, err
}
