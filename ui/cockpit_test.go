package ui

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"cic/session"
	"cic/session/builtin"
	"cic/session/guard"
	"cic/session/schema"
	"cic/snss"
	"cic/ui/internal/display/terminal"
)

const cannedOutline = `heading "Order form" [ref_1] level="1"
text "Loose leaf tea, packed to order and sent the same day, in a tin that carries whatever words you give us to print on it."
link "日本のお茶" [ref_2] href="/tea?sid=1"
textbox "Label" [ref_3] type="text" value="For Ada"
textbox "Password" [ref_4] type="password" value="[redacted]"
combobox "Blend" [ref_5]
 option "Sencha" (selected) value="s"
checkbox "Gift wrap" [ref_6] type="checkbox" checked
button "Artwork" [ref_7] type="file"
button "Place order" [ref_8] disabled`

// cannedBridge has the built-in bridge's tools and fixed answers. The tests of the binary use real bridges.
type cannedBridge struct {
	answers *sync.Map
	done    chan struct{}
}

func (b cannedBridge) Call(_ context.Context, call session.Call) (*session.Result, error) {
	stored, _ := b.answers.Load(call.Tool)
	answer, _ := stored.(string)
	if answer == "stale ref" {
		return session.ParseResult([]byte(`{"content":[],"isError":true,"_meta":{"cic/staleRef":true}}`))
	}
	if cause, fails := strings.CutPrefix(answer, "error: "); fails {
		return nil, session.ToolError.Errorf("%s", cause)
	}
	return session.ParseResult(fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, schema.String(answer)))
}

func (b cannedBridge) Tools(context.Context) ([]session.Tool, error) {
	tools, _, err := session.ParseTools(builtin.ToolList())
	without, _ := b.answers.Load("without")
	return slices.DeleteFunc(tools, func(tool session.Tool) bool { return tool.Name == without }), err
}

// Abilities leaves out notices, so that the bridge is polled, and everything once a tool has been taken away.
func (b cannedBridge) Abilities() []string {
	if _, lessened := b.answers.Load("without"); lessened {
		return nil
	}
	return []string{"builtin-tools", "cic/adopt", "cic/release", "cic/openTabs"}
}

func (cannedBridge) Server() session.Server  { return session.Server{Title: "Chromium 156"} }
func (b cannedBridge) Done() <-chan struct{} { return b.done }
func (cannedBridge) Err() error              { return nil }
func (cannedBridge) Close() error            { return nil }

// cockpit drives the model as Bubble Tea would, with no terminal.
type cockpit struct {
	*model
	t      testing.TB
	inbox  chan tea.Msg
	bridge cannedBridge
	// disk takes the profiles that the cockpit is to find there.
	disk chan []snss.Profile
	// host has no name until a test starts it.
	host     *cannedHost
	stateDir string
	// written is the file that stands for the terminal.
	written string
}

func newCockpit(t testing.TB, width, height int, answers map[string]string) cockpit {
	t.Helper()
	return newCockpitWith(t, width, height, answers, nil)
}

func newCockpitWith(t testing.TB, width, height int, answers, variables map[string]string) cockpit {
	t.Helper()
	environment := map[string]string{"SSH_CONNECTION": "keeps the desktop's clipboard out of it"}
	maps.Copy(environment, variables)
	bridge, usual := cannedBridge{new(sync.Map), make(chan struct{})}, map[string]string{
		"tabs_context_mcp": `{"availableTabs":[{"tabId":2,"title":"Order form","url":"https://shop.example/order?sid=1"},{"tabId":99,"url":"about:blank"}]}`,
		"tabs_create_mcp":  "Tab ID: 99", "read_page": cannedOutline, "get_page_text": "Some text",
		"read_network_requests": "\n1. url: https://shop.example/\n method: GET\n statusCode: 200\n id: 1",
	}
	maps.Copy(usual, answers)
	for tool, answer := range usual {
		bridge.answers.Store(tool, answer)
	}
	written, err := os.Create(filepath.Join(t.TempDir(), "screen"))
	if err != nil {
		t.Fatal(err)
	}
	disk := make(chan []snss.Profile, 1)
	watchDisk := func(ctx context.Context, _ snss.Options, changed func([]snss.Profile)) {
		for ctx.Err() == nil {
			select {
			case profiles := <-disk:
				changed(profiles)
			case <-ctx.Done():
			}
		}
	}
	host, stateDir := new(cannedHost), t.TempDir()
	m, err := newModel(Options{
		Hosts: host.names, Visit: func(context.Context, string, string) (Conn, error) { return host, nil },
		Bridge: "private", Guard: guard.Home{StateDir: stateDir, RuntimeDir: shortTempDir(t)}, Secrets: []string{"SHOP"},
		Connect:     func(context.Context, string, io.Writer, func()) (Conn, error) { return bridge, nil },
		Bridges:     func(context.Context) []Bridge { return []Bridge{{Name: "private"}, {Name: "other"}} },
		BridgeFlags: func(string) []string { return nil },
		Doctor:      func(context.Context, string, Terminal) string { return "✓ fine" },
	}, outside{terminal.NewScreen(written), func(name string) string { return environment[name] }, watchDisk})
	if err != nil {
		t.Fatal(err)
	}
	c, ended := cockpit{m, t, make(chan tea.Msg), bridge, disk, host, stateDir, written.Name()}, make(chan struct{})
	m.Loop.Send = func(msg tea.Msg) {
		select {
		case c.inbox <- msg:
		case <-ended:
		}
	}
	t.Cleanup(func() {
		close(ended)
		if crash := m.shutDown(func(string) {}); crash != nil {
			t.Error(crash)
		}
		_ = written.Close()
	})
	m.Init()
	disk <- profiles(4)
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	c.until(func() bool { return m.Link.Current().ID != 0 })
	c.see("Open tabs (4)")
	return c
}

// shortTempDir is for sockets, whose paths must be short.
func shortTempDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "cic")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func profiles(count int) []snss.Profile {
	window := snss.Window{Name: "Errands", Tabs: []snss.Tab{
		{ID: 1, Title: "Inbox", URL: "https://mail.example/inbox", Pinned: true},
		{ID: 2, URL: "https://shop.example/order?sid=1"},
		{ID: 3, URL: "https://news.example/tea", Active: true, Group: &snss.Group{Title: "Reading", Color: "green"}},
		{ID: 4, Title: "お茶の淹れ方 🍵", URL: "https://news.example/tea"},
	}}
	for id := len(window.Tabs) + 1; id <= count; id++ {
		window.Tabs = append(window.Tabs, snss.Tab{ID: int64(id), Title: fmt.Sprintf("Quarterly report %d, and what comes after it", id), URL: fmt.Sprintf("https://site%d.example/a/%d", id%97, id)})
	}
	return []snss.Profile{
		{Browser: "Brave", Name: "Old", Status: snss.StatusOK, Windows: []snss.Window{{Tabs: []snss.Tab{{ID: 2, Title: "Yesterday", URL: "https://old.example/"}}}}},
		{Browser: "Chrome", Name: "Personal", Dir: "Default", Status: snss.StatusOK, Running: true, Windows: []snss.Window{window}},
		{Browser: "Edge", Name: "Work", Status: snss.StatusEncrypted, Detail: "its key is in the keychain", Running: true},
	}
}

func (c cockpit) until(condition func() bool) {
	c.t.Helper()
	for deadline := time.After(time.Minute); !condition(); {
		select {
		case msg := <-c.inbox:
			c.Update(msg)
		case <-deadline:
			c.t.Fatalf("still waiting at:\n%s", c.plain())
		}
	}
}

func (c cockpit) plain() string {
	text, _ := c.render()
	return ansi.Strip(text)
}

func (c cockpit) see(text string) {
	c.t.Helper()
	c.until(func() bool { return strings.Contains(c.plain(), text) })
}

func keyOf(char rune) tea.KeyMsg {
	if char < ' ' || char == 0x7f {
		return tea.KeyMsg{Type: tea.KeyType(char)}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{char}}
}

func (c cockpit) press(keys string) {
	for _, char := range keys {
		c.Update(keyOf(char))
	}
}
