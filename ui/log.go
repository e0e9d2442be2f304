package ui

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/files"
	"cic/ui/internal/history"
	"cic/ui/internal/input"
	"cic/ui/internal/overlay"
	"cic/ui/internal/result"
)

func (m *model) followLog() {
	if record, _ := m.log.Selected(); m.view == logView && record != m.entry.Record {
		m.entry.Record, m.entry.Stale = record, true
		m.prepare(&m.entry)
	}
}

// resultInView is the pane that the keys for a result act on.
func (m *model) resultInView() *result.Pane {
	if m.view == logView {
		m.followLog()
		return &m.entry
	}
	return &m.result
}

func (m *model) needsCall() string {
	return unless(m.resultInView().Record != nil, "there is no call yet")
}

func (m *model) cannotRepeat() string {
	if record := m.resultInView().Record; record != nil {
		return record.Unrepeatable()
	}
	return m.needsCall()
}

func (m *model) editCall() {
	call := m.resultInView().Record.Call
	m.compose(call.Tool, call.Args)
}

func (m *model) copyCall() {
	m.copyText(m.resultInView().Record.Command(m.options.BridgeFlags(m.link.name)), "the call as a shell command")
}

func (m *model) toggleRaw() {
	pane := m.resultInView()
	pane.Raw = !pane.Raw
	m.prepare(pane)
}

func (m *model) markCall() {
	record := m.resultInView().Record
	record.Marked = !record.Marked
	m.log.Move(1)
}

// askToWrite asks for a path and writes the file whole or not at all. It replaces a file only when asked twice.
func (m *model) askToWrite(title, name string, data []byte, remark string) {
	confirmed := ""
	m.push((&overlay.Prompt{Title: title, Verb: "save", Suggest: pathSuggestions, Submit: func(typed string) error {
		path, err := input.ExpandPath(typed)
		if err != nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil && confirmed != path {
			confirmed = path
			return errors.New("that exists; Enter again replaces it")
		}
		if err := files.Write(path, data); err != nil {
			return err
		}
		m.succeed("Saved " + typed + remark)
		return nil
	}}).Ready(name))
}

func stamped(extension string) string {
	return "cic-" + time.Now().Format("20060102-150405") + extension
}

func (m *model) saveImage(data []byte) {
	m.askToWrite("Save the image", stamped("."+strings.TrimPrefix(http.DetectContentType(data), "image/")), data, "")
}

func (m *model) saveResult() {
	if pane := m.resultInView(); pane.Image() != nil {
		m.saveImage(pane.Image().Data)
	} else if pane.Raw {
		m.askToWrite("Save the result", stamped(".json"), pane.Record.Result.Raw, "")
	} else {
		m.askToWrite("Save the result", stamped(".txt"), []byte(m.resultText()), "")
	}
}

// resultText leaves out the trailers, which hold the full URL of every tab in the group.
func (m *model) resultText() string {
	answer, _ := browser.Fold(m.resultInView().Record.Result)
	return (&session.Result{Content: answer}).Text()
}

func (m *model) needsResult() string {
	record := m.resultInView().Record
	return unless(record != nil && record.Result != nil, "there is no result")
}

func (m *model) exportCalls() {
	records, leftOut := m.log.Chosen()
	if records == nil {
		m.warn("none of these calls can be repeated")
		return
	}
	remark := ": replay it with `cic session --jsonl`"
	if leftOut > 0 {
		remark += fmt.Sprintf(". %d left out, for holding a password or a private URL, or for moving a tab", leftOut)
	}
	m.askToWrite(fmt.Sprintf("Export %d calls", len(records)), stamped(".jsonl"), history.JSONLines(records), remark)
}

func (m *model) store() history.Store {
	return history.Store(filepath.Join(m.options.Guard.StateDir, "saved-calls.json"))
}

func (m *model) saveCall() {
	call := m.resultInView().Record.Call
	m.push((&overlay.Prompt{Title: "Name this call", Verb: "save", Submit: func(name string) error {
		if name = strings.TrimSpace(name); name == "" {
			return errors.New("it needs a name")
		}
		err := m.store().Save(history.Saved{Name: name, Tool: call.Tool, Arguments: m.withoutTab(call.Args)})
		if err == nil {
			m.succeed("Saved as “" + name + m.say("”. {saved} lists the saved calls."))
		}
		return err
	}}).Ready(""))
}

func (m *model) pickSaved(title string, use func(history.Saved)) {
	saved, err := m.store().Load()
	if err != nil {
		m.warn(err.Error())
		return
	}
	if len(saved) == 0 {
		m.inform(m.say("No saved calls yet. In the Log view, {save-call} saves one."))
		return
	}
	var items []overlay.Item
	for _, call := range saved {
		note := call.Tool + " " + strings.Join(strings.Fields(string(call.Arguments)), " ")
		items = append(items, overlay.Item{Label: call.Name, Note: note, Run: func() { use(call) }})
	}
	m.push(overlay.NewPicker(title, items))
}

func (m *model) openSaved() {
	m.pickSaved("Saved calls", func(call history.Saved) { m.compose(call.Tool, call.Arguments) })
}

func (m *model) deleteSaved() {
	m.pickSaved("Delete a saved call", func(call history.Saved) {
		if err := m.store().Delete(call.Name); err != nil {
			m.warn(err.Error())
		} else {
			m.succeed("Deleted “" + call.Name + "”")
		}
	})
}
