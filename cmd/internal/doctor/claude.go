package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/google/shlex"

	"cic/cmd/internal/bridge"
	"cic/cmd/internal/config"
	"cic/session/builtin"
	"cic/session/socket"
)

const (
	codeManifest    = "com.anthropic.claude_code_browser_extension.json"
	desktopManifest = "com.anthropic.claude_browser_extension.json"
	reinstallHost   = "Run `claude --chrome` once, which writes it anew, and restart the browser."
	// longestSocketPath is macOS's limit, and a little under Linux's.
	longestSocketPath = 104
)

// checkClaude looks for each known cause of "not connected" that leaves a trace on this machine.
func checkClaude(ctx context.Context, cfg config.Config, probeErr error) []Check {
	var checks []Check
	if os.Getenv("WSL_DISTRO_NAME") != "" {
		checks = append(checks, Check{"Claude", "WSL", doubt, "a browser on Windows cannot start a native host inside WSL", "Run cic on the Windows side, or use --bridge private."})
	}
	// Windows keeps the manifests' places in the registry.
	if runtime.GOOS != "windows" {
		for _, browser := range builtin.Registrations(bridge.Builtin(cfg.Paths)) {
			checks = append(checks, checkManifests(browser.Browser, filepath.Dir(browser.Manifest))...)
		}
	}
	sockets, live := checkSockets(ctx)
	checks = append(checks, sockets...)
	if live && probeErr != nil {
		checks = append(checks, Check{"Claude", "relay", doubt,
			"the native host is healthy, so the fault lies beyond it: Claude Code's login, its cloud relay, a sleeping extension, or a browser on another machine",
			"Click the extension's icon to wake it, check that both are signed in to one account, or try --bridge socket, which uses no relay."})
	}
	return checks
}

func checkManifests(browser, directory string) []Check {
	host := Check{"Claude", "host for " + browser, good, "registered", ""}
	var manifest struct{ Path string }
	data, err := os.ReadFile(filepath.Join(directory, codeManifest))
	if err == nil {
		err = json.Unmarshal(data, &manifest)
	}
	switch missing := missingProgram(manifest.Path); {
	case errors.Is(err, fs.ErrNotExist):
		host.Status, host.Detail = doubt, "this browser has no manifest for Claude Code's native host"
		host.Fix = fmt.Sprintf("If you use Claude in it, run `claude --chrome` once, or copy Chrome's %s into %s.", codeManifest, directory)
	case err != nil:
		host.Status, host.Detail, host.Fix = doubt, "its manifest cannot be read: "+err.Error(), reinstallHost
	case missing != "":
		host.Status, host.Detail, host.Fix = doubt, "it leads to "+missing+", which no longer exists", reinstallHost
	}
	desktop := filepath.Join(directory, desktopManifest)
	if _, err := os.Stat(desktop); err != nil {
		return []Check{host}
	}
	return []Check{host, {"Claude", "Claude Desktop", doubt, "its native host is registered with " + browser + " too, and the extension prefers it",
		"Quit Claude Desktop, move " + desktop + " away, and restart the browser."}}
}

// missingProgram follows a host's wrapper script to the programs that it starts.
func missingProgram(wrapper string) string {
	info, err := os.Stat(wrapper)
	if err != nil {
		return wrapper
	}
	if info.Size() > 64<<10 {
		return "" // a program, not a script
	}
	script, _ := os.ReadFile(wrapper)
	for line := range strings.Lines(string(script)) {
		words, _ := shlex.Split(line)
		for _, word := range words {
			if _, err := os.Stat(word); words[0] == "exec" && filepath.IsAbs(word) && err != nil {
				return word
			}
		}
	}
	return ""
}

func checkSockets(ctx context.Context) (checks []Check, live bool) {
	for _, candidate := range socket.Find() {
		check := Check{"Claude", "socket", doubt, "", ""}
		switch conn, err := candidate.Connect(ctx); {
		case err == nil:
			_ = conn.Close()
			check.Status, check.Detail, live = good, string(candidate)+" is live", true
		case len(candidate) >= longestSocketPath:
			check.Detail, check.Fix = string(candidate)+" is too long a path for a socket", "Set TMPDIR to a shorter directory, for the browser and for cic."
		case errors.Is(err, syscall.ECONNREFUSED):
			check.Detail, check.Fix = string(candidate)+" was left by a host that has died", "Delete it, and restart the browser and Claude Code."
		case errors.Is(err, fs.ErrPermission):
			check.Detail, check.Fix = "this process may not connect to "+string(candidate), "Run cic outside its sandbox, or allow that socket in it."
		default:
			check.Detail, check.Fix = err.Error(), "Delete its directory, and restart the browser so that the host makes it anew."
		}
		checks = append(checks, check)
	}
	if checks != nil {
		return checks, live
	}
	checks = []Check{{"Claude", "socket", doubt, "there is none, so the native host is not running or could not make one", "Open Chrome with the Claude extension, or restart it."}}
	if temp := os.TempDir(); len(temp)+len("/claude-mcp-browser-bridge-"+os.Getenv("USER")) >= longestSocketPath {
		checks = append(checks, Check{"Claude", "TMPDIR", doubt, temp + " leaves no room for a socket's name", "Set TMPDIR to a shorter directory."})
	} else if filepath.Clean(temp) != "/tmp" {
		checks = append(checks, Check{"Claude", "TMPDIR", doubt, "it is " + temp + " here, and an older host uses the browser's, which may differ", "Start the browser and cic with the same TMPDIR."})
	}
	return checks, false
}
