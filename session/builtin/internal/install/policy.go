package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// policies are those of a company that can keep cic out of a browser.
type policies struct {
	DeveloperToolsAvailability, ExtensionDeveloperModeSettings                    *int
	NativeMessagingUserLevelHosts                                                 *bool
	ExtensionInstallBlocklist, NativeMessagingBlocklist, NativeMessagingAllowlist []string
	ExtensionSettings                                                             map[string]struct {
		Mode string `json:"installation_mode"`
	}
}

// policyDir is empty where a system keeps policies in no files. There the browser's own refusals tell.
func policyDir(goos, browser string) string {
	maker, _, _ := strings.Cut(browser, " ")
	dir := map[string]string{"Chromium": "chromium", "Google": "opt/chrome", "Microsoft": "opt/edge", "Brave": "brave"}[maker]
	if goos != "linux" || dir == "" {
		return ""
	}
	return "/etc/" + dir + "/policies/managed"
}

func (s Site) blockedBy(dir string) string {
	var p policies
	entries, _ := os.ReadDir(dir) // most machines have none
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		_ = json.Unmarshal(content, &p) // the browser too skips what it cannot read, and lets the last file win
	}
	is := func(setting *int, value int) bool { return setting != nil && *setting == value }
	blocksHost := slices.Contains(p.NativeMessagingBlocklist, "*") && !slices.Contains(p.NativeMessagingAllowlist, s.hostName())
	for _, rule := range []struct {
		blocks        bool
		name, forbids string
	}{
		{slices.Contains(p.ExtensionInstallBlocklist, "*"), "ExtensionInstallBlocklist", "loading cic's extension"},
		{slices.Contains([]string{"blocked", "removed"}, p.ExtensionSettings["*"].Mode), "ExtensionSettings", "loading cic's extension"},
		{is(p.ExtensionDeveloperModeSettings, 1), "ExtensionDeveloperModeSettings", "Developer mode"},
		{is(p.DeveloperToolsAvailability, 2), "DeveloperToolsAvailability", "the debugger, through which cic reads a page"},
		{p.NativeMessagingUserLevelHosts != nil && !*p.NativeMessagingUserLevelHosts, "NativeMessagingUserLevelHosts", "starting cic from the browser"},
		{blocksHost, "NativeMessagingBlocklist", "starting cic from the browser"},
	} {
		if rule.blocks {
			return "a company policy (" + rule.name + ", in " + dir + ") forbids " + rule.forbids + ". Only the browser's administrator can allow it"
		}
	}
	return ""
}

// Policy names the company policy that keeps the site out of a browser, as far as its files tell. It is empty if none does.
func (s Site) Policy(b Browser) string { return s.blockedBy(policyDir(runtime.GOOS, b.Name)) }
