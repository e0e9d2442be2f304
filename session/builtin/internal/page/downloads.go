package page

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"cic/session/browser"
	"cic/session/internal/privacy"
)

const (
	maxDownloads = 200
	// downloadSlack is how far apart the page's word of a download and the browser's own record of it may be.
	downloadSlack = 30 * time.Second
)

// expectedDownload is a page's word that it downloads a URL. The browser's list of downloads names no tab, so only
// those that a tab of ours has spoken of are ever shown.
type expectedDownload struct {
	group, url string
	tab        int
	at         time.Time
	// name is empty for a window that was opened, which may turn out to be a download.
	name string
	// id is the browser's, once the download has been found in its list.
	id int
	// told is set once a reply has given the path.
	told bool
}

type downloads struct {
	mu  sync.Mutex
	all []*expectedDownload
}

// urlKey is as much of a URL as the browser keeps everywhere.
func urlKey(url string) string { return url[:min(len(url), 1000)] }

// expectDownload is called with the tab's state locked.
func (t *Tab) expectDownload(url, name string) {
	d := &t.pool.downloads
	d.mu.Lock()
	d.all = append(withRoom(d.all, maxDownloads), &expectedDownload{group: *t.groupTitle.Load(), url: urlKey(url), tab: t.id, at: time.Now(), name: name})
	d.mu.Unlock()
	if name != "" {
		t.announce(DownloadsChanged)
	}
}

// expected lists some of the downloads. It forgets the windows that have turned out to be none.
func (d *downloads) expected(wanted func(*expectedDownload) bool) []*expectedDownload {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.all = slices.DeleteFunc(d.all, func(e *expectedDownload) bool {
		return e.name == "" && e.id == 0 && time.Since(e.at) > 10*downloadSlack
	})
	return slices.DeleteFunc(slices.Clone(d.all), func(e *expectedDownload) bool { return !wanted(e) })
}

func (p *Pool) downloadChanged() {
	for _, e := range p.downloads.expected(func(*expectedDownload) bool { return true }) {
		p.onChange(e.group, e.tab, DownloadsChanged)
	}
}

// Downloads lists those of a group's tabs, oldest first.
func (p *Pool) Downloads(ctx context.Context, group string) ([]browser.Download, error) {
	return p.lookUp(ctx, p.downloads.expected(func(e *expectedDownload) bool { return e.group == group && !privacy.From(ctx).Hides(e.url) }))
}

// downloadItem is a chrome.downloads.DownloadItem.
type downloadItem struct {
	ID                             int
	URL, FinalURL, Filename, State string
	BytesReceived, TotalBytes      int64
	StartTime                      time.Time
}

func (p *Pool) lookUp(ctx context.Context, expected []*expectedDownload) ([]browser.Download, error) {
	found := []browser.Download{}
	if len(expected) == 0 {
		return found, nil
	}
	var items []downloadItem
	query := object{"startedAfter": expected[0].at.Add(-downloadSlack).UTC().Format(time.RFC3339), "orderBy": []string{"startTime"}}
	if err := p.link.Call(ctx, &items, "downloads.search", query); err != nil {
		return nil, err
	}
	d := &p.downloads
	d.mu.Lock()
	defer d.mu.Unlock()
	d.match(items)
	for _, e := range expected {
		if i := slices.IndexFunc(items, func(item downloadItem) bool { return item.ID == e.id }); i >= 0 {
			item, name := items[i], e.name
			if item.Filename != "" {
				name = filepath.Base(item.Filename)
			}
			found = append(found, browser.Download{
				ID: int64(item.ID), Tab: int64(e.tab), Name: name, Path: item.Filename, State: item.State,
				Received: item.BytesReceived, Total: max(0, item.TotalBytes),
			})
		}
	}
	return found, nil
}

// match gives each expected download the item with its URL that began nearest to it, and that no other has.
func (d *downloads) match(items []downloadItem) {
	for _, e := range d.all {
		if e.id != 0 {
			continue
		}
		nearest := downloadSlack
		for _, item := range items {
			gap := item.StartTime.Sub(e.at).Abs()
			taken := slices.ContainsFunc(d.all, func(other *expectedDownload) bool { return other.id == item.ID })
			sameURL := urlKey(item.URL) == e.url || urlKey(item.FinalURL) == e.url
			if gap < nearest && !taken && sameURL {
				e.id, nearest = item.ID, gap
			}
		}
	}
}

// NewDownloads returns the tab's downloads that have a path and have not been returned before. With patient set, it
// gives the newest a moment to finish. It may be called at any time.
func (t *Tab) NewDownloads(ctx context.Context, patient bool) (fresh []browser.Download) {
	d := &t.pool.downloads
	untold := d.expected(func(e *expectedDownload) bool { return e.tab == t.id && !e.told && !privacy.From(ctx).Hides(e.url) })
	_, _ = poll(ctx, requestLimit, func() (done bool, err error) { // without a list there is nothing to add to the reply
		fresh, err = t.pool.lookUp(ctx, untold)
		return !patient || len(fresh) > 0 && fresh[len(fresh)-1].State != "in_progress", err
	})
	fresh = slices.DeleteFunc(fresh, func(download browser.Download) bool { return download.Path == "" && download.State == "in_progress" })
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, e := range untold {
		e.told = slices.ContainsFunc(fresh, func(download browser.Download) bool { return download.ID == int64(e.id) })
	}
	return fresh
}
