package servers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newUser makes a home with a Git project in it, and works in a folder of that. Names that begin with @ are in the
// system's directory for configs.
func newUser(t *testing.T, files map[string]string) (home string) {
	home, _ = filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, home)
	}
	t.Setenv("CODEX_HOME", "")
	t.Setenv("GEMINI_CLI_HOME", "")
	configs, _ := os.UserConfigDir()
	files["shop/.git"], files["shop/src/file"] = "", ""
	for name, text := range files {
		path := filepath.Join(home, name)
		if name[0] == '@' {
			path = filepath.Join(configs, name[1:])
		}
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "HOME", filepath.ToSlash(home))), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(home, "shop", "src"))
	return home
}

func TestEachProgramsConfigIsReadAsItWouldReadIt(t *testing.T) {
	t.Setenv("TEA", "sencha")
	t.Setenv("CIC_INPUT_API_KEY", "typed-key")
	home := newUser(t, map[string]string{
		".claude.json": `{"mcpServers":{"a":{"command":"user"},"unset":{"command":"${NO_SUCH}"},"old":{"type":"sse","url":"http://localhost"}},
			"projects":{"HOME/shop":{"mcpServers":{"a":{"command":"local","args":["${TEA}","${NO_SUCH:-green}",8]}}},"/other":{"mcpServers":{"b":{}}}}}`,
		"@Claude/claude_desktop_config.json": "\ufeff{\r\n\"mcpServers\":{\"a\":{\"command\":\"desk\",\"args\":[\"${TEA}\"]},\"bad\":{\"command\":\"x\",\"args\":\"y\"}}}\r\n",
		".cursor/mcp.json":                   `{"mcpServers":{"a":{"command":"npx -y 'tea server'","args":["${env:TEA}${env:NO_SUCH}","${KEPT}"]}}}`,
		"@Code/User/mcp.json": `// mine
			{"inputs":[{"id":"size","default":"large"}], /* a comment */ "servers":{
				"web":{"type":"http","url":"http://localhost//${input:size}","headers":{"X-Key":"${input:api-key}",},},
				"asks":{"command":"x","args":["${input:pin}"]},
			},} // the end`,
		"@Code/User/settings.json":     `{"mcp":{"servers":{"older":{"command":"~/tea","env":{"N":1,"GONE":null}}}}}`,
		"@VSCodium/User/settings.json": "// nothing yet",
		"@VSCodium/User/mcp.json":      "{\n\"servers\": {",
		"shop/.env":                    "# keys\r\nexport A=\"1 # 2\"\r\nB = 3 # three\r\n",
		"shop/.mcp.json":               `{"mcpServers":{"a":{"command":"./serve"}}}`,
		"shop/.vscode/mcp.json":        `{"servers":{"a":{"command":"x","args":["${workspaceFolderBasename}"],"cwd":"${workspaceFolder}/src","envFile":".env"}}}`,
	})
	found, faults := Find()
	got := launches(found, home)
	want := []string{
		`claude-code:a ["local" "sencha" "green" "8"] []`,
		`claude-code:unset $NO_SUCH is not set`,
		`claude-code:old its transport is sse, and cic speaks only stdio and Streamable HTTP; a stdio proxy such as mcp-remote can stand between`,
		`cursor:a ["npx" "-y" "tea server" "sencha" "${KEPT}"] []`,
		`claude-desktop:a ["desk" "${TEA}"] []`,
		`claude-desktop:bad its args cannot be a JSON string`,
		`vscode:web {http://localhost//large map[X-Key:typed-key] [typed-key typed-key]}`,
		`vscode:asks VS Code would ask for "pin"; give it in $CIC_INPUT_PIN`,
		`vscode:older ["HOME/tea"] ["N=1"]`,
		`claude-code-project:a ["HOME/shop/serve"] [] HOME/shop`,
		`vscode-project:a ["x" "shop"] ["A=1 # 2" "B=3"] HOME/shop/src`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	if len(faults) != 1 || !strings.Contains(faults[0].Error(), "mcp.json: line ") {
		t.Errorf("the faults are %v", faults)
	}
}

func TestADisclosureHidesNothingAndASummaryNoCredential(t *testing.T) {
	newUser(t, map[string]string{"shop/.mcp.json": `{"mcpServers":{"a":{"command":"tea","args":["--api-key","k1","a\n\u001b[2J\u202e"],"env":{"NODE_OPTIONS":"-r x"}}}}`})
	found, _ := Find()
	if got := found[0].Disclosure(); !strings.Contains(got, `tea --api-key k1 "a\n\x1b[2J\u202e"`) || !strings.Contains(got, `"NODE_OPTIONS=-r x"`) {
		t.Error(got)
	}
	if got := found[0].Summary(); got != "tea …" {
		t.Error(got)
	}
}

// launches says in a line for each server how it would be started or reached.
func launches(found []Server, home string) (lines []string) {
	for _, server := range found {
		launch, err := server.Launch()
		for i, word := range launch.Argv {
			launch.Argv[i] = filepath.ToSlash(word)
		}
		line := fmt.Sprintf("%q %q %s", launch.Argv, launch.Env, filepath.ToSlash(launch.Dir))
		if err != nil {
			line = err.Error()
		} else if r := launch.Remote; r != nil {
			line = fmt.Sprintf("{%s %v %v}", r.URL, r.Headers, r.Credentials)
		}
		lines = append(lines, strings.TrimSpace(server.FullName()+" "+strings.ReplaceAll(line, filepath.ToSlash(home), "HOME")))
	}
	return lines
}

func TestCodexGeminiZedAndWindsurfHaveWaysOfTheirOwn(t *testing.T) {
	t.Setenv("TEA", "sencha")
	t.Setenv("TEA_TOKEN", "token-1")
	home := newUser(t, map[string]string{
		".codex/config.toml": "\ufeffmodel = 'x'\r\n[mcp_servers.a]\r\ncommand = 'tea'\r\nargs = ['${TEA}']\r\nenv = { N = '1' }\r\n" +
			"[mcp_servers.web]\nurl = 'http://localhost'\nbearer_token_env_var = 'TEA_TOKEN'\nhttp_headers = { A = 'b' }\nenv_http_headers = { Kind = 'TEA', Gone = 'NO_SUCH' }\n" +
			"[mcp_servers.unset]\nurl = 'http://localhost'\nbearer_token_env_var = 'NO_SUCH'",
		".gemini/settings.json": `{"mcpServers":{"a":{"command":"tea","args":["$TEA-${TEA}","$5"],"env":{"N":"$NO_SUCH"}},
			"web":{"httpUrl":"http://localhost/mcp","url":"http://localhost/sse","headers":{"Authorization":"Bearer $TEA_TOKEN"}}}}`,
		".codeium/windsurf/mcp_config.json": `{"mcpServers":{"web":{"serverUrl":"http://localhost/${env:TEA}","headers":{"X-Key":"${file:~/key}"}}}}`,
		"key":                               "from-a-file\n",
		"shop/.codex/config.toml":           "[mcp_servers.web]\nurl = 'http://localhost'\nbearer_token_env_var = 'TEA_TOKEN'\nenv_http_headers = { Kind = 'TEA' }",
		"shop/src/.codex/config.toml":       "\n[mcp_servers",
		"shop/.zed/settings.json": `// Zed
			{"context_servers":{"a":{"command":"tea","args":["x"]},"older":{"command":{"path":"tea","args":["y"],"env":{"N":"1"}}},"ext":{"settings":{}},}}`,
	})
	found, faults := Find()
	want := []string{
		`codex:a ["tea" "${TEA}"] ["N=1"]`,
		`codex:unset $NO_SUCH is not set`,
		`codex:web {http://localhost map[A:b Authorization:Bearer token-1 Kind:sencha] [sencha token-1]}`,
		`gemini:a ["tea" "sencha-sencha" "$5"] ["N="]`,
		`gemini:web {http://localhost/mcp map[Authorization:Bearer token-1] [token-1 token-1]}`,
		`windsurf:web {http://localhost/sencha map[X-Key:from-a-file] [from-a-file from-a-file]}`,
		`codex-project:web {http://localhost map[Authorization:Bearer token-1 Kind:sencha] [sencha token-1]}`,
		`zed-project:a ["tea" "x"] [] HOME/shop`,
		`zed-project:older ["tea" "y"] ["N=1"] HOME/shop`,
		`zed-project:ext an extension of Zed's provides it, which only Zed can start`,
	}
	if got := launches(found, home); !slices.Equal(got, want) {
		t.Fatalf("got\n%s", strings.Join(got, "\n"))
	}
	if len(faults) != 1 || !strings.Contains(faults[0].Error(), "config.toml: line 2: ") {
		t.Errorf("the faults are %v", faults)
	}
	if got := found[6].Disclosure(); !found[6].InProject || !strings.Contains(got, "Bearer $TEA_TOKEN") || !strings.Contains(got, "Kind: $TEA") {
		t.Error(got)
	}
}
