package serve

import (
	"context"
	"encoding/json"
	"strings"
)

const (
	wakeName = "use_browser"
	wakeTool = `{"name":"` + wakeName + `","description":"Get the tools that read and drive the user's signed-in browser, and list its open tabs. Call this when a task needs one.",
"inputSchema":{"type":"object","properties":{}},"annotations":{"readOnlyHint":true}}`
)

// wake ends a lazy server's sleep. Any call does, since its client may know the tools from an earlier run.
func (s *server) wake() {
	if s.asleep.Swap(false) {
		s.upstream.toolsChanged()
	}
}

// toolsWoken names the tools too, for a client that does not list them again by itself.
func (s *server) toolsWoken(ctx context.Context) json.RawMessage {
	var list struct{ Tools []struct{ Name string } }
	_ = json.Unmarshal(s.listTools(ctx), &list) // it is our own
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return textResult("These tools are now offered: "+strings.Join(names, ", "), false)
}
