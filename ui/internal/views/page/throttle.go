package page

import (
	"time"

	"cic/ui/internal/core/loop"
)

const (
	// restShare is how many times as long as a reading took that the cockpit rests for it.
	restShare = 4
	leastRest = 80 * time.Millisecond
	// credit is how much rest may be owed before a reading has to wait.
	credit = 600 * time.Millisecond
)

// throttle lets a change show at once, and keeps a page that never stops changing from taking a whole core.
type throttle struct {
	// rested is when the rest that is owed will be over.
	rested  time.Time
	waiting bool
}

func (p *throttle) reset() { p.rested = time.Time{} }

// spend records a reading.
func (p *throttle) spend(took time.Duration) { p.rest(restShare * took) }

// spendOnPatch records a patch. Much of its time is the browser's own layout, which would be done unwatched too.
func (p *throttle) spendOnPatch(took, laying time.Duration) { p.rest(took + (restShare-1)*laying) }

func (p *throttle) rest(owed time.Duration) { p.owe(max(leastRest, owed)) }

func (p *throttle) owe(rest time.Duration) {
	if now := time.Now(); p.rested.Before(now) {
		p.rested = now
	}
	p.rested = p.rested.Add(rest)
}

// allows reports whether a reading may begin. If not, it has Update run again when one may.
func (p *throttle) allows(work *loop.Loop) bool {
	wait := time.Until(p.rested.Add(-credit))
	if wait > 0 && !p.waiting {
		p.waiting = true
		work.After(wait, func() { p.waiting = false })
	}
	return wait <= 0
}
