package page

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/clip"
	"cic/ui/internal/draw"
	"cic/ui/internal/overlay"
)

// labelled is the laid-out page or the outline.
type labelled interface {
	// Label labels the controls in sight, or only the links, and counts them.
	Label(linksOnly bool) int
	Labelled() bool
	// TypeLabel reports whether the letter has put the cursor on something. One that starts no label takes them away.
	TypeLabel(letter string) bool
	SetFilter(string)
}

// labelling lets the user choose a control by typing its label.
type labelling struct {
	v *View
	// mode is nil while no label is wanted.
	mode      *overlay.Mode
	linksOnly bool
}

func (l *labelling) pane() labelled {
	if l.v.asOutline {
		return &l.v.outline
	}
	return &l.v.reader
}

// start shows the labels, and calls chosen when the cursor is on the one that was typed.
func (l *labelling) start(purpose string, linksOnly bool, chosen func()) {
	l.v.showPage()
	l.pane().SetFilter("")
	l.linksOnly = linksOnly
	l.mode = &overlay.Mode{Name: "LABELS", Message: "Type a label to " + purpose + ".", Hints: []draw.Hint{{Key: "Esc", Does: "cancel"}}}
	l.mode.Handle = func(key tea.KeyMsg) bool {
		if !l.pane().Labelled() && key.Type != tea.KeyEsc {
			return false // the page has not come yet
		}
		whole := l.pane().TypeLabel(strings.ToLower(key.String()))
		if l.pane().Labelled() {
			return false
		}
		l.mode = nil
		if whole {
			chosen()
		}
		return true
	}
	l.v.env.Overlays.Push(l.mode)
}

func (l *labelling) stop() {
	if l.mode != nil {
		l.pane().TypeLabel("esc")
		l.v.env.Overlays.Dismiss(l.mode)
		l.mode = nil
	}
}

// update waits until the page has been read, and then labels it.
func (l *labelling) update() {
	v := l.v
	if l.mode == nil || l.pane().Labelled() || !v.feed.settled() {
		return
	}
	v.env.Panes.Fit() // labels go to the rows in sight
	if l.pane().Label(l.linksOnly) == 0 {
		l.stop()
		v.env.Status.Warn("there is nothing to act on in sight")
	}
}

func (l *labelling) toAct() {
	l.start("act on its element", false, func() { l.v.env.Run(l.v.env.Actions.Get("act")) })
}

func (l *labelling) toOpen() {
	l.start("open its link in a new tab", true, func() { l.v.options.OpenBehind(l.selectedURL()) })
}

func (l *labelling) toCopy() {
	l.start("copy its link", true, func() { clip.Copy(l.v.env, l.selectedURL(), "the link") })
}

func (l *labelling) selectedURL() string {
	if t, _ := l.v.hands.selected(); t.node != nil {
		return t.node.URL
	}
	return ""
}
