package bridge

import "testing"

func TestASecretsStartIsHiddenOnlyWhereItIsCut(t *testing.T) {
	for after, want := range map[string]string{"… │": "kett…", " │ …": "kett", "": "kett"} {
		if got := withCutMark("kett", after); got != want {
			t.Errorf("before %q: %q", after, got)
		}
	}
}
