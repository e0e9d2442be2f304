package host

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/tools"
)

const maxRelayedReply = 512 << 20

// relay carries a client's calls to the host of the browser that it has selected.
type relay struct {
	conn       net.Conn
	deviceID   string
	subscribed atomic.Bool
}

// List names the browsers that the client could select. The private browser stands alone.
func (c *client) List(ctx context.Context) []tools.Browser {
	hosts := []endpoint.Welcome{c.host.welcome}
	if !c.host.private {
		hosts = c.host.dir.Describe(ctx, c.host.dir.Chromes()...)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	current := c.host.welcome.DeviceID
	if c.elsewhere != nil {
		current = c.elsewhere.deviceID
	}
	platform := strings.NewReplacer("darwin", "macOS", "linux", "Linux", "windows", "Windows").Replace(runtime.GOOS)
	browsers := []tools.Browser{}
	for _, h := range hosts {
		browsers = append(browsers, tools.Browser{
			DeviceID: h.DeviceID, Name: h.Product, Platform: platform, ConnectedAt: h.ConnectedAt,
			Local: true, InUse: h.DeviceID == current && !c.undecided,
		})
	}
	return browsers
}

// Select sends the client's calls, and those of its group's later clients, to a browser from List.
func (c *client) Select(ctx context.Context, deviceID string) error {
	if c.host.private {
		return nil
	}
	if err := c.host.dir.Choose(c.peer.Group, deviceID); err != nil {
		return err
	}
	if deviceID == c.host.welcome.DeviceID {
		c.use(nil)
		return nil
	}
	hello := endpoint.Hello{Purpose: endpoint.Work, Group: c.peer.Group, Client: c.id, Name: c.peer.Name, Owner: c.peer.Owner, Cockpit: c.peer.Cockpit}
	conn, _, err := c.host.dir.Connect(ctx, endpoint.Chrome(deviceID), hello)
	if err != nil {
		return fmt.Errorf("cannot reach browser %s: %w", deviceID, err)
	}
	r := &relay{conn: conn, deviceID: deviceID}
	c.use(r)
	go c.passReplies(r)
	return nil
}

func (c *client) use(r *relay) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.elsewhere != nil {
		c.elsewhere.conn.Close()
	}
	c.subscriber.Reset(c.elsewhere != nil && c.elsewhere.subscribed.Load())
	c.elsewhere, c.undecided = r, false
}

func (c *client) passReplies(r *relay) {
	for replies := lines(r.conn, maxRelayedReply); replies.Scan(); {
		_, _ = c.conn.Write(slices.Concat(replies.Bytes(), []byte("\n"))) // a client that has gone is noticed by the reader
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.elsewhere == r {
		c.conn.Close() // its browser has gone, and no other may stand in
	}
}

// relayed passes a request on to the selected browser, if that is another host's.
func (c *client) relayed(line []byte) bool {
	c.mu.Lock()
	target := c.elsewhere
	c.mu.Unlock()
	if target == nil {
		return false
	}
	var request struct {
		Method string
		Params struct{ Name string }
	}
	if json.Unmarshal(line, &request) != nil || request.Method == "tools/call" && tools.ChoosesBrowser(request.Params.Name) {
		return false
	}
	if request.Method == "cic/subscribe" {
		target.subscribed.Store(true)
	}
	_, _ = target.conn.Write(slices.Concat(line, []byte("\n"))) // passReplies notices a host that has gone
	return true
}
