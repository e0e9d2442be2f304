package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"cic/session"
)

// playwright is the dialect of Playwright MCP. It knows tabs only by position, so a tab's id is its position plus one,
// and its tools act on whichever tab is selected.
type playwright struct{ selected *atomic.Int64 }

func (playwright) matches(o offer) dialect {
	if o.tool("browser_tabs") && o.tool("browser_snapshot") {
		return playwright{new(atomic.Int64)}
	}
	return nil
}

func (playwright) traits() traits { return traits{opensAtURL: true} }

func (playwright) typing() []typing {
	return []typing{
		{tool: "browser_type", argument: "text"}, {tool: "browser_fill_form", argument: "value"},
		{tool: "browser_press_key", argument: "key", keys: true},
	}
}

func (playwright) vocabulary() vocabulary {
	return vocabulary{
		tools: strings.Fields(`browser_close browser_resize browser_console_messages browser_handle_dialog browser_emulate_media browser_evaluate
			browser_file_upload browser_drop browser_find browser_fill_form browser_press_key browser_type browser_navigate
			browser_navigate_back browser_network_requests browser_network_request browser_run_code_unsafe browser_take_screenshot
			browser_snapshot browser_click browser_drag browser_hover browser_select_option browser_tabs browser_wait_for`),
		offPage: []string{"browser_tabs"}, refKeys: []string{"ref", "target"}, pathKeys: []string{"paths"},
		reading: []string{"browser_snapshot"},
		refine: func(call session.Call, action string, s *Subject) {
			if call.Tool == "browser_tabs" && action == "close" {
				s.OnPage, s.Tab = true, anyTab
			}
		},
	}
}

func (d playwright) calls(a Action) []session.Call {
	switch a.Verb {
	case listTabs, ensureGroup:
		return one("browser_tabs", args{"action": "list"})
	case NewTab:
		return one("browser_tabs", args{"action": "new", "url": a.Text})
	case CloseTab:
		return one("browser_tabs", args{"action": "close", "index": a.Tab - 1})
	default:
	}
	calls := d.pageCalls(a)
	if calls != nil && a.Tab != d.selected.Load() {
		return append(one("browser_tabs", args{"action": "select", "index": a.Tab - 1}), calls...)
	}
	return calls
}

func (playwright) pageCalls(a Action) []session.Call {
	evaluate := func(expression string) []session.Call {
		return one("browser_evaluate", args{"function": asFunction(expression)})
	}
	switch a.Verb {
	case Select:
		return []session.Call{}
	case Navigate:
		return one("browser_navigate", args{"url": a.Text})
	case Back:
		return one("browser_navigate_back", args{})
	case Forward:
		return evaluate("history.forward()")
	case Reload:
		return evaluate("location.reload()")
	case ReadOutline:
		return one("browser_snapshot", args{})
	case ReadText:
		return evaluate("document.body.innerText")
	case Screenshot:
		return one("browser_take_screenshot", args{})
	case Evaluate:
		return evaluate(a.Text)
	case ReadConsole:
		return one("browser_console_messages", args{"level": "debug"})
	case ReadNetwork:
		return one("browser_network_requests", args{"static": true})
	case ReadRequest:
		index, _ := strconv.Atoi(a.Ref)
		return one("browser_network_request", args{"index": index})
	case Click:
		return one("browser_click", args{"target": a.Ref})
	case DoubleClick:
		return one("browser_click", args{"target": a.Ref, "doubleClick": true})
	case RightClick:
		return one("browser_click", args{"target": a.Ref, "button": "right"})
	case Hover:
		return one("browser_hover", args{"target": a.Ref})
	case Fill:
		return one("browser_type", args{"target": a.Ref, "text": a.Text})
	case Choose:
		return one("browser_select_option", args{"target": a.Ref, "values": []string{a.Text}})
	case Upload:
		return one("browser_file_upload", args{"paths": []string{a.Text}})
	case CancelUpload:
		return one("browser_file_upload", args{})
	case Scroll:
		return evaluate(fmt.Sprintf("scrollBy(0, %d)", scrollPixels(a)))
	case Type:
		calls := []session.Call{}
		for _, char := range a.Text {
			calls = append(calls, one("browser_press_key", args{"key": string(char)})...)
		}
		return calls
	case Press:
		return one("browser_press_key", args{"key": strings.Join(keyParts(a.Text), "+")})
	case AcceptDialog, DismissDialog:
		return one("browser_handle_dialog", args{"accept": a.Verb == AcceptDialog, "promptText": a.Text})
	default:
		return nil
	}
}

// section returns what stands under a "### " heading of a reply.
func section(text, heading string) string {
	_, body, _ := strings.Cut("\n"+text, "\n### "+heading+"\n")
	body, _, _ = strings.Cut(body, "\n### ")
	return body
}

func (d playwright) report(a Action, result *session.Result) (Report, error) {
	text := result.Text()
	report, modal := Report{Text: section(text, "Result")}, section(text, "Modal state")
	switch {
	case result.IsError:
		d.selected.Store(0)
	case a.Verb == ReadOutline:
		report.Text = section(text, "Snapshot")
	case a.Verb == ReadText:
		_ = json.Unmarshal([]byte(report.Text), &report.Text) // anything else is shown as it came
	}
	report.WantsFile = strings.HasPrefix(modal, "- [File chooser]")
	if kind, rest, found := strings.Cut(strings.TrimPrefix(modal, `- ["`), `" dialog with message "`); found {
		report.Dialog = &Dialog{Type: kind, Message: rest[:max(0, strings.LastIndex(rest, `"]`))]}
	}
	if a.Tab != 0 && a.Verb != CloseTab && !result.IsError {
		d.selected.Store(a.Tab)
	}
	return report, nil
}

// group reads lines such as: - 0: (current) [Title](url)
func (d playwright) group(text string) (Group, error) {
	group := Group{}
	for line := range strings.Lines(text) {
		rest, isTab := strings.CutPrefix(strings.TrimSpace(line), fmt.Sprintf("- %d: ", len(group)))
		rest, current := strings.CutPrefix(rest, "(current) ")
		if split := strings.LastIndex(rest, "]("); isTab && split > 0 {
			url := rest[split+2:]
			group = append(group, Tab{
				ID: int64(len(group) + 1), Title: rest[1:split], URL: url[:max(0, strings.LastIndex(url, ")"))],
				Current: current, doubtful: strings.Count(rest, "](") > 1,
			})
			if current {
				d.selected.Store(int64(len(group)))
			}
		}
	}
	if len(group) == 0 && !strings.HasPrefix(text, "No open tabs") {
		return nil, errors.New("it is no list of tabs")
	}
	return group, nil
}

func (d playwright) created(text string) (int64, bool) { return currentOf(d.group(text)) }

func (playwright) outline(text string) []Element { return ariaOutline(text) }

func (playwright) entries(verb Verb, text string) []Entry {
	return lineEntries(text, func(line string) (Entry, bool) {
		if verb == ReadConsole {
			return Entry{Text: line, Failed: !strings.HasPrefix(line, "[") || strings.HasPrefix(line, "[ERROR]")}, !strings.HasPrefix(line, "Total messages")
		}
		id, rest, found := strings.Cut(line, ". [")
		return Entry{id, "[" + rest, !strings.Contains(rest, "=> [2") && !strings.Contains(rest, "=> [3")}, found
	})
}
