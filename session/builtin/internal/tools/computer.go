package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"cic/session/builtin/internal/page"
)

const pixelsPerTick = 100

type computerArgs struct {
	Action string `json:"action" required:"true" enum:"left_click right_click double_click triple_click hover left_click_drag type key scroll scroll_to screenshot zoom wait focus mouse_down mouse_move mouse_up" doc:"What to do. A button stays down from mouse_down to mouse_up, which need no place."`
	onTab
	Ref             string    `json:"ref" doc:"The element to click, hover over, focus, drag onto, scroll in or scroll to, in place of coordinate."`
	Coordinate      []float64 `json:"coordinate" range:"2 2" doc:"[x, y] in a screenshot's coordinate frame. For a drag, its end. scroll defaults to the middle."`
	Text            string    `json:"text" doc:"For type, the text. For key, keys separated by spaces, such as: ctrl+a Backspace Enter"`
	Modifiers       string    `json:"modifiers" doc:"Keys held during a click, such as ctrl+shift."`
	Repeat          int       `json:"repeat" range:"1 100" doc:"How many times to press the keys."`
	ScrollDirection string    `json:"scroll_direction" enum:"up down left right" doc:"For scroll."`
	ScrollAmount    float64   `json:"scroll_amount" range:"1 10" doc:"Ticks of the wheel, 100 pixels each. 3 if left out."`
	StartCoordinate []float64 `json:"start_coordinate" range:"2 2" doc:"[x, y] where a drag begins."`
	Region          []float64 `json:"region" range:"4 4" doc:"For zoom: [left, top, right, bottom]."`
	Scale           float64   `json:"scale" range:"0.1 1" doc:"Shrink the picture. The coordinate frame stays as it is."`
	SaveToDisk      bool      `json:"save_to_disk" doc:"Also save the picture in cic's state directory, and give its path."`
	Duration        float64   `json:"duration" range:"0 10" doc:"Seconds to wait. wait_for is better where there is something to wait for."`
	StartRef        string    `json:"start_ref" doc:"The element to drag, in place of start_coordinate."`
	ScrollPixels    []float64 `json:"scroll_pixels" range:"2 2" doc:"[right, down] to scroll by, in place of a direction and an amount."`
	Quick           bool      `json:"quick" doc:"Do not wait for requests that the action begins, and take no picture after a scroll."`
	targeted
	StartTarget string `json:"start_target" doc:"The element to drag, as a target."`
	Refs        bool   `json:"refs" doc:"For screenshot: frame each control, label it with the number of its ref, and list them."`
	Format      string `json:"format" enum:"jpeg png" doc:"For screenshot. jpeg if left out."`

	Button      string    `json:"button" enum:"left right middle" doc:"For mouse_down and mouse_up. left if left out."`
	Offset      []float64 `json:"offset" range:"2 2" doc:"[x, y] from the corner of the element, in place of its middle."`
	StartOffset []float64 `json:"start_offset" range:"2 2" doc:"The same for the element to drag."`
}

func computer(ctx context.Context, c *call, a computerArgs) error {
	if c.Visitor && a.Action != "screenshot" {
		return errOnlyWatches
	}
	switch a.Action {
	case "screenshot":
		c.Subscriber.reading(noticePage, c.tab)
		return c.tab.Do(ctx, func(ctx context.Context) error { return c.screenshot(ctx, a) })
	case "zoom":
		return c.tab.Do(ctx, func(ctx context.Context) error { return c.zoom(ctx, a) })
	case "wait":
		select {
		case <-time.After(seconds(a.Duration)):
			c.say("Waited for %s second(s)", plain(a.Duration))
		case <-ctx.Done():
		}
		return context.Cause(ctx)
	}
	action := map[string]func(context.Context, computerArgs) (string, error){
		"left_click": c.click, "right_click": c.click, "double_click": c.click, "triple_click": c.click, "hover": c.hover,
		"left_click_drag": c.drag, "type": c.typeText, "key": c.press, "scroll": c.scroll, "scroll_to": c.scrollTo, "focus": c.focus,
		"mouse_down": c.mouseStep, "mouse_move": c.mouseStep, "mouse_up": c.mouseStep,
	}[a.Action]
	return c.act(ctx, func(ctx context.Context) (string, error) {
		if a.Quick {
			c.tab.Input.Hurry()
		}
		return action(ctx, a)
	})
}

// point checks a coordinate, since the browser drops a click outside the viewport in silence.
func (c *call) point(ctx context.Context, coordinate []float64) (page.Point, error) {
	at := page.Point{X: coordinate[0], Y: coordinate[1]}
	view, err := c.tab.Frames.View(ctx)
	if err == nil && !view.Holds(at) {
		err = fmt.Errorf("%v is outside the viewport of %.0fx%.0f", at, view.Width, view.Height)
	}
	if err == nil {
		err = c.tab.Frames.AdmitPoint(ctx, at)
	}
	return at, err
}

func offsetOf(pair []float64) *page.Point {
	if pair == nil {
		return nil
	}
	return &page.Point{X: pair[0], Y: pair[1]}
}

// destination is where the mouse goes, and the words for that.
func (c *call) destination(ctx context.Context, a computerArgs) (at page.Point, words string, err error) {
	switch {
	case a.Ref != "":
		at, err = c.tab.Input.Reach(ctx, a.Ref, offsetOf(a.Offset))
		words = "on " + c.element(a.Ref)
	case a.Coordinate != nil:
		at, err = c.point(ctx, a.Coordinate)
		words = "at " + at.String()
	default:
		err = fmt.Errorf("%s needs a ref or a coordinate", a.Action)
	}
	return at, words, err
}

func (c *call) click(ctx context.Context, a computerArgs) (string, error) {
	held, err := page.ParseModifiers(a.Modifiers)
	if err != nil {
		return "", err
	}
	how := map[string]struct {
		verb, button string
		count        int
	}{
		"left_click": {"Clicked", "left", 1}, "right_click": {"Right-clicked", "right", 1},
		"double_click": {"Double-clicked", "left", 2}, "triple_click": {"Triple-clicked", "left", 3},
	}[a.Action]
	click := page.Click{Button: how.button, Count: how.count, Held: held, Offset: offsetOf(a.Offset)}
	if a.Ref != "" {
		at, err := c.tab.Input.ClickOn(ctx, a.Ref, click)
		c.path = []page.Point{at}
		return how.verb + " on " + c.element(a.Ref), err
	}
	at, where, err := c.destination(ctx, a)
	if err != nil {
		return "", err
	}
	c.path = []page.Point{at}
	return how.verb + " " + where, c.tab.Input.ClickAt(ctx, at, click)
}

func (c *call) hover(ctx context.Context, a computerArgs) (string, error) {
	at, where, err := c.destination(ctx, a)
	if err != nil {
		return "", err
	}
	return "Hovered " + where, c.tab.Input.Hover(ctx, at)
}

func (c *call) drag(ctx context.Context, a computerArgs) (string, error) {
	if a.StartCoordinate == nil && a.StartRef == "" || a.Coordinate == nil && a.Ref == "" {
		return "", errors.New("left_click_drag needs start_coordinate and coordinate, or start_ref and ref")
	}
	start := computerArgs{Ref: a.StartRef, Coordinate: a.StartCoordinate, Offset: a.StartOffset}
	if a.StartRef != "" { // the element may move as the mouse leaves a menu
		if _, err := c.hover(ctx, start); err != nil {
			return "", err
		}
	}
	from, _, err := c.destination(ctx, start)
	if err != nil {
		return "", err
	}
	underWay := false // until then, scrolling to the end would move the start
	to, err := c.tab.Input.Drag(ctx, from, func() (page.Point, error) {
		if a.Ref == "" {
			return c.point(ctx, a.Coordinate)
		}
		defer func() { underWay = true }()
		middle, err := c.tab.Input.Middle(ctx, a.Ref, offsetOf(a.Offset), underWay)
		if err == nil {
			err = c.tab.Frames.AdmitPoint(ctx, middle)
		}
		return middle, err
	})
	c.path = []page.Point{from, to}
	return fmt.Sprintf("Dragged from %v to %v", from, to), err
}

func (c *call) focus(ctx context.Context, a computerArgs) (string, error) {
	if a.Ref == "" {
		return "", errors.New("focus needs a ref")
	}
	c.tab.Input.Hurry()
	return "Focused " + c.element(a.Ref), c.tab.Input.Focus(ctx, a.Ref)
}

// keyTarget checks the arguments of type and key, and describes what will get the keys.
func (c *call) keyTarget(ctx context.Context, a computerArgs) (page.Field, error) {
	if a.Text == "" {
		return page.Field{}, fmt.Errorf("%s needs text", a.Action)
	}
	if a.Ref != "" {
		return page.Field{}, fmt.Errorf("%s goes to the focused element and takes no ref; click or focus the element first", a.Action)
	}
	field, err := c.tab.Input.Field(ctx, "")
	c.password = field.Type == "password"
	return field, err
}

func (c *call) typeText(ctx context.Context, a computerArgs) (string, error) {
	field, err := c.keyTarget(ctx, a)
	if err != nil {
		return "", err
	}
	// The agent reports what a password field comes to hold, but a page may put dots there in its place.
	isWhole := field.Value == "" && !a.Quick
	if typed := strings.FieldsFunc(a.Text, unicode.IsControl); c.password && isWhole && len(typed) > 0 {
		c.pages.Typed.AddPassword(typed[0])
	}
	err = c.tab.Input.Type(ctx, field, a.Text)
	// A tab moves the focus, so what follows it may have gone into a password.
	if shown, _, tabbed := strings.Cut(a.Text, "\t"); c.password {
		a.Text = redacted
	} else if tabbed {
		a.Text = shown + "\t…"
	}
	return fmt.Sprintf("Typed %q", echo(ctx, a.Text)), err
}

func (c *call) press(ctx context.Context, a computerArgs) (string, error) {
	names := strings.Fields(a.Text)
	if a.Text == " " {
		names = []string{"Space"}
	}
	chords := make([]page.Chord, len(names))
	for i, name := range names {
		var err error
		chords[i], err = page.ParseChord(name)
		if err != nil {
			return "", err
		}
	}
	if _, err := c.keyTarget(ctx, a); err != nil {
		return "", err
	}
	for i, name := range names {
		if c.password && len([]rune(name)) == 1 {
			names[i] = "•"
		}
	}
	text := fmt.Sprintf("Pressed %s: %s", count(len(names), "key"), strings.Join(names, " "))
	if a.Repeat > 1 {
		text += fmt.Sprintf(" (repeated %d times)", a.Repeat)
	}
	return text, c.tab.Input.Press(ctx, slices.Repeat(chords, max(1, a.Repeat)))
}

func (c *call) scroll(ctx context.Context, a computerArgs) (string, error) {
	way, known := map[string]page.Point{"up": {Y: -1}, "down": {Y: 1}, "left": {X: -1}, "right": {X: 1}}[a.ScrollDirection]
	if !known && a.ScrollPixels == nil {
		return "", errors.New("scroll needs a scroll_direction")
	}
	if a.Ref == "" && a.Coordinate == nil {
		view, err := c.tab.Frames.View(ctx)
		if err != nil {
			return "", err
		}
		a.Coordinate = []float64{view.Width / 2, view.Height / 2}
	}
	at, _, err := c.destination(ctx, a)
	if err != nil {
		return "", err
	}
	ticks := cmp.Or(a.ScrollAmount, 3)
	by := page.Point{X: way.X * ticks * pixelsPerTick, Y: way.Y * ticks * pixelsPerTick}
	text := fmt.Sprintf("Scrolled %s by %s ticks at %v", a.ScrollDirection, plain(ticks), at)
	if a.ScrollPixels != nil {
		by = page.Point{X: a.ScrollPixels[0], Y: a.ScrollPixels[1]}
		text = fmt.Sprintf("Scrolled by %v pixels at %v", by, at)
	}
	if err := c.tab.Input.Wheel(ctx, at, by); err != nil || a.Quick {
		return text, err
	}
	var unpictured error // the scroll stands without its picture
	if c.afterwards, _, unpictured = c.tab.Pictures.Screenshot(ctx, cmp.Or(a.Scale, 1)); errors.Is(unpictured, page.ErrLeftOut) {
		text += "\n" + sentence(unpictured)
	}
	return text, nil
}

func (c *call) scrollTo(ctx context.Context, a computerArgs) (string, error) {
	if a.Ref == "" {
		return "", errors.New("scroll_to needs a ref")
	}
	return "Scrolled to " + c.element(a.Ref), c.tab.Input.Reveal(ctx, a.Ref)
}
