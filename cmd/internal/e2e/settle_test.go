//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestACallThatIsGivenUpIsReportedAsWhatItWas(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	var orders atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/order" {
			orders.Add(1)
			<-t.Context().Done()
		}
		fmt.Fprint(w, `<!doctype html><button disabled>Never</button><form action=/order><button>Order</button></form>`)
	}))
	t.Cleanup(server.Close)
	s.run("call", "navigate", "url="+server.URL).expect(t, 0, "Navigated", "")
	user := s.person("cic")
	tab := regexp.MustCompile(`"tabId":(\d+)`).FindStringSubmatch(user.call("tabs_context_mcp", "{}"))[1]
	refs := regexp.MustCompile(`button "\w+" \[(ref_\d+)`).FindAllStringSubmatch(user.call("read_page", `{"tabId":%s}`, tab), -1)
	giveUp := func(tool string, args ...string) output {
		return s.run(append([]string{"call", "--timeout", "3", tool, "tabId=" + tab}, args...)...)
	}
	giveUp("computer", "action=left_click", "ref="+refs[0][1]).expect(t, 3, "", "before it had done anything")
	giveUp("javascript_tool", "action=javascript_exec", "text=new Promise(() => {})").expect(t, 2, "", "")
	giveUp("computer", "action=left_click", "ref="+refs[1][1]).expect(t, 0, "Clicked", "")
	if orders.Load() != 1 {
		t.Errorf("the server got %d orders", orders.Load())
	}
}

func TestCommandsThatOpenATabAtOnceEachGetTheirOwn(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "page ", r.URL.Path) }))
	t.Cleanup(server.Close)
	s.run("browser", "start")
	s.withTabsAtOnce(server.URL, 4)
}

// withTabsAtOnce expects each of several commands to print its own page, and to leave no tab behind.
func (s *sandbox) withTabsAtOnce(url string, count int) {
	var commands sync.WaitGroup
	for i := range count {
		commands.Go(func() {
			path := fmt.Sprintf("/own-%d", i)
			if out := s.run("with-tab", url+path, "get_page_text"); out.exit != 0 || !strings.Contains(out.stdout, "URL: "+url+path+"\n") {
				s.t.Errorf("%s gave %+v", path, out)
			}
		})
	}
	commands.Wait()
	if out := s.run("call", "tabs_context_mcp"); !strings.Contains(out.stdout, "No MCP tab groups") {
		s.t.Errorf("tabs are left: %+v", out)
	}
}
