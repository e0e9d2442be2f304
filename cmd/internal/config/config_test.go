package config

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `bridge = "pw"

[bridges.pw]
command = ["npx", "@playwright/mcp"]
env = { NAME = "value" }

[[rules]]
effect = "deny"
sites = ["*.bank.example"]

[secrets.SHOP]
env = "SHOP"
sites = ["shop.example"]

[keys]
adopt = "A"
`

func TestFileReadsAlikeHoweverItWasSaved(t *testing.T) {
	var want Config
	if err := want.read(strings.NewReader(sample)); err != nil || want.Rules[0].Sites[0] != "*.bank.example" || want.Bridges["pw"].Env["NAME"] != "value" {
		t.Fatalf("%+v, %v", want, err)
	}
	windows := strings.ReplaceAll(sample, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, text := range []string{windows, "\ufeff" + windows, wide, "\n\n" + strings.TrimSpace(sample)} {
		var got Config
		err := got.read(strings.NewReader(text))
		got.Lines = want.Lines
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q gave %+v, %v", text, got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"search = 'https://a.example/'":              "with %s in place of the words",
		"\n[[rules]]\neffect = 'deny'\nsite = ['a']": `line 4: unknown key "rules.site"`,
		"\n\nbridge = ":                              "line 3",
		"[[rules]]\nsites = 'a'":                     "line 2",
		"[theme]\nlink = 33\n\nKey = '#12'":          `line 4: theme.Key: "#12" is no colour`,
		"theme = {mode = 'lihgt'}":                   "line 1: theme.mode",
		"[theme]\nlinks = 'red'":                     "line 2: theme.links: there is no such role",
		"[theme.link]\nfg = 'red'":                   "line 1: theme.link",
		"[bridges.x]":                                "bridges.x has no command",
		"[[rules]]\neffect = 'no'":                   "line 2: rule 1: effect",
		"[[rules]]\neffect = 'ask'\n[[rules]]\neffect = 'deny'\nSites = [\n'a.example',\n'b..example']": "line 7: rule 2",
		"rules = [\n{effect = 'ask'},\n{effect = 'deny', tools = ['javascrpt_tool']}]":                  `line 3: rule 2: "javascrpt_tool" matches no tool; write "javascript_tool"`,
		"[[rules]]\neffect = 'allow'\n\n[[rules]]\neffect = 'deny'":                                     "line 4: rule 2: it can never apply",
		"[secrets.A]\nenv = 'A'\nsites = ['a.example/x']":                                               "line 3: secrets.A",
		strings.Repeat("\n", maxSize+1):                                                                 "over the limit",
	} {
		if err := new(Config).read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
}

func TestTheExampleIsValid(t *testing.T) {
	file, err := os.Open("../../../docs/examples/no-banking.toml")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var c Config
	if err := c.read(file); err != nil || len(c.Rules) != 2 {
		t.Errorf("%+v, %v", c, err)
	}
}

// BenchmarkFollowPolicy is what looking for a changed config adds to each call.
func BenchmarkFollowPolicy(b *testing.B) {
	policy := Config{Paths: Paths{ConfigFile: "../../../docs/examples/no-banking.toml"}}.FollowPolicy()
	for b.Loop() {
		if now, err := policy(); err != nil || len(now.Rules) == 0 {
			b.Fatal(now, err)
		}
	}
}
