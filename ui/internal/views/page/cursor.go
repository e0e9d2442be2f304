package page

import (
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/commands"
)

// Cursor says what the cursor is on, and ends a selection. It is empty unless the page is in sight.
func (v *View) Cursor() (cursor commands.Cursor) {
	p := v.panes
	if v.env.Panes.Focused()&(view.PagePane|view.PicturePane) == 0 {
		return cursor
	}
	if t, found := p.selected(); found {
		cursor.Element = t.Ref
		if t.node != nil {
			cursor.Link = t.node.URL
		}
	}
	if p.reader.Selecting() {
		cursor.Selection = p.reader.EndSelection()
		if v.env.Overlays.LetsCommandsRun() {
			v.env.Overlays.Dismiss(v.env.Overlays.Top())
		}
	}
	return cursor
}
