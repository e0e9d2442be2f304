//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session"
	"cic/session/builtin"
)

// spareHomes are those of tests that have passed, each with its private browser still running. Starting a browser is half
// the work of a short test.
var spareHomes = make(chan string, 4)

// browserSandbox is a sandbox on the private bridge, whose browser may have served an earlier test. That one has left only
// its history and its cookies, so a test that looks at those takes newSandbox(t).withChromium().
func browserSandbox(t *testing.T) *sandbox {
	t.Helper()
	needsBrowser(t)
	var home string
	select {
	case home = <-spareHomes:
	default:
		home = newHome(t)
	}
	t.Cleanup(func() {
		if t.Failed() || !emptyHome(home) {
			discardHome(home)
			return
		}
		select {
		case spareHomes <- home:
		default:
			discardHome(home)
		}
	})
	return sandboxIn(t, home).findChromium()
}

func privateIn(home string) builtin.Config {
	return builtin.Config{StateDir: filepath.Join(home, "cic"), RuntimeDir: filepath.Join(home, "cic/run")}
}

func discardHome(home string) {
	_, _ = builtin.StopPrivate(privateIn(home))
	_ = os.RemoveAll(home)
}

func discardSpareHomes() {
	for len(spareHomes) > 0 {
		discardHome(<-spareHomes)
	}
}

// emptyHome takes away a test's files, its tabs and what its host remembers. It reports whether all is as at the start.
func emptyHome(home string) bool {
	if _, running := builtin.PrivateStatus(context.Background(), privateIn(home)); !running {
		return false
	}
	for _, dir := range []string{home, filepath.Join(home, "cic")} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			name := entry.Name()
			browsersOwn := name == "cic" || name == "private" || name == "run" || strings.Contains(name, "org.chromium")
			if !browsersOwn && os.RemoveAll(filepath.Join(dir, name)) != nil {
				return false
			}
		}
	}
	return closeTabsIn(home) && retireHostIn(home)
}

// closeTabsIn closes the shared group's, and reports whether only the browser's first one is left.
func closeTabsIn(home string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), patience/8)
	defer cancel()
	conn, err := builtin.DialPrivate(ctx, privateIn(home))
	if err != nil {
		return false
	}
	host, err := session.Open(ctx, session.Stream(conn), session.Options{})
	if err != nil {
		return false
	}
	defer host.Close()
	ask := func(call session.Call) string {
		result, err := host.Call(ctx, call)
		if err != nil {
			return ""
		}
		return result.Content[0].Text
	}
	var group struct{ AvailableTabs []scriptedTab }
	_ = json.Unmarshal([]byte(ask(session.Call{Tool: "tabs_context_mcp", Args: []byte("{}")})), &group) // an empty group is told in words
	for _, tab := range group.AvailableTabs {
		ask(session.Call{Tool: "tabs_close_mcp", Args: fmt.Appendf(nil, `{"tabId":%d}`, tab.ID)})
	}
	left := strings.ToLower(ask(session.Call{Method: "cic/openTabs", Args: []byte("{}")}))
	return strings.Count(left, `"url":`) == 1 && strings.Contains(left, `"url":"about:blank"`)
}

// retireHostIn has the browser start a new host, which knows no password.
func retireHostIn(home string) bool {
	conn, err := net.Dial("unix", filepath.Join(home, "cic/run/private.sock"))
	if err != nil {
		return false
	}
	defer conn.Close()
	if _, err := io.WriteString(conn, `{"purpose":"retire"}`+"\n"); err != nil {
		return false
	}
	_, err = io.Copy(io.Discard, conn)
	return err == nil
}
