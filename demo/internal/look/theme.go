// Package look holds the colours and measures of a picture.
package look

import (
	"encoding/json"
	"fmt"
	"image/color"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/demo/internal/cast"
	"cic/demo/internal/screen"
)

// Theme is a terminal's colours.
type Theme struct {
	Foreground, Background color.NRGBA
	Palette                [16]color.NRGBA
}

// Default returns the theme that is used when none is chosen.
func Default() Theme {
	theme, _ := Named("dark") // which exists
	return theme
}

// FromCast reads the theme of a cast's header.
func FromCast(source cast.Theme) (theme Theme, err error) {
	palette := strings.Split(source.Palette, ":")
	if len(palette) != 8 && len(palette) != 16 {
		return theme, fmt.Errorf("a palette has 8 or 16 colours, not %d", len(palette))
	}
	for i := range theme.Palette {
		if err := Parse(&theme.Palette[i], palette[i%len(palette)]); err != nil {
			return theme, err
		}
	}
	if err := Parse(&theme.Foreground, source.Foreground); err != nil {
		return theme, err
	}
	return theme, Parse(&theme.Background, source.Background)
}

// FromJSON reads a theme as VHS writes it. Colours that it leaves out are the default theme's.
func FromJSON(text string) (Theme, error) {
	theme := Default()
	var given map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return theme, fmt.Errorf("the theme is not a JSON object: %w", err)
	}
	places := map[string]*color.NRGBA{"foreground": &theme.Foreground, "background": &theme.Background}
	for i, name := range strings.Fields("black red green yellow blue magenta cyan white") {
		places[name], places["bright"+name] = &theme.Palette[i], &theme.Palette[i+8]
	}
	for name, value := range given {
		if place := places[strings.Replace(strings.ToLower(name), "purple", "magenta", 1)]; place != nil {
			if err := Parse(place, strings.Trim(string(value), `"`)); err != nil {
				return theme, err
			}
		}
	}
	return theme, nil
}

// Parse reads a colour such as #1a2b3c.
func Parse(into *color.NRGBA, text string) error {
	digits := strings.TrimPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	value, err := strconv.ParseUint(digits, 16, 24)
	if err != nil || len(digits) != 6 {
		return fmt.Errorf("%q is not a colour like #1a2b3c", text)
	}
	*into = color.NRGBA{uint8(value >> 16), uint8(value >> 8), uint8(value), 255}
	return nil
}

// Hex spells a colour as "#rrggbb".
func Hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Cast spells the theme for a cast's header.
func (t *Theme) Cast() *cast.Theme {
	var palette []string
	for _, c := range t.Palette {
		palette = append(palette, Hex(c))
	}
	return &cast.Theme{Foreground: Hex(t.Foreground), Background: Hex(t.Background), Palette: strings.Join(palette, ":")}
}

// Mix lays share/255 of one opaque colour over another.
func Mix(under, over color.NRGBA, share uint8) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8((int(a)*int(255-share) + int(b)*int(share) + 127) / 255) }
	return color.NRGBA{part(under.R, over.R), part(under.G, over.G), part(under.B, over.B), 255}
}

// Colours returns those of a cell's text and of its ground.
func (t *Theme) Colours(style screen.Style) (ink, ground color.NRGBA) {
	ink, ground = t.resolve(style.Foreground, t.Foreground), t.resolve(style.Background, t.Background)
	if style.Has(screen.Reverse) {
		ink, ground = ground, ink
	}
	if style.Has(screen.Faint) {
		ink = Mix(ground, ink, 150)
	}
	return ink, ground
}

func (t *Theme) resolve(c screen.Colour, usual color.NRGBA) color.NRGBA {
	switch index, isIndexed := c.Index(); {
	case c == 0:
		return usual
	case !isIndexed:
		r, g, b := c.RGB()
		return color.NRGBA{r, g, b, 255}
	case index < 16:
		return t.Palette[index]
	default:
		r, g, b, _ := ansi.IndexedColor(index).RGBA()
		return color.NRGBA{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8), 255}
	}
}
