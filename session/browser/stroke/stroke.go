// Package stroke is what a person does in a text field, key by key, as the method cic/type carries it.
package stroke

// Kind says what a stroke does.
type Kind string

// The kinds.
const (
	// Focus begins. A caret goes to the end, or stays where the page has it, or follows so many characters as At says.
	Focus Kind = "focus"
	// Type sends a key for each character of Text, and Paste inserts it at once.
	Type  Kind = "type"
	Paste Kind = "paste"
	// Key presses the one that Text names, which moves or deletes.
	Key Kind = "key"
	// ClearBefore and ClearAfter delete from the caret to an end of the text.
	ClearBefore Kind = "clear-before"
	ClearAfter  Kind = "clear-after"
	// Pick offers Enter to the page's list of suggestions. The browser itself neither submits nor starts a line for it.
	Pick Kind = "pick"
	// Swap puts back what the field held at Focus. A second one brings back what the first has replaced.
	Swap Kind = "swap"
	// These three end. Leave does nothing to the page, Commit has it told of the change, and Submit presses Enter.
	// Their Text is all that was typed into a password field.
	Leave  Kind = "leave"
	Commit Kind = "commit"
	Submit Kind = "submit"
)

// Stroke is one thing done in a field.
type Stroke struct {
	Kind Kind   `json:"kind" required:"true" enum:"focus type paste key clear-before clear-after pick swap leave commit submit"`
	Text string `json:"text"`
	// At counts no white space, which a screen draws in its own way. It is negative for no particular place.
	At int `json:"at"`
}

// Field is the text field that has the focus after some strokes.
type Field struct {
	// Ref is empty if none has.
	Ref string `json:"ref"`
	// Value is never a password.
	Value    string `json:"value"`
	Password bool   `json:"password"`
	// Picked says that the page did something with a Pick.
	Picked bool `json:"picked"`
}
