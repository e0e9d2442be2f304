package browser

import (
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session"
	"cic/session/internal/target"
	"cic/session/schema"
)

const lookInterval = 100 * time.Millisecond

// find waits for a command's target on a bridge that takes only refs.
func (b *Browser) find(ctx context.Context, c Command) (Element, error) {
	search, err := target.New(c.Target, c.Verb.want(), c.Wait)
	if err != nil {
		return Element{}, session.ToolError.Errorf("%w", err)
	}
	page := &outlined{Browser: b, tab: c.Tab}
	for deadline := time.Now().Add(c.Wait); ; page.polling = true {
		match, found, err := search.Look(ctx, page)
		switch late := time.Now().After(deadline); {
		case page.failure != nil && session.OutcomeOf(page.failure) != session.ToolError:
			return Element{}, session.NotSent.Errorf("cannot look for the target: %w", page.failure)
		case err != nil:
			return Element{}, session.ToolError.Errorf("%w", err)
		case found != (c.Verb == AwaitGone):
			return page.element(match), nil
		case late && found:
			return Element{}, session.ToolError.Errorf("%v is still there, after waiting %v", match, c.Wait)
		case late:
			return Element{}, session.ToolError.Errorf("%w", search.Missing())
		}
		select {
		case <-ctx.Done():
			return Element{}, session.NotSent.Errorf("%w", context.Cause(ctx))
		case <-time.After(lookInterval):
		}
	}
}

func (v Verb) want() target.Want {
	switch v {
	case Fill, Submit, Choose, ChooseMany:
		return target.Field
	case Tick:
		return target.Box
	case Await, AwaitGone:
		return target.Sign
	case Hover, Reveal:
		return target.Anything
	default:
		return target.Control
	}
}

func describe(e Element) target.Element {
	return target.Element{
		Depth: e.Depth, Role: e.Role, Name: e.Name, Ref: e.Ref, Type: e.Type, Placeholder: e.Placeholder,
		Clickable: slices.Contains(e.States, "clickable"), Modal: slices.Contains(e.States, "modal"),
	}
}

// outlined is a tab as a search sees it through a bridge's outline.
type outlined struct {
	*Browser
	tab int64
	// polling keeps every look but the first out of the logs.
	polling bool
	last    []Element
	// failure is that of the last call.
	failure error
}

func (o *outlined) ask(ctx context.Context, verb Verb, text string) (Report, error) {
	report, err := o.doIfAble(ctx, Action{Verb: verb, Tab: o.tab, Text: text, Poll: o.polling && verb == ReadOutline})
	o.failure = err
	return report, err
}

func (o *outlined) element(match target.Element) Element {
	if i := slices.IndexFunc(o.last, func(e Element) bool { return e.Ref == match.Ref }); i >= 0 && match.Ref != "" {
		return o.last[i]
	}
	return Element{Role: match.Role, Name: match.Name}
}

func (o *outlined) Outline(ctx context.Context) (elements []target.Element, err error) {
	report, err := o.ask(ctx, ReadOutline, "")
	if err != nil {
		return nil, err
	}
	o.last = o.dialect.outline(report.Text)
	for _, e := range o.last {
		elements = append(elements, describe(e))
	}
	return elements, nil
}

//go:embed mark.js
var markScript string

// Select has no tool to turn an element into a ref. So a script puts a mark into the name of each match, for as long as
// it takes to read one outline.
func (o *outlined) Select(ctx context.Context, selector string) (shown []target.Element, hidden int, err error) {
	mark := "cic" + rand.Text()[:8]
	report, err := o.ask(ctx, Evaluate, fmt.Sprintf("((selector, mark) => {\n%sreturn markMatches(selector, mark) })(%s, %q)", markScript, schema.String(selector), mark))
	if err != nil {
		return nil, 0, err
	}
	var marked int
	_, counts, _ := strings.Cut(report.Text, mark+"=")
	if _, err := fmt.Sscanf(counts, "%d,%d", &marked, &hidden); err != nil {
		return nil, 0, target.ErrNoSelector
	}
	if marked == 0 {
		return nil, hidden, nil
	}
	_, err = o.Outline(ctx)
	if _, undone := o.ask(context.WithoutCancel(ctx), Evaluate, fmt.Sprintf("globalThis[%q]?.()", mark)); err == nil {
		err = undone
	}
	// What holds a match may take its name from it. The innermost line with a mark is the last.
	for n := range marked {
		label := fmt.Sprintf("%s-%d ", mark, n)
		match := target.Element{Role: "generic"}
		for i, e := range slices.Backward(o.last) {
			if name, isMarked := strings.CutPrefix(e.Name+" ", label); isMarked && e.Ref != "" {
				o.last[i].Name = strings.TrimSpace(name)
				match = describe(o.last[i])
				break
			}
		}
		shown = append(shown, match)
	}
	if err == nil && marked == 1 && shown[0].Ref == "" {
		err = fmt.Errorf("this bridge gives no ref to the element that %q matches", selector)
	}
	return shown, hidden, err
}
