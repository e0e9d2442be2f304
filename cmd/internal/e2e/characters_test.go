//go:build unix && peers && apps

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"cic/cmd/internal/fixtures/apps"
)

// agentTool is one way for an agent to drive a browser. Its words have REF and TEXT still to be filled in.
type agentTool struct {
	name string
	// words holds its command for open, look, fill, click, focus, press, type and read.
	words map[string]string
	// send runs a command, and returns its answer.
	send func(command, text string) (sent, answer string)

	sent, received int
}

func (a *agentTool) total() int { return a.sent + a.received }

func (a *agentTool) do(verb, ref, text string) string {
	sent, answer := a.send(strings.ReplaceAll(a.words[verb], "REF", ref), text)
	a.sent, a.received = a.sent+utf8.RuneCountInString(sent), a.received+utf8.RuneCountInString(answer)
	return answer
}

// look counts only the last of the looks that it takes a page to show the texts, so that a slow page costs nobody more.
func (a *agentTool) look(t *testing.T, verb string, texts ...string) (answer string) {
	t.Helper()
	sent, received := a.sent, a.received
	if !eventually(func() bool {
		a.sent, a.received = sent, received
		answer = a.do(verb, "", "")
		return regexp.MustCompile(`(?s)` + strings.Join(texts, ".*")).MatchString(answer)
	}) {
		t.Fatalf("%s never showed %q:\n%s", a.name, texts, answer)
	}
	return answer
}

// refs looks at the page, and takes the ref of each element from what it saw.
func (a *agentTool) refs(t *testing.T, elements ...string) (refs []string) {
	t.Helper()
	answer := a.look(t, "look", elements...)
	for _, element := range elements {
		const ref = `[\[ ](?:ref=)?((?:ref_|e|f\d+e)\d+)\]`
		found := firstGroup(element+`.*?`+ref, answer)
		// Playwright gives no ref to a disabled button, nor to an input behind its label, which then follows it.
		if name, isButton := strings.CutPrefix(element, "button "); found == "" && isButton {
			found = "button:has-text(" + strings.ReplaceAll(name, `"`, "'") + ")"
		}
		refs = append(refs, cmp.Or(found, firstGroup(`(?s)`+element+`.*?`+ref, answer)))
	}
	return refs
}

func (a *agentTool) editAFile(t *testing.T, gitea string) {
	a.do("open", "", gitea+"/user/login")
	refs := a.refs(t, `textbox "Username`, `textbox "Password`, `button "Sign In"`)
	a.do("fill", refs[0], apps.User)
	a.do("fill", refs[1], apps.Password)
	a.do("click", refs[2], "")
	a.do("click", a.refs(t, `link "New Repository"`)[0], "")
	refs = a.refs(t, `textbox "Repository Name`, `checkbox "Initialize`, `button "Create Repository"`)
	a.do("fill", refs[0], "teapot")
	a.do("click", refs[1], "")
	a.do("click", refs[2], "")
	a.do("click", a.refs(t, `link "Edit File"`)[0], "")
	refs = a.refs(t, `textbox "Editor content"`, `button "Commit Changes"`)
	a.do("focus", refs[0], "")
	a.do("press", "", "Control+End")
	a.do("type", "", "Brews green tea.")
	a.do("click", refs[1], "")
	a.do("click", a.refs(t, `link "Update README.md"`)[0], "")
	a.look(t, "read", "changed files", `Brews\sgreen\stea\.`)
}

func byCommands(c *browserCLI, words map[string]string) *agentTool {
	c.words = nil
	return &agentTool{name: c.name, words: words, send: func(command, text string) (string, string) {
		args := strings.Fields(command)
		if last := len(args) - 1; args[last] == "TEXT" {
			args[last] = text
		}
		answer, _ := c.timed(args...)
		return strings.Join(args, " "), answer
	}}
}

func byMCP(r *runner, words map[string]string) *agentTool {
	return &agentTool{name: r.name + " (MCP)", words: words, send: func(command, text string) (string, string) {
		quoted, _ := json.Marshal(text)
		command = strings.NewReplacer("TAB", r.tabID, "TEXT", string(quoted)).Replace(command)
		tool, arguments, _ := strings.Cut(command, " ")
		return command, r.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments)).text
	}}
}

// TestCharactersOfTheGiteaJourney plays an agent that has not seen Gitea. It lists the controls of each page once, in
// the briefest way that its tool has to list them all, acts on their refs, and reads the last page.
func TestCharactersOfTheGiteaJourney(t *testing.T) {
	start := newSandbox(t).shop().rows(1, 0)
	brief := contenders()[0]
	brief.command = func(*sandbox) []string { return []string{binDir + "/cic", "serve", "--brief"} }
	served, _ := launch(t, brief, start)
	lean, _ := launch(t, contenders()[4], start)
	lean.name = "Playwright"
	tools := []*agentTool{
		byCommands(ownCLI(t, "private"), map[string]string{
			"open": "open TEXT", "look": "outline -i", "fill": "fill REF TEXT", "click": "click REF", "focus": "focus REF", "press": "press TEXT",
			"type": "type TEXT", "read": "eval document.body.innerText",
		}),
		byCommands(agentBrowser(t), map[string]string{
			"open": "open TEXT", "look": "snapshot -i", "fill": "fill @REF TEXT", "click": "click @REF", "focus": "focus @REF", "press": "press TEXT",
			"type": "keyboard type TEXT", "read": "eval document.body.innerText",
		}),
		byMCP(served, map[string]string{
			"open": `navigate {"tabId":TAB,"url":TEXT}`, "look": `read_page {"tabId":TAB,"filter":"interactive","brief":true}`,
			"fill": `form_input {"tabId":TAB,"ref":"REF","value":TEXT}`, "click": `computer {"tabId":TAB,"action":"left_click","ref":"REF"}`,
			"focus": `computer {"tabId":TAB,"action":"focus","ref":"REF"}`, "press": `computer {"tabId":TAB,"action":"key","text":TEXT}`,
			"type": `computer {"tabId":TAB,"action":"type","text":TEXT}`, "read": `get_page_text {"tabId":TAB}`,
		}),
		byMCP(lean, map[string]string{
			"open": `browser_navigate {"url":TEXT}`, "look": `browser_snapshot {}`, "fill": `browser_type {"target":"REF","text":TEXT}`,
			"click": `browser_click {"target":"REF"}`, "focus": `browser_evaluate {"target":"getByLabel('Editor content')","function":"e => e.focus()"}`,
			"press": `browser_press_key {"key":TEXT}`, "type": `browser_type {"target":":focus","text":TEXT,"slowly":true}`,
			"read": `browser_evaluate {"function":"() => document.body.innerText"}`,
		}),
	}
	served.write("cic/config.toml", "[serve]\nallow_sensitive_fields = true\n")
	for _, tool := range tools {
		// Each has a Gitea of its own, or the later ones would list the earlier ones' work.
		tool.editAFile(t, newSandbox(t).gitea().URL)
		t.Logf("%s: sent %d, received %d, together %d", tool.name, tool.sent, tool.received, tool.total())
	}
	if ours, theirs := max(tools[0].total(), tools[2].total()), min(tools[1].total(), tools[3].total()); ours >= theirs {
		t.Errorf("cic needs %d characters, and a peer %d", ours, theirs)
	}
}
