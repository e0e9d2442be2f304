package browser

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"cic/session"
)

// polledBridge is in Claude's dialect, and sends no notices.
type polledBridge struct {
	mu      sync.Mutex
	failing bool
}

func (p *polledBridge) Call(context.Context, session.Call) (*session.Result, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failing {
		return nil, session.ToolError.Errorf("no")
	}
	return &session.Result{Content: []session.Part{{Type: "text", Text: `{"availableTabs":[{"tabId":1,"url":"http://a.example/"}]}`}}}, nil
}

func (p *polledBridge) fail(failing bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failing = failing
}

func watched(t *testing.T, b *Browser) (*Watcher, chan Notice) {
	notices := make(chan Notice, 100)
	w := b.Watch(t.Context(), func(n Notice) { notices <- n })
	t.Cleanup(w.Wait)
	return w, notices
}

func TestAPolledBridgeIsAskedAtTheReadersPaceAndLessOftenWhileItFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bridge := &polledBridge{}
		b := New(bridge, nil)
		_, notices := watched(t, b)
		<-notices
		time.Sleep(time.Minute)
		if len(notices) > 0 {
			t.Fatalf("%v came before the last notice was read", <-notices)
		}
		var pauses []string
		for _, failing := range []bool{false, true, true, true, true, true, false} {
			bridge.fail(failing)
			_, _ = b.Group(t.Context())
			start := time.Now()
			pauses = append(pauses, fmt.Sprint((<-notices).Kind, " ", time.Since(start)))
		}
		if want := []string{"tabs 1s", "tabs 1s", "tabs 2s", "tabs 4s", "tabs 8s", "tabs 10s", "tabs 1s"}; !slices.Equal(pauses, want) {
			t.Errorf("got %v, want %v", pauses, want)
		}
		for range 5 { // as an adoption does
			_, _ = b.Group(t.Context())
			time.Sleep(pollInterval / 4)
		}
		if len(notices) == 0 {
			t.Error("another reader of the group put the notice off")
		}
	})
}

func TestAPolledPageIsReadAfterAnActionAndNoMoreOnceLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(&polledBridge{}, nil)
		w, notices := watched(t, b)
		expect := func(after time.Duration, want Notice) {
			t.Helper()
			start := time.Now()
			if got := <-notices; got != want || time.Since(start) != after {
				t.Fatalf("got %v after %v, want %v after %v", got, time.Since(start), want, after)
			}
		}
		expect(0, Notice{TabsChanged, 0})
		w.Page(1)
		expect(0, Notice{PageChanged, 1})
		expect(reminderInterval, Notice{PageChanged, 1})
		_, _ = b.Do(t.Context(), Action{Verb: ReadText, Tab: 1})
		expect(pollInterval, Notice{PageChanged, 1})
		_, _ = b.Do(t.Context(), Action{Verb: Click, Tab: 1, Ref: "ref_1"})
		expect(0, Notice{TabsChanged, 0})
		expect(0, Notice{PageChanged, 1})
		w.Page(0)
		time.Sleep(time.Minute)
		if len(notices) > 0 {
			t.Errorf("got %v", <-notices)
		}
	})
}

func TestABridgeThatWaitsForItsBrowserIsAskedUntilOneHasCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bridge := &polledBridge{failing: true}
		_, notices := watched(t, New(bridge, []session.Tool{{Name: "browser_status"}}))
		time.Sleep(time.Minute)
		if len(notices) > 0 {
			t.Fatalf("got %v", <-notices)
		}
		bridge.fail(false)
		if got := <-notices; got.Kind != ToolsChanged {
			t.Errorf("got %v", got)
		}
	})
}
