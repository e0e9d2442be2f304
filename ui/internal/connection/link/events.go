package link

import "cic/session/browser"

// Kind is what an event tells of.
type Kind int

// The kinds.
const (
	// Switching comes just before the link leaves its bridge for another.
	Switching Kind = iota
	// Restarted comes when a new connection begins, to the same bridge or another.
	Restarted
	// ToolsChanged is also for the Catalog and the PageTools.
	ToolsChanged
	GroupChanged
	// DialogOpened has a Tab and a Dialog.
	DialogOpened
	// CalledByHand comes when the user sends a call of their own, whose result they will want to see.
	CalledByHand
	// Asked has a Question.
	Asked
	// SignInWanted: the server has turned a request away for want of a sign-in.
	SignInWanted
)

// Event is news from the link to the views.
type Event struct {
	Kind     Kind
	Tab      int64
	Dialog   *browser.Dialog
	Question *Question
}

// Subscribe has a function called, in Update, with every event.
func (l *Link) Subscribe(handle func(Event)) { l.subscribers = append(l.subscribers, handle) }

// Tell passes an event to every subscriber.
func (l *Link) Tell(event Event) {
	for _, handle := range l.subscribers {
		handle(event)
	}
}
