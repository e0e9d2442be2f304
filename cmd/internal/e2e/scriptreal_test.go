//go:build unix

package e2e

import (
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestScriptCommandsOnARealBrowser(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Order form</title><p>Total: 42 €</p>`)
	}))
	defer site.Close()
	s := browserSandbox(t)

	s.run("list").expect(t, 0, "- navigate :: ", "")
	s.run("with-tab", site.URL, "get_page_text").expect(t, 0, "Total: 42 €", "")
	s.run("with-tab", site.URL, "computer", "action=screenshot", "--output", "page").expect(t, 0, "[image]", "bytes of image/")
	picture, err := os.Open(s.path("page"))
	s.check(err)
	defer picture.Close()
	_, _, err = image.Decode(picture)
	s.check(err)
	if group := s.run("call", "tabs_context_mcp").stdout; strings.Contains(group, site.URL) {
		t.Errorf("with-tab left its tab: %s", group)
	}

	var id int64
	kept := s.run("with-tab", site.URL+"/kept?token=1", "get_page_text", "--keep-tab")
	_, err = fmt.Sscanf(kept.stderr, "cic: tab %d was left open", &id)
	s.check(err)
	s.run("call", "javascript_tool", fmt.Sprint("tabId=", id), "action=javascript_exec", "text=6*7").expect(t, 0, "42", "")
	onTab := fmt.Sprintf(`{"tabId":%d}`, id)
	s.runWithInput(`{"id":1,"tool":"get_page_text","arguments":`+onTab+"}", "session", "--jsonl").expect(t, 0, "Total: 42 €", "")
	s.runWithInput("get_page_text "+onTab, "shell").expect(t, 0, "Total: 42 €", "")

	agent := s.serve("--name", "helper")
	agent.call("tabs_context_mcp", `{"createIfEmpty":true}`, "ok: ", "availableTabs")
	agent.call("get_page_text", onTab, "error: ", "group")
	if !eventually(func() bool { return strings.Contains(agent.call("list_open_tabs", `{}`, "ok: "), "[group: helper]") }) {
		t.Error("the agent's group never showed among the open tabs")
	}
	agent.call("list_open_tabs", `{}`, "ok: ", "in 1 running profile", fmt.Sprint(id), site.URL+"/kept  [group: cic]")
}
