package undo

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"cic/session/builtin/internal/chrome"
)

// opened makes windows from a text such as "^a b:g | c", in which a is pinned and b is in the group g. Ids start at base.
func opened(base int, layout string) Open {
	open := Open{Run: fmt.Sprint(base), Windows: map[int]chrome.Window{}, Groups: map[int]chrome.Group{}}
	for w, strip := range strings.Split(layout, " | ") {
		open.Windows[base+w] = chrome.Window{ID: base + w, Type: "normal"}
		for i, text := range strings.Fields(strip) {
			url, title, grouped := strings.Cut(strings.TrimPrefix(text, "^"), ":")
			tab := chrome.Tab{ID: base + len(open.Tabs), WindowID: base + w, Index: i, URL: url, Pinned: text[0] == '^', GroupID: chrome.NoGroup}
			if grouped {
				tab.GroupID = base + int(title[0])
				open.Groups[tab.GroupID] = chrome.Group{ID: tab.GroupID, Title: title}
			}
			open.Tabs = append(open.Tabs, tab)
		}
	}
	return open
}

func TestATabIsToldFromItsCopiesAfterARestart(t *testing.T) {
	for _, c := range []struct {
		before, after string
		// want is the place of the first tab afterwards, or -1.
		want int
	}{
		{"a b a", "b a", -1}, {"a b | c a", "c a | b", -1}, {"a b a", "^a b a", 0}, {"a b a", "b a | a", 2},
		{"a:g b a", "b a a:h", 2}, {"a b | c a", "c a | b | a", 3},
	} {
		before, after := opened(100, c.before), opened(200, c.after)
		step := Before("window", 1, before.Tabs[:1], before)
		step.enter("another")
		if got := max(-1, step.Match(after).Tabs[-100].ID-200); got != c.want {
			t.Errorf("from %q to %q, it is taken to be at %d", c.before, c.after, got)
		}
	}
}

func TestANewTabDoesNotPassForAClosedOne(t *testing.T) {
	before := opened(100, "a b")
	step, after := Before(Close, 1, before.Tabs[:1], before), before
	after.Tabs = []chrome.Tab{before.Tabs[1], {ID: 200, URL: "a", GroupID: chrome.NoGroup}}
	if len(step.Missing(step.Match(after))) != 0 {
		t.Error("a tab that was only unloaded is taken to be closed")
	}
	step.Closed = true
	if len(step.Missing(step.Match(after))) != 1 {
		t.Error("the closed tab is taken to be open")
	}
}

func TestOrderMovesOnlyChangedTabsAndEndsAsItWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	before := opened(100, "^a ^b ^c d e:g f:g h:g i j:k l:k m n")
	for range 500 {
		changed := slices.DeleteFunc(slices.Clone(before.Tabs), func(chrome.Tab) bool { return random.IntN(2) == 0 })
		if len(changed) == 0 {
			continue
		}
		step, now := Before("window", 1, changed, before), before
		now.Tabs = slices.Clone(before.Tabs)
		isChanged := func(tab chrome.Tab) bool {
			return slices.ContainsFunc(changed, func(other chrome.Tab) bool { return other.ID == tab.ID })
		}
		apply := func(move Move) {
			moves := func(tab chrome.Tab) bool { return tab.ID == move.Tab || tab.GroupID == move.Group }
			moved := slices.DeleteFunc(slices.Clone(now.Tabs), func(tab chrome.Tab) bool { return !moves(tab) })
			if slices.ContainsFunc(moved, func(tab chrome.Tab) bool { return !isChanged(tab) }) {
				t.Fatalf("%+v moves a bystander", move)
			}
			now.Tabs = slices.Insert(slices.DeleteFunc(now.Tabs, moves), move.Index, moved...)
			for i := range now.Tabs {
				now.Tabs[i].Index = i
			}
		}
		// Each tab has its pin and its group again, and stands at the start or the end of those.
		for _, tab := range changed {
			places := slices.DeleteFunc(slices.Clone(now.Tabs), func(other chrome.Tab) bool { return other.Pinned != tab.Pinned || other.GroupID != tab.GroupID })
			first, last := places[0].Index, places[len(places)-1].Index
			apply(Move{Tab: tab.ID, Index: []int{first, last}[random.IntN(2)]})
		}
		for _, group := range step.WholeGroups() {
			apply(Move{Group: group.ID, Index: 3})
		}
		for _, move := range step.Windows[0].Order(step.Match(now), now) {
			apply(move)
		}
		if !slices.Equal(now.Tabs, before.Tabs) {
			t.Fatalf("it ends as %+v", now.Tabs)
		}
	}
}

func closing(url string) *Step {
	open := opened(100, url+" b")
	return Before(Close, 1, open.Tabs[:1], open)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheRecordIsBounded(t *testing.T) {
	dir := t.TempDir()
	record, old, adoption := Load(dir, "d", "100"), closing("old"), closing("adopted")
	old.At, adoption.Action = time.Now().Add(-maxAge-time.Minute), Adopt
	record.Steps = []*Step{adoption, old}
	check(t, record.Add(closing("a")))
	if steps := Load(dir, "d", "100").Steps; len(steps) != 2 {
		t.Errorf("%d steps are kept beside an old one", len(steps))
	}
	for range mostSteps {
		record.Steps = append(record.Steps, closing("a"))
	}
	check(t, record.Add(closing("a")))
	if steps := Load(dir, "d", "100").Steps; len(steps) != mostSteps+1 || steps[0].Action != Adopt {
		t.Errorf("%d steps are kept, the first to %s", len(steps), steps[0].Action)
	}
	for range 3 {
		check(t, record.Add(closing(strings.Repeat("x", mostBytes*2/5))))
	}
	if err := record.Add(closing(strings.Repeat("x", mostBytes))); err == nil || len(Load(dir, "d", "100").Steps) != 2 {
		t.Errorf("a step that is too large gives %v", err)
	}
}

func TestAnUndoThatTheBrowserMayNotHaveSavedIsOfferedAgain(t *testing.T) {
	dir, step := t.TempDir(), closing("a")
	record := Load(dir, "d", "100")
	check(t, record.Add(step))
	check(t, record.Remove(step, Match{}))
	if len(Load(dir, "d", "100").Steps) != 0 {
		t.Error("it is offered in the same run")
	}
	again := Load(dir, "d", "200").Steps
	if len(again) != 1 || again[0].Stands(opened(200, "b")) || again[0].Stands(opened(200, "b a")) || !again[0].Stands(opened(200, "a b")) {
		t.Errorf("in the next run there is %+v", again)
	}
	step.Undone = step.Undone.Add(-2 * SavingLag)
	check(t, record.Trim())
	if len(Load(dir, "d", "200").Steps) != 0 {
		t.Error("it is kept for good")
	}
}

func TestAMovedTabsURLIsKeptOnlyUntilTheBrowserHasSavedIt(t *testing.T) {
	dir, step := t.TempDir(), closing("a")
	step.Action = "window"
	record := Load(dir, "d", "100")
	check(t, record.Add(step))
	if soon := Load(dir, "d", "200").Steps[0]; !soon.Reopens() || soon.Changed()[0].URL != "a" {
		t.Errorf("after a crash it is %+v", soon)
	}
	step.At = step.At.Add(-2 * SavingLag)
	check(t, record.Trim())
	if later := Load(dir, "d", "200").Steps[0]; later.Reopens() || later.Changed()[0].URL != "" {
		t.Errorf("later it is %+v", later)
	}
}

func TestAFileThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	const released = `{"version":1,"steps":[{"id":7,"at":"2999-01-01T00:00:00Z","action":"close","filler":"about:blank#cic-x","run":"r",` +
		`"windows":[{"id":1,"type":"normal","tabs":[{"id":2,"changed":true,"page":"0","url":"https://a.example/"}]}]}]}`
	for content, keptAs := range map[string]string{
		`{"version":2,"steps":"other"}`: "d.json", "": "d.json.damaged", released[:90]: "d.json.damaged", "[]": "d.json.damaged",
		`{"version":1,"steps":[null]}`: "d.json.damaged", `{"version":1,"steps":[{"windows":[{}]}]}`: "d.json.damaged", "\uFEFF" + released + "\r\n": "",
	} {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, "d.json"), []byte(content), 0o600))
		record := Load(dir, "d", "r")
		if keptAs == "" {
			if record.Err != nil || record.Steps[0].Changed()[0].URL != "https://a.example/" {
				t.Errorf("a good file gives %v", record.Err)
			}
			continue
		}
		told := record.Err != nil
		refused := record.Add(closing("a")) != nil
		kept, err := os.ReadFile(filepath.Join(dir, keptAs))
		if !told || refused != (keptAs == "d.json") || err != nil || string(kept) != content {
			t.Errorf("%q: told %v, refused %v, kept as %q, %v", content, told, refused, kept, err)
		}
	}
}
