package overlay

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/guard"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/input"
)

const shownSuggestions = 8

// Suggestion is something that a prompt's text could become. Kind stands at the right edge.
type Suggestion struct{ Text, Label, Note, Kind string }

// showsItsText is false for a label that stands in for a text which must not appear unasked, such as a full URL.
func (s Suggestion) showsItsText() bool { return strings.HasSuffix(s.Text, s.Label) }

// SuggestPaths completes the path of a file.
func SuggestPaths(text string) (suggestions []Suggestion) {
	for _, path := range input.CompletePath(text) {
		directory, _ := filepath.Split(strings.TrimSuffix(path, "/"))
		suggestions = append(suggestions, Suggestion{Text: path, Label: path[len(directory):]})
	}
	return suggestions
}

// Prompt asks for text.
type Prompt struct {
	Title string
	// Message stands above the field.
	Message     string
	Placeholder string
	Editor      *input.Editor
	// Verb is what Enter does.
	Verb string
	// History is earlier answers, oldest first.
	History []string
	// Private, if set, tells the answers that must stay out of History.
	Private func(text string) bool
	Suggest func(text string) []Suggestion
	// Submit takes the answer. An error is shown, and the prompt stays open with the text as it was.
	Submit func(text string) error
	// Cancel, if set, is called when the prompt closes without an answer.
	Cancel func()

	suggestions []Suggestion
	chosen      int // 1 for the first suggestion, 0 for none
	recalled    int // steps back into History
	draft       string
	problem     string
}

// Ready finishes a prompt that was built as a literal, with text to start from.
func (p *Prompt) Ready(text string) *Prompt {
	p.Editor = input.New(text)
	p.refresh()
	return p
}

func (p *Prompt) refresh() {
	p.chosen, p.problem = 0, ""
	if p.Suggest != nil {
		p.suggestions = p.Suggest(p.Editor.Text())
	}
}

// SuggestAgain is for when there is more to suggest for the same text. The chosen suggestion stays chosen.
func (p *Prompt) SuggestAgain() {
	before := p.suggestions
	p.suggestions = p.Suggest(p.Editor.Text())
	if p.chosen > 0 {
		chosen := before[p.chosen-1].Text
		p.chosen = 1 + slices.IndexFunc(p.suggestions, func(s Suggestion) bool { return s.Text == chosen })
	}
}

// Key implements Overlay.
func (p *Prompt) Key(key tea.KeyMsg) bool {
	switch key.Type {
	case tea.KeyEsc:
		if p.Cancel != nil {
			p.Cancel()
		}
		return true
	case tea.KeyEnter, tea.KeyCtrlS:
		return p.answer(p.Submit)
	case tea.KeyTab:
		p.complete()
	case tea.KeyShiftTab:
		p.chosen = max(0, p.chosen-1)
	case tea.KeyUp:
		p.vertical(-1)
	case tea.KeyDown:
		p.vertical(1)
	default:
		// Typing on from a chosen suggestion starts from it.
		if p.chosen > 0 && p.suggestions[p.chosen-1].showsItsText() {
			p.Editor.SetText(p.suggestions[p.chosen-1].Text)
		}
		p.Editor.Key(key)
		p.refresh()
	}
	return false
}

// answer hands the text, or the chosen suggestion, to take, and reports whether it was taken.
func (p *Prompt) answer(take func(text string) error) bool {
	text := p.Editor.Text()
	if p.chosen > 0 {
		text = p.suggestions[p.chosen-1].Text
	}
	err := take(text)
	if err != nil {
		p.problem = err.Error()
	}
	return err == nil
}

func (p *Prompt) vertical(direction int) {
	switch back := p.recalled - direction; {
	case p.chosen == 0 && p.Editor.MoveLine(direction):
	case p.chosen == 0 && back >= 0 && back <= len(p.History):
		if p.recalled == 0 {
			p.draft = p.Editor.Text()
		}
		text := p.draft
		p.recalled = back
		if back > 0 {
			text = p.History[len(p.History)-back]
		}
		p.Editor.SetText(text)
		p.refresh()
	default:
		p.chosen = max(0, min(p.chosen+direction, len(p.suggestions)))
	}
}

// complete extends the text as far as all suggestions agree, and from there steps through them.
func (p *Prompt) complete() {
	if len(p.suggestions) == 0 {
		return
	}
	common, typed := p.suggestions[0].Text, p.Editor.Text()
	for _, s := range p.suggestions {
		for !strings.HasPrefix(s.Text, common) || !utf8.ValidString(common) {
			common = common[:len(common)-1]
		}
	}
	extends := len(common) > len(typed) && strings.HasPrefix(common, typed)
	if p.chosen == 0 && extends && p.suggestions[0].showsItsText() {
		p.Editor.SetText(common)
		p.refresh()
		return
	}
	p.chosen = p.chosen%len(p.suggestions) + 1
}

// Click implements Clickable.
func (p *Prompt) Click(f draw.Frame, line int) (again bool) {
	inner := inside(f, f.W)
	first, end := p.shown(inner)
	if i := first + line - len(p.message(inner)); i >= first && i < end {
		again, p.chosen = p.chosen == i+1, i+1
	}
	return again
}

// Secret reports whether what is being typed may be a password.
func (p *Prompt) Secret() bool { return p.Editor.Secret() }

func (p *Prompt) message(inner draw.Frame) []string {
	if p.Message == "" {
		return nil
	}
	rows := inner.Paragraph(theme.Plain, guard.Text(p.Message))
	return rows[:min(len(rows), max(1, inner.H/2))]
}

// shown is the range of suggestions that there is room for.
func (p *Prompt) shown(inner draw.Frame) (first, end int) {
	first = max(0, p.chosen-shownSuggestions)
	return first, min(len(p.suggestions), first+min(shownSuggestions, inner.H-3))
}

// View implements Overlay.
func (p *Prompt) View(f draw.Frame) View {
	inner := inside(f, f.W)
	rows := p.message(inner)
	first, end := p.shown(inner)
	for i := first; i < end; i++ {
		s := p.suggestions[i]
		label := draw.Fit(inner.Safe(s.Label), max(min(30, inner.W/2), min(draw.Width(s.Label), inner.W-2)))
		if s.Kind != "" {
			label = draw.Fit(inner.Safe(s.Label), min(inner.W/2, 70)) + " "
		}
		line := draw.Spread(label+" "+f.Paint(theme.Muted, inner.Safe(s.Note)), f.Paint(theme.Accent, s.Kind), inner.W-2)
		rows = append(rows, inner.Row(line, i == p.chosen-1))
	}
	rows = append(rows, p.field(inner, max(1, min(8, inner.H-len(rows)-1)))...)
	hints := []draw.Hint{{Key: "Enter", Does: p.Verb}, {Key: "Esc", Does: "cancel"}}
	if len(p.suggestions) > 0 {
		hints = append(hints, draw.Hint{Key: "Tab", Does: "complete"})
	}
	if p.History != nil {
		hints = append(hints, draw.Hint{Key: "↑", Does: "history"})
	}
	return View{Box: box(inner, p.Title, "", rows), AtBottom: true, Hints: hints}
}

// field draws the text in at most that many rows, and the problem with it.
func (p *Prompt) field(inner draw.Frame, height int) (rows []string) {
	field := inner
	field.W, field.H = inner.W-2, height
	for i, row := range p.Editor.View(field) {
		if p.Editor.Text() == "" {
			row += inner.Paint(theme.Muted, inner.Safe(p.Placeholder))
		}
		lead := "  "
		if i == 0 {
			lead = inner.Paint(theme.Key, "› ")
		}
		rows = append(rows, lead+row)
	}
	if p.problem != "" {
		rows = append(rows, inner.Paragraph(theme.Bad, "✗ "+inner.Safe(p.problem))...)
	}
	return rows
}
