package log

import (
	"fmt"

	"cic/ui/internal/calls/history"
	"cic/ui/internal/calls/script"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
)

func (v *View) export() {
	records, leftOut := v.Calls.Log.Chosen()
	if records == nil {
		v.env.Status.Warn("none of these calls can be repeated")
		return
	}
	remark := ": replay it with `cic session --jsonl`"
	if leftOut > 0 {
		remark += fmt.Sprintf(". %d left out, for holding a password or a private URL, or for being no tool", leftOut)
	}
	clip.Save(v.env, "Export "+draw.Count(len(records), "call"), ".jsonl", history.JSONLines(records), remark)
}

func (v *View) exportShell() {
	v.exportScript("a shell script", ".sh", "sh", func(steps []script.Step) ([]byte, int) {
		return script.Shell(steps, v.BridgeFlags(v.env.Link.Name()))
	})
}

func (v *View) exportPlaywright() {
	v.exportScript("a Playwright test", ".spec.js", "npx playwright test", script.Playwright)
}

func (v *View) exportScript(what, extension, runner string, write func([]script.Step) ([]byte, int)) {
	steps, private := v.Calls.Log.Steps()
	text, leftOut := write(steps)
	if leftOut == len(steps) {
		v.env.Status.Warn("none of these calls can be repeated in " + what)
		return
	}
	remark := ": run it with `" + runner + "`"
	if leftOut+private > 0 {
		remark += fmt.Sprintf(". Left out, as not repeatable: %d", leftOut+private)
	}
	clip.Save(v.env, "Export as "+what, extension, text, remark)
}
