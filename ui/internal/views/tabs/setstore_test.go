package tabs

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cic/session/opentabs"
)

func TestOneBadFileCostsNoOtherSet(t *testing.T) {
	store := SetStore(filepath.Join(t.TempDir(), "sets"))
	windows := []setWindow{{Device: "d", Profile: "Chrome · Work", SavedWindow: opentabs.SavedWindow{
		Groups: []opentabs.SavedGroup{{Title: "読む", Color: "red"}}, Tabs: []opentabs.SavedTab{{URL: "https://a.example/?b#c", Title: "A", Pinned: true}, {URL: "https://b.example/", Group: 1}},
	}}}
	for range 2 {
		if err := store.Save("../same name", windows); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range map[string]string{
		"0.json":  "\uFEFF\r\n" + `{"version":1,"name":"edited","windows":[{"tabs":[{"url":"https://c.example/"}]}]}` + "\r\n\r\n",
		"00.json": `{"version":2,"windows":7}`, "000.json": `{"version":1,"na`, "0000.json": "{}", "notes.txt": "",
	} {
		if err := os.WriteFile(filepath.Join(string(store), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sets, err := store.List()
	if err != nil || len(sets) != 6 {
		t.Fatal(sets, err)
	}
	if !reflect.DeepEqual(sets[1].Windows, windows) || sets[1].Name != "../same name" {
		t.Errorf("%+v", sets[1])
	}
	for i, want := range []string{"<nil>", "<nil>", "holds no set", "unexpected end", "needs a newer cic", "<nil>"} {
		if !strings.Contains(fmt.Sprint(sets[i].Err), want) {
			t.Errorf("%s: %v", sets[i].Path, sets[i].Err)
		}
	}
}

// FuzzRead checks that a file is either refused by name, or read as a set that survives being saved again.
func FuzzRead(f *testing.F) {
	f.Add("\uFEFF" + `{"version":1,"name":"a","saved":"2026-01-02T03:04:05Z","windows":[{"device":"d","groups":[{"title":"g"}],"tabs":[{"url":"u","group":1}]}]}`)
	f.Add(`{"version":2,"Path":"elsewhere"}`)
	f.Fuzz(func(t *testing.T, content string) {
		store := SetStore(t.TempDir())
		path := filepath.Join(string(store), "0.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		sets, err := store.List()
		if err != nil || len(sets) != 1 || sets[0].Path != path {
			t.Fatalf("%+v (%v)", sets, err)
		}
		set := sets[0]
		if set.Err != nil {
			if !strings.Contains(set.Err.Error(), path) {
				t.Errorf("the error does not name the file: %v", set.Err)
			}
			return
		}
		if err := store.Save(set.Name, set.Windows); err != nil {
			t.Fatal(err)
		}
		if sets, _ := store.List(); sets[0].Err != nil || sets[0].Name != set.Name || !reflect.DeepEqual(sets[0].Tabs(), set.Tabs()) {
			t.Errorf("%+v came back as %+v", set, sets[0])
		}
	})
}
