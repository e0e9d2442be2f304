package page

import (
	"context"
	"time"
)

const (
	// A page keeps this many lines, which it repeats when the console is listened to again.
	repeatedLines = 1000
	// A page that has written this many lines in the last second is still flooding.
	floodingLines = 100
	// Repeating them takes seconds on a busy machine.
	repeatLimit = 15 * time.Second
)

// noteFlood, like unmute, is called with the tab's state locked.
func (l *Logs) noteFlood() {
	l.muted = true
	gap := ConsoleMessage{Time: time.Now(), Level: "WARNING", Text: "cic: the page flooded its console, and lines may be missing here", Gap: true}
	l.addMessage(gap)
}

// catchUp has a muted page repeat its lines, so that the errors of an action are not lost to an earlier flood. It
// reports whether the flood goes on.
func (l *Logs) catchUp(ctx context.Context) (flooding bool) {
	if !peek(l.conn, func() bool { return l.muted && l.dialog == nil }) {
		return false
	}
	ctx, cancel := l.untilLeaving(ctx, repeatLimit)
	defer cancel()
	asked := time.Now()
	err := l.listen(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.recent.incomplete = err != nil && !l.main.leaving || l.recent.lines >= repeatedLines
	last := len(l.console) - floodingLines
	return last >= 0 && asked.Sub(l.console[last].Time) < time.Second
}

// mute detaches, which alone stops a flood at its source. The next attachment leaves the console alone.
func (t *Tab) mute() {
	worlds := peek(t.conn, func() map[string]pageWorld { return t.Logs.worlds }) // unheard, the page will not name them again
	t.letGo()
	t.update(func() { t.muted, t.Logs.lastHeard, t.Logs.worlds = true, time.Now(), worlds })
}

// listen turns the console on again after a flood. The page then repeats its last lines.
func (l *Logs) listen(ctx context.Context) error {
	var enabling burst
	l.update(func() { enabling = l.unmute() })
	return enabling.wait(ctx)
}

// unmute is called with the tab's state locked.
func (l *Logs) unmute() (enabling burst) {
	if l.muted {
		l.heardUntil = l.lastHeard
		for _, session := range l.allSessions() {
			enabling = append(enabling, l.send(session, "Runtime.enable", nil))
		}
	}
	l.muted, l.mutedForScript = false, false
	return enabling
}
