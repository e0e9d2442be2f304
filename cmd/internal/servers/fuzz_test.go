package servers

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session/guard"
)

// FuzzConfig checks that a server which can be launched has a command or a URL, and that what the user is asked to
// approve cannot act on their terminal or forge a line.
func FuzzConfig(f *testing.F) {
	f.Add(`{"servers":{"a":{"command":"npx 'a b'","args":["${input:x}",1,"\n  url x"],"cwd":"~","env":{"K\u001b":"${env:NO_SUCH}"}}},"inputs":[{"id":"x","default":"\u202e"}]}`)
	f.Add("\ufeff// mine\r\n{\"servers\":{\"b\":{\"url\":\"http://u:password@localhost/?key=${/}\",\"headers\":{\"Auth\":\"a b\",},},},} // end")
	file := filepath.Join(f.TempDir(), "mcp.json")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		document, _ := readDocument(file)
		for _, program := range []string{claudeCode, claudeDesktop, cursor, vsCode} {
			for _, server := range (Source{Program: program, File: "mcp.json", path: []string{"servers"}}).serversIn(document) {
				disclosure := server.Disclosure()
				if guard.Text(disclosure) != disclosure || strings.Contains(disclosure, "\n  url ") && strings.Contains(disclosure, "\n  command ") {
					t.Errorf("the disclosure is %q", disclosure)
				}
				if e, _ := server.entry(); e.EnvFile != "" { // it could name any file
					continue
				}
				if launch, err := server.Launch(); err == nil && (len(launch.Argv) > 0) == (launch.Remote != nil) {
					t.Errorf("%s launches as %+v", server.Entry, launch)
				}
			}
		}
	})
}
