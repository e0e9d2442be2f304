package status

import (
	"regexp"
	"strings"
	"sync"

	"cic/session/browser"
)

// Bridges word their errors for agents, with refs, the ids of tabs and the names of tools. The Log view keeps them so.

// tools matches the names that bridges have for theirs, and cic's own methods.
const tools = `\b(?:cic/[a-zA-Z]+|browser_[a-z_]+|tabs_[a-z]+_mcp|(?:read|get|list|call|take|select|close|new|navigate)_(?:page|snapshot|screenshot|console|network|connected|browser)[a-z_]*|` +
	`form_input|file_upload|upload_(?:image|file)|javascript_tool|handle_dialog|save_pdf|wait_for|resize_window|inspect_element|evaluate_script|gif_creator)\b`

type rewording struct {
	pattern *regexp.Regexp
	with    string
}

// rewordings are applied in order: first those of whole messages, then those of words that are left.
var rewordings = sync.OnceValue(func() (all []rewording) {
	const changed = "the page has changed since it was read, so nothing was done. Look again, and try again"
	for _, pair := range [][2]string{
		{`(?is)^.*(no element found with reference|the ref's element has gone|from an earlier document|ref \S+ not found|no such element found|element with uid).*$`, changed},
		{`(?s)^(the page has changed since it was read, so nothing was sent)$`, "$1. Look again, and try again"},
		{`(?is)^.*unloaded it to save memory.*$`, "the browser has put the tab to sleep. Choose it again in the Tabs view"},
		{`(?is)^.*\btab \d+ (no longer exists|may have already been closed).*$`, "the tab has been closed. Choose another in the Tabs view"},
		{`(?is)^.*is not in (the same|Claude's tab) group.*$`, "the tab is no longer in the group. Adopt it again in the Tabs view"},
		{`(?is)^.*(multiple Chrome browsers are connected|call select_browser first).*$`, "several browsers are connected. Choose one from the palette"},
		{`(?s)^a javascript: URL is no page.*$`, "a javascript: URL is no page. Run JavaScript from the palette instead"},
		{`^\S+ (may or may not have happened)`, "the last action $1"},
		{`(?s)^(.*) denies \S+ to \S+$`, "$1 does not allow that here. Change it in the config, if it should"},
		{`asks a person about [^\s,]+`, "asks a person about that"},
		{`Answer it with handle_dialog`, "Answer it in the Page view"},
		{`BLOCKED_BY_POLICY: `, ""},
		{`, after waiting [\d.a-zµ]+`, ""},
		// What covers an element comes as "<div#veil> Its text".
		{`(covered by|gives way to) "<[^>"]*> ((?:[^"\\]|\\.)*)"`, "$1 “$2”"},
		{`(covered by|gives way to) "<(?:[^"\\]|\\.)*"`, "$1 another part of the page"},
		{`(?s)(is covered by .*)$`, "$1. Close or move that first"},
		{`is (not visible|outside the viewport)$`, "is out of sight in the browser. Open or scroll what holds it, and try again"},
		{`is still moving$`, "is still moving. Try again when it has come to rest"},
		{`is no form field; click it with computer`, "takes no text"},
		{`(?s)\s*Call log:.*$|### (Result|Error)\s*|\[ref=\w+\]`, ""},
		{`(?i)(?:\belement )?(?:\bref_\d+\b|locator\((?:'[^']*'|[^)])*\))`, "the element"},
		{`(?i)\b(?:the )?tab(?: with)?(?: ?id)?:? \d+`, "the tab"},
		{`, and ` + tools + `[^.;]*`, ""},
		{`[.;] [^.;]*` + tools + `[^.;]*`, ""},
		{tools, "that"},
	} {
		all = append(all, rewording{regexp.MustCompile(pair[0]), pair[1]})
	}
	return all
})

// Reworded is a bridge's words as they are for a person.
func Reworded(text string) string {
	text = text[:min(len(text), longest)]
	for _, r := range rewordings() {
		text = r.pattern.ReplaceAllString(text, r.with)
	}
	return text
}

// Explain tells a person of an error in whole sentences, with what is known of its cause.
func Explain(err error) string {
	text, hint := Sentence(Reworded(err.Error())), browser.Hint(err)
	if advises := strings.Contains(text, "again") || strings.Contains(text, "Tabs view"); advises || hint == "" {
		return text
	}
	return text + " " + hint
}
