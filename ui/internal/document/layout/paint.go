package layout

import (
	"strings"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// Paint is String with the spans' styles, in the theme's colours. With links, the terminal is told where each leads.
func (l Line) Paint(t *theme.Theme, links bool) string {
	return l.join(func(s Span) string {
		text := s.Style.Paint(s.Text, t)
		if links && s.Control != nil {
			return draw.Hyperlink(s.Control.URL, text)
		}
		return text
	})
}

// Paint wraps text in the style's escape sequences.
func (s Style) Paint(text string, t *theme.Theme) string {
	if s == (Style{}) || text == "" {
		return text
	}
	role, attrs := s.role()
	var codes []string
	for i, code := range []string{"1", "2", "3", "4", "7", "9"} {
		if attrs&(1<<i) != 0 {
			codes = append(codes, code)
		}
	}
	if colours := t.Codes(role); colours != "" {
		codes = append(codes, colours)
	}
	if codes == nil {
		return text
	}
	return "\x1b[" + strings.Join(codes, ";") + "m" + text + "\x1b[m"
}

// role is the one whose colours a style takes, and the attributes that are then left to draw. A faint colour would be too
// faint to read, so it is the colour that goes.
func (s Style) role() (theme.Role, Attrs) {
	switch block := s.Attrs&Reverse != 0; {
	case block && s.Colour == Cyan:
		return theme.Selected, s.Attrs &^ (Reverse | Faint)
	case block && s.Colour == Yellow && s.Attrs&Bold != 0:
		return theme.Label, s.Attrs &^ (Reverse | Faint)
	case block && s.Colour == Yellow:
		return theme.Match, s.Attrs &^ (Reverse | Faint)
	case s.Attrs&Faint != 0:
		return theme.Muted, s.Attrs &^ Faint
	}
	return [...]theme.Role{
		Red: theme.Bad, Green: theme.Good, Yellow: theme.Warning, Blue: theme.Link, Magenta: theme.Heading, Cyan: theme.Accent,
	}[s.Colour], s.Attrs
}
