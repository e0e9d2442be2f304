// Package host is cic as the extension's native host: it listens on a socket and serves the tools there as MCP.
package host

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"cic/session/builtin/internal/chrome"
	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/extension"
	"cic/session/builtin/internal/install"
	"cic/session/builtin/internal/supervisor"
	"cic/session/builtin/internal/tools"
	"cic/session/internal/sockets"
)

const (
	maxRequest    = 32 << 20
	handoverLimit = 10 * time.Second
	holdLinger    = 500 * time.Millisecond
)

// Version is that of the running cic.
func Version() endpoint.Version {
	offered := fmt.Append(tools.List(), tools.Abilities())
	return endpoint.Version{Build: fmt.Sprintf("%s-%08x", extension.Build(), crc32.ChecksumIEEE(offered)), Installed: endpoint.Installed()}
}

type host struct {
	link    *chrome.Link
	dir     endpoint.Dir
	private bool
	version endpoint.Version
	welcome endpoint.Welcome
	runner  *tools.Runner
	retire  func()
	replies replies

	mu      sync.Mutex
	clients int

	holding sync.Mutex
	holders int
	hold    net.Conn
}

// Run serves clients until the browser closes the port. The browser names the extension that asked for the host.
func Run(site install.Site, origin string, in io.Reader, out io.Writer) error {
	if origin != extension.Origin {
		return fmt.Errorf("cic serves only its own extension, not %q", origin)
	}
	link, hello, err := chrome.Open(in, out)
	if err != nil {
		return fmt.Errorf("the extension sent no hello: %w", err)
	}
	if hello.Build != extension.Build() {
		return upgradeExtension(site, link)
	}
	if site.Bridge == "private" {
		defer usePipe(site, link)()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	h := &host{
		link: link, dir: endpoint.In(site.RuntimeDir), private: site.Bridge == "private", version: Version(), retire: stop,
		welcome: endpoint.Welcome{DeviceID: hello.Stored.DeviceID, Product: hello.Product(), ConnectedAt: time.Now().UnixMilli(), PID: os.Getpid()},
		runner:  tools.NewRunner(link, hello, site.StateDir),
	}
	defer h.runner.Close()
	ended := make(chan error, 1)
	go func() { ended <- link.Run(h.runner.Handle) }()

	unlisten, err := h.listen(ctx)
	if err != nil {
		return err
	}
	defer unlisten()
	_ = site.NoteConnected() // it only words an offer
	go h.runner.Start(ctx)
	select {
	case <-ctx.Done():
		return nil
	case err := <-ended:
		return err
	}
}

// usePipe gives the link the private browser's DevTools pipe. If that is not to be had, the extension does the same work.
func usePipe(site install.Site, link *chrome.Link) (release func()) {
	conn, status, err := supervisor.Request(endpoint.In(site.RuntimeDir), supervisor.DevTools)
	if err != nil {
		return func() {}
	}
	if status.Session != "" && conn.SetDeadline(time.Time{}) == nil {
		link.UsePipe(conn, status.Session)
	}
	return func() { conn.Close() }
}

// upgradeExtension replaces an extension of another version. The new one starts a new host.
func upgradeExtension(site install.Site, link *chrome.Link) error {
	if err := site.Write(); err != nil {
		return err
	}
	if site.Bridge != "private" {
		link.Send("runtime.reload")
	} else if conn, _, err := supervisor.Request(endpoint.In(site.RuntimeDir), supervisor.Reload); err == nil {
		conn.Close() // outside developer mode, an extension that reloads itself is turned off
	}
	return link.Run(func(chrome.Event) {})
}

func (h *host) listen(ctx context.Context) (stop func(), err error) {
	name := endpoint.Private
	if !h.private {
		name = endpoint.Chrome(h.welcome.DeviceID)
	}
	if strings.ContainsAny(name, `/\.`) {
		return nil, fmt.Errorf("%q cannot name a socket", name)
	}
	if err := h.dir.Prepare(); err != nil {
		return nil, err
	}
	// The host before this one may still be on its way out.
	lock := flock.New(h.dir.Lock(name))
	patience, cancel := context.WithTimeout(ctx, handoverLimit)
	defer cancel()
	if _, err := lock.TryLockContext(patience, 10*time.Millisecond); err != nil {
		return nil, fmt.Errorf("another host holds %s: %w", lock.Path(), err)
	}
	listener, err := h.dir.Listen(name)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	go sockets.AcceptAll(listener, func(conn net.Conn) { go h.admit(ctx, conn) })
	return func() {
		listener.Close()
		lock.Close()
	}, nil
}

func lines(conn net.Conn, limit int) *bufio.Scanner {
	scanner := bufio.NewScanner(conn)
	scanner.Buffer(nil, limit)
	return scanner
}

func (h *host) admit(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	requests := lines(conn, maxRequest)
	var hello endpoint.Hello
	if !requests.Scan() || json.Unmarshal(requests.Bytes(), &hello) != nil {
		return
	}
	if ctx.Err() != nil || h.link.Ended() { // the client tries again, and reaches the next host
		return
	}
	if hello.Purpose == endpoint.Ungroup {
		h.runner.Ungroup(ctx)
	}
	welcome := h.welcome
	welcome.Clients = h.count(0)
	welcome.Outdated = h.outdated(hello.Version, welcome.Clients)
	working := hello.Purpose == endpoint.Work && !welcome.Outdated
	if working {
		h.count(+1)
		defer h.count(-1)
	}
	// By the time a retiring host is asked again, it may be the successor that answers.
	if hello.Purpose == endpoint.Retire && (welcome.Outdated || hello.Version == endpoint.Version{}) {
		defer h.retire()
	}
	if json.NewEncoder(conn).Encode(welcome) != nil || !working && hello.Purpose != endpoint.Visit {
		return
	}
	if h.private && working {
		defer h.holdBrowser()()
	}
	newClient(h, conn, hello).serve(ctx, requests)
}

// holdBrowser keeps the private browser from closing as idle, until release is called. One hold serves all clients, and
// lingers, so that a script's commands do not each wake the supervisor.
func (h *host) holdBrowser() (release func()) {
	h.holding.Lock()
	defer h.holding.Unlock()
	if h.holders == 0 {
		h.hold, _, _ = supervisor.Request(h.dir, supervisor.Hold) // without a supervisor, nothing closes the browser
	}
	h.holders++
	return func() {
		time.AfterFunc(holdLinger, func() {
			h.holding.Lock()
			defer h.holding.Unlock()
			h.holders--
			if h.holders == 0 && h.hold != nil {
				h.hold.Close()
			}
		})
	}
}

// outdated reports whether to make way for a newer cic. One with the same tools can wait until nobody is connected.
func (h *host) outdated(client endpoint.Version, clients int) bool {
	replaced := endpoint.Installed() != h.version.Installed
	return client.Installed > h.version.Installed && (client.Build != h.version.Build || replaced && clients == 0)
}

func (h *host) count(change int) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clients += change
	return h.clients
}
