// Package element tells what a page's element is to a person: what it is called, and what acting on it means.
package element

import (
	"cmp"
	"slices"

	"cic/session/browser"
)

// Use is what acting on an element means.
type Use int

// The uses.
const (
	// Read is for text and structure, which may still be clicked if it has a ref.
	Read Use = iota
	Click
	Edit
	Pick
	Upload
)

// UseOf tells what an element calls for.
func UseOf(e browser.Element) Use {
	switch {
	case e.Ref == "":
		return Read
	case e.Type == "file":
		return Upload
	case e.Options != nil:
		return Pick
	case slices.Contains([]string{"submit", "button", "reset", "image", "checkbox", "radio"}, e.Type):
		return Click
	case e.Role == "combobox" && (slices.Contains(e.States, "readonly") || slices.Contains(e.States, "clickable")):
		return Click // a list that the page draws itself, and opens on a click
	}
	switch e.Role {
	case "textbox", "searchbox", "spinbutton", "slider", "combobox":
		return Edit
	case "link", "button", "checkbox", "radio", "switch", "tab", "option", "treeitem", "menuitem", "menuitemcheckbox", "menuitemradio":
		return Click
	}
	if slices.Contains(e.States, "clickable") {
		return Click
	}
	return Read
}

// Title names an element for a person.
func Title(e browser.Element) string { return cmp.Or(e.Name, e.Placeholder, e.Role) }

// Placeholder is the page's own hint for a field or, for one that a browser fills with a picker, the form to type.
func Placeholder(e browser.Element) string {
	return cmp.Or(e.Placeholder, map[string]string{
		"date": "yyyy-mm-dd", "time": "hh:mm", "datetime-local": "yyyy-mm-ddThh:mm", "month": "yyyy-mm", "week": "yyyy-Www", "color": "#rrggbb",
	}[e.Type])
}
