//go:build unix && peers

package builtin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cic/session/browser"
)

// showEditor opens a page that can import the editors that `make interop` installs. Its script sets ready when done.
func showEditor(t *testing.T, html string) *cockpit {
	modules := filepath.Join(os.Getenv("CIC_PEERS"), "node_modules")
	imports := map[string]string{}
	plain, _ := filepath.Glob(filepath.Join(modules, "*", "package.json"))
	scoped, _ := filepath.Glob(filepath.Join(modules, "@*", "*", "package.json"))
	for _, path := range append(plain, scoped...) {
		var manifest struct{ Module, Main string }
		content, _ := os.ReadFile(path)
		_ = json.Unmarshal(content, &manifest)
		name, _ := filepath.Rel(modules, filepath.Dir(path))
		imports[name] = "/modules/" + filepath.Join(name, cmp.Or(manifest.Module, manifest.Main))
	}
	imports["@marijn/find-cluster-break"] = "/modules/@marijn/find-cluster-break/src/index.js"
	importMap, _ := json.Marshal(args{"imports": imports})
	s := serve(t, map[string]string{"/": fmt.Sprintf(`<script type=importmap>%s</script><div id=host style="height: 300px"></div>%s`, importMap, html)})
	s.Handle("/modules/", http.StripPrefix("/modules/", http.FileServer(http.Dir(modules))))
	k := open(t, s.url).cockpit()
	k.do("wait_for", args{"expression": "ready", "timeout": 50})
	return k
}

func TestInteropWithRichTextEditors(t *testing.T) {
	const content = `<h2>Plan</h2><p>Ship <strong>friday</strong>, see <a href="/spec">spec</a>.</p><p>End</p>`
	for name, html := range map[string]string{
		"Quill": `<link rel=stylesheet href=/modules/quill/dist/quill.core.css><script src=/modules/quill/dist/quill.js></script>
<script>host.innerHTML = '` + content + `'; const quill = new Quill(host); var ready = true, markup = () => quill.getSemanticHTML()</script>`,
		"ProseMirror": `<link rel=stylesheet href=/modules/prosemirror-view/style/prosemirror.css><script type=module>
import {EditorView} from 'prosemirror-view'; import {EditorState} from 'prosemirror-state'; import {DOMParser, DOMSerializer} from 'prosemirror-model'; import {schema} from 'prosemirror-schema-basic'
const box = document.createElement('div'); box.innerHTML = '` + content + `'
const view = new EditorView(host, {state: EditorState.create({doc: DOMParser.fromSchema(schema).parse(box)})})
window.markup = () => (box.replaceChildren(DOMSerializer.fromSchema(schema).serializeFragment(view.state.doc.content)), box.innerHTML); window.ready = true</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			k := showEditor(t, html)
			ref := k.bySelector("[contenteditable=true]")
			k.act(browser.Action{Verb: browser.Focus, Ref: ref})
			k.act(browser.Action{Verb: browser.Type, Text: "ing"})
			k.edit(ref, "Plan", "The Plan", "Ship ", "Do ship ", "friday", "monday", "Ending", "Ending\nMore")
			k.is(`markup().replaceAll('&nbsp;', ' ').replace(/ (rel|target)="[^"]*"/g, '')`,
				`<h2>The Plan</h2><p>Do ship <strong>monday</strong>, see <a href="/spec">spec</a>.</p><p>Ending</p><p>More</p>`)
		})
	}
}

func TestInteropWithCodeEditors(t *testing.T) {
	const text = `<script>var text = Array.from({length: 2000}, (_, i) => '  line(' + i + ');').join('\n')</script>`
	monaco := func(options string) string {
		return `<script src=/modules/monaco-editor/min/vs/loader.js></script><script>require.config({paths: {vs: '/modules/monaco-editor/min/vs'}})
require(['vs/editor/editor.main'], () => { const editor = monaco.editor.create(host, {value: text, language: 'javascript', ` + options + `}); window.held = () => editor.getValue(); window.ready = true })</script>`
	}
	for name, c := range map[string]struct{ html, element string }{
		"CodeMirror 6": {`<script type=module>import {EditorView, basicSetup} from 'codemirror'
const view = new EditorView({doc: text, parent: host, extensions: [basicSetup]}); window.held = () => view.state.doc.toString(); window.ready = true</script>`, ".cm-content"},
		"CodeMirror 5": {`<link rel=stylesheet href=/modules/codemirror5/lib/codemirror.css><script src=/modules/codemirror5/lib/codemirror.js></script>
<script>const mirror = CodeMirror(host, {value: text}); var ready = true, held = () => mirror.getValue()</script>`, ".CodeMirror-line"},
		"Ace":                    {`<script src=/modules/ace-builds/src-min/ace.js></script><script>const editor = ace.edit(host, {value: text}); var ready = true, held = () => editor.getValue()</script>`, ".ace_text-input"},
		"Monaco":                 {monaco(""), ".native-edit-context"},
		"Monaco with a textarea": {monaco("editContext: false"), "textarea.inputarea"},
	} {
		t.Run(name, func(t *testing.T) {
			k := showEditor(t, text+c.html)
			ref := k.bySelector(c.element)
			k.act(browser.Action{Verb: browser.Focus, Ref: ref})
			k.act(browser.Action{Verb: browser.Type, Text: "7"})
			k.do("wait_for", args{"expression": "held() == '7' + text"})
			const added = "if (a) {\nb(\"\n    c[\n"
			if value := k.edit(ref, "  line(1500);", added); strings.Count(value.Text, "\n") != 1999 || value.Rich {
				t.Errorf("read %d lines", strings.Count(value.Text, "\n"))
			}
			k.is(fmt.Sprintf("held() == '7' + text.replace('  line(1500);', %q)", added), "true")
			for _, value := range []string{"one line\n", "", "{"} {
				k.do("form_input", args{"ref": ref, "value": value})
				k.is("JSON.stringify(held())", fmt.Sprintf("%q", value))
			}
		})
	}
}
