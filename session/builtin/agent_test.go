//go:build unix

package builtin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
)

// The page agent's modules have tests of their own, which the browser loads as modules.
func TestThePageAgentsModules(t *testing.T) {
	t.Parallel()
	const folder = "internal/page/agent"
	files, err := filepath.Glob(folder + "/tests/*.test.js")
	check(t, err)
	s := serve(t, map[string]string{"/": "<body>"})
	s.Handle("/agent/", http.StripPrefix("/agent/", http.FileServer(http.Dir(folder))))
	script := ""
	for _, file := range files {
		script += fmt.Sprintf("await import('/agent/tests/%s'); ", filepath.Base(file))
	}
	var outcome struct {
		Ran      int
		Failures []string
	}
	check(t, json.Unmarshal([]byte(open(t, s.url).js(script+"JSON.stringify(await (await import('/agent/tests/harness.js')).runAll())")), &outcome))
	if outcome.Ran < max(1, len(files)) {
		t.Errorf("%d tests ran, from %d files", outcome.Ran, len(files))
	}
	for _, failure := range outcome.Failures {
		t.Error(failure)
	}
}
