package form

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"cic/session"
	"cic/session/builtin"
	"cic/session/schema"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

const everything = `{"type":"object","required":["kind","scale"],"properties":{
	"s":{"type":"string","maxLength":3},"n":{"type":"number"},"i":{"type":"integer"},"b":{"type":"boolean"},
	"kind":{"const":"fixed"},"scale":{"enum":["css","device"],"default":"css"},
	"maybe":{"anyOf":[{"enum":["x","y"]},{"type":"null"}]},"mixed":{"type":["string","boolean","number"]},
	"point":{"type":"array","items":{"type":"number"},"minItems":2,"maxItems":2},
	"map":{"type":"object","additionalProperties":{"type":["string","null"]}},
	"tree":{"$ref":"#/$defs/tree"},"any":{},
	"shape":{"oneOf":[{"type":"object","properties":{"is":{"const":"a"},"s":{"type":"string"}}},{"type":"object","properties":{"is":{"const":"b"},"n":{"type":"number"}}}]}},
	"$defs":{"tree":{"type":"object","properties":{"s":{"type":"string"},"list":{"type":"array","items":{"$ref":"#/$defs/tree"}}}}}}`

type unaided struct{}

func (unaided) Suggest(Place) []Suggestion                  { return nil }
func (unaided) TakesPassword(Place) bool                    { return false }
func (unaided) Passwords(string) [][2]int                   { return nil }
func (unaided) Need(Place) (bool, bool)                     { return true, false }
func (unaided) Shape(Place) (*schema.Node, json.RawMessage) { return nil, nil }

func open(inputSchema, arguments string) *Form {
	return New(session.Tool{Name: "t", InputSchema: []byte(inputSchema)}, []byte(arguments), unaided{})
}

func (form *Form) screen() string {
	_, _, lines := form.View(draw.Frame{Theme: theme.New(true, theme.Choices{}), W: 100, H: 200, Focused: true})
	return ansi.Strip(strings.Join(lines, "\n"))
}

func (form *Form) at(key string) *Form {
	form.focus = stop{field: form.root.child(key)}
	return form
}

func (form *Form) write(text string) *Form {
	for _, char := range text {
		key := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{char}}
		if special, is := map[rune]tea.KeyType{'\b': tea.KeyBackspace, '→': tea.KeyRight, '←': tea.KeyLeft}[char]; is {
			key = tea.KeyMsg{Type: special}
		}
		if char == '\t' {
			form.Step(1)
		} else {
			form.Key(key)
		}
	}
	return form
}

func decode(t *testing.T, text []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func randomJSON(random *rand.Rand, depth int) string {
	scalars := []string{`""`, `"x"`, `"a"`, `"two\nlines\t\u001b\r"`, `"日本\ufffd"`, `"12"`, `0`, `-1.50e3`, `9007199254740993`, `true`, `false`, `null`}
	keys := strings.Fields(`s n i b kind scale maybe mixed point map tree any shape list is other`)
	var parts []string
	switch roll := random.IntN(3); {
	case depth > 0 && (roll == 0 || depth > 3):
		return scalars[random.IntN(len(scalars))]
	case depth > 0 && roll == 1:
		for range random.IntN(4) {
			parts = append(parts, randomJSON(random, depth+1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, i := range random.Perm(len(keys))[:random.IntN(len(keys)/(depth+1))] {
		parts = append(parts, fmt.Sprintf("%q:%s", keys[i], randomJSON(random, depth+1)))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func TestAnyValueSurvivesTheFormAndTheJSONEditor(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 400 {
		arguments, form := randomJSON(random, 0), open(everything, "{}")
		if err := form.ToggleRaw(); err != nil {
			t.Fatal(err)
		}
		form.SetText(arguments)
		for range 3 {
			if err := form.ToggleRaw(); err != nil || !reflect.DeepEqual(decode(t, form.JSON()), decode(t, []byte(arguments))) {
				t.Fatalf("%s became %s (%v)", arguments, form.JSON(), err)
			}
		}
	}
}

func TestWhateverIsTypedSurvivesJSONAndBack(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(6, 6)), 0
	for range 200 {
		form := open(everything, "{}")
		for range 40 {
			[]func(){
				func() { form.write("\t") }, func() { form.write("\t\t") }, func() { form.write("1") }, func() { form.write("→") },
				func() { form.write("\b") }, form.Add, form.Remove, form.ToggleSet, form.Retype, func() { form.Shift(-1) },
			}[random.IntN(10)]()
		}
		form.screen()
		if before := form.JSON(); form.ToggleRaw() == nil {
			if compared++; form.ToggleRaw() != nil || !reflect.DeepEqual(decode(t, form.JSON()), decode(t, before)) {
				t.Fatalf("%s became %s", before, form.JSON())
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d forms were well-formed", compared)
	}
}

func TestUnsetDiffersFromEmptyZeroAndFalse(t *testing.T) {
	form := open(everything, "{}")
	form.at("s").write("a\b").at("n").write("0").at("i").write("1\b").at("b").write("f").at("maybe").write("←").at("point").write("\t3\t4")
	form.at("mixed").Retype()
	form.Retype()
	form.write("7")
	form.at("map").Add()
	form.write("k\tv")
	got, err := form.Arguments()
	if want := `{"kind":"fixed","s":"","n":0,"b":false,"maybe":null,"mixed":7,"point":[3,4],"map":{"k":"v"}}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	form.at("s").write("\b").at("b").write("\b").at("map").ToggleSet()
	if got := string(form.JSON()); strings.Contains(got, `"s"`) || strings.Contains(got, `"b"`) || strings.Contains(got, "map") {
		t.Errorf("got %s", got)
	}
}

func TestErrorsStandUnderTheirFields(t *testing.T) {
	for typed, want := range map[[2]string]string{
		{"s", "long"}: "maxLength", {"n", "1x"}: "is not a number", {"i", "1.5"}: "want integer", {"any", "word"}: "is not JSON", {"point", "\t1"}: "needs a value",
	} {
		form := open(everything, "{}").at(typed[0]).write(typed[1])
		form.at("kind")
		if _, err := form.Arguments(); err == nil || !strings.HasPrefix(err.Error(), typed[0]+": ") || !strings.Contains(form.screen(), want) {
			t.Errorf("%q gave %v:\n%s", typed, err, form.screen())
		}
	}
}

func TestASchemaThatCannotCompileBlocksNothingAndLoadsNothing(t *testing.T) {
	strict := filepath.Join(t.TempDir(), "strict.json")
	if err := os.WriteFile(strict, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, property := range []string{`{"type":"string","pattern":"(?=a)"}`, fmt.Sprintf(`{"$ref":"file://%s"}`, strict), `{"$ref":"#/properties/a"}`} {
		if got, err := open(`{"properties":{"a":`+property+`}}`, `{"a":"b"}`).Arguments(); err != nil || string(got) != `{"a":"b"}` {
			t.Errorf("%s: %s, %v", property, got, err)
		}
	}
}

// CIC_TOOL_LISTS may name a directory of further tools/list replies to try.
func TestAFormOpensForEveryTool(t *testing.T) {
	lists := [][]byte{builtin.ToolList()}
	if directory := os.Getenv("CIC_TOOL_LISTS"); directory != "" {
		paths, _ := filepath.Glob(filepath.Join(directory, "*.json"))
		for _, path := range paths {
			list, _ := os.ReadFile(path)
			lists = append(lists, list)
		}
	}
	for _, list := range lists {
		tools, _, err := session.ParseTools(list)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%d tools", len(tools))
		for _, tool := range tools {
			form := New(tool, nil, unaided{})
			for _, property := range schema.Parse(tool.InputSchema).Properties {
				if !strings.Contains(form.screen(), " "+property.Name) || form.root.child(property.Name).kind() == rawJSON {
					t.Errorf("%s has no proper field for %s:\n%s", tool.Name, property.Name, form.screen())
				}
			}
		}
	}
}

func FuzzForm(f *testing.F) {
	f.Add(everything, `{"tree":{"list":[{}]},"point":[1]}`)
	f.Add(`{"required":["a"],"properties":{"a":{"$ref":"#"}}}`, `{}`)
	f.Add(`{"required":["a"],"properties":{"a":{"type":"array","enum":[[1],[2]]},"b":{"type":"object","const":{}}}}`, `{"a":[3],"b":{}}`)
	f.Fuzz(func(t *testing.T, inputSchema, arguments string) {
		form := open(inputSchema, arguments)
		form.Add()
		form.write("1\t→").screen()
		if _, _ = form.Arguments(); !json.Valid(form.JSON()) {
			t.Errorf("made %s", form.JSON())
		}
	})
}
