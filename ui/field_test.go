package ui

import (
	"regexp"
	"testing"
)

func TestAFieldOfSeveralLinesKeepsItsBorderWhileItIsEdited(t *testing.T) {
	c := newCockpit(t, 100, 30, map[string]string{"read_page": `textbox "Note" [ref_1] multiline value="first"
button "Place order" [ref_2]`})
	c.showPage()
	c.press("/note\r\nsecond")
	if !regexp.MustCompile(`┌─+┐ │\n│ │ first +│ │\n│ │ second +│ │\n│ └─+┘`).MatchString(c.plain()) {
		t.Errorf("got\n%s", c.plain())
	}
}
