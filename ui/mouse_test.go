package ui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

func (c cockpit) clickOn(text string) {
	c.t.Helper()
	for y, row := range strings.Split(c.plain(), "\n") {
		if before, _, found := strings.Cut(row, text); found {
			c.Update(tea.MouseMsg{X: draw.Width(before), Y: y, Action: tea.MouseActionPress, Button: tea.MouseButtonLeft})
			return
		}
	}
	c.t.Fatalf("there is no %q in\n%s", text, c.plain())
}

func TestClickingInAndBesideOverlays(t *testing.T) {
	chosen := ""
	choose := func(text string) func() { return func() { chosen = text } }
	for _, test := range []struct {
		overlay.Overlay
		closesFromOutside bool
	}{
		{&overlay.Menu{Message: "Which?", Choices: []overlay.Choice{{Key: "s", Label: "Sencha", Run: choose("Sencha")}, {Key: "o", Label: "Oolong", Run: choose("Oolong")}}}, false},
		{overlay.NewPicker("Which?", []overlay.Item{{Label: "Sencha", Run: choose("Sencha")}, {Label: "Oolong", Run: choose("Oolong")}}), true},
		{(&overlay.Prompt{Message: "Which?", Submit: func(text string) error { chosen = text; return nil }, Suggest: func(string) []overlay.Suggestion {
			return []overlay.Suggestion{{Text: "Sencha", Label: "Sencha"}, {Text: "Oolong", Label: "Oolong"}}
		}}).Ready(""), false},
	} {
		c := newCockpit(t, 100, 30, nil)
		chosen = ""
		c.Overlays.Push(test.Overlay)
		c.clickOn("Which?")
		c.clickOn("Oolong")
		if chosen != "" {
			t.Errorf("%T: one click chose %s", test.Overlay, chosen)
		}
		c.clickOn("Oolong")
		if chosen != "Oolong" || c.Overlays.Top() != nil {
			t.Errorf("%T: two clicks chose %q", test.Overlay, chosen)
		}
		c.Overlays.Push(test.Overlay)
		c.clickOn("4 Log")
		if (c.Overlays.Top() == nil) != test.closesFromOutside || c.Panes.Active() != view.Tabs {
			t.Errorf("%T: a click outside left\n%s", test.Overlay, c.plain())
		}
	}
}
