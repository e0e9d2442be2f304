// Package method lists the built-in bridge's own JSON-RPC methods, for the host, its clients and the guard. They are no
// tools, so that no batch and no model meets them.
package method

import "slices"

// Method says what one does, and who may call it.
type Method struct {
	Name string
	// StandsFor is the tool whose rules cover the method. The guard refuses a method that has none.
	StandsFor string
	// AlsoFor is a second one. If such a method shows a page that it does not name, the host applies their site rules.
	AlsoFor string
	// OnPage methods work on one tab's page.
	OnPage bool
	// Local methods are not passed on by `cic serve`. They reach outside the group, or would flood the audit log.
	Local bool
	// ForPerson methods are refused to an agent in a shell too.
	ForPerson bool
	// Reads methods leave the browser as it is.
	Reads bool
	// Pictures methods answer with one.
	Pictures bool
	// Visitor methods exist only on a person's connection to the whole profile.
	Visitor bool
}

// All is in the order in which the host declares them.
var All = []Method{
	{Name: "cic/adopt", StandsFor: "tabs_create_mcp", Local: true, ForPerson: true},
	{Name: "cic/release", StandsFor: "tabs_create_mcp", Local: true},
	{Name: "cic/openTabs", StandsFor: "list_open_tabs", Local: true, Reads: true},
	{Name: "cic/subscribe", StandsFor: "tabs_context_mcp", Reads: true},
	{Name: "cic/unwatch", StandsFor: "tabs_context_mcp", Reads: true},
	{Name: "cic/downloads", StandsFor: "tabs_context_mcp", Reads: true},
	{Name: "cic/watch", StandsFor: "read_page", OnPage: true, Reads: true},
	{Name: "cic/document", StandsFor: "read_page", OnPage: true, Reads: true},
	{Name: "cic/locate", StandsFor: "read_page", OnPage: true, Reads: true},
	{Name: "cic/console", StandsFor: "read_console_messages", OnPage: true, Reads: true},
	{Name: "cic/network", StandsFor: "read_network_requests", OnPage: true, Reads: true},
	{Name: "cic/patch", StandsFor: "read_page", OnPage: true, Reads: true},
	// Whether a text is found would tell an agent what a secret starts with.
	{Name: "cic/point", StandsFor: "read_page", OnPage: true, Local: true, ForPerson: true, Reads: true},
	{Name: "cic/type", StandsFor: "form_input", OnPage: true, Local: true},
	{Name: "cic/field", StandsFor: "read_page", OnPage: true, Reads: true},
	{Name: "cic/value", StandsFor: "read_page", OnPage: true, Reads: true},
	{Name: "cic/frame", StandsFor: "computer", OnPage: true, Local: true, Reads: true, Pictures: true},
	{Name: "cic/image", StandsFor: "computer", OnPage: true, Reads: true, Pictures: true},
	{Name: "cic/scroll", StandsFor: "computer", OnPage: true},
	{Name: "cic/cancelUpload", StandsFor: "file_upload", OnPage: true},
	{Name: "cic/search", StandsFor: "navigate", OnPage: true},
	{Name: "cic/fetch", StandsFor: "javascript_tool", AlsoFor: "read_page", OnPage: true, Local: true},
	// The body is that of a request which has been judged, and the host keeps that call's filter for it.
	{Name: "cic/fetchBody", StandsFor: "tabs_context_mcp", Local: true, Reads: true},
	{Name: "cic/listTabs", StandsFor: "list_open_tabs", Local: true, Reads: true, Visitor: true},
	{Name: "cic/suggest", StandsFor: "list_open_tabs", Local: true, ForPerson: true, Reads: true, Visitor: true},
	{Name: "cic/searchTabs", StandsFor: "get_page_text", Local: true, ForPerson: true, Reads: true, Visitor: true},
	{Name: "cic/lastAction", StandsFor: "read_page", OnPage: true, Local: true, Reads: true, Visitor: true},
	{Name: "cic/film", StandsFor: "computer", AlsoFor: "read_page", Local: true, Reads: true, Pictures: true, Visitor: true},
	{Name: "cic/handovers", StandsFor: "list_open_tabs", Local: true, ForPerson: true, Reads: true, Visitor: true},
	{Name: "cic/peek", StandsFor: "list_open_tabs", Local: true, ForPerson: true, Reads: true, Visitor: true},
	{Name: "cic/answer", StandsFor: "tabs_create_mcp", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/takeOver", StandsFor: "tabs_create_mcp", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/giveBack", StandsFor: "tabs_create_mcp", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/cleanUp", StandsFor: "tabs_close_mcp", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/focusTab", StandsFor: "list_open_tabs", Local: true, Visitor: true},
	{Name: "cic/changeTabs", StandsFor: "list_open_tabs", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/closeTabs", StandsFor: "tabs_close_mcp", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/undoClosing", StandsFor: "tabs_create_mcp", Local: true, ForPerson: true, Visitor: true},
	{Name: "cic/restoreTabs", StandsFor: "tabs_create_mcp", Local: true, ForPerson: true, Visitor: true},
	// A recording asks this below the guard, since it must know what to hide even during a pause.
	{Name: "cic/findTyped", Local: true, Reads: true, Visitor: true},
}

// Named finds a method.
func Named(name string) (Method, bool) {
	if i := slices.IndexFunc(All, func(m Method) bool { return m.Name == name }); i >= 0 {
		return All[i], true
	}
	return Method{}, false
}
