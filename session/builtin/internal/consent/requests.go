package consent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/handover"
)

const (
	// A client may have one request open. In any floodWindow, only so many may end with no yes: its own, and everybody's.
	mostInVainEach, mostInVainAll = 3, 6
	floodWindow                   = time.Minute
	longestReason, longestWanted  = 400, 100
)

var (
	errNobody    = errors.New("there is nobody to ask: no cockpit is open, and the browser has no window")
	errRefused   = errors.New("the person has refused")
	errNoAnswer  = errors.New("the person did not answer in time")
	errTabClosed = errors.New("the tab has been closed")
	errTakenBack = errors.New("the person has taken the tab back")
	errAnswered  = errors.New("that request has been answered or withdrawn")
)

// request is one that waits.
type request struct {
	handover.Request
	peer Peer
	// ended gets its outcome from whoever has taken it off the list.
	ended chan outcome
}

func (r *request) wantsTab() bool { return r.Tab == 0 && r.Clears == "" }

// takes reports whether a yes is one to this kind of request. Lending a tab agrees to no clearing.
func (r *request) takes(yes handover.Answer) bool {
	return r.Tab != 0 || r.wantsTab() == (yes.Tab != 0)
}

type outcome struct {
	tab int
	err error
}

type requests struct {
	mu      sync.Mutex
	lastID  int
	waiting []*request
	inVain  []failedRequest
}

type failedRequest struct {
	client string
	at     time.Time
}

func (rs *requests) list() []handover.Request {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	list := []handover.Request{}
	for _, r := range rs.waiting {
		list = append(list, r.Request)
	}
	return list
}

func (rs *requests) add(r *request) error {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.inVain = slices.DeleteFunc(rs.inVain, func(f failedRequest) bool { return time.Since(f.at) > floodWindow })
	own := slices.DeleteFunc(slices.Clone(rs.inVain), func(f failedRequest) bool { return f.client != r.Client })
	switch {
	case slices.ContainsFunc(rs.waiting, func(other *request) bool { return other.Client == r.Client }):
		return errors.New("your last request is still waiting for the person, so this one was not shown")
	case len(own) >= mostInVainEach || len(rs.inVain)+len(rs.waiting) >= mostInVainAll:
		return errors.New("the person has been asked too often, so this request was not shown; wait a minute")
	}
	// A cockpit tells requests apart by their ids, also those of a later host.
	rs.lastID = max(rs.lastID+1, int(time.Now().Unix()))
	r.ID, rs.waiting = rs.lastID, append(rs.waiting, r)
	return nil
}

// take returns nil if no request passes the test.
func (rs *requests) take(test func(*request) bool) *request {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	i := slices.IndexFunc(rs.waiting, test)
	if i < 0 {
		return nil
	}
	r := rs.waiting[i]
	rs.waiting = slices.Delete(rs.waiting, i, i+1)
	return r
}

func (rs *requests) noteInVain(r *request) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.inVain = append(rs.inVain, failedRequest{r.Client, time.Now()})
}

func oneLine(text string, limit int) string {
	return page.Clip(strings.Join(strings.Fields(text), " "), limit)
}

func (c *Consent) post(peer Peer, asked handover.Request, limit time.Duration) (*request, error) {
	asked.Reason, asked.Wanted = oneLine(asked.Reason, longestReason), oneLine(asked.Wanted, longestWanted)
	if asked.Reason == "" {
		return nil, errors.New("the request needs a reason, which the person is shown")
	}
	if !c.presence.hasCockpit() && !c.panel.isOpen() && c.host.Hello.Headless() {
		return nil, errNobody
	}
	asked.Client, asked.Until = peer.Name, time.Now().Add(limit)
	r := &request{asked, peer, make(chan outcome, 1)}
	return r, c.requests.add(r)
}

// await shows the request until it has ended.
func (c *Consent) await(ctx context.Context, r *request) (end outcome) {
	c.changed()
	defer c.changed()
	defer c.notify(r)()
	ctx, cancel := context.WithDeadlineCause(ctx, r.Until, errNoAnswer)
	defer cancel()
	select {
	case end = <-r.ended:
	case <-ctx.Done():
		if c.requests.take(func(other *request) bool { return other == r }) != nil {
			r.ended <- outcome{err: context.Cause(ctx)}
		}
		end = <-r.ended // or else an answer is being carried out
	}
	if end.err != nil {
		c.requests.noteInVain(r)
	}
	return end
}

// RequestTab waits for the person to lend a tab. Whether any tab matches what is wanted makes no difference to it.
func (c *Consent) RequestTab(ctx context.Context, peer Peer, reason, wanted string, limit time.Duration) (tab int, err error) {
	r, err := c.post(peer, handover.Request{Reason: reason, Wanted: wanted}, limit)
	if err != nil {
		return 0, err
	}
	end := c.await(ctx, r)
	return end.tab, end.err
}

// AskPerson hands one of the peer's tabs to the person, and waits for it to come back.
func (c *Consent) AskPerson(ctx context.Context, peer Peer, tab int, reason string, limit time.Duration) error {
	r, err := c.post(peer, handover.Request{Reason: reason, Tab: int64(tab)}, limit)
	if err != nil {
		return err
	}
	c.hold(tab, peer, true)
	err = c.await(ctx, r).err
	if _, held := c.host.Groups.HoldOf(tab); held && c.holds.begun(tab) {
		// A client must not get at a half-finished sign-in by withdrawing its request.
		return fmt.Errorf("%w. They have begun, and keep the tab until they give it back", err)
	}
	c.endHold(tab, err)
	return err
}

// AskToClear waits for the person to agree that a site's data is cleared.
func (c *Consent) AskToClear(ctx context.Context, peer Peer, origin, reason string, limit time.Duration) error {
	r, err := c.post(peer, handover.Request{Reason: reason, Clears: origin}, limit)
	if err != nil {
		return err
	}
	return c.await(ctx, r).err
}

// Answer carries out a person's.
func (c *Consent) Answer(ctx context.Context, answer handover.Answer) error {
	r := c.requests.take(func(r *request) bool { return r.ID == answer.ID && (answer.Refuse || r.takes(answer)) })
	if r == nil {
		return errAnswered
	}
	var end outcome
	var err error
	switch {
	case answer.Refuse:
		end.err = errRefused
	case r.wantsTab():
		end.tab, err = int(answer.Tab), c.lend(ctx, int(answer.Tab), r.peer)
	}
	if err != nil { // its words may tell of the tab
		end = outcome{err: errors.New("the tab that the person chose could not be handed over")}
	}
	if r.Tab != 0 {
		c.endHold(int(r.Tab), end.err)
	}
	r.ended <- end
	return err
}

func (c *Consent) lend(ctx context.Context, tab int, peer Peer) error {
	own, err := c.host.Groups.Read(ctx, peer.Group)
	if _, has := own.Find(tab); has || err != nil {
		return err
	}
	if err := c.hand(ctx, tab, peer.Group); err != nil {
		return err
	}
	c.host.Groups.NoteBorrowed(tab, peer.Owner)
	return nil
}
