package tools

import (
	"errors"
	"fmt"
	"strings"

	"cic/session"
	"cic/session/callline"
	"cic/session/schema"
	"cic/ui/internal/widgets/form/assist"
	"cic/ui/internal/widgets/overlay"
)

func (v *View) commandLine() {
	tab, fields := v.env.Link.Current().ID, assist.PasswordFields{}.With(v.env.Link.Elements())
	typesPassword := func(line string) bool { return fields.Typed(line) != nil }
	prompt := &overlay.Prompt{
		Title: "Command", Verb: "send", Placeholder: "tool key=value · tool {json} · .adopt · .exit",
		Suggest: v.completeCommand, Private: typesPassword,
		Submit: func(line string) error { return v.runCommand(line, tab, typesPassword(line)) },
	}
	v.env.Overlays.Ask("command", prompt)
	prompt.Editor.Passwords = fields.Typed
}

func (v *View) completeCommand(line string) (suggestions []overlay.Suggestion) {
	if line == "" {
		return nil
	}
	start := strings.LastIndexByte(line, ' ') + 1
	name, _ := callline.Split(line)
	commands := []session.Tool{{Name: ".adopt", Description: "Wait for a tab to be moved into the group"}, {Name: ".exit", Description: "Quit"}}
	all := append(commands, v.env.Link.Tools()...)
	for _, e := range v.list.all {
		if first, _ := v.list.Called(e.Name); e.kind == pageTool && first.key() == e.key() {
			all = append(all, e.Tool)
		}
	}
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

func (v *View) runCommand(line string, tab int64, private bool) error {
	l := v.env.Link
	name, text := callline.Split(line)
	if id, isAction := map[string]string{".exit": "quit", ".quit": "quit", ".adopt": "wait-for-tab"}[name]; isAction {
		a := v.env.Actions.Get(id)
		if reason := a.Reason(); reason != "" {
			return errors.New(reason)
		}
		a.Run()
		return nil
	}
	tool, known := v.list.Called(name)
	switch {
	case name == "":
		return nil
	case l.NeedsBridge() != "":
		return errors.New(l.NeedsBridge())
	case !known:
		return fmt.Errorf("this bridge has no tool named %q", name)
	}
	arguments, err := callline.Parse(text, tool.InputSchema)
	switch {
	case err == nil && tool.kind == pageTool:
		v.call(tool, arguments, private)
	case err == nil:
		v.call(tool, l.Browser().Prefill(tool.Tool, arguments, tab), private)
	case private: // the cause would quote the password
		return errors.New("the arguments cannot be read; a value with spaces needs quotes")
	}
	return err
}
