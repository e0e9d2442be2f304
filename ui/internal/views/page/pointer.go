package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/session/browser/dom"
	"cic/session/guard"
	"cic/ui/internal/core/action"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/document/reader"
	"cic/ui/internal/widgets/overlay"
)

const (
	// nudgeStep is how far an arrow moves a place on a drawing, in pixels, and fineStep how far with Shift.
	nudgeStep, fineStep = 20, 4
	// diagramInset is how far from a diagram's corner a place in it starts out.
	diagramInset = 60
)

// pointer does with the cursor what a mouse does, to any cell.
type pointer struct {
	env   view.Env
	panes *panes
	actor *actor
	// carried is what has been picked up.
	carried *pointed
}

// pointed is a cell as the user saw it when choosing it.
type pointed struct {
	browser.Cell
	tab  browser.Tab
	name string
	// document is the key of the one that it is in, which outlasts a change of route.
	document string
	// offset, if set, replaces the place that the cell's text gives.
	offset *browser.Offset
}

func (p *pointer) actions() []action.Action {
	entry := func(id, label string, disabled func() string, run func()) action.Action {
		return action.Action{ID: id, Label: label, Scope: view.PagePane | view.PicturePane, Disabled: disabled, Run: run}
	}
	with := func(id, label string, verb browser.Verb) action.Action {
		return entry(id, label, p.cannot(verb), func() { p.do(verb) })
	}
	menu := entry("pointer-menu", "Menu for what is under the cursor", p.env.Link.NeedsTab(browser.Click), p.menu)
	hover := with("hover", "Hover over what is under the cursor", browser.Hover)
	menu.Keys, hover.Keys = action.Keys("m"), action.Keys("h")
	drop := entry("drop", "Drop what has been picked up, at the cursor", p.cannotDrop, p.drop)
	return action.Section(action.Page, menu,
		with("click-here", "Click at the cursor", browser.Click),
		with("double-click", "Double-click at the cursor", browser.DoubleClick),
		with("right-click", "Right-click at the cursor", browser.RightClick),
		hover,
		entry("pick-up", "Pick up what is under the cursor, to drag it", p.cannotPoint, p.pickUp),
		drop,
		entry("send-key", "Send a key to the page by its name, such as shift+Enter", p.env.Link.NeedsTab(browser.Press), p.askForKey),
	)
}

// under is what the cursor is on in the laid-out page, or in the picture.
func (p *pointer) under() (reader.Pointed, bool) {
	if p.panes.covering == view.PicturePane {
		return p.panes.words.Pointed()
	}
	at, found := p.panes.reader.Pointed()
	return at, found && !p.panes.asOutline
}

func (p *pointer) menu() {
	var items []overlay.Item
	for _, entry := range [][2]string{
		{"click-here", "Click"}, {"double-click", "Double-click"}, {"right-click", "Right-click"}, {"hover", "Hover"},
		{"pick-up", "Pick up, to drag"}, {"drop", "Drop here"}, {"send-key", "Send a key"},
	} {
		a := p.env.Actions.Get(entry[0])
		reason := a.Disabled()
		items = append(items, overlay.Item{Label: entry[1], Note: reason, Dim: reason != "", Current: a.ID == "drop" && reason == "", Run: func() { p.env.Run(a) }})
	}
	title := "At the cursor"
	if at, found := p.under(); found {
		title = "At " + quoted(at.Words)
	}
	p.env.Overlays.Push(overlay.NewPicker(title, items))
}

func quoted(words string) string {
	return "“" + draw.Cut(guard.Line(guard.ShortURLs(words)), 40) + "”"
}

func (p *pointer) cannotPoint() string {
	if reason := p.env.Link.NeedsTab(browser.Click)(); reason != "" {
		return reason
	}
	if _, found := p.under(); !found {
		return "the cursor is on nothing of the page"
	}
	return p.env.Link.Browser().CannotPoint()
}

// cannot lets any bridge act on a control.
func (p *pointer) cannot(verb browser.Verb) func() string {
	return func() string {
		if t, _ := p.panes.selected(); t.Ref != "" {
			return p.panes.needsElement(verb)()
		}
		return p.cannotPoint()
	}
}

// update lets go of what was picked up in a page that has gone.
func (p *pointer) update() {
	if p.carried != nil && (p.carried.document != p.here().document || p.carried.tab.ID != p.env.Link.Current().ID) {
		p.carried = nil
	}
	p.panes.carrying = p.carried != nil
}

func (p *pointer) cannotDrop() string {
	if p.carried == nil {
		return "nothing has been picked up"
	}
	return p.cannotPoint()
}

func (p *pointer) here() pointed {
	at, _ := p.under()
	var document string
	if content := p.panes.reader.Content(); content != nil {
		document = content.Doc.Key
	}
	return pointed{document: document, Cell: at.Cell, tab: browser.Tab{ID: p.env.Link.Current().ID, URL: p.panes.url()}, name: quoted(at.Words), offset: at.Offset}
}

// do acts at the cursor. A canvas is one cell, so the place in it is chosen first.
func (p *pointer) do(verb browser.Verb) {
	under, found := p.under()
	whole := found && under.Offset == nil
	wholeCanvas := whole && (under.Node.Tag == "canvas" || under.Node.Diagram)
	if !wholeCanvas || p.cannotPoint() != "" {
		p.actor.do(p.operation(verb))
		return
	}
	at := p.here()
	p.nudge(&at, "point", "The mouse goes to", func() { p.actor.do(at.operation(verb, nil, doneWith(verb)+at.name)) })
}

func doneWith(verb browser.Verb) string {
	return map[browser.Verb]string{browser.Click: "Clicked ", browser.DoubleClick: "Double-clicked ", browser.RightClick: "Right-clicked ", browser.Hover: "Hovering over "}[verb]
}

// operation acts on the control under the cursor by its name, which a script can repeat best, and on anything else by its place.
func (p *pointer) operation(verb browser.Verb) operation {
	done := doneWith(verb)
	t, _ := p.panes.selected()
	// In a large control, such as an editor, the place matters.
	isDrawing := t.node != nil && (t.node.Tag == "canvas" || strings.HasPrefix(t.node.Tag, "svg"))
	large := isDrawing || t.node != nil && t.node.Has(dom.Editable)
	if t.Ref != "" && (!large || p.cannotPoint() != "") {
		d := p.panes.on(t, verb)
		d.done = done + t.name()
		return d
	}
	at := p.here()
	return at.operation(verb, nil, done+at.name)
}

// operation acts at a cell, whose place is asked for when its turn comes. from is set for a drag.
func (at pointed) operation(verb browser.Verb, from *pointed, done string) operation {
	d := operation{Action: browser.Action{Verb: verb, Tab: at.tab.ID, PageURL: at.tab.URL}, done: done}
	d.aim = func(ctx context.Context, b *browser.Browser, a *browser.Action) (selector string, err error) {
		if from != nil {
			if a.From, err = from.place(ctx, b); err != nil {
				return "", err
			}
		}
		place, err := at.place(ctx, b)
		a.Ref, a.Offset = place.Ref, place.Offset
		return place.Selector, err
	}
	return d
}

func (at pointed) place(ctx context.Context, b *browser.Browser) (browser.Place, error) {
	place, err := b.Point(ctx, at.tab.ID, at.Cell)
	if at.offset != nil {
		place.Offset = at.offset
	}
	return place, err
}

func (p *pointer) pickUp() {
	at := p.here()
	p.nudge(&at, "pick up", "The drag begins at", func() {
		p.carried = &at
		p.env.Status.Inform("Picked up " + at.name + p.env.Say(". Move the cursor, and drop it from the menu ({pointer-menu}). Esc puts it down."))
	})
}

func (p *pointer) drop() {
	from, to := p.carried, p.here()
	p.nudge(&to, "drop", from.name+" goes to", func() { p.drag(from, to) })
}

func (p *pointer) drag(from *pointed, to pointed) {
	p.carried, p.panes.carrying = nil, false
	p.actor.do(to.operation(browser.DragOnto, from, "Dragged "+from.name+" to "+to.name))
}

// nudge lets the arrows choose the place if the cursor is on a drawing, and then calls done.
func (p *pointer) nudge(at *pointed, verb, lead string, done func()) {
	under, _ := p.under()
	if !slices.Contains([]string{"canvas", "svg", "img", "video"}, under.Node.Tag) || verb != "drop" && under.Node.Tag == "img" {
		done()
		return
	}
	size := under.Node.Box
	at.offset = new(*cmp.Or(at.offset, &browser.Offset{X: size.W / 2, Y: size.H / 2}))
	if under.Node.Diagram && under.Offset == nil { // the middle of a diagram may be far out of sight
		p.panes.reader.ShowPoint(at.ID, browser.Offset{})
		if corner := p.here().offset; corner != nil {
			at.offset = &browser.Offset{X: corner.X + 2*diagramInset, Y: corner.Y + diagramInset}
		}
	}
	mode := &overlay.Mode{Name: strings.ToUpper(verb), Hints: []draw.Hint{
		{Key: "←↑↓→", Does: "nudge"}, {Key: "Shift", Does: "by less"}, {Key: "Enter", Does: verb}, {Key: "Esc", Does: "cancel"},
	}}
	mode.Handle = func(key tea.KeyMsg) bool {
		name, fine := strings.CutPrefix(key.String(), "shift+")
		step := map[bool]int{false: nudgeStep, true: fineStep}[fine]
		way := map[string]image.Point{"left": {X: -step}, "right": {X: step}, "up": {Y: -step}, "down": {Y: step}}[name]
		at.offset.X, at.offset.Y = max(0, min(at.offset.X+way.X, size.W-1)), max(0, min(at.offset.Y+way.Y, size.H-1))
		mode.Message = fmt.Sprintf("%s %d of %d pixels across, and %d of %d down.", lead, at.offset.X, size.W, at.offset.Y, size.H)
		p.panes.reader.ShowPoint(at.ID, *at.offset)
		if key.Type == tea.KeyEnter {
			done()
		}
		return key.Type == tea.KeyEnter || key.Type == tea.KeyEsc
	}
	mode.Handle(tea.KeyMsg{})
	p.env.Overlays.Push(mode)
}

// askForKey serves for the chords that a terminal cannot send.
func (p *pointer) askForKey() {
	p.env.Overlays.Ask("send-key", &overlay.Prompt{Title: "Key, for whatever has the page's focus", Verb: "send", Placeholder: "shift+Enter", Submit: func(text string) error {
		keys := strings.Fields(text)
		if len(keys) == 0 {
			return errors.New("name a key, such as ctrl+Enter")
		}
		for i, key := range keys {
			keys[i] = chordDashes().ReplaceAllString(key, "$1+")
		}
		text = strings.Join(keys, " ")
		p.actor.do(operation{Action: browser.Action{Verb: browser.Press, Text: text}, done: "Pressed " + guard.Line(text) + " in the page"})
		return nil
	}})
}

// chordDashes finds the modifiers of a chord that is written as the cockpit's own hints write it: Shift-Enter.
var chordDashes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(ctrl|shift|alt|cmd)-`) })
