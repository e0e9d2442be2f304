package ui

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/snss"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/widgets/overlay"
)

// checkFile compares a generated file with what is committed. `make docs` rewrites it.
func checkFile(t *testing.T, path, want string) {
	t.Helper()
	if os.Getenv("UPDATE_DOCS") == "1" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s is stale; `make docs` would write:\n%s", path, want)
	}
}

// withoutTimes blanks the clock and the durations, and keeps every column in its place.
func withoutTimes(screen string) string {
	screen = regexp.MustCompile(`\d\d:\d\d:\d\d`).ReplaceAllString(screen, "00:00:00")
	return regexp.MustCompile(` +[\d.]+ m?s ─*`).ReplaceAllStringFunc(screen, func(took string) string {
		if strings.HasSuffix(took, "─") {
			return " 0 ms " + strings.Repeat("─", draw.Width(took)-6)
		}
		return strings.Repeat(" ", len(took)-5) + "0 ms "
	})
}

func TestReferenceScreens(t *testing.T) {
	for _, size := range [][2]int{{60, 16}, {80, 24}, {160, 24}} {
		c := newCockpit(t, size[0], size[1], map[string]string{"form_input": "Done."})
		screens := c.plain()
		c.showPage()
		screens += "\n\n" + c.plain()
		c.press("O")
		screens += "\n\n" + c.plain()
		c.press("Of")
		screens += "\n\n" + c.plain()
		c.press("\x1b3/form_input\t")
		screens += "\n\n" + c.plain()
		c.press("\rref_3\tFor Grace")
		screens += "\n\n" + c.plain()
		c.press("\r")
		c.see("form_input · ok")
		c.until(func() bool { return c.Link.Jobs().Running() == nil })
		c.press("4")
		c.until(func() bool { return !c.calls.Selected.Stale })
		screens += "\n\n" + withoutTimes(c.plain())
		screens = regexp.MustCompile(` +\n`).ReplaceAllString(screens+"\n", "\n")
		checkFile(t, fmt.Sprintf("testdata/%dx%d.txt", size[0], size[1]), screens)
	}
}

func TestKeyReference(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Keys\n\n<!-- Generated from the cockpit's action table by `make docs`. -->\n\n" +
		"This page lists every key of the cockpit. `?` shows those that matter where you are, and `Ctrl-P` runs any action by name.\n" +
		"To change a key, give the action's id in [the config](configuration.md#keys):\n\n```toml\n[keys]\nadopt = \"A\"\n```\n")
	section, ids := "", map[string]bool{}
	for _, a := range *newCockpit(t, 80, 24, nil).Actions {
		if a.Section != section {
			section = a.Section
			fmt.Fprintf(&page, "\n## %s\n\n| Key | Does | Id |\n|---|---|---|\n", section)
		}
		keys := strings.ReplaceAll("`"+strings.Join(a.KeyNames(), "` `")+"`", "``", "palette only")
		fmt.Fprintf(&page, "| %s | %s | `%s` |\n", keys, a.Label, a.ID)
		if ids[a.ID] {
			t.Errorf("two actions are called %s", a.ID)
		}
		ids[a.ID] = true
	}
	checkFile(t, "../docs/keys.md", page.String())
}

func TestBindings(t *testing.T) {
	for binding, want := range map[[2]string]string{
		{"adopt", "A"}: "", {"adopt", "Ctrl-G"}: "", {"record", "f2"}: "",
		{"adopt", "o"}: "", {"adpot", "A"}: "no such action", {"adopt", "hyper+x"}: "is not a key", {"form-send", "s"}: "typed into the field",
	} {
		if err := CheckKeys(map[string]string{binding[0]: binding[1]}, nil); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v gave %v, want %q", binding, err, want)
		}
	}
}

func TestSelectionStaysOnItsTabWhenTheDiskChanges(t *testing.T) {
	c := newCockpit(t, 100, 30, nil)
	c.press("jj")
	changed := profiles(40)
	window := &changed[1].Windows[0]
	window.Tabs = append([]snss.Tab{{ID: 500, URL: "https://new.example/"}}, window.Tabs[1:]...)
	window.Tabs[2], window.Tabs[20] = window.Tabs[20], window.Tabs[2]
	c.disk <- changed
	c.see("Open tabs (40)")
	c.press("s")
	if !strings.Contains(c.plain(), "▸ ○ news.example") {
		t.Errorf("the selection moved:\n%s", c.plain())
	}
}

func TestAClosedProfilesTabIsNeitherInTheGroupNorAdoptable(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.press("/yesterday\ta")
	c.see("not running")
	if strings.Contains(c.plain(), "in group") {
		t.Errorf("an old tab was joined to the group by its id:\n%s", c.plain())
	}
}

func TestAdoptionNamesTheSelectedTabAndSaysIfAnotherArrives(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	// Without the built-in bridge's own tools, the user has to move the tab.
	c.bridge.answers.Store("without", "handle_dialog")
	c.Link.ListTools()
	c.until(func() bool { return c.Link.Browser().Lacks(browser.Take) != "" })
	c.press("a")
	c.see("Move “Inbox”, tab 1 of Chrome · Personal · window 1 “Errands”")
	c.see("poll 1")
	c.bridge.answers.Store("tabs_context_mcp", `{"availableTabs":[{"tabId":3,"title":"Inbox","url":"https://mail.example/inbox"}]}`)
	c.see("which is not the tab that you selected")
}

func TestAddressCompletesFromOpenTabsAndKeepsTheQueryOutOfSight(t *testing.T) {
	c := newCockpit(t, 120, 30, nil)
	c.press("oshop\t")
	if screen := c.plain(); !strings.Contains(screen, "▸ Order form  ") || strings.Contains(screen, "sid=") {
		t.Errorf("got\n%s", screen)
	}
	c.press("\r")
	c.see("✓ Opened shop.example/order")
	if record := c.calls.Latest.Record; string(record.Call.Args) != `{"tabId":99,"url":"https://shop.example/order"}` || !record.Call.Private {
		t.Errorf("the log holds %s", record.Call.Args)
	}
}

func TestLabelsWaitForThePage(t *testing.T) {
	c := newCockpit(t, 100, 30, nil)
	c.press("fd")
	c.see("g[x]")
	c.press("g")
	c.see("Clicked “Gift wrap”")
}

func TestRandomInputNeverBreaksTheScreen(t *testing.T) {
	t.Chdir(t.TempDir())
	const chars = "1234*XUmbjkjkgGzOA|wb(){}#<>vVCFYZ^ /:?oarxdysfeHLtpJKhicn!vwSuRBWDM[] .\r\r\r\r\t\t\x1b\x1b\x1b\x03\x12\x10\x0e\x04\x14\x18\x0f\x06\x13\x7f日"
	keys := []rune(chars)
	for seed := range uint64(4) {
		random, c := rand.New(rand.NewPCG(seed, 12)), newCockpit(t, 100, 30, nil)
		if seed%2 == 1 {
			c.startHost(4)
		}
		for step := range 1200 {
			var msg tea.Msg = keyOf(keys[random.IntN(len(keys))])
			_, prompting := c.Overlays.Top().(*overlay.Prompt)
			switch roll := random.IntN(40); {
			case roll == 0:
				msg = tea.WindowSizeMsg{Width: 1 + random.IntN(8), Height: 1 + random.IntN(6)}
			case roll <= 2:
				msg = tea.WindowSizeMsg{Width: 1 + random.IntN(170), Height: 1 + random.IntN(40)}
			case roll == 3:
				msg = tea.KeyMsg{Type: tea.KeyRunes, Paste: true, Runes: []rune("a\x1b[2J\r\n\t\u202e🍵{\"")}
			case roll <= 6:
				msg = tea.MouseMsg{X: random.IntN(c.Panes.Width), Y: random.IntN(c.Panes.Height), Button: tea.MouseButton(1 + random.IntN(5))}
			case roll <= 9:
				msg = tea.KeyMsg{Type: tea.KeyUp - tea.KeyType(random.IntN(10))}
			case prompting && strings.ContainsAny(msg.(tea.KeyMsg).String(), "/."):
				continue // a prompt may be about to write a file, which must stay in this directory
			}
			c.Update(msg)
			select {
			case posted := <-c.inbox:
				c.Update(posted)
			default:
			}
			// If drawing changed any state, the race detector would report two at once.
			var drawing sync.WaitGroup
			if step%4 == 0 {
				drawing.Go(func() { c.render() })
			}
			rows := strings.Split(c.plain(), "\n")
			drawing.Wait()
			for _, row := range rows {
				if len(rows) > c.Panes.Height || c.Panes.Width > 20 && draw.Width(row) > c.Panes.Width || strings.ContainsFunc(row, unicode.IsControl) || strings.Contains(row, "\u202e") {
					t.Fatalf("seed %d, at %d×%d after %v: %q in\n%s", seed, c.Panes.Width, c.Panes.Height, msg, row, c.plain())
				}
			}
		}
	}
}
