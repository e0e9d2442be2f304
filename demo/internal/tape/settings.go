package tape

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cic/demo/internal/glyph"
	"cic/demo/internal/infile"
	"cic/demo/internal/look"
	"cic/demo/internal/picture"
	"cic/demo/internal/screen"
)

// The size of the terminal when nothing gives one.
const (
	DefaultColumns = 100
	DefaultRows    = 30
)

// lacking are the settings of VHS that have no counterpart here.
const lacking = "LetterSpacing WindowBarSize CursorBlink"

// Settings hold for the whole run.
type Settings struct {
	look.Look
	Shell string
	// Columns and Rows are in cells. Width and Height are VHS's way to give a size, in pixels. Each is 0 until it is set.
	Columns, Rows, Width, Height int
	Speed                        float64
	ShowKeys                     bool
	// BrowserZoom is 0 for a page that is filmed as it is.
	BrowserZoom float64
}

// Standard returns the settings that hold when nothing is set.
func Standard() Settings { return Settings{Look: look.Standard(), Speed: 1} }

// ignorable is a value that a tape may have, since VHS takes it, though it has no effect here.
type ignorable struct {
	error
	effect string
}

const unsupported = "is not supported, and is ignored"

func (p *parser) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf("%v: %s", p.at, fmt.Sprintf(format, args...)))
}

func (p *parser) set() (err error) {
	name, _ := p.need(word)
	value, ok := p.need(word, quoted, object, pattern)
	if !ok {
		return errors.New("expected Set NAME VALUE")
	}
	switch name {
	case "WaitPattern":
		p.waitPattern, err = regexp.Compile(value)
	case "TypingSpeed":
		p.typingSpeed, err = p.duration(value)
	case "WaitTimeout":
		p.waitTimeout, err = p.duration(value)
	default:
		p.takeWord(func(unit string) bool { return unit == "%" || unit == "px" })
		err = p.Set(name, value, p.locate)
	}
	if name == "Width" || name == "Height" {
		p.sizeSet = p.at
	}
	if ignored, is := errors.AsType[ignorable](err); is {
		p.warn("Set %s %s", name, ignored.effect)
		return nil
	}
	return err
}

// Set takes one setting by its name in a tape. locate finds the file that a value names.
func (s *Settings) Set(name, value string, locate func(string) string) (err error) {
	number := func(least, most float64) float64 {
		n, malformed := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(value, "px"), "%"), 64)
		if malformed != nil || !(n >= least && n <= most) {
			err = fmt.Errorf("%s must be a number from %g to %g, not %q", name, least, most, value)
		}
		return n
	}
	switch name {
	case "Shell":
		s.Shell = value
	case "Title":
		s.Title = value
	case "Columns":
		s.Columns = int(number(2, screen.MaxColumns))
	case "Rows":
		s.Rows = int(number(1, screen.MaxRows))
	case "Width":
		s.Width = int(number(1, 20_000))
	case "Height":
		s.Height = int(number(1, 20_000))
	case "FontSize":
		s.FontSize = int(number(look.MinFontSize, look.MaxFontSize))
	case "Padding":
		s.Padding = max(3, int(number(0, 500))) // which clears the window's corners
	case "Margin":
		s.Margin = int(number(0, 1000))
	case "MarginFill":
		err = s.setMarginFill(value, locate)
	case "BorderRadius":
		s.Radius = int(number(0, 200))
	case "LineHeight":
		s.LineHeight = number(0.8, 4)
	case "LoopOffset":
		s.LoopOffset = math.Mod(number(0, 10_000), 100) / 100
	case "Browser":
		s.Browser, err = look.Side(value)
	case "BrowserZoom":
		s.BrowserZoom = number(0.25, 5)
	case "ShowKeys":
		s.ShowKeys = value == "true"
		if !s.ShowKeys && value != "false" {
			err = fmt.Errorf("ShowKeys is true or false, not %q", value)
		}
	case "FontFile", "FontFamily":
		if name == "FontFamily" && !slices.Contains([]string{".ttf", ".otf", ".ttc"}, strings.ToLower(filepath.Ext(value))) {
			return ignorable{errors.ErrUnsupported, unsupported + "; Set FontFile takes the path of a font"}
		}
		s.Font, err = glyph.LoadFont(locate(value))
	case "Framerate":
		s.Framerate = min(50, int(number(1, 1000)))
	case "PlaybackSpeed":
		s.Speed = number(0.01, 100)
	case "WindowBar":
		s.Bare = value == "" || strings.EqualFold(value, "none")
	case "Theme":
		err = s.setTheme(value)
	default:
		if slices.Contains(strings.Fields(lacking), name) {
			return ignorable{errors.ErrUnsupported, unsupported}
		}
		return fmt.Errorf("unknown setting %q", name)
	}
	return err
}

func (s *Settings) setTheme(value string) (err error) {
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		s.Theme, err = look.FromJSON(value)
		return err
	}
	theme, err := look.Named(value)
	if err != nil {
		return ignorable{err, "is ignored: " + err.Error()}
	}
	s.Theme = theme
	return nil
}

func (s *Settings) setMarginFill(value string, locate func(string) string) error {
	if value == "" {
		return nil
	}
	if strings.HasPrefix(value, "#") {
		s.MarginPicture = nil
		return look.Parse(&s.MarginColour, value)
	}
	fill, err := loadPicture(locate(value))
	if err != nil {
		return fmt.Errorf("MarginFill is a colour like #1a2b3c, or a picture: %w", err)
	}
	s.MarginPicture = fill
	return nil
}

func loadPicture(path string) (*screen.Picture, error) {
	data, err := infile.Read(path, "file")
	loaded := &screen.Picture{Data: data}
	if err == nil && picture.Shape(loaded) == 0 {
		err = fmt.Errorf("%s is no PNG or JPEG", path)
	}
	return loaded, err
}

// Sized fills in the columns and rows that are not set: from the size in pixels, or else with these. It comes after all
// settings, because a size in pixels depends on the font.
func (s Settings) Sized(columns, rows int) (Settings, error) {
	cell, width, height := s.Cell(), s.Width-2*s.Margin, s.Height-2*s.Margin-s.Bar()
	// The browser takes half of the room, or what a terminal of a given size leaves.
	parts := func(side string) int { return map[bool]int{true: 2, false: 1}[s.Browser == side] }
	if s.Columns == 0 && s.Width > 0 {
		s.Columns = max(2, (width/parts(look.Right)-2*s.Padding)/cell.X)
	}
	if s.Rows == 0 && s.Height > 0 {
		s.Rows = max(1, (height/parts(look.Below)-2*s.Padding)/cell.Y)
	}
	s.Columns, s.Rows = cmp.Or(s.Columns, columns), cmp.Or(s.Rows, rows)
	if s.Browser == look.Right && s.Width > 0 {
		s.BrowserSize = max(look.LeastBrowser, width-s.Columns*cell.X-2*s.Padding)
	} else if s.Browser == look.Below && s.Height > 0 {
		s.BrowserSize = max(look.LeastBrowser, height-s.Rows*cell.Y-2*s.Padding)
	}
	if s.Columns > screen.MaxColumns || s.Rows > screen.MaxRows {
		return s, fmt.Errorf("%d×%d cells are over the limit of %d×%d", s.Columns, s.Rows, screen.MaxColumns, screen.MaxRows)
	}
	return s, nil
}
