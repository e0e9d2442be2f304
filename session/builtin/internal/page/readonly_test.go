package page

import "testing"

func TestOnlyAScriptThatPlainlyReadsIsNotWaitedFor(t *testing.T) {
	for _, script := range []string{"document.title", "document.querySelector('a')?.href === '/x'", "(1 + 2) * 3 >= 4", "JSON.stringify([a.b, c].join(' '))"} {
		if !isReadOnly(script) {
			t.Errorf("%s only reads", script)
		}
	}
	for _, script := range []string{
		"location = '/x'", "a.b += 1", "a ??= 1", "a >>= 1", "a++", "delete a.b", "a.click()", "go ()", "a['click']()", "(go)()", "go?.()", "go`x`", "new Go",
		"await go", "[1].map(go)", "document.querySelector('a').click()", "go/**/()", "a.join(go())", "gö()", "(() => go)()",
	} {
		if isReadOnly(script) {
			t.Errorf("%s may act", script)
		}
	}
}
