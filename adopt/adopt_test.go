package adopt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"cic/session"
	"cic/session/browser"
)

var (
	anchor   = browser.Tab{ID: 1, URL: "chrome://newtab/"}
	shop     = browser.Tab{ID: 2, Title: "Same", URL: "https://shop.example/"}
	twin     = browser.Tab{ID: 3, Title: "Same", URL: "https://shop.example/"}
	settings = browser.Tab{ID: 4, URL: "chrome://settings/"}
	blank    = browser.Tab{ID: 5, URL: "about:blank"}
	// garbled stands for a reply that cannot be read, and stalled for one that never comes.
	garbled, stalled = browser.Group{{ID: -1}}, browser.Group{{ID: -2}}
)

// scripted plays one snapshot for each reading of the group, and then stalls.
type scripted struct {
	snapshots []browser.Group
	read      int
	failProbe map[int64]int
	calls     []string
	times     []time.Time
}

func (s *scripted) Call(ctx context.Context, call session.Call) (*session.Result, error) {
	var args struct {
		TabID         int64
		CreateIfEmpty bool
	}
	_ = json.Unmarshal(call.Args, &args)
	group := browser.Group{anchor}
	switch {
	case args.CreateIfEmpty:
		s.calls = append(s.calls, "create")
	case call.Tool != "tabs_context_mcp":
		s.calls = append(s.calls, fmt.Sprint(call.Tool, " ", args.TabID))
		s.failProbe[args.TabID]--
		if s.failProbe[args.TabID] >= 0 {
			return nil, session.ToolError.Errorf("Permission denied by user")
		}
	case s.read == len(s.snapshots) || slices.Equal(s.snapshots[s.read], stalled):
		<-ctx.Done()
		return nil, session.Unknown.Errorf("%w", ctx.Err())
	default:
		group, s.times = s.snapshots[s.read], append(s.times, time.Now())
		s.read++
	}
	tabs, _ := json.Marshal(append(browser.Group{}, group...))
	text := fmt.Sprintf(`{"availableTabs":%s}`, tabs)
	if slices.Equal(group, garbled) {
		text = "<html>"
	}
	return &session.Result{Content: []session.Part{{Type: "text", Text: text}}}, nil
}

func (s *scripted) wait(t *testing.T) (a *Adopter, tab browser.Tab, stages []Stage, err error) {
	t.Helper()
	if s.failProbe == nil {
		s.failProbe = map[int64]int{}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	a = New(browser.New(s, nil), 0)
	tab, err = a.Wait(ctx, func(e Event) { stages = append(stages, e.Stage) })
	return a, tab, stages, err
}

func TestRules(t *testing.T) {
	type groups = []browser.Group
	for name, c := range map[string]struct {
		bridge  scripted
		adopted int64
		stages  []Stage
		calls   string
	}{
		"opens an anchor, then adopts on the second sighting": {
			scripted{snapshots: groups{nil, {anchor}, {anchor, shop}, {anchor, shop}}},
			2, []Stage{Waiting, Waiting, Sighted}, "create, javascript_tool 2"},
		"goes by id, and ignores blank and internal tabs": {
			scripted{snapshots: groups{{shop}, {shop, twin, blank}, {shop, settings, twin}}},
			3, []Stage{Waiting, Sighted}, "javascript_tool 3"},
		"waits out ambiguity": {
			scripted{snapshots: groups{{anchor}, {anchor, shop, twin}, {anchor, shop, twin}, {anchor, twin}, {anchor, twin}}},
			3, []Stage{Waiting, Ambiguous, Ambiguous, Sighted}, "javascript_tool 3"},
		"takes an unreadable reply for neither a sighting nor an empty group": {
			scripted{snapshots: groups{{anchor}, {anchor, shop}, garbled, {anchor, shop}}},
			0, []Stage{Waiting, Sighted, Unreadable, Sighted}, ""},
		"opens an emptied group again": {
			scripted{snapshots: groups{{shop}, nil}}, 0, []Stage{Waiting, Reopened}, "create"},
		"reports a failed probe and tries again later": {
			scripted{snapshots: append(groups{{anchor}}, slices.Repeat(groups{{anchor, shop}}, 6)...), failProbe: map[int64]int{2: 1}},
			2, []Stage{Waiting, Sighted, Undrivable, Undrivable, Undrivable, Undrivable}, "javascript_tool 2, javascript_tool 2"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				_, tab, stages, err := c.bridge.wait(t)
				if calls := strings.Join(c.bridge.calls, ", "); tab.ID != c.adopted || !slices.Equal(stages, c.stages) || calls != c.calls {
					t.Errorf("adopted %d (%v) through %v with calls %q", tab.ID, err, stages, calls)
				}
			})
		})
	}
}

func TestPollsPauseAndCancelAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bridge, start := &scripted{snapshots: []browser.Group{{anchor}, {anchor}, {anchor}, stalled}}, time.Now()
		if _, _, _, err := bridge.wait(t); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Hour {
			t.Errorf("ended with %v after %v", err, time.Since(start))
		}
		if gap := bridge.times[2].Sub(bridge.times[1]); gap != 500*time.Millisecond {
			t.Errorf("polls are %v apart", gap)
		}
	})
}

func TestNothingIsAdoptedOnOneSightingOrWhileAmbiguous(t *testing.T) {
	random, adoptions := rand.New(rand.NewPCG(4, 4)), 0
	for range 500 {
		bridge := &scripted{snapshots: []browser.Group{{anchor}}}
		for range 8 {
			group := slices.DeleteFunc(browser.Group{anchor, shop, twin, settings, blank}, func(browser.Tab) bool { return random.IntN(2) == 0 })
			if random.IntN(8) == 0 {
				group = garbled
			}
			bridge.snapshots = append(bridge.snapshots, group)
		}
		alone := func(poll int) int64 {
			hasShop, hasTwin := slices.Contains(bridge.snapshots[poll], shop), slices.Contains(bridge.snapshots[poll], twin)
			return map[[2]bool]int64{{true, false}: shop.ID, {false, true}: twin.ID}[[2]bool{hasShop, hasTwin}]
		}
		var want int64
		due := len(bridge.snapshots) - 1
		for poll := len(bridge.snapshots) - 1; poll > 1; poll-- {
			if alone(poll) != 0 && alone(poll) == alone(poll-1) {
				want, due = alone(poll), poll
			}
		}
		synctest.Test(t, func(t *testing.T) {
			if _, tab, _, _ := bridge.wait(t); tab.ID != want || bridge.read-1 != due {
				t.Fatalf("adopted %d at poll %d, want %d at %d, from %v", tab.ID, bridge.read-1, want, due, bridge.snapshots)
			}
		})
		adoptions += int(min(want, 1))
	}
	if adoptions < 100 || adoptions > 400 {
		t.Errorf("%d of 500 sequences adopt: the generator no longer covers both cases", adoptions)
	}
}

func TestLeaveClosesOnlyALoneBlankAnchor(t *testing.T) {
	for _, c := range []struct {
		group        browser.Group
		closed, note string
	}{
		{browser.Group{anchor}, "tabs_close_mcp 1", ""},
		{browser.Group{anchor, shop}, "", "holds other tabs"},
		{browser.Group{{ID: anchor.ID, URL: shop.URL}}, "", "shows a page"},
		{browser.Group{shop}, "", ""},
		{garbled, "", "could not be read"},
	} {
		synctest.Test(t, func(t *testing.T) {
			bridge := &scripted{snapshots: []browser.Group{nil}}
			a, _, _, _ := bridge.wait(t)
			bridge.snapshots, bridge.calls = append(bridge.snapshots, c.group), nil
			note := a.Leave(t.Context())
			if strings.Join(bridge.calls, "") != c.closed || !strings.Contains(note, c.note) || c.note == "" && note != "" {
				t.Errorf("%v: calls %q, note %q", c.group, bridge.calls, note)
			}
		})
	}
}
