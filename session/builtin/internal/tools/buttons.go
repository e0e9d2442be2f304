package tools

import (
	"cmp"
	"context"
	"fmt"

	"cic/session/builtin/internal/page"
)

// mouseStep is one third of a click or a drag.
func (c *call) mouseStep(ctx context.Context, a computerArgs) (string, error) {
	input := c.tab.Input
	held, err := page.ParseModifiers(a.Modifiers)
	click := page.Click{Button: cmp.Or(a.Button, "left"), Held: held, Offset: offsetOf(a.Offset)}
	if err == nil && a.Action != "mouse_move" {
		err = input.Expect(click.Button, a.Action == "mouse_up")
	}
	if err != nil {
		return "", err
	}
	if a.Action == "mouse_down" && a.Ref != "" {
		_, err = input.ButtonDownOn(ctx, a.Ref, click)
		return fmt.Sprintf("Holding the %s button on %s", click.Button, c.element(a.Ref)), err
	}
	at, where, err := mousePlace(ctx, c, a)
	switch {
	case err != nil:
		return "", err
	case a.Action == "mouse_down":
		return fmt.Sprintf("Holding the %s button %s", click.Button, where), input.ButtonDown(ctx, at, click)
	case a.Action == "mouse_up":
		return fmt.Sprintf("Released the %s button %s", click.Button, where), input.ButtonUp(ctx, at, click)
	case input.Holds():
		where += ", with a button down"
	}
	return "Moved the mouse, now " + where, input.MoveTo(ctx, at, held)
}

func mousePlace(ctx context.Context, c *call, a computerArgs) (at page.Point, words string, err error) {
	switch input := c.tab.Input; {
	case a.Ref == "" && a.Coordinate == nil && a.Action != "mouse_move":
		at, err = input.MouseAt(ctx)
		return at, "at " + at.String(), err
	case a.Ref != "" && input.Holds(): // what is being dragged may cover the element
		if at, err = input.Middle(ctx, a.Ref, offsetOf(a.Offset), true); err == nil {
			err = c.tab.Frames.AdmitPoint(ctx, at)
		}
		return at, "on " + c.element(a.Ref), err
	}
	return c.destination(ctx, a)
}
