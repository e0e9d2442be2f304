package table

import (
	"context"
	"fmt"
	"strings"
	"time"

	"cic/session/browser/dom"
)

// Page is one reading of a tab.
type Page struct {
	Root *dom.Node
	// Viewport is the part that the window shows, and Size is the whole.
	Viewport, Size dom.Rect
	Loading        bool
}

// Tab is what following a list takes.
type Tab interface {
	Read(context.Context) (Page, error)
	Click(ctx context.Context, ref string) error
	// Scroll goes down by most of a viewport, or to the start, in the element or, without a ref, in the page.
	Scroll(ctx context.Context, ref, to string) error
}

const (
	// patience is how long more rows may take to come, once the page has nothing more to load.
	patience = 3 * time.Second
	// longestLoad is the same for a page that is still loading.
	longestLoad = 30 * time.Second
	lookStep    = 100 * time.Millisecond
)

// Collection gathers the rows of a list over its pages.
type Collection struct {
	// Pages counts the readings that brought rows. Repeats counts the rows that a later page had again, and Equals those
	// that were kept since nothing shows them to be the same.
	Pages, Repeats, Equals int

	tab     Tab
	page    Page
	list    *List
	records []record
	history *history
	// clicked says that the last step was no scroll.
	clicked bool
}

// Collect begins with a list of a page.
func Collect(tab Tab, page Page, list *List) *Collection {
	return &Collection{Pages: 1, tab: tab, page: page, list: list, records: list.records()}
}

// Len is the number of rows so far.
func (c *Collection) Len() int { return len(c.records) }

// Table makes rows and columns of all that has been gathered.
func (c *Collection) Table() Table { return tableOf(c.records) }

// remember is put off until a second page is wanted, since most lists are read for one.
func (c *Collection) remember() {
	if c.history == nil {
		c.history = newHistory(readingOf(c.list))
	}
}

func (c *Collection) take() (known int) {
	now := readingOf(c.list)
	fresh := c.history.unseen(now, c.clicked)
	for _, row := range fresh {
		if c.clicked && c.history.seen[row.identity()] > 0 {
			c.Equals++
		}
	}
	c.history.add(now, fresh)
	c.records, c.Pages = append(c.records, fresh...), c.Pages+1
	return len(now.records) - len(fresh)
}

// Next gathers one more page. If there is none, it says why. A control is never clicked twice for the same rows.
func (c *Collection) Next(ctx context.Context) (end string, err error) {
	c.remember()
	c.clicked = false
	control, adds := c.list.Onward()
	if control == nil || c.hasUndrawnRows() {
		if found, err := c.scrollForMore(ctx); found || err != nil {
			return "", err
		}
		if control, adds = c.list.Onward(); control == nil {
			return "there is no next page, and scrolling brings no more rows", nil
		}
	}
	before := c.Len()
	c.clicked = true
	if err := c.tab.Click(ctx, control.Ref); err != nil {
		return "", err
	}
	found, err := c.await(ctx, patience)
	if !found {
		return fmt.Sprintf("%q brought no new rows", control.Name), err
	}
	if known := c.take(); !adds && known < before {
		c.Repeats += known
	}
	return "", nil
}

// await reads until the list has new rows and has stopped changing, or the time is up.
func (c *Collection) await(ctx context.Context, limit time.Duration) (found bool, err error) {
	began, last := time.Now(), ""
	for {
		page, err := c.tab.Read(ctx)
		if err != nil {
			return false, err
		}
		var rows strings.Builder
		isDoubtful := false
		if list := c.list.Again(page.Root); list != nil {
			c.page, c.list = page, list
			now := readingOf(list)
			isDoubtful = c.clicked && c.history.mayBeLastPage(now)
			for _, r := range c.history.unseen(now, c.clicked) {
				rows.WriteString(r.identity())
			}
		}
		unchanged := rows.Len() > 0 && rows.String() == last
		isSteady := unchanged && !page.Loading && !isDoubtful
		isLate := time.Since(began) >= limit && !page.Loading || time.Since(began) >= longestLoad
		if isSteady || isLate {
			return rows.Len() > 0, nil
		}
		last = rows.String()
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-time.After(lookStep):
		}
	}
}

// window is what the rows scroll in: its ref, the part of the page that it shows, and how far it is from its end.
func (c *Collection) window() (ref string, box dom.Rect, left int) {
	if s := c.list.scroller(); s != nil {
		return s.Ref, s.Box, s.Content.H - s.Content.Y - s.Box.H
	}
	view := c.page.Viewport
	return "", view, c.page.Size.H - view.Y - view.H
}

// hasUndrawnRows reports whether the list's own box has room for more rows than it draws, as a virtual one does.
func (c *Collection) hasUndrawnRows() bool {
	ref, box, left := c.window()
	last := c.list.last()
	return ref != "" && box.Y+box.H+left-(last.Y+last.H) > max(nearness, 2*last.H)
}

// scrollForMore never goes past a row that has not been read: a virtual list forgets those that are out of sight.
func (c *Collection) scrollForMore(ctx context.Context) (found bool, err error) {
	const mostViewports = 1000
	for range mostViewports {
		ref, box, left := c.window()
		if box.H == 0 { // the bridge tells no geometry
			return false, nil
		}
		last := c.list.last()
		below := last.Y + last.H - (box.Y + box.H)
		viewports := max(1, below/box.H)
		for range viewports {
			if err := c.tab.Scroll(ctx, ref, "down"); err != nil {
				return false, err
			}
		}
		wait := patience
		if moved := viewports * box.H * 9 / 10; left > moved && below > moved-box.H/4 { // what follows the rows is not in sight yet
			wait = 0
		}
		if found, err = c.await(ctx, wait); found {
			c.take()
		}
		_, box, leftNow := c.window()
		last = c.list.last()
		isOver := leftNow <= 1 || leftNow == left || last.Y+last.H < box.Y
		nothingComes := isOver && (wait > 0 || leftNow == left)
		if found || err != nil || nothingComes {
			return found, err
		}
	}
	return false, nil
}

// Rewind scrolls a virtual list to its start, where rows above those that it draws would be missed, and begins anew.
func (c *Collection) Rewind(ctx context.Context) error {
	ref, box, _ := c.window()
	top, first := c.list.holder.Box.Y, c.list.items[0][0].Box
	if s := c.list.scroller(); s != nil {
		top = box.Y - s.Content.Y
	}
	if first.Y-top <= nearness || box.Y <= top {
		return nil
	}
	c.remember()
	if err := c.tab.Scroll(ctx, ref, "start"); err != nil {
		return err
	}
	found, err := c.await(ctx, patience)
	if found {
		*c = *Collect(c.tab, c.page, c.list)
	}
	return err
}
