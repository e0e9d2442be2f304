package serve

import (
	"slices"
	"strings"
	"testing"

	"cic/session"
)

func TestExclusionWinsAndQuickMustBeNamed(t *testing.T) {
	for _, c := range []struct{ include, exclude, want string }{
		{"", "", "read_page read/x navigate quick"},
		{"read*", "", "read_page read/x"},
		{"*", "read_*, navigate", "read/x"},
		{"quick,navigate", "", "navigate quick"},
	} {
		filter, err := NewFilter(strings.Fields(c.include), strings.Fields(c.exclude))
		shown := slices.DeleteFunc(strings.Fields("read_page read/x navigate quick"), func(name string) bool { return !filter.shows(name) })
		if err != nil || strings.Join(shown, " ") != c.want {
			t.Error(c, shown, err)
		}
	}
	for _, include := range []string{",", "read["} {
		if _, err := NewFilter([]string{include}, nil); err == nil {
			t.Errorf("%q is taken", include)
		}
	}
}

func TestAHiddenToolIsFoundInAnyShapeOfBatch(t *testing.T) {
	for arguments, refused := range map[string]bool{
		`{"actions":[{"name":"shown","input":{"text":"hidden"}}]}`:             false,
		`{"actions":[{"name":"shown"},{"name":"hidden"}]}`:                     true,
		`{"Steps":{"TOOL":"hidden"}}`:                                          true,
		`{"actions":[{"name":"hidden","name":"shown"}]}`:                       true,
		`{"actions":"[{\"name\":\"hidden\"}]"}`:                                true,
		`{"actions":[{"name":"shown","input":{"steps":[{"name":"hidden"}]}}]}`: true,
	} {
		if err := checkSteps([]byte(arguments), func(name string) bool { return name == "shown" }, 0); (err != nil) != refused {
			t.Errorf("%s: %v", arguments, err)
		}
	}
}

func TestACallThatMightTouchAnyTabRunsAlone(t *testing.T) {
	const read, unnamed = `{"name":"read_page","input":{"tabId":3}}`, `{"name":"read_page","input":{}}`
	for _, c := range []struct {
		tool, arguments string
		want            []int64
	}{
		{"read_page", `{"tabId":7}`, []int64{7}},
		{"tabs_context_mcp", `{}`, []int64{noTab}},
		{"browser_batch", `{"actions":[` + read + `]}`, []int64{3}},
		{"read_page", `{}`, nil},
		{"select_browser", `{}`, nil},
		{"browser_batch", `{"actions":[` + read + `,` + unnamed + `]}`, nil},
	} {
		if got := lanesOf(session.Call{Tool: c.tool, Args: []byte(c.arguments)}); !slices.Equal(got, c.want) {
			t.Error(c, got)
		}
	}
}
