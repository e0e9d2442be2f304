//go:build unix && apps

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// reads prints a page at three widths. At each, every line must fit and every pattern must match.
func (s *sandbox) reads(url string, patterns ...string) {
	s.t.Helper()
	for _, width := range []int{80, 120, 200} {
		text := s.run("read", url, "--width", fmt.Sprint(width)).expect(s.t, 0, "", "").stdout
		for line := range strings.SplitSeq(text, "\n") {
			if ansi.StringWidth(line) > width {
				s.t.Errorf("%s has a line wider than %d: %s", url, width, line)
			}
		}
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(text) {
				s.t.Errorf("%s at %d columns has nothing like %s:\n%.9000s", url, width, pattern, text)
			}
		}
	}
}

func TestAppsReadGitea(t *testing.T) {
	s := newSandbox(t).withChromium()
	gitea := s.gitea()
	repo := gitea.URL + "/demo/kettle"
	s.reads(repo, `kettle\.go +Boil to 100 degrees +\S`, `1\. Fill it\.`, `┃ Never run it dry\.`, `● Code`)
	s.reads(repo+"/issues", `Add a keep-warm timer +enhancement +help wanted`, `#2 opened .* by demo`)
	s.reads(repo+"/issues/3", "See #1 and the Boil\\(\\) loop\\.", `0 m +│ +100 `, `2,000 m │ +92 `, `\[x\] Reproduce it`, `~~a bug~~`)

	var branch struct{ Commit struct{ ID string } }
	reply, err := gitea.API(t.Context(), http.MethodGet, "/repos/demo/kettle/branches/main", nil)
	s.check(err)
	s.check(json.Unmarshal(reply, &branch))
	s.reads(repo+"/commit/"+branch.Commit.ID, `10 +- +for k\.Degrees < 92 \{`, `10 +\+ +for k\.Degrees < 100 \{`)
}

func TestAppsReadManual(t *testing.T) {
	s := newSandbox(t).withChromium()
	page := s.staticApps() + "/python/library/functions.html"
	s.reads(page, `# Built-in Functions`, `abs\(\) +│ enumerate\(\) +│ len\(\)`, `│     for element in iterable:`)
	if article := s.run("read", page, "--article").stdout; !strings.HasPrefix(article, "# Built-in Functions\n") || strings.Contains(article, "Report a Bug") {
		t.Errorf("the article is:\n%.2000s", article)
	}
}

func TestAppsReadEditorsAndDashboards(t *testing.T) {
	s := newSandbox(t).withChromium()
	site := s.staticApps()
	s.reads(site+"/quill", `┌─ Draft ─`, `│ Ship friday, see spec\.`, `2\. +two`)
	s.reads(site+"/prosemirror", `┌─ Draft ─`, `│ ## Plan`)
	s.reads(site+"/codemirror", `4 +│   return water\.degrees >= 100;`)
	s.reads(site+"/monaco", `│ 1 +def boil\(water\): +│\n│ 2 +# stop at the boiling point`)
	s.reads(site+"/swagger", `POST +/kettles Add a kettle`)
	s.reads(site+"/node_modules/admin-lte/pages/tables/simple.html", `2\. │ Clean database +│ +│ +70%`)
}
