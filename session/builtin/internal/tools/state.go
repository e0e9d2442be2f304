package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/internal/mask"
	"cic/session/internal/privacy"
)

func stateTools() []*tool {
	return []*tool{
		define("read_storage", reads, readStorage, "List the cookies, local storage or session storage of the tab's own URL. Credentials are masked."),
		define("write_storage", acts, writeStorage, "Set or delete a cookie or a storage entry of the tab's own URL, or clear them all."),
		define("emulate", adjusts, emulate,
			"Make the tab pass for another device, place or network. Settings add up, and last until reset or until the tab leaves the group. It answers with those in force."),
	}
}

type inArea struct {
	onTab
	Area string `json:"area" required:"true" enum:"cookies local session" doc:"Where the values are."`
}

type readStorageArgs struct {
	inArea
	Name string `json:"name" doc:"Only the entry with this name."`
	revealing
}

func readStorage(ctx context.Context, c *call, a readStorageArgs) error {
	return answerJSON(ctx, c, func(ctx context.Context) ([]page.Item, error) {
		items, err := c.tab.Storage(ctx, a.Area)
		items = slices.DeleteFunc(items, func(item page.Item) bool { return a.Name != "" && item.Name != a.Name })
		for i, item := range items {
			// A site hides a cookie from its own scripts for a reason.
			items[i].Value = page.Clip(a.masker().Value(item.Name, privacy.From(ctx).Scrub(item.Value)), 100_000)
			if item.HTTPOnly && !a.Reveal {
				items[i].Value = mask.Masked
			}
		}
		return items, err
	})
}

type writeStorageArgs struct {
	inArea
	Action   string  `json:"action" required:"true" enum:"set delete clear" doc:"clear removes every entry of the area."`
	Name     string  `json:"name" doc:"For set and delete."`
	Value    string  `json:"value" doc:"For set."`
	Path     string  `json:"cookiePath" default:"\"/\"" doc:"The cookie's path."`
	MaxAge   float64 `json:"maxAge" range:"1 34560000" doc:"The cookie's life in seconds. Without it, the browser's session."`
	HTTPOnly bool    `json:"httpOnly" doc:"Hide the cookie from scripts."`
	Secure   bool    `json:"secure" doc:"Send the cookie only over HTTPS."`
	SameSite string  `json:"sameSite" enum:"Strict Lax None" doc:"The cookie's SameSite."`
}

func writeStorage(ctx context.Context, c *call, a writeStorageArgs) error {
	if a.Name == "" && a.Action != "clear" {
		return fmt.Errorf("%s needs a name", a.Action)
	}
	item := page.Item{Name: a.Name, Value: a.Value, Path: a.Path, HTTPOnly: a.HTTPOnly, Secure: a.Secure, SameSite: a.SameSite}
	if a.MaxAge > 0 {
		item.Expires = float64(time.Now().Unix()) + a.MaxAge
	}
	area := map[string]string{"cookies": "cookies", "local": "local storage", "session": "session storage"}[a.Area]
	return c.act(ctx, func(ctx context.Context) (string, error) {
		text := map[string]string{"set": fmt.Sprintf("Set %q in ", a.Name), "delete": fmt.Sprintf("Deleted %q from ", a.Name), "clear": "Cleared "}[a.Action]
		return text + area, c.tab.ChangeStorage(ctx, a.Area, a.Action, item)
	})
}

type emulateArgs struct {
	onTab
	Reset       bool     `json:"reset" doc:"Undo everything first."`
	Device      string   `json:"device" enum:"iphone android tablet laptop" doc:"A preset for the size, pixel ratio, touch and user agent."`
	Width       int      `json:"width" range:"50 10000" doc:"Of the viewport, in CSS pixels."`
	Height      int      `json:"height" range:"50 10000" doc:"Of the viewport, in CSS pixels."`
	PixelRatio  float64  `json:"pixelRatio" range:"0.5 5" doc:"Device pixels to a CSS pixel."`
	Mobile      *bool    `json:"mobile" doc:"A touch screen, and a phone's handling of the viewport."`
	UserAgent   string   `json:"userAgent" doc:"The User-Agent."`
	ColorScheme string   `json:"colorScheme" enum:"light dark" doc:"What prefers-color-scheme matches."`
	Locale      string   `json:"locale" doc:"Such as de-CH."`
	TimeZone    string   `json:"timeZone" doc:"Such as Asia/Tokyo."`
	Latitude    *float64 `json:"latitude" range:"-90 90" doc:"What the geolocation API reports, with longitude."`
	Longitude   *float64 `json:"longitude" range:"-180 180" doc:"See latitude."`
	Network     string   `json:"network" enum:"online offline slow-3g slow-4g fast-4g" doc:"The connection."`
	CPUSlowdown float64  `json:"cpuSlowdown" range:"1 20" doc:"Run the page this many times slower."`
}

func device(name string) page.Emulation {
	const safari = " like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	const android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
	return map[string]page.Emulation{
		"iphone":  {Width: 393, Height: 852, PixelRatio: 3, Mobile: true, UserAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0" + safari},
		"android": {Width: 412, Height: 915, PixelRatio: 2.625, Mobile: true, UserAgent: android},
		"tablet":  {Width: 820, Height: 1180, PixelRatio: 2, Mobile: true, UserAgent: "Mozilla/5.0 (iPad; CPU OS 18_0" + safari},
		"laptop":  {Width: 1440, Height: 900, PixelRatio: 2},
	}[name]
}

func (a emulateArgs) over(old page.Emulation) page.Emulation {
	if a.Reset {
		old = page.Emulation{}
	}
	display := old
	if a.Device != "" {
		display = device(a.Device)
	}
	if a.Latitude != nil {
		old.Position = &page.Position{Latitude: *a.Latitude, Longitude: *a.Longitude}
	}
	return page.Emulation{
		Width: cmp.Or(a.Width, display.Width), Height: cmp.Or(a.Height, display.Height), PixelRatio: cmp.Or(a.PixelRatio, display.PixelRatio),
		Mobile: *cmp.Or(a.Mobile, &display.Mobile), UserAgent: cmp.Or(a.UserAgent, display.UserAgent),
		ColorScheme: cmp.Or(a.ColorScheme, old.ColorScheme), Locale: cmp.Or(a.Locale, old.Locale), TimeZone: cmp.Or(a.TimeZone, old.TimeZone),
		Position: old.Position, Network: cmp.Or(a.Network, old.Network), CPUSlowdown: cmp.Or(a.CPUSlowdown, old.CPUSlowdown),
	}
}

func emulate(ctx context.Context, c *call, a emulateArgs) error {
	if (a.Latitude == nil) != (a.Longitude == nil) {
		return errors.New("a position needs both latitude and longitude")
	}
	return answerJSON(ctx, c, func(ctx context.Context) (page.Emulation, error) {
		wanted := a.over(c.tab.Emulation())
		return wanted, c.tab.Emulate(ctx, wanted)
	})
}
