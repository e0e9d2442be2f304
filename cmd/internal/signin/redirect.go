package signin

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// redirect is the loopback listener to which the browser brings the authorization server's answer.
type redirect struct {
	address, state string
	answers        chan url.Values
	close          func()
}

// listen takes any free port, unless the registered URL names one.
func listen(registered, state string) (*redirect, error) {
	address, err := url.Parse(cmp.Or(registered, "http://127.0.0.1/callback"))
	if err != nil || !isLoopbackHTTP(address) {
		return nil, fmt.Errorf("the redirect_url %q must be on loopback, as in http://127.0.0.1:8123/callback", registered)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "0")))
	if err != nil {
		return nil, fmt.Errorf("cannot listen for the browser: %w", err)
	}
	bound, _ := listener.Addr().(*net.TCPAddr)
	address.Host = net.JoinHostPort(address.Hostname(), strconv.Itoa(bound.Port))
	r := &redirect{address: address.String(), state: state, answers: make(chan url.Values, 1)}
	server := &http.Server{Handler: r, ReadHeaderTimeout: requestLimit}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = server.Serve(listener) // it ends only when it is closed
	}()
	r.close = func() {
		_ = server.Close()
		<-stopped
	}
	return r, nil
}

var errOtherAnswer = errors.New("that is not the address at which this sign-in has ended")

// expects is false for an answer without this sign-in's state, so that no other page can end it or answer for the user.
func (r *redirect) expects(answer url.Values) bool {
	return subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(r.state)) == 1
}

func (r *redirect) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	answer := request.URL.Query()
	if !r.expects(answer) {
		http.Error(w, "This is no answer to the sign-in that cic is waiting for.", http.StatusBadRequest)
		return
	}
	const page = `<!doctype html><meta name="color-scheme" content="light dark"><title>cic</title>` +
		`<p style="font: 1.2rem system-ui; margin: 20vh 2em; text-align: center">cic has the server's answer. You can close this tab, and go back to the terminal.`
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	_, _ = io.WriteString(w, page)
	_ = http.NewResponseController(w).Flush() // the listener closes as soon as the answer is used
	select {
	case r.answers <- answer:
	default:
	}
}

// longestWait is how long a person has to sign in.
const longestWait = 10 * time.Minute

func (r *redirect) wait(ctx context.Context, person Person) (url.Values, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestWait, errors.New("nobody signed in within ten minutes"))
	defer cancel()
	for {
		select {
		case answer := <-r.answers:
			return answer, nil
		case pasted := <-person.Pasted:
			_, query, _ := strings.Cut(strings.Trim(pasted, " \t\r\n\"'<>"), "?")
			query, _, _ = strings.Cut(query, "#")
			if answer, _ := url.ParseQuery(query); r.expects(answer) && answer.Get("response_type") == "" {
				return answer, nil
			}
			person.Mistaken(errOtherAnswer)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
