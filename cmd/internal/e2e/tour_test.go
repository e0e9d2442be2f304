//go:build unix && apps

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/cmd/internal/fixtures/apps"
)

// playOnGitea plays one of the docs' tapes, with any lines added to its end, on a real Gitea.
func (s *sandbox) playOnGitea(name, more string, outputs ...string) *apps.Gitea {
	s.t.Helper()
	gitea := s.gitea()
	s.setenv("GITEA="+gitea.URL, "GITEA_USER="+apps.User, "GITEA_PASSWORD="+apps.Password, "MANUAL="+s.staticApps()+"/python")
	for name, more := range map[string]string{"gitea-tabs.tape": "", name: more} {
		tape, err := os.ReadFile(filepath.Join(demosDir, name))
		s.check(err)
		s.write(name, string(tape)+more)
	}
	s.demo(append([]string{"run", name}, outputs...)...)
	return gitea
}

func (s *sandbox) expectClosedIssue(gitea *apps.Gitea) {
	s.t.Helper()
	issue, err := gitea.API(s.t.Context(), http.MethodGet, "/repos/demo/kettle/issues/3", nil)
	if err != nil || !strings.Contains(string(issue), `"state":"closed"`) {
		s.t.Errorf("the issue was not closed: %s, %v", issue, err)
	}
}

// With UPDATE_DEMOS=1 its pictures replace those in docs/screens.
func TestAppsTourOfTheScreens(t *testing.T) {
	s := newSandbox(t).withChromium()
	s.check(os.Chmod(s.write("bin/chromium", "#!/bin/sh"), 0o700)) // the set-up lists it, and nothing starts it
	s.expectClosedIssue(s.playOnGitea("screens.tape", ""))
	pictures, _ := filepath.Glob(s.path("*.png"))
	for _, picture := range pictures {
		if name := filepath.Base(picture); os.Getenv("UPDATE_DEMOS") == "1" && !t.Failed() {
			s.check(os.WriteFile(filepath.Join(demosDir, "../screens", name), []byte(s.read(name)), 0o644))
		}
	}
}

// With UPDATE_DEMOS=1 its GIF replaces the README's.
func TestAppsTour(t *testing.T) {
	s := newSandbox(t).withChromium()
	s.expectClosedIssue(s.playOnGitea("tour.tape", "", "-o", "out.gif", "-o", "out.cast"))
	s.neverShows("out.cast", apps.Password, s.home, binDir)
	if film := s.filmed("out.pictures.jsonl"); len(film.clicks) < 2 || !strings.Contains(strings.Join(film.pages, " "), "/demo/kettle/issues/3") {
		t.Errorf("the film has the clicks %v, and the pages %q", film.clicks, film.pages)
	}
	if os.Getenv("UPDATE_DEMOS") == "1" && !t.Failed() {
		s.check(os.WriteFile(filepath.Join(demosDir, "tour.gif"), []byte(s.read("out.gif")), 0o644))
	}
}

// BenchmarkFilmedGIF renders the tour at 1600×900, looped to length, in a process of its own.
func BenchmarkFilmedGIF(b *testing.B) {
	s := newSandbox(b).withChromium()
	s.playOnGitea("tour.tape", "\nSet Rows 40\nSet Columns 92\n", "-o", "real.cast")
	s.run("browser", "stop")
	s.benchmarkGIF(b, "real")
}
