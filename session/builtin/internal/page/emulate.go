package page

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"cic/session/builtin/internal/chrome"
)

//go:embed position.js
var positionScript string

// Emulation is how a tab differs from the real browser. The zero value is the real one.
type Emulation struct {
	Width       int       `json:"width,omitempty"`
	Height      int       `json:"height,omitempty"`
	PixelRatio  float64   `json:"pixelRatio,omitempty"`
	Mobile      bool      `json:"mobile,omitempty"`
	UserAgent   string    `json:"userAgent,omitempty"`
	ColorScheme string    `json:"colorScheme,omitempty"`
	Locale      string    `json:"locale,omitempty"`
	TimeZone    string    `json:"timeZone,omitempty"`
	Position    *Position `json:"position,omitempty"`
	// Network is "offline", or a key of the throttling presets.
	Network     string  `json:"network,omitempty"`
	CPUSlowdown float64 `json:"cpuSlowdown,omitempty"`
}

// Position is a place on Earth.
type Position struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

func (e Emulation) metrics() setting {
	sized := e.Width != 0 || e.Height != 0
	if !sized && e.PixelRatio == 0 && !e.Mobile {
		return setting{"screen", "Emulation.clearDeviceMetricsOverride", nil}
	}
	return setting{"screen", "Emulation.setDeviceMetricsOverride", object{"width": e.Width, "height": e.Height, "deviceScaleFactor": e.PixelRatio, "mobile": e.Mobile}}
}

func (e Emulation) settings(realAgent string) []setting {
	line := map[string]struct {
		latency  time.Duration
		kbitsSec int
	}{"slow-3g": {2 * time.Second, 400}, "slow-4g": {560 * time.Millisecond, 1440}, "fast-4g": {165 * time.Millisecond, 8100}}[e.Network]
	throughput := cmp.Or(line.kbitsSec*1000/8, -1)
	agent := object{"userAgent": e.UserAgent}
	if e.Locale != "" {
		agent = object{"userAgent": cmp.Or(e.UserAgent, realAgent), "acceptLanguage": e.Locale}
	}
	return []setting{
		// The browser checks a time zone only when it has none.
		{"no zone", "Emulation.setTimezoneOverride", object{"timezoneId": ""}},
		{"zone", "Emulation.setTimezoneOverride", object{"timezoneId": e.TimeZone}},
		{"locale", "Emulation.setLocaleOverride", object{"locale": e.Locale}},
		e.metrics(),
		{"touch", "Emulation.setTouchEmulationEnabled", object{"enabled": e.Mobile}},
		{"agent", "Emulation.setUserAgentOverride", agent},
		{"scheme", "Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": e.ColorScheme}}}},
		{"line", "Network.emulateNetworkConditions", object{
			"offline": e.Network == "offline", "latency": line.latency.Milliseconds(), "downloadThroughput": throughput, "uploadThroughput": throughput,
		}},
		{"cpu", "Emulation.setCPUThrottlingRate", object{"rate": max(1, e.CPUSlowdown)}},
	}
}

// Emulation returns what is being emulated.
func (t *Tab) Emulation() Emulation { return t.emulation }

// Emulate replaces the emulation, for the tab's later pages too. If the browser refuses, the old one stays.
func (t *Tab) Emulate(ctx context.Context, e Emulation) error {
	t.Unzoom() // a film zooms again, from the new size
	if err := t.apply(ctx, e.settings(t.pool.userAgent)...); err != nil {
		_ = t.apply(ctx, t.emulation.settings(t.pool.userAgent)...) // the first error is the one to tell
		return err
	}
	moved := e.Position != t.emulation.Position
	t.emulation = e
	if moved {
		// The page keeps every script that it is given. The last one runs last, and wins.
		place, _ := json.Marshal(e.Position)
		script := object{"source": fmt.Sprintf("(() => {\n%semulatePosition(%s) })()", positionScript, place), "runImmediately": true}
		if err := t.apply(ctx, setting{"position", "Page.addScriptToEvaluateOnNewDocument", script}); err != nil {
			return err
		}
	}
	return t.Frames.askTop(ctx, nil, "afterPaint")
}

// Fit gives the tab the size of its window's front tab. The browser would wait until it is shown.
func (t *Tab) Fit(ctx context.Context, front chrome.Tab) error {
	t.Unzoom()
	if front.ID != t.id && t.emulation.Width == 0 {
		t.send("", "Emulation.setVisibleSize", object{"width": front.Width, "height": front.Height})
	}
	return t.Frames.askTop(ctx, nil, "afterPaint")
}
