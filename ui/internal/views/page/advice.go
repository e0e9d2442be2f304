package page

import (
	"slices"

	"cic/ui/internal/core/view"
	"cic/ui/internal/document/element"
)

// Advise implements help.Adviser.
func (v *View) Advise() (ids string) {
	if v.env.Panes.Focused() != view.PagePane {
		return ""
	}
	if v.panes.reader.Filter() != "" {
		ids += " next-match previous-match"
	}
	if v.panes.reader.Layer() != nil || v.panes.asOutline || v.panes.asArticle {
		ids += " back"
	}
	pointed, _ := v.panes.reader.Pointed()
	for n := pointed.Node; n != nil; n = n.Parent {
		if n.Tag == "table" || n.Tag == "pre" {
			ids += " copy-block scroll-right"
		}
	}
	switch t, _ := v.panes.selected(); {
	case t.Ref == "":
		return ids + " select copy-block pointer-menu"
	case t.use() == element.Edit && slices.Contains(t.States, "multiline"):
		return "act edit-outside next-field previous-field pass-keys" + ids
	case t.use() != element.Click || t.Role == "checkbox" || t.Role == "radio":
		return "act next-field previous-field pass-keys" + ids
	case t.Role == "link":
		return "act labels-open labels-copy hover" + ids
	}
	return "act hover pointer-menu" + ids
}
