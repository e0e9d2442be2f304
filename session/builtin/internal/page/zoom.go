package page

import (
	"context"
	"math"
	"slices"
	"time"
)

// Zoom draws the page larger, as the browser's own zoom would. It is an emulation, so unlike that it holds for this tab
// alone, and the browser ends it if the host goes. It is called outside Do.
func (t *Tab) Zoom(ctx context.Context, factor float64) error {
	if peek(t.conn, func() bool { return t.Pictures.film.zoom == factor }) {
		return nil
	}
	return t.Do(ctx, func(ctx context.Context) error {
		t.Unzoom()
		view, err := t.Frames.View(ctx)
		if err != nil {
			return err
		}
		t.update(func() { t.Pictures.film.zoom, t.Pictures.film.unzoomed = factor, t.emulation.metrics() })
		err = t.apply(ctx, setting{"screen", "Emulation.setDeviceMetricsOverride", object{
			"width": int(math.Round(view.Width / factor)), "height": int(math.Round(view.Height / factor)),
			"deviceScaleFactor": view.PixelRatio * factor, "mobile": t.emulation.Mobile,
		}})
		if err != nil {
			return err
		}
		t.update(func() { t.Pictures.film.measured = time.Time{} })
		return t.Frames.askTop(ctx, nil, "afterPaint")
	})
}

// Unzoom does not wait for the tab's turn, so that neither a dialog nor a long action keeps the page as it is.
func (t *Tab) Unzoom() {
	t.update(func() {
		if t.Pictures.film.zoom == 0 {
			return
		}
		t.Pictures.film.zoom, t.Pictures.film.measured = 0, time.Time{}
		t.settings = append(slices.DeleteFunc(t.settings, func(old setting) bool { return old.key == t.Pictures.film.unzoomed.key }), t.Pictures.film.unzoomed)
		if t.attached {
			t.send("", t.Pictures.film.unzoomed.method, t.Pictures.film.unzoomed.params)
		}
	})
}
