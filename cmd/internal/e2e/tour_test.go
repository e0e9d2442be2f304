//go:build unix && apps

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/cmd/internal/apps"
)

// recordTour plays the README's tape, with any lines added to its end, on a real Gitea.
func (s *sandbox) recordTour(more string, outputs ...string) *apps.Gitea {
	s.t.Helper()
	gitea := s.gitea()
	s.setenv("GITEA="+gitea.URL, "GITEA_USER="+apps.User, "GITEA_PASSWORD="+apps.Password, "MANUAL="+s.staticApps()+"/python")
	tape, err := os.ReadFile(filepath.Join(demosDir, "tour.tape"))
	s.check(err)
	s.demo(append([]string{"run", s.write("tour.tape", string(tape)+more)}, outputs...)...)
	return gitea
}

// With UPDATE_DEMOS=1 its GIF replaces the README's.
func TestAppsTour(t *testing.T) {
	s := newSandbox(t).withChromium()
	gitea := s.recordTour("", "-o", "out.gif", "-o", "out.cast")
	issue, err := gitea.API(t.Context(), http.MethodGet, "/repos/demo/kettle/issues/3", nil)
	if err != nil || !strings.Contains(string(issue), `"state":"closed"`) {
		t.Errorf("the issue was not closed: %s, %v", issue, err)
	}
	s.neverShows("out.cast", apps.Password, s.home, binDir)
	if pictures := s.read("out.pictures.jsonl"); strings.Count(pictures, `"click":`) < 2 || !strings.Contains(pictures, "/demo/kettle/issues/3") {
		t.Error("the browser was not filmed")
	}
	if os.Getenv("UPDATE_DEMOS") == "1" && !t.Failed() {
		s.check(os.WriteFile(filepath.Join(demosDir, "tour.gif"), []byte(s.read("out.gif")), 0o644))
	}
}

// BenchmarkFilmedGIF renders the tour at 1600×900, looped to length, in a process of its own.
func BenchmarkFilmedGIF(b *testing.B) {
	s := newSandbox(b).withChromium()
	s.recordTour("\nSet Rows 40\nSet Columns 92\n", "-o", "real.cast")
	s.run("browser", "stop")
	s.benchmarkGIF(b, "real")
}
