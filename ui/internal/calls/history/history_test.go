package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session"
)

func TestMemoryIsBounded(t *testing.T) {
	var log Log
	big := &session.Result{Raw: make([]byte, 1<<20)}
	for range maxRecords + 50 {
		record := Start(session.Call{Tool: "t"})
		record.End(big, nil)
		log.Add(record)
	}
	kept := 0
	for _, row := range log.rows {
		if row.Value.Result != nil {
			kept++
		}
	}
	if newest, _ := log.Selected(); log.Len() != maxRecords || kept != maxBytes>>20+1 || newest.ID != maxRecords+50 || newest.Result == nil {
		t.Errorf("%d records with %d results, and %d is selected", log.Len(), kept, newest.ID)
	}
}

func TestSavedCallsOfVersion1Open(t *testing.T) {
	store := Store(filepath.Join(t.TempDir(), "saved-calls.json"))
	_ = os.WriteFile(string(store), []byte("\ufeff{\"version\":1,\r\n\"calls\":[{\"name\":\"a\",\"tool\":\"t\",\"arguments\":{\"n\":9007199254740993}}]}\r\n"), 0o600)
	for _, err := range []error{store.Save(Saved{"b", "t", []byte("{}")}), store.Save(Saved{"c", "t", []byte("{}")}), store.Delete("b")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if calls, err := store.Load(); err != nil || len(calls) != 2 || !strings.Contains(string(calls[0].Arguments), "9007199254740993") {
		t.Errorf("%v, %v", calls, err)
	}
}

func TestAFileThatCannotBeReadIsNotOverwritten(t *testing.T) {
	for _, content := range []string{`{"version":1,"calls":[`, `{"version":2}`} {
		store := Store(filepath.Join(t.TempDir(), "saved-calls.json"))
		_ = os.WriteFile(string(store), []byte(content), 0o600)
		err := store.Save(Saved{"a", "t", []byte("{}")})
		if after, _ := os.ReadFile(string(store)); err == nil || string(after) != content {
			t.Errorf("%s became %s (%v)", content, after, err)
		}
	}
}
