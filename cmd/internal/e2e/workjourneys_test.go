//go:build unix && apps

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cic/cmd/internal/fixtures/apps"
)

const shiftEnter = "\x1b[13;2u"

// point rests on some words, and takes an entry of the pointer's menu.
func (j *journey) point(words, entry string, texts ...string) {
	j.t.Helper()
	j.keys("/"+words, "/ "+words, "found")
	j.seeGone("not found")
	j.keys(tab+"m"+entry+enter, texts...)
}

// holds waits until a file of the application's has the texts.
func (j *journey) holds(path string, texts ...string) (content []byte) {
	j.t.Helper()
	if !eventually(func() bool {
		content, _ = os.ReadFile(path)
		return content != nil && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(string(content), text) })
	}) {
		j.t.Fatalf("%s lacks one of %q:\n%s", filepath.Base(path), texts, content)
	}
	return content
}

func TestAppsJourneyInDjangosAdmin(t *testing.T) {
	s := newSandbox(t).withChromium()
	django := s.start(apps.StartDjango)
	j := s.journey("Django's admin: grant four filtered permissions, use an autocomplete, add an inline row", django.URL+"auth/group/add/")
	j.see("Enter edit “Username")
	j.press(enter + apps.User + tab + apps.Password + ctrlO)
	j.see("log entry", "Filter")
	j.find("name:", "edit “Name:”")
	j.write("Clerks")
	j.keys(tab)
	j.write("order")
	j.seeGone("log entry")
	j.keys(enter, "✓ Set")
	j.find("choose all", "click “Choose all permissions”", "✓ Clicked")
	j.find("save", "click “Save”", "was added successfully")

	j.find("orders", "follow “Orders”", "Select order to change")
	j.find("add order", "follow “ADD ORDER”", "Add another Line")
	j.find("title", "edit “Title:”")
	j.write("Spring")
	j.keys(tab, " FORM ")
	j.keys(enter)
	j.write("ber")
	j.see("Berlin")
	j.seeGone("Lisbon")
	j.keys(down, "take “Berlin”")
	j.keys(enter, "Change")
	j.find("add another l", "click “Add another Line”", "Remove")
	j.find("tea", "edit “Tea”")
	j.write("Sencha")
	j.keys(tab)
	j.write("250")
	j.keys(ctrlO, "was added successfully")

	const query = `import sqlite3
db = sqlite3.connect("shop.db")
print(*(name for name, in db.execute("select codename from auth_permission p join auth_group_permissions g on g.permission_id = p.id order by 1")))
print(*db.execute("select title, name, tea, grams from shop_order o join shop_town t on t.id = town_id join shop_line on order_id = o.id"))`
	out, err := django.Command(t.Context(), "python", "-c", query).CombinedOutput()
	if want := "add_order change_order delete_order view_order\n('Spring', 'Berlin', 'Sencha', 250)\n"; string(out) != want {
		t.Errorf("the database holds %q (%v), want %q", out, err, want)
	}
	j.end()
}

func TestAppsJourneyInJupyterLab(t *testing.T) {
	s := newSandbox(t).withChromium()
	lab := s.start(apps.StartJupyter)
	j := s.journey("JupyterLab: open a file by double click, rename one from its menu, run cells with Shift-Enter", lab.URL)
	j.see("draft.txt", "Launcher")
	j.point("brewing", "dou", "Water first, then the leaves.")
	j.point("draft.t", "ri", "Move to Trash")
	j.find("rename", "click “Rename", "Enter edit")
	j.keys(enter)
	j.write("teas")
	j.keys(enter)
	j.holds(filepath.Join(lab.Home, "work", "teas.txt"), "Sencha")

	j.point("sums", "dou", "grams = 6 * 7", "Idle")
	j.find("grams", "type in", " KEYS ")
	j.keys(shiftEnter, "[1]:", "Cell 2/2")
	j.write("print(grams + 1)")
	j.keys(shiftEnter, "[2]:", "Cell 3/3")
	j.keys(ctrlS)
	j.holds(filepath.Join(lab.Home, "work", "sums.ipynb"), "print(grams + 1)", `"43\n"`)
	j.end()
}

func TestAppsJourneyInNodeRED(t *testing.T) {
	s := newSandbox(t).withChromium()
	red := s.start(apps.StartNodeRED)
	j := s.journey("Node-RED: drag two nodes in, wire them, edit one, deploy", red.URL)
	j.see("inject", "canvas", "Flow 1")
	j.seeGone("Adding Flows") // until then it covers the editor
	j.point("inject", "pi", "Picked up")
	j.point("canvas", "", " DROP ")
	j.keys(enter, "timestamp")
	j.point("debug", "pi", "Picked up")
	j.point("canvas", "", " DROP ")
	j.keys(strings.Repeat(down, 4)+strings.Repeat(right, 4)+enter, "debug 1")
	j.point("right port of t", "pi", "Picked up")
	j.point("left port of d", "", "✓ Dragged “right port of timestamp” to “left port of debug 1”")
	j.point("timestamp", "dou", "Edit inject node")
	j.find("name", "edit “Name”")
	j.write("Tick")
	j.keys(enter, "✓ Set")
	j.find("done", "click “Done”")
	j.seeGone("Edit inject node")
	j.find("deploy", "follow “Deploy", "Successfully deployed")

	var nodes []struct {
		ID, Type, Name string
		Wires          [][]string
	}
	j.check(json.Unmarshal(j.holds(filepath.Join(red.Home, "flows.json"), "inject"), &nodes))
	if len(nodes) != 3 || nodes[1].Name != "Tick" || nodes[2].Type != "debug" || !slices.Equal(nodes[1].Wires[0], []string{nodes[2].ID}) {
		t.Errorf("the flow is %+v", nodes)
	}
	j.end()
}
