//go:build unix

package builtin

import "testing"

func TestFindDoesNotMatchByTheTextOfASecret(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": `<input aria-label=Note oninput="echo.textContent = this.value"><h1 id=echo></h1>`}, nil, "PW=quartz7vex")
	a.on("form_input", args{"ref": a.ref("Note"), "value": "{{secret:PW}}"}, "Set text value")
	a.is("echo.textContent === 'quartz7vex'", "true")
	for _, guess := range []string{"quar", "quartz7vex"} {
		a.on("find", args{"query": guess}, "No element matches")
	}
	a.on("find", args{"query": "note"}, "textbox")
}
