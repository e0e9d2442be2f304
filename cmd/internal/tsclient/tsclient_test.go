package tsclient

import (
	"strings"
	"testing"

	"cic/session"
)

// That the module compiles and works is tested with the real compiler, by `make interop`.
func TestAServersTextStaysText(t *testing.T) {
	tools, _, err := session.ParseTools([]byte(`{"tools":[
		{"name":"close","description":"a *\u001b/ b @ts-ignore","inputSchema":{"properties":{"x\"\u202e":{"enum":["\u2028",1]}},"required":["x\"\u202e"]}},
		{"name":"3d\");"},{"name":"a-b"},{"name":"a_b","outputSchema":{"type":"array","items":{"$ref":"#"}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	source := Source(tools, []string{"--bridge-cmd", `say "hi"`})
	for _, want := range []string{
		`["--bridge-cmd", "say \"hi\""]`, `/** a *\/ b \@ts-ignore */`, `"x\"\u202e": "\u2028" | 1;`, "close2(input: Close2Input,",
		`tool3d: (input, callOptions) => session.call("3d\");",`, "aB(input?: ", "export type AB2Output = Array<AB2Output>;",
	} {
		if !strings.Contains(source, want) {
			t.Errorf("the module lacks %s", want)
		}
	}
}
