package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cic/session"
)

// devTools is the dialect of Chrome DevTools MCP.
type devTools struct{}

func (devTools) matches(o offer) dialect {
	if o.tool("list_pages") && o.tool("take_snapshot") {
		return devTools{}
	}
	return nil
}

func (devTools) traits() traits { return traits{tabKey: "pageId", opensAtURL: true} }

func (devTools) typing() []typing {
	return []typing{
		{tool: "fill", argument: "value"}, {tool: "fill_form", argument: "value"}, {tool: "type_text", argument: "text"},
		{tool: "press_key", argument: "key", keys: true},
	}
}

func (devTools) vocabulary() vocabulary {
	return vocabulary{
		tools: strings.Fields(`click close_page drag emulate evaluate_script fill fill_form get_console_message get_css_styles get_network_request
			handle_dialog hover lighthouse_audit list_console_messages list_network_requests list_pages navigate_page new_page
			performance_analyze_insight performance_start_trace performance_stop_trace press_key resize_page screencast_start
			screencast_stop select_page set_logpoints take_heapsnapshot take_screenshot take_snapshot type_text upload_file wait_for`),
		offPage: []string{"list_pages", "new_page"}, refKeys: []string{"uid"}, pathKeys: []string{"filePath", "filePaths"},
		reading: []string{"list_pages", "take_snapshot"},
	}
}

func (devTools) calls(a Action) []session.Call {
	onTab := func(tool string, arguments args) []session.Call {
		arguments["pageId"] = a.Tab
		return one(tool, arguments)
	}
	evaluate := func(expression string) []session.Call {
		return onTab("evaluate_script", args{"function": asFunction(expression)})
	}
	switch a.Verb {
	case listTabs, ensureGroup:
		return one("list_pages", args{})
	case NewTab:
		return one("new_page", args{"url": a.Text})
	case CloseTab:
		return onTab("close_page", args{})
	case Navigate:
		return onTab("navigate_page", args{"url": a.Text})
	case Back, Forward, Reload:
		return onTab("navigate_page", args{"type": map[Verb]string{Back: "back", Forward: "forward", Reload: "reload"}[a.Verb]})
	case ReadOutline:
		return onTab("take_snapshot", args{})
	case ReadText:
		return evaluate("document.body.innerText")
	case Screenshot:
		return onTab("take_screenshot", args{})
	case Evaluate:
		return evaluate(a.Text)
	case ReadConsole:
		return onTab("list_console_messages", args{})
	case ReadNetwork:
		return onTab("list_network_requests", args{})
	case ReadRequest:
		id, _ := strconv.Atoi(a.Ref)
		return onTab("get_network_request", args{"reqid": id})
	case Click:
		return onTab("click", args{"uid": a.Ref})
	case DoubleClick:
		return onTab("click", args{"uid": a.Ref, "dblClick": true})
	case Hover:
		return onTab("hover", args{"uid": a.Ref})
	case Fill, Choose:
		return onTab("fill", args{"uid": a.Ref, "value": a.Text})
	case Upload:
		return onTab("upload_file", args{"uid": a.Ref, "filePaths": []string{a.Text}})
	case Scroll:
		return evaluate(fmt.Sprintf("scrollBy(0, %d)", scrollPixels(a)))
	case Type:
		return onTab("type_text", args{"text": a.Text})
	case Press:
		return onTab("press_key", args{"key": strings.Join(keyParts(a.Text), "+")})
	case AcceptDialog:
		return onTab("handle_dialog", args{"action": "accept", "promptText": a.Text})
	case DismissDialog:
		return onTab("handle_dialog", args{"action": "dismiss"})
	default:
		return nil
	}
}

func (devTools) report(a Action, result *session.Result) (Report, error) {
	report := Report{Text: result.Text()}
	if head, dialog, found := strings.Cut(report.Text, "# Open dialog\n"); found && strings.Count(head, "\n") < 3 {
		dialog, _, _ = strings.Cut(dialog, ".\nCall handle_dialog")
		kind, message, _ := strings.Cut(dialog, ": ")
		report.Dialog = &Dialog{Type: kind, Message: message}
	}
	if _, fenced, found := strings.Cut(report.Text, "```json\n"); found && a.Verb == ReadText {
		_ = json.NewDecoder(strings.NewReader(fenced)).Decode(&report.Text) // anything else is shown as it came
	}
	first, _, _ := strings.Cut(report.Text, "\n")
	if a.Verb != ReadText && (strings.HasPrefix(first, "Unable to ") || strings.HasPrefix(first, "The last open page cannot be closed")) {
		return report, errors.New(first)
	}
	return report, nil
}

// group reads lines such as: 2: Title (url) [selected]
func (devTools) group(text string) (Group, error) {
	_, pages, found := strings.Cut(text, "## Pages\n")
	if !found {
		return nil, errors.New("it is no list of pages")
	}
	group := Group{}
	for line := range strings.Lines(pages) {
		number, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		id, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			break
		}
		tab := Tab{ID: id}
		tab.URL, tab.Current = strings.CutSuffix(rest, " [selected]")
		if split := strings.LastIndex(tab.URL, " ("); split >= 0 && strings.HasSuffix(tab.URL, ")") {
			tab.Title, tab.URL = tab.URL[:split], tab.URL[split+2:len(tab.URL)-1]
		}
		group = append(group, tab)
	}
	return group, nil
}

func (d devTools) created(text string) (int64, bool) { return currentOf(d.group(text)) }

// outline reads lines such as: uid=1_4 button "Count" disabled
func (devTools) outline(text string) []Element {
	var elements []Element
	starts := devToolsEntry().FindAllStringSubmatchIndex(text, -1)
	for i, at := range starts {
		rest, _, _ := strings.Cut(text[at[1]:], "\n## ")
		if i+1 < len(starts) {
			rest = text[at[1]:starts[i+1][0]]
		}
		e := devToolsElement(strings.TrimSpace(rest))
		if e.Role == "RootWebArea" {
			continue
		}
		e.Ref, e.Depth = text[at[4]:at[5]], (at[3]-at[2])/2
		// A file input is a button whose value names its file.
		if e.Role == "button" && e.Value != "" {
			e.Type, e.Value = "file", strings.TrimPrefix(e.Value, "No file chosen")
		}
		if last := len(elements) - 1; e.Role == "option" && last >= 0 && elements[last].Role == "combobox" {
			elements[last].Options = append(elements[last].Options, Option{e.Name, e.Name, slices.Contains(e.States, "selected")})
		} else {
			elements = append(elements, withUnchecked(e))
		}
	}
	dropRepeatedRefs(elements)
	return elements
}

var (
	devToolsEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^( *)uid=(\S+) `) })
	// Nothing in a string is escaped, so only a known attribute, or the end of the entry, shows which quote closes it.
	devToolsClosing = sync.OnceValue(func() *regexp.Regexp {
		const words = "atomic|busy|checked|disableable|disabled|expandable|expanded|focusable|focused|modal|multiline|multiselectable|" +
			"pressed|readonly|required|selectable|selected"
		return regexp.MustCompile(`"(?: (?:` + words + `))*(?: [a-zA-Z]+="| \[selected in|$)`)
	})
)

// devToolsElement reads an entry after its uid. Its strings may hold quotes and newlines.
func devToolsElement(entry string) (e Element) {
	quoted := func(s string) (value, rest string) {
		if at := devToolsClosing().FindStringIndex(s); at != nil {
			return s[:at[0]], s[at[0]+1:]
		}
		return s, ""
	}
	e.Role = "text"
	if !strings.HasPrefix(entry, `"`) {
		e.Role, entry, _ = strings.Cut(entry, " ")
	}
	name, named := strings.CutPrefix(entry, `"`)
	switch {
	case named && (e.Role == "text" || e.Role == "StaticText") && strings.HasSuffix(name, `"`):
		name, entry = strings.TrimSuffix(name, `"`), ""
	case named:
		name, entry = quoted(name)
	default:
		name = ""
	}
	e.Name = strings.TrimSpace(name)
	for entry = strings.TrimSpace(entry); entry != "" && entry[0] != '['; entry = strings.TrimSpace(entry) {
		word, rest, _ := strings.Cut(entry, " ")
		if key, _, isAttribute := strings.Cut(word, `="`); isAttribute {
			var value string
			value, rest = quoted(entry[len(key)+2:])
			e.setAttribute(strings.Replace(key, "url", "href", 1), value)
		} else {
			e.States = append(e.States, word)
		}
		entry = rest
	}
	return e
}

func (devTools) entries(_ Verb, text string) []Entry {
	return lineEntries(text, func(line string) (Entry, bool) {
		tag, rest, _ := strings.Cut(line, " ")
		kind, id, _ := strings.Cut(tag, "=")
		succeeded := strings.Contains(rest, " [2") || strings.Contains(rest, " [3")
		failed := strings.HasPrefix(rest, "[error]") || kind == "reqid" && !succeeded
		return Entry{id, rest, failed}, kind == "reqid" || kind == "msgid"
	})
}
