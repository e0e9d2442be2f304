package snss

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func replayBytes(data []byte) ([]Window, *replay, error) {
	r, err := replayFile(bytes.NewReader(data), int64(len(data)), numbering{})
	if err != nil {
		return nil, nil, err
	}
	return r.openWindows(), r, nil
}

// oneTab is a finished snapshot of window 1 with tab 2.
func oneTab(url string) fileWriter {
	return newFileWriter().Window(1).Place(1, 2, 0).Visit(2, 0, url, "").Marker()
}

// urls lists the tabs in order, with a star on each selected one.
func urls(windows []Window) string {
	var all []string
	for _, tab := range tabsOf(Profile{Windows: windows}) {
		if tab.Active {
			tab.URL = "*" + tab.URL
		}
		all = append(all, tab.URL)
	}
	return strings.Join(all, " ")
}

func TestReplayRules(t *testing.T) {
	history := func() fileWriter {
		return oneTab("a").Visit(2, 1, "b", "").Visit(2, 2, "c", "").Visit(2, 3, "d", "")
	}
	pair := func() fileWriter { return oneTab("a").Place(1, 3, 1).Visit(3, 0, "b", "") }
	now := time.Now()
	for name, c := range map[string]struct {
		file fileWriter
		want string
	}{
		"old prune back":                {history().Ints(cmdPruneBack, 2, 2), "*b"},
		"old prune front":               {history().Ints(cmdCurrentEntry, 2, 2).Ints(cmdPruneFront, 2, 2), "*c"},
		"prune over the current entry":  {history().Ints(cmdCurrentEntry, 2, 2).Ints(cmdPrune, 2, 1, 2), "*a"},
		"current entry in a gap":        {history().Visit(2, 9, "e", "").Ints(cmdCurrentEntry, 2, 5), "*e"},
		"unsaved URL":                   {history().Visit(2, 4, "", "long"), "*"},
		"unknown command":               {oneTab("a").Raw(131, []byte("edge")).Visit(2, 1, "b", ""), "*b"},
		"closed window":                 {oneTab("a").Ints(cmdWindowClosed, 1, 0, 0, 0), ""},
		"closed window, only mentioned": {oneTab("a").Ints(cmdWindowClosed, 1, 0, 0, 0).Ints(cmdSelectedTab, 1, 0), ""},
		"selected tab shifts":           {newFileWriter().Ints(cmdSelectedTab, 1, 0).Window(1).Place(1, 2, 0).Visit(2, 0, "a", "").Place(1, 3, 0).Place(1, 2, 1).Marker(), " *a"},
		"snapshot time selects nothing": {pair().Ints(cmdTabWindow, 1, 3).Activate(3, now), "*a b"},
		"selected tab gone":             {pair().Place(1, 4, 2).Activate(4, now).Ints(cmdTabClosed, 4, 0, 0, 0).Ints(cmdSelectedTab, 1, 1), "a *b"},
	} {
		windows, r, err := replayBytes(c.file)
		must(t, err)
		if got := urls(windows); got != c.want || r.flaw != nil {
			t.Errorf("%s: got %q (%v), want %q", name, got, r.flaw, c.want)
		}
	}
}

// modelTab is a tab of a simulated browser, which keeps history as a plain list.
type modelTab struct {
	Tab
	history []string
	current int
}

// simulate acts at random, and returns the file written and the window left.
func simulate(random *rand.Rand) (fileWriter, []Window) {
	const window = 2_100_000_000
	file := newFileWriter().Window(window).WindowName(window, "窓").Ints(cmdActiveWindow, window).Group(1, "g 📚", 4).Marker()
	var tabs []*modelTab
	var selected *modelTab
	clock := time.UnixMicro(1.8e15)
	activate := func(tab *modelTab) {
		clock = clock.Add(time.Second)
		selected, tab.LastActive, file = tab, clock, file.Activate(tab.ID, clock)
	}
	visit := func(tab *modelTab) {
		if ahead := len(tab.history) - tab.current - 1; ahead > 0 {
			file = file.Ints(cmdPrune, tab.ID, int64(tab.current+1), int64(ahead))
		}
		url := fmt.Sprint("https://é.example/", random.Uint64()>>random.IntN(64))
		tab.history = append(tab.history[:tab.current+1], url)
		if len(tab.history) > 4 {
			tab.history, file = tab.history[1:], file.Ints(cmdPrune, tab.ID, 0, 1)
		}
		tab.current = len(tab.history) - 1
		file = file.Visit(tab.ID, int64(tab.current), url, "🙂"+url)
	}
	renumber := func() {
		for i, tab := range tabs {
			file = file.Place(window, tab.ID, int64(2*i))
		}
	}
	for step := range 1 + random.IntN(120) {
		action := random.IntN(10)
		if action == 0 || len(tabs) < 2 {
			tab := &modelTab{Tab: Tab{ID: window + 1 + int64(step), WindowID: window}, current: -1}
			tabs = slices.Insert(tabs, random.IntN(len(tabs)+1), tab)
			renumber()
			visit(tab)
			activate(tab)
			continue
		}
		i := random.IntN(len(tabs))
		switch tab := tabs[i]; action {
		case 1:
			tabs, file = slices.Delete(tabs, i, i+1), file.Ints(cmdTabClosed, tab.ID, 0, 0, 0)
			activate(tabs[0])
		case 2:
			tabs[0], tabs[i] = tab, tabs[0]
			renumber()
		case 3:
			activate(tab)
		case 4:
			pinned := random.Int64N(2)
			tab.Pinned, file = pinned == 1, file.Ints(cmdPinned, tab.ID, pinned|0x7700) // padding is arbitrary
		case 5:
			group := random.Int64N(2)
			tab.Group, file = []*Group{nil, {"g 📚", "green"}}[group], file.Join(tab.ID, group)
		case 6:
			tab.current = random.IntN(len(tab.history))
			file = file.Ints(cmdCurrentEntry, tab.ID, int64(tab.current))
		default:
			visit(tab)
		}
	}
	want := Window{ID: window, Name: "窓", Active: true}
	for i, tab := range tabs {
		tab.Index, tab.Active = i, tab == selected
		tab.URL, tab.Title = tab.history[tab.current], "🙂"+tab.history[tab.current]
		want.Tabs = append(want.Tabs, tab.Tab)
	}
	return file, []Window{want}
}

func TestAWrittenSessionReadsBack(t *testing.T) {
	for seed := range uint64(200) {
		file, want := simulate(rand.New(rand.NewPCG(seed, 0)))
		got, r, err := replayBytes(file)
		must(t, err)
		if !reflect.DeepEqual(got, want) || r.flaw != nil {
			t.Fatalf("seed %d (%v):\ngot  %+v\nwant %+v", seed, r.flaw, got, want)
		}
	}
}

func realFiles(t testing.TB, scenario string) (files [][]byte) {
	paths, err := filepath.Glob(filepath.Join(scenarioDir(scenario), "Default", "Sessions*", "Session_*"))
	if err != nil || len(paths) != 2 {
		t.Fatalf("want a cleartext and an encrypted file, have %v: %v", paths, err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		files = append(files, data)
	}
	return files
}

func TestEveryPrefixReadsAsItsWholeRecords(t *testing.T) {
	for _, data := range realFiles(t, "profile-closed") {
		var whole []Window
		cut := 0
		for size := range len(data) + 1 {
			windows, r, err := replayBytes(data[:size])
			switch {
			case size < headerSize && errors.Is(err, errHeader):
			case err != nil:
				t.Fatalf("%d bytes: %v", size, err)
			case r.flaw == nil:
				whole = windows
			case !errors.Is(r.flaw, errCut) || !reflect.DeepEqual(windows, whole):
				t.Fatalf("%d bytes: %v, %q after %q", size, r.flaw, urls(windows), urls(whole))
			default:
				cut++
			}
		}
		if cut < len(data)*9/10 || len(whole) == 0 {
			t.Errorf("%d of %d prefixes were cut, and the last has %d windows", cut, len(data), len(whole))
		}
	}
}

// checkSound replays any bytes and checks what callers rely on.
func checkSound(t *testing.T, data []byte) {
	windows, _, _ := replayBytes(data)
	for _, window := range windows {
		selected := 0
		for i, tab := range window.Tabs {
			if tab.Index != i || tab.WindowID != window.ID || strings.ToValidUTF8(tab.URL+tab.Title, "") != tab.URL+tab.Title {
				t.Fatalf("tab %d of window %d is %+v", i, window.ID, tab)
			}
			if tab.Active {
				selected++
			}
		}
		if selected != 1 {
			t.Fatalf("window %d has %d selected tabs", window.ID, selected)
		}
	}
}

func TestRandomDamageIsSafe(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, original := range realFiles(t, "app-window") {
		for range 500 {
			data := slices.Clone(original)
			for range 1 + random.IntN(20) {
				data[random.IntN(len(data))] = byte(random.Uint32())
			}
			checkSound(t, data)
		}
	}
}

func FuzzReplay(f *testing.F) {
	for _, data := range realFiles(f, "app-window") {
		f.Add(data)
	}
	simulated, _ := simulate(rand.New(rand.NewPCG(3, 0)))
	f.Add([]byte(simulated))
	f.Fuzz(checkSound)
}

func TestLengthFieldsAreNotTrusted(t *testing.T) {
	for name, data := range map[string][]byte{
		"record": []byte("SNSS\x05\x00\x00\x00\xff\xff\xff\x7fv10"),
		"URL":    oneTab("a").Ints(cmdNavigation, 16, 2, 0, 1<<31-1, 0),
		"title":  oneTab("a").Ints(cmdNavigation, 16, 2, 0, 0, 1<<30),
		"name":   oneTab("a").Ints(cmdWindowName, 8, 1, -4),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, r, err := replayBytes(data)
		runtime.ReadMemStats(&after)
		must(t, err)
		if grown := after.TotalAlloc - before.TotalAlloc; r.flaw == nil || grown > 1<<20 {
			t.Errorf("%s: flaw %v after allocating %d bytes", name, r.flaw, grown)
		}
	}
}

func TestAnAbsurdNumberOfTabsIsRefused(t *testing.T) {
	file := newFileWriter()
	for id := range int64(maxObjects + 1) {
		file = file.Ints(cmdCurrentEntry, id, 0)
	}
	if _, _, err := replayBytes(file); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
