package reader

import (
	"testing"

	"cic/session/browser/dom"
	"cic/ui/internal/document/layout"
)

func TestASeparatorDoesNotTellWhereALinkStands(t *testing.T) {
	owner, project := &dom.Node{Role: "link"}, &dom.Node{Role: "link"}
	line := layout.Line{{Text: "demo", Control: owner}, {Text: " / "}, {Text: "kettle", Control: project}}
	if got := wordsBeside(line, owner); got != "kettle" {
		t.Errorf("the link is said to stand in %q", got)
	}
	if got := wordsBeside(line[:2], owner); got != "" {
		t.Errorf("with no words beside it, the link is said to stand in %q", got)
	}
}
