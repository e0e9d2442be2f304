package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/widgets/overlay"
)

// downloads follows those of the group's tabs, whichever view is showing.
type downloads struct {
	env      view.Env
	all      []browser.Download
	known    bool
	reading  bool
	throttle throttle
}

func (d *downloads) update() {
	l := d.env.Link
	due := !d.reading && l.Notices().Pending(browser.DownloadsChanged)
	if !due || !l.CanPoll() || !d.throttle.allows(d.env.Loop) {
		return
	}
	d.reading = true
	b, notices := l.Browser(), l.Notices()
	l.Spawn(func(ctx context.Context) func() {
		notices.Clear(browser.DownloadsChanged)
		all, err := b.Downloads(ctx)
		return func() {
			d.reading = false
			d.throttle.spend(0)
			if err == nil {
				d.show(all)
			}
		}
	})
}

// show tells of each download that has ended since the last reading. At the first, only the newest can be news.
func (d *downloads) show(all []browser.Download) {
	status := d.env.Status
	for i, now := range all {
		at := slices.IndexFunc(d.all, func(old browser.Download) bool { return old.ID == now.ID })
		switch {
		case at >= 0 && d.all[at].State == now.State, !d.known && i < len(all)-1:
		case now.State == "complete":
			status.Succeed("Downloaded " + now.Path)
		case now.State == "interrupted":
			status.Warn("the download of " + now.Name + " has failed; start it again from the page")
		case strings.Contains(status.Text, "downloading"):
			status.Clear() // to make way for its progress
		}
	}
	d.all, d.known = all, true
}

// progress is a line about the newest download that is going on, or is empty.
func (d *downloads) progress() string {
	for _, download := range slices.Backward(d.all) {
		if download.State == "in_progress" {
			return "↓ " + download.Name + " " + amount(download) + " " + download.Path
		}
	}
	return ""
}

func amount(d browser.Download) string {
	switch {
	case d.State == "interrupted":
		return "failed"
	case d.State == "complete" || d.Total == 0:
		return size(d.Received)
	}
	const cells = 12
	done := int(min(cells, d.Received*cells/d.Total))
	return fmt.Sprintf("%s%s %d%% of %s", strings.Repeat("█", done), strings.Repeat("░", cells-done), d.Received*100/d.Total, size(d.Total))
}

func size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

// list offers the downloads, to copy the path of one.
func (d *downloads) list() {
	env := d.env
	b := env.Link.Browser()
	env.Link.Jobs().Do("Listing downloads", func(ctx context.Context) func() {
		all, err := b.Downloads(ctx)
		var items []overlay.Item
		for _, download := range slices.Backward(all) {
			items = append(items, overlay.Item{Label: cmp.Or(download.Path, download.Name), Key: amount(download), Run: func() { clip.Copy(env, download.Path, "the path") }})
		}
		return func() {
			switch {
			case err != nil:
				env.Link.Fail(err)
			case items == nil:
				env.Status.Inform("The group's tabs have downloaded nothing.")
			default:
				env.Overlays.Push(overlay.NewPicker("Downloads · Enter copies the path", items))
			}
		}
	})
}
