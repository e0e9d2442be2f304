package chrome

// Command is one of the DevTools protocol.
type Command struct {
	Tab int
	// Session is that of a frame or a worker, or empty for the tab's own.
	Session string
	Method  string
	Params  Object
}

// debugger is a way to the tabs' DevTools. Each method takes the id under which its reply is awaited. Events arrive as
// the extension's "debugger.onEvent" and "debugger.onDetach".
type debugger interface {
	attach(id, tab int)
	detach(id, tab int)
	send(id int, command Command)
}

// Attach takes control of a tab.
func (l *Link) Attach(tab int) Pending {
	return l.start(func(id int) { l.debugger.attach(id, tab) })
}

// Detach ends that.
func (l *Link) Detach(tab int) Pending {
	return l.start(func(id int) { l.debugger.detach(id, tab) })
}

// SendCommand starts a command. Those to one tab reach it in the order they were sent.
func (l *Link) SendCommand(command Command) Pending {
	return l.start(func(id int) { l.debugger.send(id, command) })
}

// extensionDebugger is chrome.debugger, the only way into a user's own browser.
type extensionDebugger struct{ link *Link }

func (d extensionDebugger) attach(id, tab int) {
	d.link.post(id, "debugger.attach", Object{"tabId": tab}, "1.3")
}

func (d extensionDebugger) detach(id, tab int) {
	d.link.post(id, "debugger.detach", Object{"tabId": tab})
}

func (d extensionDebugger) send(id int, command Command) {
	target := Object{"tabId": command.Tab}
	if command.Session != "" {
		target["sessionId"] = command.Session
	}
	d.link.post(id, "debugger.sendCommand", target, command.Method, command.Params)
}
