package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestNoRecordIsLostToATornLine(t *testing.T) {
	g := guarded(t, &echoing{}, Policy{}, "cli")
	today := filepath.Join(g.Home.auditDir(), time.Now().UTC().Format(time.DateOnly)+".jsonl")
	expect(t, g, "find", `{"query":"first"}`, "first")
	whole, _ := os.ReadFile(today)
	start, _, _ := strings.Cut(string(whole), "\n")
	// An earlier release has joined a record to one tear, and another process has torn the last line.
	const torn = `{"v":1,"id":"torn","arguments":{"v":1,"id":"no record"},"tool":"fi`
	if err := os.WriteFile(today, []byte(string(whole)+torn+start+"\n"+torn), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, g, "find", `{"query":"second"}`, "second")
	after, _ := os.ReadFile(today)
	if got := len(entries(t, g.Home)); got != 5 || !strings.Contains(string(after), torn+"\n{") {
		t.Errorf("%d records can be read from\n%s", got, after)
	}
}
