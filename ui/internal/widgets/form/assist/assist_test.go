package assist

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"cic/session"
	"cic/session/browser"
	"cic/session/builtin"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/form"
)

func open(name string) *form.Form {
	tools, _, _ := session.ParseTools(builtin.ToolList())
	now := Surroundings{
		Browser: browser.New(nil, tools), Tools: tools, Current: 7, Group: browser.Group{{ID: 7, Title: "Cart"}, {ID: 8, Title: "Mail"}},
		Elements: []browser.Element{{Role: "button", Name: "Pay", Ref: "ref_3"}}, Secrets: []string{"SHOP"},
	}
	tool := tools[slices.IndexFunc(tools, func(t session.Tool) bool { return t.Name == name })]
	return form.New(tool, now.Browser.Prefill(tool, nil, now.Current), New(name, func() Surroundings { return now }))
}

func write(f *form.Form, text string) string {
	for _, char := range text {
		if char == '\t' {
			f.Step(1)
		} else {
			f.Key(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{char}})
		}
	}
	f.Fit(60, 60)
	_, _, lines := f.View(draw.Frame{Theme: theme.New(false, theme.Choices{}), W: 60, H: 60})
	return ansi.Strip(strings.Join(lines, "\n"))
}

func TestComputerShowsOnlyWhatItsActionNeeds(t *testing.T) {
	f := open("computer")
	if screen := write(f, "type\t"); !strings.Contains(screen, "text*") || strings.Contains(screen, "coordinate") || !strings.Contains(screen, "7 Cart") {
		t.Errorf("got\n%s", screen)
	}
	if _, err := f.Arguments(); err == nil || f.Suggestions()[0].Value != "{{secret:SHOP}}" {
		t.Errorf("%v, with %v", err, f.Suggestions())
	}
}

func TestABatchStepTakesItsToolsForm(t *testing.T) {
	f := open("browser_batch")
	f.Add()
	write(f, "javascript_tool")
	for f.Step(1); f.Editor() == nil || f.Editor().Text() != ""; {
		f.Step(1)
	}
	write(f, "1+1")
	got, err := f.Arguments()
	for _, want := range []string{`"name":"javascript_tool"`, `"action":"javascript_exec"`, `"text":"1+1"`, `"tabId":7`} {
		if err != nil || !strings.Contains(string(got), want) {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func TestRefsAndPathsAreOffered(t *testing.T) {
	directory := t.TempDir()
	t.Chdir(directory)
	_ = os.WriteFile("logo.png", nil, 0o600)
	f := open("file_upload")
	var offered []form.Suggestion
	for range 3 {
		offered = append(offered, f.Suggestions()...)
		if f.CanAdd() == "" {
			f.Add()
			write(f, "lo")
			offered = append(offered, f.Suggestions()...)
		}
		f.Step(1)
	}
	for _, want := range []form.Suggestion{{Value: "ref_3", Label: "button Pay"}, {Value: "8", Label: "Mail"}, {Value: filepath.Join(directory, "logo.png"), Label: "logo.png"}} {
		if !slices.Contains(offered, want) {
			t.Errorf("%v is not among %v", want, offered)
		}
	}
}

func TestAPasswordIsHiddenBehindATargetToo(t *testing.T) {
	fields := PasswordFields{}.With([]browser.Element{{Ref: "ref_1", Role: "textbox", Name: "Kennwort:", Type: "password"}})
	for call, hidden := range map[string]bool{
		`form_input target=kennwort value=x`: true, `form_input {"target":"textbox \"Kennwort\"","value":"x"}`: true,
		`form_input target='#pw' value=x`: true, `form_input target=Password value=x`: true, `form_input target=Email value=x`: false,
	} {
		if (fields.Typed(call) != nil) != hidden {
			t.Errorf("%s: hidden is not %t", call, hidden)
		}
	}
}
