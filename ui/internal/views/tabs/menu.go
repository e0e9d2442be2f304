package tabs

import (
	"cmp"
	"slices"
	"strings"

	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// browseOrAsk is what Enter does on an open tab. It asks, because moving someone's tab should never be a slip.
func (v *View) browseOrAsk() {
	if entry := v.selected(); v.open.inGroup(entry) && len(v.open.marked) == 0 {
		v.env.Link.MakeCurrent(entry.ID)
		v.env.Panes.Activate(view.Page)
		return
	}
	v.showMenu()
}

func (v *View) showMenu() {
	entries, selected := v.open.Chosen(), v.open.SelectedKey()
	menu := &overlay.Menu{Title: draw.Count(len(entries), "marked tab")}
	ids := strings.Fields("adopt reopen copy-url front watch close-tabs put-away pin mute sleep move-to-window move-to-group copy-links")
	if len(v.open.marked) == 0 {
		name, address := v.open.Describe(v.frame(), entries[0])
		menu.Title, menu.Message = name, address+"\n"+entries[0].Window.Place(v.frame())
	} else {
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == "front" || id == "watch" })
	}
	if reason := v.cannotChange(); reason != "" && entries[0].Running() {
		menu.Message += "\n\n" + status.Sentence(reason)
	}
	ownKeys := map[string]string{"pin": "p", "mute": "m", "sleep": "z", "move-to-window": "n", "move-to-group": "g"}
	for i, id := range ids {
		a := v.env.Actions.Get(id)
		if i > 2 && a.Reason() != "" { // the first three always stand where a tape expects them
			continue
		}
		menu.Choices = append(menu.Choices, overlay.Choice{Key: cmp.Or(slices.Concat(a.Keys, []string{ownKeys[id]})...), Label: a.Label, Run: func() {
			if v.open.Select(selected) || len(v.open.marked) > 0 {
				v.env.Run(a)
			} else {
				v.env.Status.Warn("that tab has been closed; choose another")
			}
		}})
	}
	v.pushPrivate(menu)
}
