// Package script writes what was done by hand as a shell script or a Playwright test. Every text in them is quoted,
// and none from a page becomes a name or a comment.
package script

import (
	"fmt"
	"slices"
	"strings"

	"cic/session"
	"cic/session/browser"
)

// Step is one thing that was done.
type Step struct {
	// Action has no Text if it is Private.
	browser.Action
	// Element describes what its Ref stood for.
	Element *Element
	// Selector stands in for that where the pointer was on no control.
	Selector string
	// Page is where the tab was, for a tab that no step opens.
	Page string
	// Opens marks a Navigate that made its tab.
	Opens bool
	// Call is set in place of the Action for a tool that was called by its name.
	Call *session.Call

	// variable holds the name that stands for a private text.
	variable string
}

// NewStep keeps nothing private of an action.
func NewStep(action browser.Action, element *Element, page string) *Step {
	step := &Step{Action: action, Element: element, Page: page}
	step.Previous, step.PageURL = "", ""
	if action.Private {
		step.Hide()
	}
	return step
}

// Hide forgets the step's text.
func (s *Step) Hide() { s.Text, s.Private = "", true }

// Element is an element by what a person sees of it.
type Element struct {
	// Role is empty for something that an outline does not list.
	Role, Name string
	// Tag and Type are those of HTML, as far as the bridge tells.
	Tag, Type string
	// inPage and inFrame place it among those of its role and name, and files among its frame's file inputs.
	inPage, inFrame, files place
	// frames places each frame around it among those of its own document, outermost first.
	frames []int
}

// place counts from 0.
type place struct{ index, of int }

func (p *place) count(alike, before bool) {
	if alike {
		p.of++
	}
	if alike && before {
		p.index++
	}
}

// Describe describes one of a page's elements. It returns nil for one that nothing would find again.
func Describe(page browser.Page, e browser.Element, tag string) *Element {
	at := slices.IndexFunc(page.Elements, func(other browser.Element) bool { return other.Ref == e.Ref })
	switch {
	case e.Ref == "" || at < 0 && e.Name == "":
		return nil
	case at < 0:
		return &Element{Name: e.Name}
	}
	e, frames := page.Elements[at], framesOf(page.Elements)
	described := &Element{Role: e.Role, Name: e.Name, Tag: tag, Type: e.Type, frames: frames[at]}
	for i, other := range page.Elements {
		alike, beside := other.Role == e.Role && other.Name == e.Name, slices.Equal(frames[i], frames[at])
		described.inPage.count(alike, i < at)
		described.inFrame.count(alike && beside, i < at)
		described.files.count(other.Type == "file" && beside, i < at)
	}
	return described
}

func framesOf(elements []browser.Element) [][]int {
	type document struct {
		depth, frames int
		path          []int
	}
	all, open := make([][]int, len(elements)), []document{{depth: -1}}
	for i, e := range elements {
		for e.Depth <= open[len(open)-1].depth {
			open = open[:len(open)-1]
		}
		around := &open[len(open)-1]
		all[i] = around.path
		if strings.EqualFold(e.Role, "iframe") {
			around.frames++
			open = append(open, document{depth: e.Depth, path: append(slices.Clip(around.path), around.frames-1)})
		}
	}
	return all
}

// prepare joins keys that were typed in a row, opens each tab before its first step, and gives each private text a
// variable. It counts the steps that have no tab to run in.
func prepare(recorded []Step) (steps []Step, variables []string, leftOut int) {
	opened := map[int64]bool{0: true}
	for _, step := range recorded {
		if n := len(steps); n > 0 && steps[n-1].takesIn(step) {
			continue
		}
		if !opened[step.Tab] && !step.Opens {
			if step.Page == "" {
				leftOut++
				continue
			}
			steps = append(steps, Step{Action: browser.Action{Verb: browser.Navigate, Tab: step.Tab, Text: step.Page}, Opens: true})
		}
		opened[step.Tab] = true
		if step.Private {
			stem := "PASSWORD"
			if step.Verb == browser.Navigate {
				stem = "ADDRESS"
			}
			step.variable = nextVariable(variables, stem)
			variables = append(variables, step.variable)
		}
		steps = append(steps, step)
	}
	return steps, variables, leftOut
}

// takesIn adds the next step to this one, if that only goes on typing, or mends what was typed.
func (s *Step) takesIn(next Step) bool {
	if s.Verb != browser.Type || s.Tab != next.Tab {
		return false
	}
	erases := next.Verb == browser.Press && next.Text == "Backspace"
	switch typed := []rune(s.Text); {
	case next.Verb == browser.Type && s.Private == next.Private:
		s.Text += next.Text
	case erases && (s.Private || len(typed) > 1):
		s.Text = string(typed[:max(0, len(typed)-1)])
	default:
		return false
	}
	return true
}

// nextVariable gives PASSWORD, PASSWORD_2 and so on. Were it named after its field, a page could have any variable of the
// environment typed into it.
func nextVariable(taken []string, stem string) string {
	name := stem
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, "_", n)
	}
	return name
}

// needsElement reports whether the step cannot be repeated for want of a description of its element.
func (s *Step) needsElement() bool { return s.Ref != "" && s.Element == nil && !s.pointed() }

// pointed reports whether the step is the pointer's, and has a selector for each of its places.
func (s *Step) pointed() bool {
	return s.Selector != "" && (s.Verb != browser.DragOnto || s.From.Selector != "")
}

// secretIn returns the name of the secret whose placeholder the text is.
func secretIn(text string) (name string, is bool) {
	name, opens := strings.CutPrefix(text, "{{secret:")
	name, closes := strings.CutSuffix(name, "}}")
	return name, opens && closes && !strings.ContainsAny(name, "{}")
}
