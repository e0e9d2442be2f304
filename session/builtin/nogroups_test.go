//go:build unix

package builtin

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"cic/session/builtin/internal/install"
)

// Without the permission, Chromium has no chrome.tabGroups, like a browser that has no groups.
func TestABrowserWithoutTabGroupsSaysSo(t *testing.T) {
	t.Parallel()
	cfg, profile := ownBrowser(t), install.Browser{UserData: t.TempDir()}
	files := cfg.site("chrome")
	check(t, errors.Join(cfg.dir().Prepare(), files.Write(), files.Register(profile)))
	path := filepath.Join(files.ExtensionDir(), "manifest.json")
	manifest, err := os.ReadFile(path)
	check(t, errors.Join(err, os.WriteFile(path, bytes.Replace(manifest, []byte(`"tabGroups", `), nil, 1), 0o600)))
	user := startUsersBrowser(t, cfg, profile.UserData)
	eventually(t, "the browser connects", func() bool { return ChromeRunning(cfg) })

	c := connect(t, DialChrome, cfg)
	c.fails("tabs_context_mcp", nil, "browser has no tab groups")
	c.fails("tabs_create_mcp", nil, "browser has no tab groups")
	if tabs := user.run("(await chrome.tabs.query({})).length"); tabs != "1" {
		t.Errorf("%s tabs are open", tabs)
	}
}
