package mcpserver

import (
	"maps"
	"slices"
	"sync"
)

// order starts each request once the earlier ones that share a lane with it have been answered. Only the goroutine that
// reads requests uses it.
type order struct {
	running sync.WaitGroup
	// places bounds the unanswered requests.
	places chan struct{}
	// last is closed when a lane's last request has ended, and barrier when the last one that took all lanes has.
	last    map[int64]chan struct{}
	barrier chan struct{}
}

func newOrder() *order {
	return &order{places: make(chan struct{}, maxWaiting), last: map[int64]chan struct{}{}}
}

// start takes no lanes to mean all of them.
func (o *order) start(lanes []int64, job func()) {
	o.places <- struct{}{}
	maps.DeleteFunc(o.last, func(_ int64, ended chan struct{}) bool { return isClosed(ended) })
	ended, earlier := make(chan struct{}), []chan struct{}{o.barrier}
	if len(lanes) == 0 {
		earlier, o.barrier = slices.AppendSeq(earlier, maps.Values(o.last)), ended
	}
	for _, lane := range lanes {
		earlier = append(earlier, o.last[lane])
	}
	for _, lane := range lanes {
		o.last[lane] = ended
	}
	o.running.Go(func() {
		for _, other := range earlier {
			if other != nil {
				<-other
			}
		}
		job()
		close(ended)
		<-o.places
	})
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
