package page

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/widgets/overlay"
)

// offers are the suggestions that the cockpit draws under a field: secrets, and those of a datalist, which are no part
// of the page.
type offers struct {
	// secrets are the names in the config.
	secrets []string
	rows    []overlay.Suggestion
	// chosen is 1 for the first row, and 0 for none. It holds for as long as the text does.
	chosen int
	text   string
}

func suggestSecrets(names []string, text string) (suggestions []overlay.Suggestion) {
	for _, name := range names {
		if placeholder := secretOpening + name + "}}"; strings.HasPrefix(placeholder, text) {
			suggestions = append(suggestions, overlay.Suggestion{Text: placeholder, Label: name, Note: "secret"})
		}
	}
	return suggestions
}

func (o *offers) update(p *panes, field target, text string) {
	o.rows = nil
	if content := p.reader.Content(); content != nil && content.Control(field.Ref) != nil {
		for _, option := range content.Control(field.Ref).Suggestions {
			o.rows = append(o.rows, overlay.Suggestion{Text: option.Value, Label: option.Value, Note: option.Label})
		}
	}
	if p.reader.Suggestions().List == nil {
		o.rows = append(o.rows, suggestSecrets(o.secrets, text)...)
	}
	if o.text != text || o.chosen > len(o.rows) {
		o.text, o.chosen = text, 0
	}
}

// key reports whether it has moved the choice. Tab does only where a secret is surely meant.
func (o *offers) key(key tea.KeyMsg, text string, password bool) bool {
	mayNameSecret := len(suggestSecrets(o.secrets, text)) > 0 && (password || text != "")
	meansSecret := mayNameSecret && !strings.HasSuffix(text, "}}")
	switch {
	case o.rows == nil || key.Alt:
		return false
	case key.Type == tea.KeyDown:
		o.chosen = min(o.chosen+1, len(o.rows))
	case key.Type == tea.KeyUp:
		o.chosen = max(o.chosen-1, 0)
	case key.Type == tea.KeyTab && meansSecret && o.chosen == 0:
		o.chosen = 1
	default:
		return false
	}
	return true
}

func (o *offers) chosenText() (text string, chosen bool) {
	if o.chosen == 0 {
		return "", false
	}
	return o.rows[o.chosen-1].Text, true
}
