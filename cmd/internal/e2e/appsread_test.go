//go:build unix && apps

package e2e

import "testing"

func TestAppsReadGitea(t *testing.T) {
	s := newSandbox(t).withChromium()
	s.run("read", s.gitea().URL+"/demo/kettle/issues").expect(t, 0, "The lid rattles", "")
}

func TestAppsReadManual(t *testing.T) {
	s := newSandbox(t).withChromium()
	s.run("read", s.staticApps()+"/python/").expect(t, 0, "Tutorial", "")
}
