package snss

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// watching starts a watcher, and returns a way to wait until it reports a state.
func watching(t *testing.T, root string, recheck time.Duration) func(what string, holds func([]Profile) bool) {
	ctx, cancel := context.WithCancel(t.Context())
	reports, ended := make(chan []Profile), make(chan struct{})
	go func() {
		defer close(ended)
		watch(ctx, Options{UserDataDirs: []string{root}}, recheck, func(profiles []Profile) {
			select {
			case reports <- profiles:
			case <-ctx.Done():
			}
		})
	}()
	t.Cleanup(func() { cancel(); <-ended })
	return func(what string, holds func([]Profile) bool) {
		t.Helper()
		var last []Profile
		for deadline := time.After(time.Minute); ; {
			select {
			case last = <-reports:
				if holds(last) {
					return
				}
			case <-deadline:
				t.Fatalf("never saw %s; last saw %+v", what, last)
			}
		}
	}
}

func showing(want string) func([]Profile) bool {
	return func(profiles []Profile) bool { return urls([]Window{{Tabs: tabsOf(profiles...)}}) == want }
}

func TestWatchFollowsEventsAlone(t *testing.T) {
	root := tree{"Default/Sessions/Session_1": oneTab("a")}.writeTo(t, t.TempDir())
	await := watching(t, root, time.Hour)
	await("the first reading", showing("*a"))
	tree{"Default/Sessions/Session_1": oneTab("a").Visit(2, 1, "b", "")}.writeTo(t, root)
	await("a write", showing("*b"))
	tree{"Default/Sessions/Session_2": oneTab("c")}.writeTo(t, root)
	await("a rewrite", showing("*c"))
	tree{"Profile 1/Preferences": nil, "Local State": []byte(`{"profile":{"info_cache":{"Profile 1":{}}}}`)}.writeTo(t, root)
	await("a new profile", func(profiles []Profile) bool { return len(profiles) == 2 })
	tree{"Profile 1/Sessions/Session_1": oneTab("d")}.writeTo(t, root)
	await("its first session", showing("*c *d"))
	must(t, os.RemoveAll(filepath.Join(root, "Default")))
	await("a deleted profile", showing("*d"))
}

func TestWatchFindsADirectoryMadeLater(t *testing.T) {
	root := filepath.Join(t.TempDir(), "not", "yet")
	await := watching(t, root, 10*time.Millisecond)
	await("an empty first reading", showing(""))
	tree{"Default/Sessions/Session_1": oneTab("a")}.writeTo(t, root)
	await("the new browser", showing("*a"))
}

func TestWatchIsSilentWithoutAChange(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	calls := 0
	watch(ctx, Options{UserDataDirs: []string{scenarioDir("app-window")}}, time.Millisecond, func([]Profile) { calls++ })
	if calls != 1 {
		t.Errorf("called back %d times", calls)
	}
}
