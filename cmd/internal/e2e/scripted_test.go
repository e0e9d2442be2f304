//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// scripted stands in for Claude's bridge, which needs a login, and misbehaves on request. Its child process is real
// (see relay); its replies follow the formats that Claude in Chrome is reported to use.
type scripted struct {
	mu       sync.Mutex
	tabs     []scriptedTab
	lastTab  int64
	tools    string
	handlers map[string]func(*request)
	requests []*request
	pids     []int
}

type scriptedTab struct {
	ID    int64  `json:"tabId"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// request is one message from cic. A handler that writes no reply stalls it.
type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"params"`
	conn net.Conn
}

func (r *request) raw(text string) { _, _ = io.WriteString(r.conn, text) }

func (r *request) result(body string) {
	r.raw(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", r.ID, body))
}

func (r *request) text(blocks ...string) { r.result(`{"content":` + textParts(blocks...) + `}`) }

func (r *request) fail(text string) { r.result(`{"isError":true,"content":` + textParts(text) + `}`) }

// die makes the child process exit.
func (r *request) die() { _ = r.conn.Close() }

func textParts(blocks ...string) string {
	var parts []string
	for _, block := range blocks {
		quoted, _ := json.Marshal(block)
		parts = append(parts, fmt.Sprintf(`{"type":"text","text":%s}`, quoted))
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// withScriptedBridge makes a scripted server the sandbox's `claude` bridge.
func (s *sandbox) withScriptedBridge() *scripted {
	s.t.Helper()
	listener, err := net.Listen("unix", s.path("scripted.sock"))
	s.check(err)
	s.t.Cleanup(func() { _ = listener.Close() })
	s.setenv("CIC_BRIDGE=claude", "CIC_CLAUDE_BIN="+filepath.Join(binDir, "relay"), "CIC_CLAUDE_ARGS="+s.path("scripted.sock"))
	var tools []string
	for _, name := range strings.Fields("tabs_context_mcp tabs_create_mcp") {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"description":"Scripted %s.","inputSchema":{"type":"object","properties":{"createIfEmpty":{"type":"boolean"}}}}`, name, name))
	}
	for _, name := range strings.Fields("tabs_close_mcp navigate get_page_text javascript_tool read_page computer form_input file_upload read_console_messages read_network_requests") {
		tools = append(tools, fmt.Sprintf(`{"name":%q,"description":"Scripted %s.","inputSchema":{"type":"object","properties":{"tabId":{"type":"number"},"url":{"type":"string"},"text":{"type":"string"}},"required":["tabId"]}}`, name, name))
	}
	b := &scripted{lastTab: 1000, tools: strings.Join(tools, ","), handlers: map[string]func(*request){}}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go b.serve(conn)
		}
	}()
	return b
}

func (b *scripted) locked(f func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f()
}

// on replaces the answer to a tool or a method. A nil handler restores the usual one.
func (b *scripted) on(name string, handler func(*request)) {
	b.locked(func() { b.handlers[name] = handler })
}

// addTool lists one more tool, given as JSON.
func (b *scripted) addTool(tool string) { b.locked(func() { b.tools += "," + tool }) }

// setTabs replaces the group, as a user who moves tabs would.
func (b *scripted) setTabs(tabs ...scriptedTab) { b.locked(func() { b.tabs = tabs }) }

func (b *scripted) group() (tabs []scriptedTab) {
	b.locked(func() { tabs = slices.Clone(b.tabs) })
	return tabs
}

// received lists the arguments of each call to a tool so far.
func (b *scripted) received(tool string) (arguments []string) {
	b.locked(func() {
		for _, r := range b.requests {
			if r.Params.Name == tool {
				arguments = append(arguments, string(r.Params.Arguments))
			}
		}
	})
	return arguments
}

// children lists the process id of each child that has connected.
func (b *scripted) children() (pids []int) {
	b.locked(func() { pids = slices.Clone(b.pids) })
	return pids
}

func (b *scripted) serve(conn net.Conn) {
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, 64<<20)
	lines.Scan()
	pid, _ := strconv.Atoi(lines.Text())
	b.locked(func() { b.pids = append(b.pids, pid) })
	for lines.Scan() {
		r := &request{conn: conn}
		_ = json.Unmarshal(lines.Bytes(), r)
		name := r.Method
		if name == "tools/call" {
			name = r.Params.Name
		}
		var handler func(*request)
		b.locked(func() { b.requests, handler = append(b.requests, r), b.handlers[name] })
		if handler != nil {
			handler(r)
		} else if r.ID != nil && r.Method != "" {
			b.locked(func() { b.answer(name, r) })
		}
	}
}

func (b *scripted) answer(name string, r *request) {
	var args struct {
		TabID         int64  `json:"tabId"`
		URL           string `json:"url"`
		CreateIfEmpty bool   `json:"createIfEmpty"`
	}
	_ = json.Unmarshal(r.Params.Arguments, &args)
	at := slices.IndexFunc(b.tabs, func(t scriptedTab) bool { return t.ID == args.TabID })
	switch {
	case name == "initialize":
		r.result(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"scripted","version":"1"}}`)
	case name == "tools/list":
		r.result(`{"tools":[` + b.tools + `]}`)
	case name == "tabs_context_mcp" && len(b.tabs) == 0 && !args.CreateIfEmpty:
		r.text("No MCP tab groups found. Use createIfEmpty: true to create one.")
	case name == "tabs_context_mcp":
		if len(b.tabs) == 0 {
			b.newTab()
		}
		tabs, _ := json.Marshal(b.tabs)
		r.text(fmt.Sprintf(`{"availableTabs":%s,"tabGroupId":77}`, tabs), b.trailer())
	case name == "tabs_create_mcp" && len(b.tabs) == 0:
		r.fail("No MCP tab group exists. Use tabs_context_mcp with createIfEmpty: true first to create one.")
	case name == "tabs_create_mcp":
		r.text(fmt.Sprintf("Created new tab. Tab ID: %d", b.newTab()), b.trailer())
	case args.TabID != 0 && at < 0:
		r.fail(fmt.Sprintf("Tab %d is not in Claude's tab group for this session.", args.TabID))
	case name == "tabs_close_mcp" && at >= 0:
		r.text(fmt.Sprintf("Closed tab %d. %d tab(s) remain.", args.TabID, len(b.tabs)-1))
		b.tabs = slices.Delete(b.tabs, at, at+1)
		if at == 0 {
			b.tabs = nil // as Claude's bridge does
		}
	case name == "navigate" && at >= 0:
		b.tabs[at].URL, b.tabs[at].Title = args.URL, "Scripted page"
		r.text("Navigated to "+args.URL, b.trailer())
	default:
		r.text(fmt.Sprintf("%s got %s", name, r.Params.Arguments))
	}
}

func (b *scripted) newTab() int64 {
	b.lastTab++
	b.tabs = append(b.tabs, scriptedTab{b.lastTab, "New Tab", "chrome://newtab/"})
	return b.lastTab
}

func (b *scripted) trailer() string {
	var text strings.Builder
	text.WriteString("\n\nTab Context:\n- Available tabs:")
	for _, t := range b.tabs {
		fmt.Fprintf(&text, "\n  • tabId %d: %q (%q)", t.ID, t.Title, t.URL)
	}
	return text.String()
}
