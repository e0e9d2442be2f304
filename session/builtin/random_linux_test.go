package builtin

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"cic/session/opentabs"
	"cic/snss"
)

// awaitSessionFile waits until the browser would start again with what it has open, and remember what cic has closed.
func (d *desktop) awaitSessionFile() {
	d.Helper()
	d.becomes("the saved session", sortedWindows(strings.ReplaceAll(d.layout(), "-)", ")")), func() string {
		var windows []string
		for _, profile := range opentabs.Merge(snss.Read(snss.Options{UserDataDirs: []string{d.userData}}), nil) {
			for _, window := range profile.Windows {
				var tabs []string
				for _, tab := range window.Tabs {
					text := map[bool]string{true: "^"}[tab.Pinned] + cmp.Or(nameOf(tab.URL), tab.URL)
					if tab.Group != nil {
						text += "(" + tab.Group.Title + ")"
					}
					tabs = append(tabs, text)
				}
				windows = append(windows, strings.Join(tabs, " "))
			}
		}
		return sortedWindows(strings.Join(windows, " | "))
	})
	fillers := regexp.MustCompile(`#cic-\w+`).FindAllString(d.user.run("JSON.stringify(await chrome.sessions.getRecentlyClosed())"), -1)
	eventually(d, "the closed windows are saved", func() bool {
		paths, _ := filepath.Glob(filepath.Join(d.userData, "Default", "Sessions", "Tabs_*"))
		var saved []byte
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			saved = append(saved, data...)
		}
		return !slices.ContainsFunc(fillers, func(filler string) bool { return !bytes.Contains(saved, []byte(filler)) })
	})
}

// CIC_SEED plays another game.
func TestUndoingAllGivesTheFirstTabs(t *testing.T) {
	t.Parallel()
	const first, steps = "^p ^q a b(Work) c(Work) d(Work) twin e(Rest-) f(Rest-) g | ^r h twin i(Solo) | j(Pair) k(Pair) | l", 30
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("CIC_SEED"), "1"), 10, 64)
	g := game{newDesktop(t), rand.New(rand.NewPCG(seed, 0))}
	g.arrange(first)
	saved := g.savedAre("b c d | e f | i | j k")
	for step := range steps {
		if step == steps/2 {
			g.awaitSessionFile()
			before := g.layout()
			g.killBrowser()
			g.layoutIs(before)
		}
		did := g.play()
		t.Log(did, "→", g.layout())
	}
	for next := g.next(); next.ID != 0; next = g.next() {
		t.Log("undo", next.Action, g.visitor.ask("cic/undoClosing", args{"id": next.ID}), "→", g.layout())
	}
	g.layoutIs(first)
	g.stillSaved(saved)
}

type game struct {
	*desktop
	random *rand.Rand
}

// next waits for whatever the host is still doing, which bringing a tab to the front does too.
func (g game) next() opentabs.Undo {
	g.visitor.method("cic/focusTab", args{"tabId": 1})
	return g.visitor.list().Undo
}

// some picks a few tabs, and often all of a group or a window with them.
func (g game) some() (ids []int64, names []string) {
	tabs := g.tabs()
	lead, kind := tabs[g.random.IntN(len(tabs))], g.random.IntN(6)
	for _, tab := range tabs {
		along := kind < 3 && tab.GroupID != 0 && tab.GroupID == lead.GroupID || kind == 3 && tab.WindowID == lead.WindowID
		if g.random.IntN(10) == 0 || along || tab.ID == lead.ID {
			ids, names = append(ids, tab.ID), append(names, nameOf(tab.URL))
		}
	}
	return ids, names
}

func (g game) choose() (c *client, method string, params args, names []string) {
	ids, names := g.some()
	tabs := g.tabs()
	other, adopted := tabs[g.random.IntN(len(tabs))], g.client.tabs()
	change := func(action string, to int64) (*client, string, args, []string) {
		return g.visitor.client, "cic/changeTabs", args{"tabIds": ids, "action": action, "to": to, "title": "New"}, names
	}
	switch move := g.random.IntN(13); {
	case move < 2 && len(ids) < len(tabs)-4:
		return g.visitor.client, "cic/closeTabs", args{"tabIds": ids, "revision": 1 << 30, "force": move == 0}, names
	case move < 3:
		return change("window", 0)
	case move < 5:
		return change("window", other.WindowID)
	case move < 7 && (other.Client == "" || other.InPlace):
		return change("group", other.GroupID)
	case move < 9:
		return change([]string{"pin", "unpin", "ungroup"}[g.random.IntN(3)], 0)
	case move == 9 && len(adopted) > 0:
		return g.client, "cic/release", args{"tabId": adopted[0]}, nil
	case move > 10 && g.next().ID != 0:
		return g.visitor.client, "cic/undoClosing", args{"id": g.next().ID}, nil
	}
	return g.client, "cic/adopt", args{"tabId": ids[0]}, names[:1]
}

// play makes one move. In one of five, it kills the host somewhere in the middle.
func (g game) play() string {
	g.next()
	c, method, params, names := g.choose()
	did := fmt.Sprint(method, " ", cmp.Or(params["action"], ""), names)
	if delay := time.Duration(g.random.IntN(300)) * time.Millisecond; g.random.IntN(5) == 0 {
		c.send(method, params)
		<-time.After(delay)
		g.killHost()
		eventually(g, "no window is left half made", func() bool { return !strings.Contains(g.layout(), "#cic") })
		return fmt.Sprint(did, " killed after ", delay)
	}
	reply := c.method(method, params)
	if reply.IsError || slices.Contains(strings.Fields(g.layout()), "minimised") {
		g.Fatalf("%s: %s → %s", did, reply.text(), g.layout())
	}
	return did + " " + reply.text()
}
