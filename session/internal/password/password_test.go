package password

import (
	"encoding/json"
	"os"
	"testing"
)

// TestThePageAgentTellsPasswordsByTheSameTable, in session/builtin, reads the same file.
func TestField(t *testing.T) {
	var fields []struct {
		Type, Autocomplete, Name, ID, Label, Placeholder string
		Password                                         bool
	}
	data, err := os.ReadFile("testdata/fields.json")
	if err != nil || json.Unmarshal(data, &fields) != nil || len(fields) == 0 {
		t.Fatal("the table cannot be read:", err)
	}
	for _, f := range fields {
		if Field(f.Type, f.Autocomplete, f.Name, f.ID, f.Label, f.Placeholder) != f.Password {
			t.Errorf("wrong about %+v", f)
		}
	}
}
