package browser

import (
	"context"
	"encoding/json"
	"fmt"

	"cic/session"
	"cic/session/schema"
)

// CallPageTool is the built-in bridge's tool for running one that a page declares.
const CallPageTool = "call_page_tool"

// PageTool is a tool that a page, or a frame in it, declares through WebMCP. All its text is the page's.
type PageTool struct {
	session.Tool
	// Origin is that of the frame. Frame is empty for the page's own tool.
	Origin, Frame string
}

// PageTools lists a tab's tools, as a poll. The note, if any, says why some or all are missing.
func (b *Browser) PageTools(ctx context.Context, tab int64) (tools []PageTool, note string, err error) {
	list, err := readJSON[struct {
		Tools []json.RawMessage
		Note  string
	}](ctx, b, Action{Verb: ReadPageTools, Tab: tab, Poll: true})
	for _, raw := range list.Tools {
		var tool PageTool
		if json.Unmarshal(raw, &tool) == nil {
			tool.Raw = raw
			tools = append(tools, tool)
		}
	}
	return tools, list.Note, err
}

// Call is the call that runs the tool in a tab.
func (t PageTool) Call(tab int64, arguments json.RawMessage) session.Call {
	frame := ""
	if t.Frame != "" {
		frame = `,"frame":` + string(schema.String(t.Frame))
	}
	return session.Call{Tool: CallPageTool, Args: fmt.Appendf(nil, `{"tabId":%d,"name":%s,"arguments":%s%s}`, tab, schema.String(t.Name), arguments, frame)}
}
