package terminal

import "testing"

func TestWhatGoesThroughTmuxIsSentTwice(t *testing.T) {
	var c canvas
	picture := Graphic{ID: 1, Version: 1, Draw: "draw ", Hide: "delete ", Virtual: true}
	show := func(wanted ...Graphic) string {
		return string(append(c.sendVirtual(wanted), c.changeGraphics(wanted, nil)...))
	}
	repeat := func() string { return string(c.repeatVirtual()) }
	for name, step := range []struct{ got, want string }{
		{show(picture) + repeat() + repeat(), "draw draw "},
		{show() + repeat() + repeat(), "delete delete "},
		{show(picture) + show() + show(picture) + repeat(), "draw delete draw draw "}, // one that is back must stay
	} {
		if step.got != step.want {
			t.Errorf("step %d sent %q, and not %q", name, step.got, step.want)
		}
	}
}
