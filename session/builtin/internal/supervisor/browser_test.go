package supervisor

import (
	"slices"
	"testing"
)

func TestOnlyWindowsKeepsTheBrowserElevated(t *testing.T) {
	for goos, want := range map[string]bool{"windows": true, "darwin": false, "linux": false} {
		if got := flags(goos, Spec{}); slices.Contains(got, "--do-not-de-elevate") != want {
			t.Errorf("%s: %q", goos, got)
		}
	}
}
