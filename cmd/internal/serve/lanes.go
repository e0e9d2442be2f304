package serve

import (
	"slices"
	"sync/atomic"

	"cic/session"
	"cic/session/browser"
	"cic/session/handover"
)

// noTab is the lane of the calls that touch no page, such as those that list or make tabs.
const noTab = 0

// ownLanes counts down, so that a call which waits for a person holds up no other.
var ownLanes atomic.Int64

// lanesOf lists the tabs that a call touches. It returns nil for a call that might touch any, which then runs alone.
func lanesOf(call session.Call) []int64 {
	if call.Method == "tools/list" {
		return []int64{noTab}
	}
	if handover.Asks(call.Tool) {
		return []int64{ownLanes.Add(-1)}
	}
	subject, unclear := browser.SubjectOf(call)
	steps, badSteps := browser.Steps(call)
	switch {
	case unclear != nil || badSteps != nil || subject.OnPage && subject.Tab <= 0:
		return nil
	case slices.Contains([]string{"select_browser", "switch_browser", "gif_creator"}, call.Tool): // these concern every tab
		return nil
	case steps == nil:
		return []int64{subject.Tab}
	}
	var lanes []int64
	for _, step := range steps {
		own := lanesOf(step)
		if own == nil {
			return nil
		}
		lanes = append(lanes, own...)
	}
	return lanes
}

func namesItsTabs(call session.Call) bool {
	lanes := lanesOf(call)
	return lanes != nil && !slices.Contains(lanes, noTab)
}
