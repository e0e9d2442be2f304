package hosts

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session"
	"cic/session/opentabs"
	"cic/session/schema"
	"cic/ui/internal/connection/link"
	"cic/ui/internal/core/loop"
)

// fakeHost answers every method with the same list of tabs.
type fakeHost struct {
	link.Conn
	done chan struct{}

	mu      sync.Mutex
	calls   []session.Call
	failure error
	notify  func(session.Notice)
}

func (h *fakeHost) Call(_ context.Context, call session.Call) (*session.Result, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, call)
	if h.failure != nil {
		return nil, h.failure
	}
	return session.ParseResult(fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, schema.String(`{"Device":"laptop"}`)))
}

func (h *fakeHost) Notices(receive func(session.Notice)) func() {
	h.notify = receive
	return func() {}
}

func (h *fakeHost) Done() <-chan struct{} { return h.done }
func (*fakeHost) Close() error            { return nil }

func (h *fakeHost) fail(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failure = err
}

type fixture struct {
	*Set
	host   *fakeHost
	posted chan loop.Posted
}

// withHost runs a test on a set whose one host has been read.
func withHost(t *testing.T, test func(*testing.T, fixture)) {
	synctest.Test(t, func(t *testing.T) {
		work, f := loop.New(), fixture{host: &fakeHost{done: make(chan struct{})}, posted: make(chan loop.Posted, 100)}
		work.Send = func(message tea.Msg) { f.posted <- message.(loop.Posted) }
		defer func() {
			if err := work.Stop(); err != nil {
				t.Error(err)
			}
		}()
		host := f.host
		f.Set = Follow(work, Options{
			Names: func() []string { return []string{"chrome-laptop"} },
			Visit: func(context.Context, string, string) (link.Conn, error) { return host, nil },
		}, func() {})
		f.settle()
		test(t, f)
	})
}

// settle does what Update would with the list on screen, until all background work waits.
func (f fixture) settle() {
	for synctest.Wait(); len(f.posted) > 0; synctest.Wait() {
		(<-f.posted)()
		f.Refresh()
	}
}

func (f fixture) readings() (count int) {
	for _, call := range f.host.calls {
		if call.Method == "cic/listTabs" {
			count++
		}
	}
	return count
}

func TestAListIsReadOnlyWhenItHasChanged(t *testing.T) {
	withHost(t, func(t *testing.T, f fixture) {
		time.Sleep(10 * lookInterval) // on the test's own clock
		if f.settle(); f.readings() != 1 || len(f.All()) != 1 || f.Of("laptop").Bridge() != "chrome" {
			t.Fatal(f.readings(), f.All())
		}
		f.host.notify(session.Notice{Kind: "openTabs"})
		if f.settle(); f.readings() != 2 {
			t.Error(f.readings())
		}
		close(f.host.done)
		if f.settle(); f.Live() != nil {
			t.Error("a host that has ended is still listed")
		}
	})
}

func TestAListThatCannotBeReadIsLeftOutAndTriedAgain(t *testing.T) {
	withHost(t, func(t *testing.T, f fixture) {
		f.host.fail(session.ToolError.Errorf("paused"))
		f.host.notify(session.Notice{Kind: "openTabs"})
		if f.settle(); f.Live() != nil {
			t.Error("a stale list is shown")
		}
		f.host.fail(nil)
		time.Sleep(lookInterval)
		if f.settle(); len(f.Live()) != 1 {
			t.Error("the list has not come back")
		}
	})
}

func TestAChangeTellsItsOutcomeAndIsNeverSentTwice(t *testing.T) {
	withHost(t, func(t *testing.T, f fixture) {
		closing := opentabs.Closing{Tabs: []int64{1}}
		if _, err := f.Of("gone").Close(t.Context(), closing); session.OutcomeOf(err) != session.NotSent {
			t.Errorf("without a host: %v", err)
		}
		f.host.fail(session.Unknown.Errorf("no reply"))
		before := len(f.host.calls)
		_, err := f.Of("laptop").Close(t.Context(), closing)
		warned := session.OutcomeOf(err) == session.Unknown && strings.Contains(err.Error(), "may or may not")
		if !warned || len(f.host.calls) != before+1 {
			t.Error(err, f.host.calls[before:])
		}
	})
}

func TestRestoringSendsNoTitlesAndLeavesTheSetWhole(t *testing.T) {
	withHost(t, func(t *testing.T, f fixture) {
		windows := []opentabs.SavedWindow{{Tabs: []opentabs.SavedTab{{URL: "https://a.example/", Title: "Diary", Pinned: true}}}}
		_, err := f.Of("laptop").Restore(t.Context(), windows)
		sent := string(f.host.calls[len(f.host.calls)-1].Args)
		if err != nil || sent != `{"windows":[{"tabs":[{"url":"https://a.example/","pinned":true}]}]}` || windows[0].Tabs[0].Title != "Diary" {
			t.Error(err, sent, windows)
		}
	})
}
