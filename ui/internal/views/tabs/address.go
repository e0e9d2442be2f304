package tabs

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cic/session/browser"
	"cic/session/guard"
	"cic/session/opentabs"
	"cic/ui/internal/widgets/list"
	"cic/ui/internal/widgets/overlay"
)

// addressBox asks for an address, and suggests from open tabs and from what the browsers remember.
type addressBox struct {
	*tabList
	// prompt is nil while the box is closed.
	prompt  *overlay.Prompt
	offered map[string]bool
	// places is the hosts' answer for the text asked. Only one question is under way at a time.
	places []opentabs.Place
	asked  question
	// rested is the last text on which the typing has paused.
	rested string
	asking bool
}

type question struct {
	text  string
	older bool
}

// typingPause is how long a text must stand before the whole history is searched for it.
const typingPause = 250 * time.Millisecond

// AskAddress opens the box. Its answer is a Navigate or a Search, with no tab yet. That is private if the user chose an
// address without seeing all of it.
func (v *View) AskAddress(title string, load func(browser.Action)) {
	offered := map[string]bool{}
	private := func(text string) bool { return offered[text] && guard.ShortURL(text) != text }
	v.address = addressBox{tabList: v.tabList, offered: offered, asking: v.address.asking}
	v.address.prompt = &overlay.Prompt{
		Title: title, Verb: "open", Private: private, Placeholder: "a URL, a word from a tab, a bookmark or your history, or words to search for",
		Suggest: v.address.suggest,
		Submit: func(text string) error {
			action, err := v.interpret(strings.TrimSpace(text))
			if err == nil {
				action.Private = private(text)
				load(action)
			}
			return err
		},
	}
	v.env.Overlays.Ask("address", v.address.prompt)
}

func withoutScheme(text string) string {
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "https://"), "http://")
}

func (a *addressBox) suggest(typed string) (suggestions []overlay.Suggestion) {
	// The best open tabs lead, and the rest of them wait until the other kinds have had their turn.
	const leading, most = 3, 30
	f, text := a.frame(), withoutScheme(typed)
	if f.Masked || text == "" {
		return nil
	}
	seen := map[string]bool{typed: true}
	add := func(title, url, from string) {
		if isWebURL(url) && !seen[url] {
			seen[url], a.offered[url] = true, true
			suggestions = append(suggestions, overlay.Suggestion{Text: url, Label: f.TabName(title, url), Note: f.Address(url), Kind: from})
		}
	}
	for _, entry := range a.open.like(text, most) {
		from := "closed"
		if entry.Running() {
			from = "open"
		}
		add(entry.Title, entry.URL, from)
	}
	tabs := len(suggestions)
	words := strings.Fields(strings.ToLower(text))
	for _, place := range a.places { // these may be for what was typed a moment ago
		if _, matches := list.Score(strings.ToLower(place.Title+" "+place.URL), words); matches {
			add(place.Title, place.URL, place.From)
		}
	}
	first := min(leading, tabs)
	return slices.Concat(suggestions[:first], suggestions[tabs:], suggestions[first:tabs])
}

// update asks the hosts about the text as it now is. A long history takes them a while, and no key waits for that.
func (a *addressBox) update() {
	if a.prompt != nil && !a.env.Overlays.Holds(a.prompt) {
		a.prompt, a.places = nil, nil
	}
	if a.prompt == nil || a.asking || a.env.Display.Masked() {
		return
	}
	text := withoutScheme(a.prompt.Editor.Text())
	q := question{text, text == a.rested}
	if text == "" || q == a.asked || utf8.RuneCountInString(text) > longestSearch {
		return
	}
	a.asked, a.asking = q, true
	if !q.older {
		a.env.Loop.After(typingPause, func() { a.rested = text })
	}
	shares := a.shares(a.open.liveTabs())
	a.env.Loop.Spawn(func() func() {
		var places []opentabs.Place
		for _, s := range shares {
			found, _ := s.host.Suggest(a.env.Loop.Context(), q.text, q.older) // the box works without
			places = append(places, found...)
		}
		return func() {
			a.asking = false
			if a.prompt != nil {
				a.places = places
				a.prompt.SuggestAgain()
			}
		}
	})
}
