// Package supervisor runs the private browser. A browser exits when its DevTools pipe closes, so a process of its own
// holds that pipe between commands.
package supervisor

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/install"
	"cic/session/internal/sockets"
)

// Command is the first argument of cic when it is started as the supervisor. The Spec follows, as JSON.
const Command = "__keep-browser"

// Requests to a supervisor, one a connection.
const (
	// Hold keeps the browser from idling out for as long as the connection lasts.
	Hold = "hold"
	// Reload loads the extension afresh, which starts a new host.
	Reload = "reload"
	// Revive is Reload if no host answers, and the last load has brought one up, or had the time to.
	Revive = "revive"
	// Stop closes the browser. The connection ends when it has exited.
	Stop = "stop"
	// DevTools makes the connection the browser's DevTools pipe, if the Status names a Session.
	DevTools = "devtools"
	// Ask only wants the Status.
	Ask = "ask"
)

const loadPatience = 20 * time.Second

// Spec says what to run.
type Spec struct {
	Site     install.Site
	Browser  string
	Headless bool
	// Idle is how long a headless browser runs without a client.
	Idle time.Duration
	// NoPipe leaves the host only the extension, as in a user's own browser.
	NoPipe bool
}

// UserDataDir holds the private profile.
func UserDataDir(site install.Site) string { return site.Path("profile") }

// Status describes the running browser.
type Status struct {
	PID        int
	Executable string
	Headless   bool
	// Session is the DevTools session of the browser that ends with this connection.
	Session string `json:",omitempty"`
}

// Request sends one request to the running supervisor. The caller closes the connection.
func Request(dir endpoint.Dir, request string) (net.Conn, Status, error) {
	var status Status
	conn, err := dir.Dial(endpoint.Supervisor)
	if err != nil {
		return nil, status, err
	}
	_ = conn.SetDeadline(time.Now().Add(2 * closeLimit))
	_, err = fmt.Fprintln(conn, request)
	if err == nil {
		err = json.NewDecoder(conn).Decode(&status)
	}
	if err != nil {
		conn.Close()
		return nil, status, err
	}
	return conn, status, nil
}

type supervisor struct {
	spec    Spec
	browser *browser
	stop    context.CancelFunc

	mu     sync.Mutex
	holds  int
	idle   *time.Timer
	loaded time.Time
}

// Run keeps the browser until it exits, is stopped or idles out. It returns at once if another supervisor runs.
func Run(spec Spec) error {
	dir := endpoint.In(spec.Site.RuntimeDir)
	lock := flock.New(dir.Lock(endpoint.Supervisor))
	if mine, err := lock.TryLock(); !mine {
		return err
	}
	defer lock.Close()
	defer dir.Tidy()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	err := errors.Join(dir.Prepare(), spec.Site.Write(), spec.Site.Register(install.OnProfile(spec.Browser, UserDataDir(spec.Site))))
	if err != nil {
		return err
	}
	listener, err := dir.Listen(endpoint.Supervisor)
	if err != nil {
		return err
	}
	defer listener.Close()
	b, err := launch(spec)
	if err != nil {
		return err
	}
	defer b.close()

	k := &supervisor{spec: spec, browser: b, stop: stop, idle: time.AfterFunc(spec.Idle, stop)}
	k.hold(0)
	k.load(0)
	go sockets.AcceptAll(listener, func(conn net.Conn) { go k.serve(conn) })
	select {
	case <-ctx.Done():
		if conn, _, err := dir.Connect(context.Background(), endpoint.Private, endpoint.Hello{Purpose: endpoint.Ungroup}); err == nil {
			conn.Close()
		}
		return nil
	case err := <-b.failed:
		return err
	}
}

func (k *supervisor) serve(conn net.Conn) {
	defer conn.Close()
	request, _ := bufio.NewReader(conn).ReadString('\n') // half a request matches nothing below
	request = strings.TrimSpace(request)
	answer := func(session string) {
		_ = json.NewEncoder(conn).Encode(Status{k.browser.cmd.Process.Pid, k.spec.Browser, k.spec.Headless, session})
	}
	if request == DevTools && !k.spec.NoPipe {
		k.browser.pipe.share(conn, answer)
		return
	}
	answer("")
	switch request {
	case Hold:
		k.sawHost()
		k.hold(+1)
		defer k.hold(-1)
	case Reload:
		k.load(0)
	case Revive:
		if !endpoint.In(k.spec.Site.RuntimeDir).Answers(endpoint.Private) {
			k.load(loadPatience)
		}
	case Stop:
		k.stop()
	}
	_, _ = io.Copy(io.Discard, conn)
}

// load loads the extension, unless that was last done within the pause.
func (k *supervisor) load(pause time.Duration) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.loaded) >= pause {
		k.loaded = time.Now()
		k.browser.loadExtension()
	}
}

// sawHost notes that the last load has worked, so that a worker that dies soon after is not taken for a slow one.
func (k *supervisor) sawHost() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.loaded = time.Time{}
}

func (k *supervisor) hold(change int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.holds += change
	if k.holds == 0 && k.spec.Headless {
		k.idle.Reset(k.spec.Idle)
	} else {
		k.idle.Stop()
	}
}
