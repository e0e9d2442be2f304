package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Browser is a connected browser profile.
type Browser struct {
	DeviceID    string `json:"deviceId"`
	Name        string `json:"name"`
	Platform    string `json:"osPlatform"`
	ConnectedAt int64  `json:"connectedAt"`
	Local       bool   `json:"isLocal"`
	InUse       bool   `json:"inUse"`
}

// Browsers are those that a caller can choose between.
type Browsers interface {
	List(context.Context) []Browser
	Select(ctx context.Context, deviceID string) error
}

func browserTools() []*tool {
	tools := []*tool{
		define("list_connected_browsers", reads, listBrowsers, "List the browser profiles that have cic's extension connected."),
		define("select_browser", adjusts, selectBrowser, "Send your calls to one of the connected browsers. Later clients of your group start there too."),
		define("switch_browser", adjusts, switchBrowser, "Select the next connected browser."),
	}
	for _, t := range tools {
		t.choosesBrowser = true
	}
	return tools
}

func listBrowsers(ctx context.Context, c *call, _ struct{}) error {
	return c.sayJSON(c.Browsers.List(ctx))
}

type selectArgs struct {
	DeviceID string `json:"deviceId" required:"true" doc:"From list_connected_browsers."`
}

func selectBrowser(ctx context.Context, c *call, a selectArgs) error {
	for _, browser := range c.Browsers.List(ctx) {
		if browser.DeviceID == a.DeviceID {
			return c.choose(ctx, browser)
		}
	}
	return fmt.Errorf("no connected browser has the deviceId %q", a.DeviceID)
}

func switchBrowser(ctx context.Context, c *call, _ struct{}) error {
	browsers := c.Browsers.List(ctx)
	current := slices.IndexFunc(browsers, func(b Browser) bool { return b.InUse })
	if len(browsers) == 0 || len(browsers) == 1 && current == 0 {
		return errors.New("no other browser is connected")
	}
	return c.choose(ctx, browsers[(current+1)%len(browsers)])
}

func (c *call) choose(ctx context.Context, browser Browser) error {
	err := c.Browsers.Select(ctx, browser.DeviceID)
	if err == nil {
		c.say("Connected to browser %q (%s).", browser.Name, browser.DeviceID)
	}
	return err
}
