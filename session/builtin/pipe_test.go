//go:build unix

package builtin

import (
	"strings"
	"syscall"
	"testing"

	"cic/session/builtin/internal/endpoint"
	"cic/session/builtin/internal/supervisor"
)

// The other tests of this package go through the extension, as in a user's browser, unless CIC_TEST_PIPE is set.
func TestThePipeGoesNoFurtherThanTheExtension(t *testing.T) {
	t.Parallel()
	cfg, s := ownBrowser(t), serve(t, map[string]string{"/": "<button>Home</button>"})
	c := connect(t, DialPrivate, cfg)
	tab := c.newTab(s.url)

	second, status, err := supervisor.Request(cfg.dir(), supervisor.DevTools)
	check(t, err)
	second.Close()
	if status.Session != "" {
		t.Error("the pipe was lent to a second process, or the host does not hold it")
	}

	c.fails("navigate", args{"url": untrustedSite(t)}, "ERR_CERT")
	c.fails("javascript_tool", args{"text": "document.querySelector('#proceed-link').click()"}, "only a person can pass")
	c.fails("computer", args{"action": "type", "text": "thisisunsafe"}, "only a person can pass")

	// The page itself goes back to one of the browser's own, while scripts keep coming.
	c.do("navigate", args{"url": "chrome://version"})
	c.do("navigate", args{"url": s.url})
	c.js("setTimeout(() => history.go(-2), 50)") // leaving it took a blank page
	eventually(t, "the tab is refused", func() bool {
		reply := c.try("javascript_tool", args{"text": "location.protocol + ' is reached'"})
		c.lacks(reply.text(), "chrome: is reached")
		return reply.IsError && strings.Contains(reply.text(), "chrome://")
	})

	// What a host has set up in a tab ends with it.
	c.do("navigate", args{"url": s.url})
	c.do("emulate", args{"width": 333, "height": 444})
	c.is("innerWidth", "333")
	check(t, syscall.Kill(hostOf(t, cfg, endpoint.Private), syscall.SIGKILL))
	c.awaitHangUp()
	c = connect(t, DialPrivate, cfg)
	c.tab = tab
	eventually(t, "the page has its own width", func() bool { return c.js("innerWidth") != "333" })
	c.click("Home")
}
