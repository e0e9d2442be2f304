package demo

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"cic/demo/internal/look"
	"cic/demo/internal/tape"
)

// Setting is what a tape would Set, such as Padding to 20.
type Setting struct{ Name, Value string }

// Themes names the built-in themes.
func Themes() []string { return look.Names() }

// FlagFor spells a setting's name as a flag: "font-size" for FontSize.
func FlagFor(name string) string {
	var flag strings.Builder
	for i, r := range name {
		if i > 0 && r >= 'A' && r <= 'Z' {
			flag.WriteByte('-')
		}
		flag.WriteRune(r)
	}
	return strings.ToLower(flag.String())
}

func (o Options) sets(name string) bool {
	return slices.ContainsFunc(o.Look, func(s Setting) bool { return s.Name == name })
}

func (o Options) setsSize() bool {
	return slices.ContainsFunc([]string{"Columns", "Rows", "Width", "Height"}, o.sets)
}

// apply checks the options, and lays their look over other settings.
func (o Options) apply(base tape.Settings) (tape.Settings, error) {
	// A size in pixels would have no effect beside the tape's own in cells.
	if o.sets("Width") && !o.sets("Browser") && base.Browser != look.Right {
		base.Columns = 0
	}
	if o.sets("Height") && !o.sets("Browser") && base.Browser != look.Below {
		base.Rows = 0
	}
	for _, setting := range o.Look {
		if err := base.Set(setting.Name, setting.Value, func(path string) string { return path }); err != nil {
			return base, InputError{fmt.Errorf("--%s: %s", FlagFor(setting.Name), strings.TrimPrefix(err.Error(), setting.Name+" "))}
		}
	}
	badSpeed := o.Speed < 0.01 || o.Speed > 1000 || math.IsNaN(o.Speed)
	switch {
	case o.Speed != 0 && badSpeed:
		return base, InputError{errors.New("the speed must be from 0.01 to 1000")}
	case o.IdleLimit < 0:
		return base, InputError{errors.New("the idle limit must not be negative")}
	}
	return base, nil
}

// fit gives the settings a size, for a screen that has been recorded already. For a size in pixels, it takes the largest font
// with which all of that fits, unless one is chosen.
func (o Options) fit(s tape.Settings, columns, rows int) (sized tape.Settings, err error) {
	columns, rows = cmp.Or(s.Columns, columns), cmp.Or(s.Rows, rows)
	least := s.FontSize
	if (s.Width > 0 || s.Height > 0) && !o.sets("FontSize") {
		s.FontSize, least = look.MaxFontSize, look.MinFontSize
	}
	for ; s.FontSize >= least; s.FontSize-- {
		inPixels := s
		inPixels.Columns, inPixels.Rows = 0, 0
		if sized, err = inPixels.Sized(columns, rows); err != nil {
			return s, InputError{err}
		}
		if sized.Columns >= columns && sized.Rows >= rows {
			return sized, nil
		}
	}
	return s, InputError{fmt.Errorf("%d×%d cells do not fit into that width and height with a font of %d pixels", columns, rows, least)}
}
