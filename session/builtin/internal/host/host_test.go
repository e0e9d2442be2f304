package host

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/install"
	"cic/session/internal/frame"
)

// The browser is scripted here, since a real host mostly exits before it could answer.
func TestAHostWhoseBrowserEndsDuringACallHangsUp(t *testing.T) {
	in, browser := io.Pipe()
	conn, ended := connectedHost(t, in, browser)
	replies := lines(conn, maxRequest)
	fmt.Fprintln(conn, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"tabs_context_mcp","arguments":{"createIfEmpty":true}}}`)
	fmt.Fprintln(conn, `{"jsonrpc":"2.0","id":2,"method":"ping"}`)
	if !replies.Scan() || !strings.Contains(replies.Text(), `"id":2`) {
		t.Fatalf("the call should be under way: %q, %v", replies.Text(), replies.Err())
	}

	browser.Close()
	if replies.Scan() || os.IsTimeout(replies.Err()) {
		t.Errorf("a call that the browser may have carried out was answered with %q, %v", replies.Text(), replies.Err())
	}
	<-ended
}

// connectedHost runs a host for a browser that answers nothing, and connects to it for work.
func connectedHost(t *testing.T, in io.Reader, browser io.Writer) (net.Conn, <-chan struct{}) {
	dir, err := os.MkdirTemp("", "cic") // that of the test is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = Run(install.Site{StateDir: dir, RuntimeDir: dir, Bridge: "chrome"}, extension.Origin, in, io.Discard)
	}()
	if err := frame.Write(browser, fmt.Appendf(nil, `{"build":%q,"stored":{"deviceId":"one"}}`, extension.Build())); err != nil {
		t.Fatal(err)
	}
	for retry := time.Tick(time.Millisecond); ; {
		conn, _, err := endpoint.In(dir).Connect(t.Context(), endpoint.Chrome("one"), endpoint.Hello{Purpose: endpoint.Work, Group: "cic"})
		if err == nil {
			t.Cleanup(func() { conn.Close() })
			_ = conn.SetDeadline(time.Now().Add(time.Minute))
			return conn, ended
		}
		select {
		case <-ended:
			t.Fatal("the host has ended: ", err)
		case <-retry:
		}
	}
}
