package page

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed agent/*.js
var agentFiles embed.FS

// agentScript is an expression for the exports of agent/agent.js: our code in a document, in a world that the page's
// scripts cannot reach. The debugger takes scripts and no modules, so each becomes a function that returns its exports.
var agentScript = sync.OnceValue(func() string {
	l := linker{
		imports: regexp.MustCompile(`^import (\{.*\}) from "\./(\w+)\.js";`),
		exports: regexp.MustCompile(`^export ((?:async function|function\*?|class|const) (\w+).*)`),
		linked:  map[string]bool{},
	}
	l.link("agent")
	return "(() => {\n'use strict';\n" + l.script.String() + "return $agent;\n})()"
})

// linker joins modules that import by name on one line, export declarations, and form no circle.
type linker struct {
	imports, exports *regexp.Regexp
	linked           map[string]bool
	script           strings.Builder
}

// link writes a module, after those that it imports.
func (l *linker) link(name string) {
	if l.linked[name] {
		return
	}
	l.linked[name] = true
	source, _ := agentFiles.ReadFile("agent/" + name + ".js") // the type checker has seen to it that it exists
	var body, exported []string
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSpace(line)
		if found := l.imports.FindStringSubmatch(line); found != nil {
			l.link(found[2])
			body = append(body, fmt.Sprintf("const %s = $%s;", found[1], found[2]))
		} else if found := l.exports.FindStringSubmatch(line); found != nil {
			body, exported = append(body, found[1]), append(exported, found[2])
		} else if !isComment(line) {
			body = append(body, line)
		}
	}
	fmt.Fprintf(&l.script, "const $%s = (() => {\n%s\nreturn {%s};\n})();\n", name, strings.Join(body, "\n"), strings.Join(exported, ","))
}

// isComment finds a third of the source, which each document is spared. None of the agent's strings spans lines.
func isComment(line string) bool {
	wholeBlock := strings.HasPrefix(line, "/**") && strings.Index(line, "*/") == len(line)-2
	inBlock := slices.Contains([]string{"/**", "*", "*/"}, line) || strings.HasPrefix(line, "* ")
	return strings.HasPrefix(line, "//") || wholeBlock || inBlock
}
