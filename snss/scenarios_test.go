package snss

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

type trueTab struct {
	Profile    string  `json:"profile"`
	WindowID   int64   `json:"window_id"`
	TabID      int64   `json:"tab_id"`
	Index      int     `json:"index"`
	URL        string  `json:"url"`
	Title      string  `json:"title"`
	Active     bool    `json:"active"`
	Pinned     bool    `json:"pinned"`
	GroupTitle *string `json:"group_title"`
}

func loadJSON[T any](t *testing.T, scenario, name string) (value T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", scenario, name))
	must(t, err)
	must(t, json.Unmarshal(data, &value))
	return value
}

func loadTabs(t *testing.T, scenario, name string) map[int64]trueTab {
	tabs := map[int64]trueTab{}
	for _, tab := range loadJSON[struct{ Tabs []trueTab }](t, scenario, name).Tabs {
		tabs[tab.TabID] = tab
	}
	return tabs
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readDirs(dirs ...string) []Profile { return Read(Options{UserDataDirs: dirs}) }

func scenarioDir(name string) string { return filepath.Join("testdata", name, "user-data") }

func tabsOf(profiles ...Profile) (tabs []Tab) {
	for _, profile := range profiles {
		for _, window := range profile.Windows {
			tabs = append(tabs, window.Tabs...)
		}
	}
	return tabs
}

// expectedTabs is the browser's own list, amended only where the files do not hold it.
func expectedTabs(t *testing.T, scenario string) map[int64]trueTab {
	truth, disk := loadTabs(t, scenario, "truth.json"), loadTabs(t, scenario, "disk.json")
	switch scenario {
	case "after-crash", "profile-closed": // the files keep a past session
		return disk
	case "multi-window": // an extension's popup is in no file
		delete(truth, 1539792958)
	case "titles", "title-lag", "urls": // titles go unsaved, as does a 70 KB URL
		for id, saved := range disk {
			tab := truth[id]
			tab.Title = saved.Title
			if len(tab.URL) > 64<<10 {
				tab.URL = ""
			}
			truth[id] = tab
		}
	}
	return truth
}

func TestScenariosMatchTheBrowser(t *testing.T) {
	truths, err := filepath.Glob("testdata/*/truth.json")
	if err != nil || len(truths) != 16 {
		t.Fatalf("found %d scenarios: %v", len(truths), err)
	}
	for _, truth := range truths {
		scenario := filepath.Base(filepath.Dir(truth))
		t.Run(scenario, func(t *testing.T) {
			want := expectedTabs(t, scenario)
			for _, profile := range readDirs(scenarioDir(scenario)) {
				if profile.Status != StatusOK || profile.Running {
					t.Errorf("%s: status %s (%s), running %v", profile.Dir, profile.Status, profile.Detail, profile.Running)
				}
				for _, tab := range tabsOf(profile) {
					got := trueTab{profile.Dir, tab.WindowID, tab.ID, tab.Index, tab.URL, tab.Title, tab.Active, tab.Pinned, nil}
					if tab.Group != nil {
						got.GroupTitle = &tab.Group.Title
					}
					if !reflect.DeepEqual(got, want[tab.ID]) {
						t.Errorf("got  %.80v\nwant %.80v", got, want[tab.ID])
					}
					delete(want, tab.ID)
				}
			}
			if len(want) > 0 {
				t.Errorf("missing: %.80v", want)
			}
		})
	}
}

func TestWindowsGroupsAndTimesMatchTheBrowser(t *testing.T) {
	type extra struct {
		Windows []struct {
			ID      int64
			Type    string
			Focused bool
		}
		Groups []struct {
			ID    int64
			Color string
		}
		Tabs []struct {
			ID           int64   `json:"tab_id"`
			Group        int64   `json:"group_id"`
			LastAccessed float64 `json:"last_accessed"`
		}
	}
	for _, scenario := range []string{"basic", "app-window", "multi-window", "pinned-groups", "encrypted-only"} {
		truth := loadJSON[extra](t, scenario, "truth-extra.json")
		profile := readDirs(scenarioDir(scenario))[0]
		for _, want := range truth.Windows {
			i := slices.IndexFunc(profile.Windows, func(w Window) bool { return w.ID == want.ID })
			if want.Type == "popup" {
				continue
			}
			if got := profile.Windows[i]; got.App != (want.Type == "app") || got.Active != want.Focused {
				t.Errorf("%s: window app %v, active %v; want %+v", scenario, got.App, got.Active, want)
			}
		}
		colors := map[int64]string{}
		for _, group := range truth.Groups {
			colors[group.ID] = group.Color
		}
		for _, tab := range tabsOf(profile) {
			for _, want := range truth.Tabs {
				if want.ID != tab.ID {
					continue
				}
				if tab.Group != nil && tab.Group.Color != colors[want.Group] {
					t.Errorf("%s: tab %d is %s, want %s", scenario, tab.ID, tab.Group.Color, colors[want.Group])
				}
				if off := tab.LastActive.Sub(time.UnixMilli(int64(want.LastAccessed))); tab.Active && off.Abs() > time.Second {
					t.Errorf("%s: tab %d was last active %v off", scenario, tab.ID, off)
				}
			}
		}
	}
}

func TestNamesComeFromTheBrowser(t *testing.T) {
	var names []string
	for _, profile := range readDirs(scenarioDir("profile-closed")) {
		names = append(names, profile.Dir+"="+profile.Name)
	}
	if got, want := strings.Join(names, ","), "Default=Personal,custom=Side project,Profile 1=Work 仕事"; got != want {
		t.Errorf("profiles are %s, want %s", got, want)
	}
	windows := readDirs(scenarioDir("app-window"))[0].Windows
	if windows[0].Name != "" || windows[1].Name == "" {
		t.Errorf("window names are %q and %q; only the second was named", windows[0].Name, windows[1].Name)
	}
}

func TestEncryptedTwinsReadAlike(t *testing.T) {
	for _, scenario := range []string{"encrypted-both", "app-window", "moved-tab-no-url", "titles", "urls"} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(scenarioDir(scenario))))
		cleartext := readDirs(dir)[0]
		must(t, os.RemoveAll(filepath.Join(dir, "Default", clearDir)))
		if encrypted := readDirs(dir)[0]; encrypted.Status != StatusOK || !reflect.DeepEqual(encrypted.Windows, cleartext.Windows) {
			t.Errorf("%s: the encrypted files read differently: %s %s", scenario, encrypted.Status, encrypted.Detail)
		}
	}
}
