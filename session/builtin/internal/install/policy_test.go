package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPolicyThatKeepsCicOutIsNamed(t *testing.T) {
	for policy, want := range map[string]string{
		`{"ExtensionInstallBlocklist": ["*"]}`:                                            "ExtensionInstallBlocklist",
		`{"ExtensionSettings": {"*": {"installation_mode": "blocked"}}}`:                  "ExtensionSettings",
		`{"DeveloperToolsAvailability": 2}`:                                               "DeveloperToolsAvailability",
		`{"ExtensionDeveloperModeSettings": 1}`:                                           "Developer mode",
		`{"NativeMessagingUserLevelHosts": false}`:                                        "NativeMessagingUserLevelHosts",
		`{"NativeMessagingBlocklist": ["*"]}`:                                             "NativeMessagingBlocklist",
		`{"NativeMessagingBlocklist": ["*"], "NativeMessagingAllowlist": ["cic.chrome"]}`: "",
		`{"DeveloperToolsAvailability": 1, "ExtensionInstallBlocklist": ["abc"]}`:         "",
		`not JSON`: "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "company.json"), []byte(policy), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := (Site{Bridge: "chrome"}).blockedBy(dir); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s gives %q", policy, got)
		}
	}
}
