package putaway

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"cic/ui/internal/hosts"
)

func TestOneBadFileCostsNoOtherSet(t *testing.T) {
	store := Store(filepath.Join(t.TempDir(), "sets"))
	windows := []Window{{Device: "d", Profile: "Chrome · Work", Window: hosts.Window{
		Groups: []hosts.Group{{Title: "読む", Color: "red"}}, Tabs: []hosts.Tab{{URL: "https://a.example/?b#c", Title: "A", Pinned: true}, {URL: "https://b.example/", Group: 1}},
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
