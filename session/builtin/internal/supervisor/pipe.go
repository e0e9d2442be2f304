package supervisor

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// What the browser says to the supervisor itself is shorter than this. Longer messages pass unread.
	longestOwn = 4 << 10
	// turnLimit is how long a host waits for the one before it to let go of the pipe.
	turnLimit = 2 * time.Second
)

// pipe is the browser's DevTools pipe, which the supervisor shares with one host at a time.
type pipe struct {
	commands *os.File
	// turn is held for the host.
	turn chan struct{}
	host atomic.Pointer[net.Conn]

	mu      sync.Mutex
	lastID  int
	waiting map[int]func(reply)
}

type reply struct {
	ID        int
	SessionID string
	Result    struct{ SessionID string }
	Error     *struct{ Message string }
}

func newPipe(commands, replies *os.File) *pipe {
	p := &pipe{commands: commands, turn: make(chan struct{}, 1), waiting: map[int]func(reply){}}
	go p.read(replies)
	return p
}

// send gives the browser a command of the supervisor's own. Their ids count down, so that no host takes one for its own.
func (p *pipe) send(method string, params map[string]string, take func(reply)) {
	p.mu.Lock()
	p.lastID--
	p.waiting[p.lastID] = take
	command, _ := json.Marshal(struct {
		ID     int               `json:"id"`
		Method string            `json:"method"`
		Params map[string]string `json:"params,omitempty"`
	}{p.lastID, method, params})
	p.mu.Unlock()
	_, _ = p.commands.Write(append(command, 0)) // a browser that has gone is noticed by its exit
}

// eachMessage passes on whole messages, each with the zero that ends it.
func eachMessage(from io.Reader, take func([]byte)) {
	in := bufio.NewReaderSize(from, 64<<10)
	for raw, err := in.ReadBytes(0); err == nil; raw, err = in.ReadBytes(0) {
		take(raw)
	}
}

func (p *pipe) read(replies *os.File) {
	defer replies.Close()
	eachMessage(replies, func(raw []byte) {
		var r reply
		if len(raw) < longestOwn && json.Unmarshal(raw[:len(raw)-1], &r) == nil && r.ID < 0 {
			p.mu.Lock()
			take := p.waiting[r.ID]
			delete(p.waiting, r.ID)
			p.mu.Unlock()
			if take != nil {
				take(r)
			}
		} else if host := p.host.Load(); host != nil {
			_, _ = (*host).Write(raw) // a host that has gone is noticed by share
		}
	})
}

// share lends the pipe to a host until that hangs up. It first answers with a session for the host, or with none.
// Ending that session lets go of every tab that the host has attached to.
func (p *pipe) share(host net.Conn, answer func(session string)) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-time.After(turnLimit):
		answer("")
		return
	}
	session := p.call("Target.attachToBrowserTarget", nil).Result.SessionID
	answer(session)
	if session == "" {
		return
	}
	p.host.Store(&host)
	eachMessage(host, func(raw []byte) { _, _ = p.commands.Write(raw) }) // as in send
	p.host.Store(nil)
	// After this reply none comes for the host, whose ids the next one would take for its own.
	p.call("Target.detachFromTarget", map[string]string{"sessionId": session})
}

// call is send that waits. A browser that does not answer gives an empty reply.
func (p *pipe) call(method string, params map[string]string) reply {
	replied := make(chan reply, 1)
	p.send(method, params, func(r reply) { replied <- r })
	select {
	case r := <-replied:
		return r
	case <-time.After(closeLimit):
		return reply{}
	}
}
