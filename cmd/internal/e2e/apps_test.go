//go:build unix && apps

package e2e

import (
	"net/http/httptest"
	"os"

	"cic/cmd/internal/fixtures/apps"
)

// installedApps is the directory that `make apps` fills.
func (s *sandbox) installedApps() string {
	s.t.Helper()
	dir := os.Getenv("CIC_APPS")
	if dir == "" {
		s.t.Fatal("run this through `make apps`, which installs the applications")
	}
	return dir
}

// gitea starts a Gitea for this test alone. apps.User and apps.Password sign in to it.
func (s *sandbox) gitea() *apps.Gitea {
	s.t.Helper()
	g, err := apps.StartGitea(s.t.Context(), s.installedApps())
	s.check(err)
	s.t.Cleanup(g.Close)
	return g
}

// start starts an application for this test alone.
func (s *sandbox) start(start apps.Starter) *apps.Server {
	s.t.Helper()
	server, err := start(s.t.Context(), s.installedApps())
	s.check(err)
	s.t.Cleanup(server.Close)
	return server
}

// staticApps serves Python's manual and the editors, and returns the server's URL. apps.Static lists the paths.
func (s *sandbox) staticApps() string {
	s.t.Helper()
	server := httptest.NewServer(apps.Static(s.installedApps()))
	s.t.Cleanup(server.Close)
	return server.URL
}
