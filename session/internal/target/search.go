package target

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"cic/session/internal/tree"
)

const (
	// Wait is how long a target is waited for, unless the caller says otherwise.
	Wait = 5 * time.Second
	// textDelay keeps a click from the heading "Sign in" while the button "Sign in" is on its way.
	textDelay = 2 * time.Second
	maxListed = 20
	maxHints  = 5
)

// Want is what the element is for, which decides among elements of one name.
type Want int

// The wants.
const (
	// Anything prefers a control.
	Anything Want = iota
	// Control takes something else only once no control has come for a while.
	Control
	// Field takes nothing else, and the first words of its name will do.
	Field
	// Box is a Field that is ticked or chosen.
	Box
	// Sign is any number of elements that have the words somewhere in their names.
	Sign
)

// Element is a line of an outline, or a selector's match.
type Element struct {
	Depth             int
	Role, Name, Ref   string
	Type, Placeholder string
	Clickable, Modal  bool
}

// String writes the element as an outline does. Up to the ref, that is a target for it.
func (e Element) String() string {
	const longest = 100
	if name := []rune(e.Name); len(name) > longest {
		e.Name = string(name[:longest]) + "…"
	}
	return tree.Line{Role: e.Role, Name: e.Name, Ref: e.Ref}.Head()
}

// IsControl reports whether the element takes a click or input.
func (e Element) IsControl() bool { return tree.Interactive(e.Role) || e.Clickable || e.isField() }

func (e Element) isField() bool {
	switch e.Role {
	case "textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider":
		return true
	}
	return e.IsBox() || e.Type != "" && e.Role != "button"
}

// IsBox reports whether the element is a checkbox, a radio button or their like.
func (e Element) IsBox() bool {
	return slices.Contains([]string{"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"}, e.Role)
}

func (w Want) isField() bool { return w == Field || w == Box }

// prefers reports whether the element is of the kind that is wanted first.
func (w Want) prefers(e Element) bool {
	switch w {
	case Field:
		return e.isField()
	case Box:
		return e.IsBox()
	default:
		return e.IsControl()
	}
}

// Page is where a search looks.
type Page interface {
	Outline(context.Context) ([]Element, error)
	// Select lists the visible elements that a CSS selector matches, and counts the hidden ones.
	Select(ctx context.Context, selector string) (shown []Element, hidden int, err error)
}

var (
	// ErrNoSelector is a Page's answer to text that is no valid CSS.
	ErrNoSelector = errors.New("is no valid CSS selector")
	// ErrNoMatch begins the error for a target that has not come.
	ErrNoMatch = errors.New("no element matches")
)

// Search looks for one target, as often as its caller has patience for.
type Search struct {
	parsed
	text    string
	want    Want
	started time.Time
	limit   time.Duration
	// outline and hidden are from the last look.
	outline []Element
	hidden  int
}

// New begins a search that its caller gives up after the limit.
func New(text string, want Want, limit time.Duration) (*Search, error) {
	p, err := parse(text)
	return &Search{parsed: p, text: strings.TrimSpace(text), want: want, started: time.Now(), limit: limit}, err
}

// Look reads the page once. It fails if several elements match.
func (s *Search) Look(ctx context.Context, page Page) (e Element, found bool, err error) {
	steps := []func(context.Context, Page) ([]Element, error){s.byName, s.bySelector, s.byText}
	if s.onlySelector {
		steps = steps[1:2]
	} else if s.punctuated { // most likely a selector, which is much quicker to look for
		steps[0], steps[1] = steps[1], steps[0]
	}
	for _, step := range steps {
		matches, err := step(ctx, page)
		switch {
		case err != nil:
			return e, false, err
		case len(matches) > 1 && s.want != Sign:
			return e, false, fmt.Errorf("%d elements match %s, so nothing was done. Name one by its ref, or by its role and name:%s",
				len(matches), s.shown(), list(matches, maxListed))
		case len(matches) > 0:
			return matches[0], true, nil
		}
	}
	return e, false, nil
}

func (s *Search) bySelector(ctx context.Context, page Page) (matches []Element, err error) {
	if s.selector == "" {
		return nil, nil
	}
	matches, s.hidden, err = page.Select(ctx, s.selector)
	if errors.Is(err, ErrNoSelector) && !s.onlySelector {
		s.selector, err = "", nil
	} else if errors.Is(err, ErrNoSelector) {
		err = fmt.Errorf("%q %w", s.selector, err)
	}
	return matches, err
}

func (s *Search) byName(ctx context.Context, page Page) (matches []Element, err error) {
	s.outline, err = page.Outline(ctx)
	if i := slices.IndexFunc(s.outline, func(e Element) bool { return e.Ref == s.text }); i >= 0 {
		return s.outline[i : i+1], err
	}
	if err == nil && IsRef(s.text) && s.want != Sign {
		return nil, fmt.Errorf("the page has no %s. It was removed, or is from an earlier document", s.text)
	}
	return s.best(s.want.prefers), err
}

// byText finds what is no control, or else what has the target for its role.
func (s *Search) byText(context.Context, Page) ([]Element, error) {
	patient := s.want.isField() || s.want == Control && time.Since(s.started) < min(textDelay, s.limit)
	if matches := s.best(func(Element) bool { return true }); matches != nil && !patient {
		return matches, nil
	}
	return slices.DeleteFunc(slices.Clone(s.outline), func(e Element) bool {
		return plainRole(e.Role) != s.text || e.Ref == "" || patient && !s.want.prefers(e)
	}), nil
}

// best returns the matches of the strictest comparison that has any. A query with a role says itself what is eligible.
func (s *Search) best(eligible func(Element) bool) []Element {
	for strictness := range 3 {
		for _, q := range s.queries {
			if strictness > 0 && q.exact {
				continue
			}
			var places []int
			fits := s.comparison(q, strictness)
			for i, e := range s.outline {
				hasRole := q.role == "" && eligible(e) || plainRole(e.Role) == plainRole(q.role)
				usable := e.Ref != "" || s.want == Sign
				if hasRole && usable && fits(e) {
					places = append(places, i)
				}
			}
			if matches := s.among(places, q.nth); matches != nil {
				return matches
			}
		}
	}
	return nil
}

func (s *Search) comparison(q query, strictness int) func(Element) bool {
	exact, loose := squeeze(q.name), loosen(q.name)
	switch {
	case strictness == 0:
		return func(e Element) bool { return squeeze(e.Name) == exact }
	case strictness == 1:
		return func(e Element) bool {
			return loosen(e.Name) == loose || e.Placeholder != "" && loosen(e.Placeholder) == loose
		}
	case strings.Contains(exact, "*"):
		return func(e Element) bool {
			return e.Name != "" && fitsPattern(strings.ToLower(squeeze(e.Name)), strings.ToLower(exact))
		}
	case s.want == Sign:
		return func(e Element) bool { return strings.Contains(loosen(e.Name), loose) }
	}
	return func(e Element) bool { return s.want.isField() && strings.HasPrefix(loosen(e.Name), loose+" ") }
}

// among returns the nth of the places in the outline, or else all of them. An element that holds the next match, as a
// menu's item holds its link, is the same thing said twice.
func (s *Search) among(places []int, nth int) (matches []Element) {
	if nth == 0 {
		places = s.inModal(places)
	}
	for i, place := range places {
		if nth == i+1 || nth == 0 && (i+1 == len(places) || !s.holds(place, places[i+1])) {
			matches = append(matches, s.outline[place])
		}
	}
	return matches
}

// inModal keeps to the places in a modal dialog, if there are any, since nothing behind one can be used.
func (s *Search) inModal(places []int) []int {
	for at, e := range slices.Backward(s.outline) {
		if !e.Modal {
			continue
		}
		if inside := slices.DeleteFunc(slices.Clone(places), func(place int) bool { return !s.holds(at, place) }); len(inside) > 0 {
			return inside
		}
	}
	return places
}

func (s *Search) holds(outer, inner int) bool {
	return outer < inner && !slices.ContainsFunc(s.outline[outer+1:inner+1], func(e Element) bool { return e.Depth <= s.outline[outer].Depth })
}

// Missing is the error once the caller has given up. It names what comes close.
func (s *Search) Missing() error {
	advice := ""
	var near []Element
	for _, e := range s.outline {
		if name := loosen(e.Name); name != "" && e.Ref != "" && slices.ContainsFunc(s.queries, func(q query) bool {
			return q.name != "" && strings.Contains(name, loosen(q.name))
		}) {
			near = append(near, e)
		}
	}
	if near == nil && s.want.isField() {
		near = slices.DeleteFunc(slices.Clone(s.outline), func(e Element) bool { return !s.want.prefers(e) })
	}
	if s.hidden > 0 {
		advice = fmt.Sprintf(". As a selector it matches %d that cannot be seen", s.hidden)
	} else if near != nil {
		controls := slices.DeleteFunc(slices.Clone(near), func(e Element) bool { return !e.IsControl() })
		advice = ". The page has:" + list(append(controls, slices.DeleteFunc(near, Element.IsControl)...), maxHints)
	}
	return fmt.Errorf("%w %s, after waiting %v%s", ErrNoMatch, s.shown(), s.limit.Round(time.Millisecond), advice)
}

func (s *Search) shown() string {
	if strings.Contains(s.text, `"`) {
		return s.text
	}
	return fmt.Sprintf("%q", s.text)
}

func list(elements []Element, most int) (text string) {
	for _, e := range elements[:min(most, len(elements))] {
		text += "\n  " + e.String()
	}
	if len(elements) > most {
		text += fmt.Sprintf("\n  and %d more", len(elements)-most)
	}
	return text
}
