package chrome

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"

	fastjson "github.com/go-json-experiment/json/v1"
)

// The extension's own words for these.
const (
	detachedMeanwhile = "Detached while handling command."
	notAttached       = "Debugger is not attached to the tab."
)

// pipe is the private browser's DevTools pipe, over which a command takes a fraction of its time through the extension.
//
// The browser allows a pipe everything, its settings and its certificate warnings too. So the extension attaches as
// well, and a tab's commands wait at first, and after each navigation, until the extension has been allowed one.
type pipe struct {
	link      *Link
	extension extensionDebugger
	conn      io.ReadWriter
	// root is the session under which those of the tabs are opened.
	root string

	mu   sync.Mutex
	tabs map[int]*attachment
	// sessions holds those of the tabs, and of their frames and workers.
	sessions map[string]*attachment
	// unanswered holds the commands that have been written, by id.
	unanswered map[int]*attachment
}

// attachment is one tab under control.
type attachment struct {
	tab int
	// target is also the id of the tab's top frame.
	target, session string
	allowed         bool
	// failed is set on an error page. The browser may take it for a warning only later, so every command is checked.
	failed bool
	// check is the id of the question whose answer the queue waits for, or 0.
	check int
	queue []queued
}

type queued struct {
	id int
	Command
}

// UsePipe sends commands over a DevTools pipe, below the given session of the browser. It is called before anything is sent.
func (l *Link) UsePipe(conn io.ReadWriter, session string) {
	l.pipe = &pipe{
		link: l, extension: extensionDebugger{l}, conn: conn, root: session,
		tabs: map[int]*attachment{}, sessions: map[string]*attachment{}, unanswered: map[int]*attachment{},
	}
	l.debugger = l.pipe
}

// expect returns an id whose reply goes to take, with the pipe locked.
func (p *pipe) expect(take func(reply message)) int {
	return p.link.expect(func(reply message) {
		p.mu.Lock()
		defer p.mu.Unlock()
		take(reply)
	})
}

func (p *pipe) attach(id, tab int) {
	p.extension.attach(p.expect(func(reply message) {
		if reply.Error == nil {
			p.tabs[tab] = &attachment{tab: tab}
			p.check(p.tabs[tab])
		}
		p.link.deliver(message{ID: id, Error: reply.Error})
	}), tab)
}

func (p *pipe) detach(id, tab int) {
	p.forget(tab)
	// An attachment that was still on its way ends here too.
	p.extension.detach(p.link.expect(func(reply message) {
		p.forget(tab)
		p.link.deliver(message{ID: id, Error: reply.Error})
	}), tab)
}

func (p *pipe) send(id int, command Command) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch a := p.tabs[command.Tab]; {
	case a == nil:
		p.link.refuse(id, notAttached)
	case a.allowed:
		p.forward(a, queued{id, command})
	default:
		a.queue = append(a.queue, queued{id, command})
		if a.check == 0 {
			p.check(a)
		}
	}
}

// check holds a tab's commands back, and asks whether the extension may drive the page. The pipe is locked.
func (p *pipe) check(a *attachment) {
	a.allowed = false
	p.extension.send(p.awaitFor(a, func(result json.RawMessage) {
		var reply struct{ TargetInfo struct{ TargetID string } }
		_ = json.Unmarshal(result, &reply) // without an id, the next command is refused
		if a.session == "" {
			a.target = reply.TargetInfo.TargetID
			p.openSession(a)
		} else {
			p.allow(a)
		}
	}), Command{Tab: a.tab, Method: "Target.getTargetInfo"})
}

// awaitFor returns the id for a step of a check. If the step is refused, so are the commands that wait.
func (p *pipe) awaitFor(a *attachment, next func(result json.RawMessage)) int {
	a.check = p.expect(func(reply message) {
		if a.check != reply.ID { // the page has moved on since
			return
		}
		a.check = 0
		if reply.Error != nil {
			p.refuseQueue(a, *reply.Error)
		} else {
			next(reply.Result)
		}
	})
	return a.check
}

func (p *pipe) openSession(a *attachment) {
	p.write(p.awaitFor(a, func(result json.RawMessage) {
		var reply struct{ SessionID string }
		_ = json.Unmarshal(result, &reply) // as above
		a.session, p.sessions[reply.SessionID] = reply.SessionID, a
		if p.tabs[a.tab] == a {
			p.allow(a)
		} else {
			p.end(a)
		}
	}), p.root, "Target.attachToTarget", Object{"targetId": a.target, "flatten": true})
}

func (p *pipe) allow(a *attachment) {
	for _, command := range a.queue {
		p.forward(a, command)
	}
	a.allowed, a.queue = !a.failed, nil
}

func (p *pipe) refuseQueue(a *attachment, why string) {
	for _, command := range a.queue {
		p.link.refuse(command.id, why)
	}
	a.queue = nil
}

func (p *pipe) forward(a *attachment, command queued) {
	address, _ := command.Params["url"].(string)
	toTheWeb := strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
	if command.Method == "Page.navigate" && !toTheWeb {
		p.extension.send(command.id, command.Command) // only the browser knows where else an extension may go
		return
	}
	p.unanswered[command.id] = a
	p.write(command.id, cmp.Or(command.Session, a.session), command.Method, command.Params)
}

func (p *pipe) write(id int, session, method string, params Object) {
	payload, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId"`
		Method  string `json:"method"`
		Params  Object `json:"params,omitempty"`
	}{id, session, method, params})
	if err != nil {
		go p.link.refuse(id, err.Error()) // whoever awaits it may need the lock
	} else if _, err := p.conn.Write(append(payload, 0)); err != nil {
		p.link.end()
	}
}

// forget ends the pipe's session with a tab, if it has one.
func (p *pipe) forget(tab int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if a := p.tabs[tab]; a != nil {
		delete(p.tabs, tab)
		p.end(a)
	}
}

func (p *pipe) end(a *attachment) {
	if a.session != "" {
		p.write(p.link.expect(func(message) {}), p.root, "Target.detachFromTarget", Object{"sessionId": a.session})
	}
	maps.DeleteFunc(p.sessions, func(_ string, owner *attachment) bool { return owner == a })
	p.refuseQueue(a, detachedMeanwhile)
	for id, owner := range p.unanswered {
		if owner == a {
			delete(p.unanswered, id)
			p.link.refuse(id, detachedMeanwhile)
		}
	}
}

type pipeMessage struct {
	ID        int                       `json:"id"`
	Result    json.RawMessage           `json:"result"`
	Error     *struct{ Message string } `json:"error"`
	SessionID string                    `json:"sessionId"`
	Method    string                    `json:"method"`
	Params    json.RawMessage           `json:"params"`
}

// run delivers replies and events until the pipe closes.
func (p *pipe) run(handle func(Event)) error {
	for in := bufio.NewReaderSize(p.conn, 64<<10); ; {
		raw, err := in.ReadBytes(0)
		if err != nil {
			return err
		}
		var m pipeMessage
		// A page's strings need not be valid Unicode, which this decoder forgives.
		if err := fastjson.Unmarshal(raw[:len(raw)-1], &m); err != nil {
			return fmt.Errorf("the DevTools pipe: %w", err)
		}
		if m.Method == "" {
			p.takeReply(m)
		} else if event, wanted := p.takeEvent(m); wanted {
			handle(event)
		}
	}
}

func (p *pipe) takeReply(m pipeMessage) {
	p.mu.Lock()
	delete(p.unanswered, m.ID)
	p.mu.Unlock()
	if m.Error != nil {
		p.link.refuse(m.ID, m.Error.Message)
	} else {
		p.link.deliver(message{ID: m.ID, Result: m.Result})
	}
}

// takeEvent keeps track of sessions and navigations, and returns the event as the extension would have sent it.
func (p *pipe) takeEvent(m pipeMessage) (event Event, wanted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var about struct {
		SessionID, FrameID string
		Frame              struct{ ID, UnreachableURL string }
	}
	a := p.sessions[m.SessionID]
	switch m.Method {
	case "Target.attachedToTarget", "Target.detachedFromTarget", "Page.frameStartedNavigating", "Page.frameNavigated":
		_ = fastjson.Unmarshal(m.Params, &about) // what is missing matches nothing
	}
	if closed := p.sessions[about.SessionID]; m.SessionID == p.root && closed != nil && m.Method == "Target.detachedFromTarget" {
		delete(p.tabs, closed.tab) // the extension tells why
		p.end(closed)
	}
	switch {
	case a == nil:
		return event, false
	case m.Method == "Target.attachedToTarget":
		p.sessions[about.SessionID] = a
	case m.Method == "Target.detachedFromTarget":
		delete(p.sessions, about.SessionID)
	case about.FrameID == a.target:
		p.check(a)
	case about.Frame.ID == a.target:
		a.failed = about.Frame.UnreachableURL != ""
		p.check(a)
	}
	if m.SessionID == a.session {
		m.SessionID = ""
	}
	source := fmt.Appendf(nil, `{"tabId":%d,"sessionId":%q}`, a.tab, m.SessionID)
	return Event{"debugger.onEvent", []json.RawMessage{source, fmt.Appendf(nil, "%q", m.Method), m.Params}}, true
}
