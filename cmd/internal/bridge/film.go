package bridge

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"cic/cmd/internal/config"
	"cic/demo"
	"cic/session"
	"cic/session/browser"
	"cic/session/guard"
)

// filmInterval gives a film about 14 pictures a second, at most.
const filmInterval = 70 * time.Millisecond

// addressBar is a URL as a recording shows it.
func addressBar(url string) string {
	return guard.Line(strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(guard.ShortURL(url), "https://"), "http://"), "/"))
}

// Film shows the tab of the shared group that has been used last, until ctx ends. It follows every running host, and
// starts none. It leaves out a tab that nobody has used since it began, which may be in quite another browser.
func Film(ctx context.Context, cfg config.Config, client string, zoom float64, show func(demo.Page)) {
	f := &film{zoom: zoom, cfg: cfg, client: client, since: time.Now().UnixMilli(), show: show}
	var cameras sync.WaitGroup
	defer cameras.Wait()
	var running sync.Map
	for tick := time.Tick(filmInterval); ; {
		for _, host := range Hosts(cfg.Paths) {
			if _, already := running.LoadOrStore(host, true); !already {
				cameras.Go(func() {
					defer running.Delete(host)
					f.follow(ctx, host)
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

type film struct {
	cfg    config.Config
	client string
	since  int64
	// zoom is 0 for pages as they are.
	zoom float64
	show func(demo.Page)

	mu sync.Mutex
	// shown is the latest use that any host has told of.
	shown still
}

// still is a host's answer to cic/film.
type still struct {
	browser.Still
	TabID        int
	URL, Missing string
	Sum          uint32
	Clicks       int
	Click        [2]float64

	picture []byte
}

func (f *film) follow(ctx context.Context, host string) {
	conn, err := Visit(ctx, f.cfg, host, Options{Client: f.client, Options: session.Options{Timeout: time.Minute}})
	if err != nil {
		return
	}
	defer conn.Close()
	var last still
	clicks := map[int]int{}
	// The first call is audited, and the rest are polls.
	for audited, tick := false, time.Tick(filmInterval); ; {
		args := fmt.Appendf(nil, `{"since":%d,"have":%d`, f.since, last.Sum)
		if f.zoom != 0 {
			args = fmt.Appendf(args, `,"zoom":%g`, f.zoom)
		}
		now, err := takeStill(ctx, conn, append(args, '}'), audited)
		audited = audited || !errors.Is(err, guard.ErrPaused)
		if err == nil { // or else, as while a dialog is open, the last picture stays
			if now.Sum == last.Sum {
				now.picture = last.picture
			}
			before, known := clicks[now.TabID]
			f.offer(now, known && now.Clicks > before)
			last, clicks[now.TabID] = now, max(before, now.Clicks)
		}
		select {
		case <-ctx.Done():
			return
		case <-conn.Done():
			return
		case <-tick:
		}
	}
}

func takeStill(ctx context.Context, conn *Conn, args json.RawMessage, poll bool) (now still, err error) {
	result, err := conn.Call(ctx, session.Call{Method: "cic/film", Args: args, Poll: poll})
	if err != nil {
		return now, err
	}
	for _, part := range result.Content {
		if part.Type == "image" {
			now.picture, err = base64.StdEncoding.DecodeString(part.Data)
		} else {
			err = json.Unmarshal([]byte(part.Text), &now)
		}
		if err != nil {
			break
		}
	}
	return now, err
}

func (f *film) offer(now still, clicked bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	before := f.shown
	if now.Used == 0 || now.Used < before.Used {
		return
	}
	f.shown = now
	page := demo.Page{Picture: now.picture, Address: addressBar(now.URL), Missing: now.Missing}
	if clicked {
		page.Click = &now.Click
	}
	samePage := now.URL == before.URL && now.Missing == before.Missing
	if clicked || now.Sum != before.Sum || !samePage {
		f.show(page)
	}
}

// Snapshots is the film of a bridge that is not the built-in one: a picture after each action.
type Snapshots struct {
	mu   sync.Mutex
	show func(demo.Page)
}

// RecordedSnapshots go to the recording in which this program runs, if that films the browser.
func RecordedSnapshots() *Snapshots {
	s := &Snapshots{}
	if mailbox, filming := demo.FindMailbox(os.Getenv); filming {
		s.show = mailbox.ShowPage
	}
	return s
}

// During passes the pictures to show too, while work runs.
func (s *Snapshots) During(show func(demo.Page), work func()) {
	s.mu.Lock()
	outer := s.show
	s.show = func(page demo.Page) {
		show(page)
		if outer != nil {
			outer(page)
		}
	}
	s.mu.Unlock()
	work()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.show = outer
}

// after takes a picture through the guard, if the call may have changed a page.
func (s *Snapshots) after(ctx context.Context, c *Conn, call session.Call) {
	if s == nil {
		return
	}
	s.mu.Lock()
	show := s.show
	s.mu.Unlock()
	if show == nil || browser.OnlyReads(call) {
		return
	}
	tools, err := c.Tools(ctx)
	if b := browser.New(c.guard, tools); err == nil && b.Lacks(browser.Screenshot) == "" {
		subject, _ := browser.SubjectOf(call) // a call that is unclear names no tab
		show(snapshot(ctx, b, subject.Tab))
	}
}

func snapshot(ctx context.Context, b *browser.Browser, id int64) demo.Page {
	group, _ := b.Group(ctx) // without it there is no tab to film
	if len(group) == 0 {
		return demo.Page{Missing: "no tab"}
	}
	tab, named := group.Find(id)
	for _, other := range group {
		if !named && (other.Current || tab.ID == 0) {
			tab = other
		}
	}
	frame, err := b.Frame(ctx, tab.ID, browser.ImageOptions{})
	if _, reason, isLeftOut := strings.Cut(fmt.Sprint(err), "the picture is "); isLeftOut {
		reason, _, _ = strings.Cut(reason, ",")
		return demo.Page{Missing: reason, Address: addressBar(tab.URL)}
	} else if err != nil {
		return demo.Page{Missing: "no picture of this page"}
	}
	return demo.Page{Picture: frame.Data, Address: addressBar(tab.URL)}
}
