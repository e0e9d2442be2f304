//go:build unix && peers

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// peer is the path of a file in the scratch install that `make interop` and `make bench` prepare.
func (s *sandbox) peer(path string) string {
	s.t.Helper()
	path = filepath.Join(os.Getenv("CIC_PEERS"), "node_modules", path)
	if _, err := os.Stat(path); err != nil {
		s.t.Fatalf("run this through make, which installs the peers: %v", err)
	}
	if node, err := exec.LookPath("node"); err == nil {
		_ = os.Symlink(node, s.path("bin/node")) // may be there already
	}
	return path
}

func (s *sandbox) playwrightCommand() []string {
	config := fmt.Sprintf(`{"browser":{"launchOptions":{"args":["%s"]}}}`, strings.Join(quietBrowserFlags(), `","`))
	return []string{
		s.peer(".bin/playwright-mcp"), "--headless", "--isolated", "--no-sandbox", "--executable-path", s.browserPath(),
		"--viewport-size", "1280x720", "--timeout-settle", "0", "--config", s.write("playwright.json", config),
	}
}

func (s *sandbox) devToolsCommand() []string {
	s.setenv("CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	command := []string{
		s.peer(".bin/chrome-devtools-mcp"), "--headless", "--isolated", "--executablePath", s.browserPath(),
		"--viewport", "1280x720", "--no-usage-statistics", "--no-performance-crux",
	}
	for _, flag := range quietBrowserFlags() {
		command = append(command, "--chromeArg="+flag)
	}
	return command
}
