//go:build unix

package builtin

import (
	"strings"
	"testing"
)

func TestASecretThatArrivesOverTwoPatchesIsHidden(t *testing.T) {
	t.Parallel()
	a := showGuarded(t, map[string]string{"/": `<input aria-label=Key><p id=early>Early pat-ch3d-v4lue</p>` + strings.Repeat("<p>Between</p>", 40) + `<p>Untouched</p>` + strings.Repeat("<p>Between</p>", 40) + `<p id=plain>Plain </p><p id=marked>Marked </p>`}, nil, "KEY=pat-ch3d-v4lue")
	version := 0
	patch := func() string {
		version++
		return string(a.call("cic/patch", args{"tabId": a.tab, "reader": 1, "since": version - 1, "version": version}).Structured)
	}
	patch()
	a.on("form_input", args{"ref": a.ref("Key"), "value": "{{secret:KEY}}"})
	a.holds(patch(), "Early {{secret:KEY}}")
	a.js("plain.firstChild.appendData('pat-ch3d'); marked.append('pat-ch3d')")
	a.holds(patch(), "Plain pat-ch3d")
	a.js("plain.firstChild.appendData('-v4lue'); marked.insertAdjacentHTML('beforeend', '<b>-v4lue</b>')")
	second := patch()
	a.holds(second, "Plain {{secret:KEY}}", "Marked {{secret:KEY}}")
	a.lacks(second, "v4lue", "Untouched")
	for _, half := range []string{"pat-ch3d", "-v4lue"} {
		a.js("document.body.insertAdjacentHTML('beforeend', '<div>" + half + "</div>')")
		a.lacks(patch(), "v4lue")
	}
}
