package browser

import (
	"slices"
	"strings"

	"cic/session"
	"cic/session/internal/method"
)

// KnownTools lists the tools of every family of bridges, and the methods that a rule may name.
func KnownTools() []string {
	all, _ := allFamilies()
	names := slices.Concat(all.tools, []string{"list_open_tabs"}, session.ProtocolMethods())
	for _, m := range method.All {
		if m.StandsFor != "" {
			names = append(names, m.Name)
		}
	}
	return names
}

// BuiltinTools lists those of them that the built-in bridge has.
func BuiltinTools() []string { return claude{}.vocabulary().tools }

// ToolsOfCommand lists the tools that a command for a page stands for on the known bridges, the built-in one's first. It
// returns nil for any other word.
func ToolsOfCommand(name string) []string {
	const (
		clicks = "computer browser_click click dom_click"
		ticks  = "form_input browser_click click dom_click"
		reads  = "read_page browser_snapshot take_snapshot dom_snapshot"
	)
	tools, known := map[string]string{
		"open":       "navigate browser_navigate navigate_page new_page tabs_navigate tabs_open",
		"goto":       "navigate browser_navigate navigate_page tabs_navigate",
		"back":       "navigate browser_navigate_back navigate_page tabs_goBack",
		"forward":    "navigate navigate_page tabs_goForward",
		"reload":     "navigate navigate_page tabs_reload",
		"close":      "tabs_close_mcp browser_close close_page tabs_close",
		"click":      clicks,
		"check":      ticks,
		"uncheck":    ticks,
		"fill":       "form_input browser_type browser_fill_form fill fill_form dom_fill",
		"select":     "form_input browser_select_option fill dom_select",
		"type":       "computer browser_type type_text dom_type",
		"press":      "computer browser_press_key press_key dom_press",
		"drag":       "computer browser_drag drag",
		"hover":      "computer browser_hover hover dom_hover",
		"mouse":      "computer",
		"clear-data": "clear_site_data",
		"focus":      "computer",
		"scroll":     "computer dom_wheel",
		"upload":     "file_upload browser_file_upload upload_file",
		"dialog":     "handle_dialog browser_handle_dialog",
		"eval":       "javascript_tool browser_evaluate browser_run_code_unsafe evaluate_script",
		"fetch":      "cic/fetch",
		"read":       reads,
		"table":      reads + " read_table",
		"console":    "read_console_messages browser_console_messages list_console_messages",
		"network":    "read_network_requests browser_network_requests list_network_requests",
		"outline":    reads,
		"snapshot":   reads,
		"screenshot": "screenshot browser_take_screenshot take_screenshot capture_screenshot",
		"wait":       "wait_for browser_wait_for",
	}[name]
	if !known {
		return nil
	}
	return strings.Fields(tools)
}
