package tools

import (
	"slices"
	"testing"

	"cic/session/internal/method"
)

func TestEachListedMethodHasOneHandler(t *testing.T) {
	load()
	var listed, handled []string
	for _, m := range method.All {
		listed = append(listed, m.Name)
	}
	for _, m := range catalog.methods {
		handled = append(handled, m.name)
	}
	slices.Sort(listed)
	if slices.Sort(handled); !slices.Equal(listed, handled) {
		t.Errorf("listed: %v\nhandled: %v", listed, handled)
	}
}
