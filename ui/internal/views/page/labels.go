package page

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// labelled is the laid-out page, the outline or the picture.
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
	env   view.Env
	panes *panes
	// openBehind opens a URL in a new tab.
	openBehind func(url string)
	// mode is nil while no label is wanted.
	mode      *overlay.Mode
	linksOnly bool
}

// start shows the labels, and calls chosen when the cursor is on the one that was typed.
func (l *labelling) start(purpose string, linksOnly bool, chosen func()) {
	if !l.panes.onWords() {
		l.panes.showPage()
	}
	l.panes.listing().SetFilter("")
	l.linksOnly = linksOnly
	l.mode = &overlay.Mode{Name: "LABELS", Message: "Type a label to " + purpose + ".", Hints: []draw.Hint{{Key: "Esc", Does: "cancel"}}}
	l.mode.Handle = func(key tea.KeyMsg) bool {
		if !l.panes.listing().Labelled() && key.Type != tea.KeyEsc {
			return false // the page has not come yet
		}
		whole := l.panes.listing().TypeLabel(strings.ToLower(key.String()))
		if l.panes.listing().Labelled() {
			return false
		}
		l.mode = nil
		if whole {
			chosen()
		}
		return true
	}
	l.env.Overlays.Push(l.mode)
}

func (l *labelling) stop() {
	if l.mode != nil {
		l.panes.listing().TypeLabel("esc")
		l.env.Overlays.Dismiss(l.mode)
		l.mode = nil
	}
}

// update waits until the page has been read, and then labels it.
func (l *labelling) update(settled bool) {
	if l.mode == nil || l.panes.listing().Labelled() || !settled {
		return
	}
	l.env.Panes.Fit() // labels go to the rows in sight
	if l.panes.listing().Label(l.linksOnly) == 0 {
		l.stop()
		l.env.Status.Warn(l.env.Say("there is nothing to act on in sight; scroll on, or {pointer-menu} clicks at the cursor"))
	}
}

func (l *labelling) toAct() {
	l.start("act on its element", false, func() { l.env.Run(l.env.Actions.Get("act")) })
}

func (l *labelling) toOpen() {
	l.start("open its link in a new tab", true, func() { l.openBehind(l.selectedURL()) })
}

func (l *labelling) toCopy() {
	l.start("copy its link", true, func() { clip.Copy(l.env, l.selectedURL(), "the link") })
}

func (l *labelling) selectedURL() string {
	if t, _ := l.panes.selected(); t.node != nil {
		return t.node.URL
	}
	return ""
}
