package browser

import (
	"slices"

	"cic/session"
	"cic/session/browser/stroke"
)

// Verb is something that a browser can be asked to do, whatever its bridge calls the tool.
type Verb int

// The verbs. Each comment names the fields of Action that the verb reads, besides Tab.
const (
	listTabs Verb = iota
	ensureGroup
	listOpenTabs

	NewTab // Text: the URL, for a bridge that cannot open a blank tab
	CloseTab
	Select   // makes the tab the one that tools act on, where they take no tab
	Take     // moves an open tab into the group
	Release  // moves it back
	Navigate // Text
	Back
	Forward
	Reload
	ReadOutline
	ReadText
	Screenshot
	Evaluate // Text: a JavaScript expression
	ReadConsole
	ReadNetwork
	ReadRequest  // Ref: an Entry's ID
	ReadField    // Ref, or none for the focused element
	Click        // Ref
	ClickAt      // X and Y, in the frame of a Picture
	Hover        // Ref
	Fill         // Ref and Text
	Choose       // Ref and Text: an Option's Value
	Upload       // Text: an absolute path; Ref, or none to answer an open file chooser
	CancelUpload // closes a file chooser
	Scroll       // Text: up or down; X and Y
	Type         // Text
	Press        // Text: a key such as Enter or ctrl+a
	AcceptDialog // Text: the answer to a prompt
	DismissDialog
	ListBrowsers
	SelectBrowser // Ref: a Device's ID

	Focus         // Ref
	Submit        // Ref and Text: Fill, and then Enter
	ChooseMany    // Ref and Text: the Values of all the Options to be selected, one a line
	Edit          // Ref, Text and Previous: changes only what differs between the two
	Search        // Text: words for the browser's own search engine
	Reveal        // Ref: scrolls it into view
	ScrollOn      // Text: down or up by a viewport, or to the end or start; Ref, or none for the page
	Drag          // from X and Y, by DX and DY
	Wheel         // at X and Y, by DX and DY pixels
	ReadValue     // see Browser.Value
	ReadPrompt    // see Browser.Prompt
	ReadDownloads // see Browser.Downloads
	ReadFrame     // see Browser.Frame
	ReadImage     // see Browser.ElementImage
	ReadPageTools // see Browser.PageTools

	DragOnto      // From and Ref
	DoubleClick   // Ref
	RightClick    // Ref
	Tick          // Ref and Text: true or false. It, and those below, are for a Command.
	UploadMany    // as Upload, with a path a line
	Await         // until something matches the Target
	AwaitGone     // until nothing does
	MouseStep     // Text: down, move or up
	AskDialogs    // takes a standing answer back
	ClearSiteData // Text: the reason, for which an agent is asked

	readDocument
	readPatch
	readPoint
	locate
	feedConsole
	feedNetwork
	sendStrokes
	startFetch
	readFetched
	subscribe
	watchPage
	unwatchPage
)

// onlyReads reports whether the verb leaves the browser as it is.
func (v Verb) onlyReads() bool {
	return slices.Contains([]Verb{
		listTabs, listOpenTabs, ReadOutline, ReadText, Screenshot, ReadConsole, ReadNetwork, ReadRequest, ReadField, ListBrowsers,
		ReadValue, ReadPrompt, ReadDownloads, ReadFrame, ReadImage, ReadPageTools, Await, AwaitGone,
		readDocument, readPatch, readPoint, locate, feedConsole, feedNetwork, readFetched, subscribe, watchPage, unwatchPage,
	}, v)
}

// Action is one request to a browser.
type Action struct {
	Verb   Verb
	Tab    int64
	Ref    string
	Text   string
	X, Y   int
	DX, DY int
	// Offset is where in the element a click, a Hover or a DragOnto goes, from its corner. Only the built-in bridge takes one.
	Offset *Offset
	// From is where a DragOnto starts.
	From Place
	// Previous is the Text of the Value that an Edit was made from.
	Previous string
	// Limit is how many elements Document reads at most, for a quick first look at a huge page. 0 reads them all.
	Limit int
	// PageURL is the address that the tab had when Ref or X and Y were read from it.
	// If it is set and the tab has moved on, the action is not sent.
	PageURL string
	// Poll, Private and Step are as in session.Call.
	Poll, Private bool
	Step          *session.Step

	image     ImageOptions
	watcher   int32
	following following
	cell      Cell
	log       *LogReader
	strokes   []stroke.Stroke
}

// Report is what came of an action.
type Report struct {
	Result *session.Result
	// Text is the answer, without the bridge's wrapping.
	Text string
	// Dialog is set when the page is now blocked by one.
	Dialog *Dialog
	// WantsFile is set when the action opened a file chooser, which an Upload answers.
	WantsFile bool
	// URL is where the action took the tab, NewTab the last tab that it opened, and Download the name of a file that
	// it began to download. Only the built-in bridge tells these.
	URL      string
	NewTab   int64
	Download string
	// Password is set when keys went into a password field. Only the built-in bridge tells.
	Password bool
}

// Dialog is a page's alert, confirm, prompt or beforeunload box.
type Dialog struct {
	Type          string `json:"type"`
	Message       string `json:"message"`
	DefaultPrompt string `json:"defaultPrompt"`
}
