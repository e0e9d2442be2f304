// Package handover is how tabs pass between a person and the clients of the built-in bridge, as its host tells it to the
// cockpit, the commands and the toolbar's panel. Names, reasons and titles in it are not yet safe for a terminal.
package handover

import (
	"context"
	"fmt"
	"strings"
	"time"

	"cic/session"
)

// The tools with which a client asks a person.
const (
	RequestTab    = "request_tab"
	AskPerson     = "ask_person"
	ClearSiteData = "clear_site_data"
)

// Notice is the kind that says to Read again.
const Notice = "handovers"

// LongestWait is the most that one may be told to wait.
const LongestWait = 30 * time.Minute

// Asks reports whether a tool waits for a person.
func Asks(tool string) bool { return tool == RequestTab || tool == AskPerson || tool == ClearSiteData }

// State is how things stand in one browser profile.
type State struct {
	Paused   bool      `json:"paused"`
	Requests []Request `json:"requests"`
	Clients  []Client  `json:"clients"`
	// Handed is the tab that was last handed to the cockpit in the browser.
	Handed Handed `json:"handed"`
}

// Request is a client's question that waits for an answer.
type Request struct {
	ID     int    `json:"id"`
	Client string `json:"client"`
	Reason string `json:"reason"`
	// Wanted is a site or some words, if the client asks for a tab. Tab is set if it asks the person to work in one.
	Wanted string `json:"wanted"`
	Tab    int64  `json:"tabId"`
	// Clears is the origin whose data the client asks to clear, if it does.
	Clears string    `json:"clears,omitempty"`
	Until  time.Time `json:"until"`
}

// Client is one that is connected, is paused or has tabs. Its Name is the title of its group.
type Client struct {
	Name     string `json:"name"`
	Paused   bool   `json:"paused"`
	Departed bool   `json:"departed"`
	Tabs     []Tab  `json:"tabs"`
}

// Tab is one of a client's.
type Tab struct {
	ID    int64  `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Opened says that the client made the tab itself.
	Opened bool `json:"opened"`
	// HeldFrom names whoever waits for the tab while a person has it.
	HeldFrom string `json:"heldFrom"`
	Last     Action `json:"last,omitzero"`
}

// Action is what a client last did to a tab. It holds nothing that was typed. Its Tool is empty if there was none.
type Action struct {
	Tool, Action, Ref string
	Failed            bool
	At                time.Time
}

// Handed is a tab, and when it was handed over.
type Handed struct {
	Tab int64     `json:"tabId"`
	At  time.Time `json:"at"`
}

// Answer is a person's, to the request with that ID. Tab is the one that they lend.
type Answer struct {
	ID     int   `json:"id" required:"true"`
	Tab    int64 `json:"tabId"`
	Refuse bool  `json:"refuse"`
}

// Cleaned says what became of the tabs of departed clients.
type Cleaned struct {
	Closed  int `json:"closed"`
	PutBack int `json:"putBack"`
	// Kept counts those that they had opened and that stay, since work might be lost.
	Kept int `json:"kept"`
}

// Plus adds up the answers of two hosts.
func (c Cleaned) Plus(other Cleaned) Cleaned {
	return Cleaned{c.Closed + other.Closed, c.PutBack + other.PutBack, c.Kept + other.Kept}
}

// String is for a person.
func (c Cleaned) String() string {
	if c == (Cleaned{}) {
		return "No client that has ended has left a tab"
	}
	text := fmt.Sprintf("Closed %d, and put back %d, of the tabs that were left behind", c.Closed, c.PutBack)
	if c.Kept > 0 {
		text += fmt.Sprintf("; %d may hold unsaved work, and stayed", c.Kept)
	}
	return text
}

// Matches reports whether a tab has each of some words in its title or its URL.
func Matches(words, title, url string) bool {
	text := strings.ToLower(title + "\n" + url)
	for word := range strings.FieldsSeq(strings.ToLower(words)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func onTab(ctx context.Context, host session.Caller, method string, tab int64) error {
	_, err := session.CallJSON[struct{}](ctx, host, session.Call{Method: method}, map[string]int64{"tabId": tab})
	return err
}

// Read asks a host, over a visitor's connection as all the functions below do.
func Read(ctx context.Context, host session.Caller) (State, error) {
	return session.CallJSON[State](ctx, host, session.Call{Method: "cic/handovers", Poll: true}, struct{}{})
}

// Send gives the answer.
func (a Answer) Send(ctx context.Context, host session.Caller) error {
	_, err := session.CallJSON[struct{}](ctx, host, session.Call{Method: "cic/answer"}, a)
	return err
}

// TakeOver keeps a tab from its client, and makes it one of the cockpit's, until GiveBack.
func TakeOver(ctx context.Context, host session.Caller, tab int64) error {
	return onTab(ctx, host, "cic/takeOver", tab)
}

// GiveBack also tells a client that has asked for help that it is done.
func GiveBack(ctx context.Context, host session.Caller, tab int64) error {
	return onTab(ctx, host, "cic/giveBack", tab)
}

// Peek lets this one connection read a tab, which stays where it is and becomes no client's.
func Peek(ctx context.Context, host session.Caller, tab int64) error {
	return onTab(ctx, host, "cic/peek", tab)
}

// CleanUp closes the tabs that a departed client opened, and puts its others back. With no name it does so for all.
func CleanUp(ctx context.Context, host session.Caller, client string) (Cleaned, error) {
	return session.CallJSON[Cleaned](ctx, host, session.Call{Method: "cic/cleanUp"}, map[string]string{"client": client})
}
