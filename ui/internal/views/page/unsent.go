package page

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cic/session/browser"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

const mostUnsentFields = 50

// unsent keeps what was typed until the page has taken it, so that a lost connection loses none. It holds no password.
type unsent struct {
	env    view.Env
	fields []*fieldText
	// keys are those for the page that have not begun to be sent, in their order.
	keys []*browser.Action
	// due is set from a new connection until the texts have been offered.
	due bool
}

type fieldText struct {
	field      fieldIdentity
	name, text string
}

// fieldIdentity holds the page's address, since other pages have fields of the same name.
type fieldIdentity struct {
	url string
	browser.Locator
}

func identity(t target, d operation) fieldIdentity {
	if d.locator != nil {
		return fieldIdentity{t.tab.URL, *d.locator}
	}
	return fieldIdentity{t.tab.URL, browser.Locator{Role: t.Role, Name: t.Name}}
}

// keep remembers the text of an operation until that has worked.
func (u *unsent) keep(t target, d *operation) {
	u.forget(t, *d)
	kept := &fieldText{identity(t, *d), t.name(), d.Text}
	u.fields = append(u.fields[max(0, len(u.fields)-mostUnsentFields):], kept)
	d.then = func() { u.fields = slices.DeleteFunc(u.fields, func(other *fieldText) bool { return other == kept }) }
}

func (u *unsent) forget(t target, d operation) {
	u.fields = slices.DeleteFunc(u.fields, func(kept *fieldText) bool { return kept.field == identity(t, d) })
}

func (u *unsent) kept(t target, d operation) (text string, found bool) {
	for _, kept := range u.fields {
		if kept.field == identity(t, d) && kept.text != t.Value {
			return kept.text, true
		}
	}
	return "", false
}

func (u *unsent) forgetKey(action *browser.Action) {
	u.keys = slices.DeleteFunc(u.keys, func(other *browser.Action) bool { return other == action })
}

// update offers the texts once the page has been read again, since a new host has new refs.
func (u *unsent) update(settled bool, resume func(tab int64, text string)) {
	env := u.env
	readAgain := env.Link.NeedsBridge() == "" && settled
	if !u.due || !readAgain || env.Overlays.Top() != nil {
		return
	}
	u.due = false
	var texts []string
	for _, kept := range u.fields {
		texts = append(texts, fmt.Sprintf("“%s” for %s", draw.Cut(draw.Frame{}.Safe(kept.text), 40), kept.name))
	}
	if texts != nil {
		env.Status.Warn("Connected again. The page has not taken " + strings.Join(texts, ", ") + env.Say(". {act} on the field offers it again."))
	}
	if text := typedBy(u.keys); text != "" {
		u.offerKeys(u.keys[0].Tab, text, resume)
	}
	u.keys = nil
}

// typedBy is the text that the keys would have written.
func typedBy(keys []*browser.Action) string {
	var text []rune
	for _, key := range keys {
		switch {
		case key.Private:
			return ""
		case key.Verb == browser.Type:
			text = append(text, []rune(key.Text)...)
		case key.Text == "Enter":
			text = append(text, '\n')
		case key.Text == "Backspace":
			text = text[:max(0, len(text)-1)]
		}
	}
	return string(text)
}

func (u *unsent) offerKeys(tab int64, text string, resume func(tab int64, text string)) {
	prompt := &overlay.Prompt{
		Title: "Type this again?", Verb: "type it", Message: "These keys did not reach the page before the connection was lost.",
		Submit: func(text string) error {
			if reason := u.env.Link.NeedsBridge(); reason != "" || u.env.Link.Current().ID != tab {
				return errors.New(cmp.Or(reason, "the tab that they were for has gone, so copy what you need"))
			}
			resume(tab, text)
			return nil
		},
	}
	u.env.Overlays.PushWhenIdle(prompt.Ready(text), false)
}
