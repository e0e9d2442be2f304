package tabs

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"cic/session/guard"
	"cic/session/handover"
	"cic/session/opentabs"
	"cic/ui/internal/connection/hosts"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// requests puts the clients' requests to the user.
type requests struct {
	*tabList
	takeOver func(host *hosts.Host, tab int64, inBrowser bool)
	// begin adopts a tab, and then shows it.
	begin func(*adoption)

	// asked holds the overlay of each one that is still open, which is nil once the user has chosen.
	asked map[requestKey]overlay.Overlay
	// offering is set from a set-up until the user's tabs have been offered.
	offering bool
}

type requestKey struct {
	host *hosts.Host
	id   int
}

// wantsTabs reports whether the lists of tabs must be kept up to date, whichever view is open.
func (r *requests) wantsTabs() bool { return len(r.asked) > 0 || r.offering }

func (r *requests) update(connected []*hosts.Host) {
	overlays, open := r.env.Overlays, map[requestKey]bool{}
	for _, host := range connected {
		for _, request := range host.Handovers().Requests {
			key := requestKey{host, request.ID}
			shown, known := r.asked[key]
			open[key] = true
			if !known {
				shown = notYetShown
			}
			// Leaving the list of tabs comes back to the question.
			if shown != nil && !overlays.Holds(shown) && host.Tabs() != nil {
				shown = r.menu(key, request, webTabs(host.Tabs()))
				overlays.PushWhenIdle(shown, false)
			}
			r.asked[key] = shown
		}
		if r.offering && host.Tabs() != nil && host.Bridge() == r.env.Link.Name() && r.env.Link.NeedsBridge() == "" {
			r.offering = false
			r.offerOwnTabs(webTabs(host.Tabs()))
		}
	}
	maps.DeleteFunc(r.asked, func(key requestKey, shown overlay.Overlay) bool {
		if !open[key] && shown != nil {
			overlays.Dismiss(shown)
		}
		return !open[key]
	})
}

var notYetShown overlay.Overlay = new(overlay.Menu)

// webTabs has the last used first.
func webTabs(live *opentabs.Live) (tabs []opentabs.Tab) {
	for _, window := range live.Windows {
		tabs = append(tabs, window.Tabs...)
	}
	slices.SortStableFunc(tabs, func(a, b opentabs.Tab) int { return b.LastActive.Compare(a.LastActive) })
	return slices.DeleteFunc(tabs, func(tab opentabs.Tab) bool { return !isWebURL(tab.URL) })
}

func (r *requests) describe(tab opentabs.Tab) string {
	name, address := describeOutside(r.frame(), tab.Title, tab.URL)
	return draw.Cut(name, 40) + " · " + draw.Cut(address, 40)
}

func (r *requests) picker(title string, tabs []opentabs.Tab, take func(opentabs.Tab)) *overlay.Picker {
	var items []overlay.Item
	for _, tab := range tabs {
		items = append(items, overlay.Item{Label: r.describe(tab), Run: func() { take(tab) }})
	}
	return overlay.NewPicker(title, items)
}

// menu may appear in a pause of typing, so no letter or editing key agrees to anything.
func (r *requests) menu(key requestKey, request handover.Request, tabs []opentabs.Tab) *overlay.Menu {
	client := draw.Cut(guard.Line(request.Client), 30)
	refuse := func() { r.answer(key, handover.Answer{Refuse: true}, "Refused "+client) }
	menu := &overlay.Menu{
		Message: "“" + guard.Line(request.Reason) + "”\n\n", Cancel: refuse, ArrowsOnly: true,
		Choices: []overlay.Choice{{Key: "ctrl+n", Label: "Refuse", Run: refuse}},
	}
	switch {
	case request.Clears != "":
		r.askToClear(menu, key, client, guard.Line(request.Clears))
	case request.Tab != 0:
		r.askForHelp(menu, key, client, request.Tab, tabs)
	default:
		r.askForTab(menu, key, client, request.Wanted, tabs)
	}
	return menu
}

func (r *requests) askToClear(menu *overlay.Menu, key requestKey, client, origin string) {
	menu.Title = client + " asks to clear a site's data"
	menu.Message += "Of " + origin + "\nThat signs you out there, and deletes what the site keeps in this browser, such as drafts."
	agree := func() { r.answer(key, handover.Answer{}, "Let "+client+" clear the data of "+origin) }
	menu.Choices = append(menu.Choices, overlay.Choice{Key: "ctrl+y", Label: "Clear it", Run: agree})
}

func (r *requests) askForTab(menu *overlay.Menu, key requestKey, client, wanted string, tabs []opentabs.Tab) {
	menu.Title = client + " asks for one of your tabs"
	if wanted != "" {
		menu.Message += "It looks for: " + guard.Line(wanted) + "\n"
	}
	menu.Message += "It could read the tab and act in it as you, until it ends."
	lend := func(tab opentabs.Tab) {
		r.answer(key, handover.Answer{Tab: tab.ID}, "Lent "+r.describe(tab)+" to "+client)
	}
	misses := func(tab opentabs.Tab) bool { return !handover.Matches(wanted, tab.Title, tab.URL) }
	matches := slices.DeleteFunc(slices.Clone(tabs), misses)
	if len(matches) > 0 {
		menu.Choices = append(menu.Choices, overlay.Choice{Key: "ctrl+y", Label: "Lend " + r.describe(matches[0]), Run: func() { lend(matches[0]) }})
	}
	ranked := append(matches, slices.DeleteFunc(tabs, func(tab opentabs.Tab) bool { return !misses(tab) })...)
	menu.Choices = append(menu.Choices, overlay.Choice{Key: "ctrl+t", Label: "Choose a tab…", Run: func() {
		r.asked[key] = r.picker("Lend to "+client, ranked, lend)
		r.pushPrivate(r.asked[key])
	}})
}

func (r *requests) askForHelp(menu *overlay.Menu, key requestKey, client string, id int64, tabs []opentabs.Tab) {
	menu.Title = client + " asks for your help"
	if i := slices.IndexFunc(tabs, func(tab opentabs.Tab) bool { return tab.ID == id }); i >= 0 {
		menu.Message += "In " + r.describe(tabs[i]) + "\n"
	}
	menu.Message += "It cannot see the tab meanwhile, or what you type there."
	begin := func(inBrowser bool) func() {
		return func() {
			r.asked[key] = nil
			r.takeOver(key.host, id, inBrowser)
		}
	}
	menu.Choices = append(menu.Choices,
		overlay.Choice{Key: "ctrl+y", Label: "Do it here", Run: begin(false)},
		overlay.Choice{Key: "ctrl+t", Label: "Do it in the browser", Run: begin(true)})
}

func (r *requests) answer(key requestKey, answer handover.Answer, done string) {
	r.asked[key], answer.ID = nil, key.id
	r.tasks.add("Answering", func() func(context.Context) func() {
		return func(ctx context.Context) func() {
			err := answer.Send(ctx, key.host)
			return func() {
				if _, open := r.asked[key]; open && err != nil {
					r.asked[key] = notYetShown
				}
				r.report(err, done)
			}
		}
	})
}

// OfferOwnTabs asks which tab to begin with, once the browser that has just been set up is connected.
func (v *View) OfferOwnTabs() { v.requests.offering = true }

func (r *requests) offerOwnTabs(tabs []opentabs.Tab) {
	if len(tabs) == 0 {
		return
	}
	r.pushPrivate(r.picker("Connected. Adopt a tab, and read it", tabs, func(tab opentabs.Tab) {
		r.begin(&adoption{wanted: tab.ID, taking: true, describe: func(draw.Frame) string { return fmt.Sprintf("“%s”", r.describe(tab)) }})
	}))
}
