package link

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"cic/session/browser"
)

// Offers is what can be called beside the bridge's tools. It lasts as long as one connection.
type Offers struct {
	link        *Link
	catalog     Catalog
	page        PageTools
	readingPage bool
}

// Offers is never nil.
func (l *Link) Offers() *Offers { return &l.now.offers }

// Catalog is what a bridge offers beside tools, each entry as it was listed.
type Catalog struct{ Resources, Templates, Prompts []json.RawMessage }

type lister interface {
	List(ctx context.Context, method string) ([]json.RawMessage, error)
}

// Catalog is empty until it has been listed.
func (o *Offers) Catalog() Catalog { return o.catalog }

func (o *Offers) listCatalog() {
	l := o.link
	conn, lists := l.now.conn.(lister)
	if !lists {
		return
	}
	l.Spawn(func(ctx context.Context) func() {
		var faults []error
		list := func(method string) []json.RawMessage {
			entries, err := conn.List(ctx, method)
			if err != nil {
				faults = append(faults, fmt.Errorf("%s failed: %w", method, err))
			}
			return entries
		}
		catalog := Catalog{list("resources/list"), list("resources/templates/list"), list("prompts/list")}
		return func() {
			o.catalog = catalog
			l.Tell(Event{Kind: ToolsChanged})
			if faults != nil {
				l.Fail(errors.Join(faults...))
			}
		}
	})
}

// PageTools is what one tab's page declares.
type PageTools struct {
	Tab   browser.Tab
	Tools []browser.PageTool
	// Note says why some or all are missing.
	Note string
}

// PageTools is those of the current tab, as last read.
func (o *Offers) PageTools() PageTools {
	if o.page.Tab.ID != o.link.current {
		return PageTools{}
	}
	return o.page
}

// FollowPageTools reads the current tab's tools if they may have changed. A view that shows them calls it in Update.
func (o *Offers) FollowPageTools() {
	l := o.link
	c, tab := l.now, l.Current()
	moved := tab.ID != o.page.Tab.ID || tab.URL != o.page.Tab.URL
	due := moved || c.notices.Pending(browser.PageToolsChanged)
	if o.readingPage || !due || !l.CanRead() {
		return
	}
	c.notices.Clear(browser.PageToolsChanged)
	if tab.Blank() || tab.Internal() || c.browser.Lacks(browser.ReadPageTools) != "" {
		o.setPageTools(PageTools{Tab: tab})
		return
	}
	o.readingPage = true
	b := c.browser
	l.Spawn(func(ctx context.Context) func() {
		tools, note, _ := b.PageTools(ctx, tab.ID) // a read that fails is followed by another notice
		return func() {
			o.readingPage = false
			o.setPageTools(PageTools{tab, tools, note})
		}
	})
}

func (o *Offers) setPageTools(now PageTools) {
	o.page = now
	o.link.Tell(Event{Kind: ToolsChanged})
}
