package form

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

func composed(t *testing.T, name, arguments string) *Form {
	var schemas map[string]json.RawMessage
	text, _ := os.ReadFile("../../../../session/schema/testdata/composed.json")
	if err := json.Unmarshal(text, &schemas); err != nil {
		t.Fatal(err)
	}
	return open(string(schemas[name]), arguments)
}

// state lists the fields that show, and then what would be sent or why not.
func (form *Form) state() string {
	var fields []string
	for _, s := range form.stops() {
		fields = append(fields, s.key+map[bool]string{true: "*"}[s.required])
	}
	sent, err := form.Arguments()
	if err != nil {
		return fmt.Sprint(strings.Join(fields, " "), " → ", err)
	}
	return strings.Join(fields, " ") + " → " + string(sent)
}

func TestFieldsFollowTheAlternativeThatIsChosen(t *testing.T) {
	union := composed(t, "union", "")
	for _, step := range []struct {
		form       *Form
		key, typed string
		want       string
	}{
		{union, "code", "10115", "by* code* street → by: needs a value"},
		{union, "by", "→", `by* code* street → {"by":"post","code":"10115"}`},
		{union, "by", "→", `by* code* → {"by":"locker","code":10115}`},
		{union, "code", ".5", "by* code* → code: got number, want integer"},
		{composed(t, "union", `{"by":"locker","code":"7","street":"kept"}`), "by", "", "by* code* street → code: got string, want integer"},
		{composed(t, "constraint", ""), "city", "Bonn", "city* postcode* → postcode: needs a value"},
		{composed(t, "conditional", ""), "country", "US", "country zip state* → state: needs a value"},
		{composed(t, "conditional", `{"country":"DE"}`), "zip", "10115", `country zip → {"country":"DE","zip":10115}`},
		{composed(t, "presence", ""), "sku", "1", `id sku* → {"sku":"1"}`},
		{composed(t, "either", ""), "b", "", "a b → a: needs a value, as the other fields stand"},
		{composed(t, "either", ""), "b", "1", `a b → {"b":"1"}`},
	} {
		if got := step.form.at(step.key).write(step.typed).state(); got != step.want {
			t.Errorf("after %s in %s: %s", step.typed, step.key, got)
		}
	}
}
