package ui

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/google/shlex"

	"cic/session"
	"cic/session/browser"
	"cic/session/callline"
	"cic/session/schema"
	"cic/ui/internal/assist"
	"cic/ui/internal/form"
	"cic/ui/internal/overlay"
)

// call sends a call that was composed by hand.
func (m *model) call(tool string, arguments json.RawMessage, private bool) {
	l, b, tab := m.link, m.link.browser, m.currentTab().ID
	call := session.Call{Tool: tool, Args: arguments, Private: private}
	m.revealResult()
	m.do("Calling "+tool, func(ctx context.Context) func() {
		if tab != 0 && b.Lacks(browser.Select) == "" {
			if _, err := b.Do(ctx, browser.Action{Verb: browser.Select, Tab: tab}); err != nil {
				return func() { m.fail(err) }
			}
		}
		reply, err := l.caller.Call(ctx, call)
		elements := b.Elements(call, reply)
		return func() {
			if m.browsing.asked = (wanted{}); elements != nil && err == nil {
				m.refs = elements
			}
		}
	})
}

func (m *model) revealResult() {
	switch m.view {
	case logView:
		m.log.SetFilter("")
		m.log.Move(m.log.Len())
		return
	case pageView:
		m.browsing.showResult = true
	}
	if m.arrangement().single() || m.view == toolsView {
		m.focus[m.view] = resultPane
	}
}

func (m *model) commandLine() {
	tab, fields := m.currentTab().ID, assist.PasswordFields{}.With(m.refs)
	typesPassword := func(line string) bool { return fields.Typed(line) != nil }
	prompt := &overlay.Prompt{
		Title: "Command", Verb: "send", Placeholder: "tool key=value · tool {json} · .adopt · .exit",
		Suggest: m.completeCommand, Private: typesPassword,
		Submit: func(line string) error { return m.runCommand(line, tab, typesPassword(line)) },
	}
	m.ask("command", prompt)
	prompt.Editor.Passwords = fields.Typed
}

func (m *model) completeCommand(line string) (suggestions []overlay.Suggestion) {
	if line == "" {
		return nil
	}
	start := strings.LastIndexByte(line, ' ') + 1
	name, _ := callline.Split(line)
	commands := []session.Tool{{Name: ".adopt", Description: "Wait for a tab to be moved into the group"}, {Name: ".exit", Description: "Quit"}}
	all := append(commands, m.tools.All()...)
	for _, whole := range callline.Complete(line, all) {
		word, note := whole[start:], ""
		for _, tool := range all {
			if start == 0 && tool.Name+" " == word {
				note = tool.Description
			} else if start > 0 && tool.Name == name {
				if node := schema.Parse(tool.InputSchema).Property(strings.TrimSuffix(word, "=")); node != nil {
					note = strings.TrimSuffix(node.TypeName()+" · "+node.Description, " · ")
				}
			}
		}
		suggestions = append(suggestions, overlay.Suggestion{Text: whole, Label: word, Note: note[:min(len(note), 300)]})
	}
	return suggestions
}

func (m *model) runCommand(line string, tab int64, private bool) error {
	name, text := callline.Split(line)
	tool, known := m.tools.Named(name)
	switch {
	case name == "":
		return nil
	case name == ".exit" || name == ".quit":
		m.quit()
		return nil
	case name == ".adopt" && m.cannotWaitForTab() != "":
		return errors.New(m.cannotWaitForTab())
	case name == ".adopt":
		m.adopt(&adoption{})
		return nil
	case m.needsBridge() != "":
		return errors.New(m.needsBridge())
	case !known:
		return fmt.Errorf("this bridge has no tool named %q", name)
	}
	arguments, err := callline.Parse(text, tool.InputSchema)
	if err == nil {
		m.call(name, m.link.browser.Prefill(tool, arguments, tab), private)
	} else if private { // the cause would quote the password
		return errors.New("the arguments cannot be read; a value with spaces needs quotes")
	}
	return err
}

func (m *model) needsTool() string { return unless(m.tools.SelectedKey() != "", "no tool is selected") }

func (m *model) composeSelected() {
	tool, _ := m.tools.Selected()
	m.tools.SetFilter("")
	if m.compose(tool.Name, m.drafts[tool.Name]); m.unfinished != nil && m.unfinished.Tool.Name == tool.Name {
		m.form, m.unfinished = m.unfinished, nil
	}
}

func (m *model) compose(name string, arguments json.RawMessage) {
	tool, _ := m.tools.Named(name)
	m.tools.Select(name)
	m.shelveForm()
	m.form = form.New(tool, m.link.browser.Prefill(tool, arguments, m.currentTab().ID), assist.New(name, func() assist.Surroundings {
		return assist.Surroundings{
			Browser: m.link.browser, Tools: m.tools.All(), Group: m.group.Tabs(),
			Current: m.currentTab().ID, Elements: m.refs, Secrets: m.options.Secrets,
		}
	}))
	m.show(toolsView, formPane)
}

// withoutTab drops the tab's id, which means nothing later: the current tab takes its place.
func (m *model) withoutTab(arguments json.RawMessage) json.RawMessage {
	members, _ := schema.Members(arguments)
	key := m.link.browser.TabKey()
	return schema.Object(slices.DeleteFunc(members, func(member schema.Member) bool { return key != "" && member.Key == key }))
}

// shelveForm puts the open form away, and keeps what was typed for the next time.
func (m *model) shelveForm() {
	if m.form == nil {
		return
	}
	switch name, arguments := m.form.Tool.Name, m.form.JSON(); {
	case !json.Valid(arguments):
		m.unfinished = m.form
	case !m.form.HoldsPassword():
		m.drafts[name] = m.withoutTab(arguments)
	}
	m.form = nil
}

func (m *model) closeForm() {
	m.shelveForm()
	m.show(toolsView, toolsPane)
}

func (m *model) formEnter() {
	if editor := m.form.Editor(); editor != nil && (editor.Multiline() || m.form.Raw()) {
		m.form.Key(tea.KeyMsg{Type: tea.KeyCtrlJ})
		m.inform(m.say("{form-send} sends."))
		return
	}
	m.run(m.actions.Get("form-send"))
}

func (m *model) sendForm() {
	if arguments, err := m.form.Arguments(); err != nil {
		m.warn(err.Error())
	} else {
		m.call(m.form.Tool.Name, arguments, m.form.HoldsPassword())
	}
}

func (m *model) toggleFormJSON() {
	if err := m.form.ToggleRaw(); err != nil {
		m.warn(err.Error())
	}
}

func (m *model) pickValue() {
	f, suggestions := m.form, m.form.Suggestions()
	var items []overlay.Item
	for _, s := range suggestions {
		item := overlay.Item{Label: s.Label, Current: s.Value == f.Editor().Text(), Run: func() {
			if f.SetText(s.Value); strings.HasSuffix(s.Value, "/") && f.Suggestions() != nil {
				m.pickValue()
			}
		}}
		if !strings.Contains(s.Value, s.Label) {
			item.Note = s.Value
		}
		items = append(items, item)
	}
	m.push(overlay.NewPicker("Pick a value", items))
}

// editOutside hands the focused text to $VISUAL or $EDITOR.
func (m *model) editOutside() {
	f, before := m.form, m.form.Editor().Text()
	argv, err := shlex.Split(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi"))
	if err != nil || len(argv) == 0 {
		m.warn("$EDITOR is not a command")
		return
	}
	file, err := os.CreateTemp("", "cic-*.txt")
	if err == nil {
		_, err = file.WriteString(before)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		m.warn(err.Error())
		return
	}
	editor := exec.Command(argv[0], append(argv[1:], file.Name())...)
	editor.Stdin, editor.Stdout = os.Stdin, os.Stdout
	m.commands = append(m.commands, tea.ExecProcess(editor, func(err error) tea.Msg {
		edited, readErr := os.ReadFile(file.Name())
		_ = os.Remove(file.Name())
		return posted(func() {
			m.commands = append(m.commands, tea.EnableMouseCellMotion)
			if err := cmp.Or(err, readErr); err != nil {
				m.warn("the editor failed, so the field is as it was: " + err.Error())
				return
			}
			text := strings.TrimPrefix(string(edited), "\ufeff")
			if !strings.HasSuffix(before, "\n") { // editors end the last line unasked
				text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
			}
			f.SetText(text)
		})
	}))
}
