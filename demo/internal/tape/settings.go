package tape

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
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

func (p *parser) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf("%v: %s", p.at, fmt.Sprintf(format, args...)))
}

func (p *parser) set() (err error) {
	name, _ := p.take(word)
	if name == "WaitPattern" {
		p.waitPattern, err = p.pattern(nil)
		return err
	}
	value, ok := p.take(word, quoted, object)
	if !ok {
		return errors.New("expected Set NAME VALUE")
	}
	number := func(least, most float64) float64 {
		n, malformed := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(value, "px"), "%"), 64)
		if malformed != nil || !(n >= least && n <= most) {
			err = fmt.Errorf("%s must be a number from %g to %g, not %q", name, least, most, value)
		}
		return n
	}
	switch name {
	case "Shell":
		p.Shell = value
	case "Title":
		p.Title = value
	case "Columns":
		p.Columns = int(number(2, screen.MaxColumns))
	case "Rows":
		p.Rows = int(number(1, screen.MaxRows))
	case "Width":
		p.width, p.sizeSet = int(number(1, 20_000)), p.at
	case "Height":
		p.height, p.sizeSet = int(number(1, 20_000)), p.at
	case "FontSize":
		p.FontSize = int(number(look.MinFontSize, look.MaxFontSize))
	case "Padding":
		p.Padding = max(3, int(number(0, 500))) // which clears the window's corners
	case "Margin":
		p.Margin = int(number(0, 1000))
	case "MarginFill":
		err = p.setMarginFill(value)
	case "BorderRadius":
		p.Radius = int(number(0, 200))
	case "LineHeight":
		p.LineHeight = number(0.8, 4)
	case "LoopOffset":
		p.LoopOffset = math.Mod(number(0, 100), 100) / 100
	case "Browser":
		p.Browser, err = look.Side(value)
	case "ShowKeys":
		p.ShowKeys = value == "true"
		if !p.ShowKeys && value != "false" {
			err = fmt.Errorf("ShowKeys is true or false, not %q", value)
		}
	case "FontFile", "FontFamily":
		if name == "FontFamily" && !slices.Contains([]string{".ttf", ".otf", ".ttc"}, strings.ToLower(filepath.Ext(value))) {
			p.warn("Set FontFamily is not supported, and is ignored; Set FontFile takes the path of a font")
			return nil
		}
		p.Font, err = glyph.LoadFont(p.locate(value))
	case "Framerate":
		p.Framerate = min(50, int(number(1, 240)))
	case "PlaybackSpeed":
		p.Speed = number(0.01, 100)
	case "WindowBar":
		p.Bare = value == "" || strings.EqualFold(value, "none")
	case "TypingSpeed":
		p.typingSpeed, err = p.duration(value)
	case "WaitTimeout":
		p.waitTimeout, err = p.duration(value)
	case "Theme":
		if strings.HasPrefix(value, "{") {
			p.Theme, err = look.FromJSON(value)
		} else if theme, unknown := look.Named(value); unknown != nil {
			p.warn("Set Theme is ignored: %v", unknown)
		} else {
			p.Theme = theme
		}
	default:
		if !slices.Contains(strings.Fields(lacking), name) {
			return fmt.Errorf("unknown setting %q", name)
		}
		p.warn("Set %s is not supported, and is ignored", name)
	}
	return err
}

func (p *parser) setMarginFill(value string) error {
	if strings.HasPrefix(value, "#") {
		p.MarginPicture = nil
		return look.Parse(&p.MarginColour, value)
	}
	fill, err := loadPicture(p.locate(value))
	if err != nil {
		return fmt.Errorf("MarginFill is a colour like #1a2b3c, or a picture: %w", err)
	}
	p.MarginPicture = fill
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

// settleSize waits for the end of the tape, because a size in pixels depends on the font.
func (p *parser) settleSize() error {
	cell, width, height := p.Cell(), p.width-2*p.Margin, p.height-2*p.Margin-p.Bar()
	// The browser takes half of the room, or what a terminal of a given size leaves.
	parts := func(side string) int { return map[bool]int{true: 2, false: 1}[p.Browser == side] }
	if p.Columns == 0 && p.width > 0 {
		p.Columns = max(2, (width/parts(look.Right)-2*p.Padding)/cell.X)
	}
	if p.Rows == 0 && p.height > 0 {
		p.Rows = max(1, (height/parts(look.Below)-2*p.Padding)/cell.Y)
	}
	p.Columns, p.Rows = cmp.Or(p.Columns, DefaultColumns), cmp.Or(p.Rows, DefaultRows)
	if p.Browser == look.Right && p.width > 0 {
		p.BrowserSize = max(look.LeastBrowser, width-p.Columns*cell.X-2*p.Padding)
	} else if p.Browser == look.Below && p.height > 0 {
		p.BrowserSize = max(look.LeastBrowser, height-p.Rows*cell.Y-2*p.Padding)
	}
	if p.Columns > screen.MaxColumns || p.Rows > screen.MaxRows {
		return fmt.Errorf("%v: %d×%d cells are over the limit of %d×%d", p.sizeSet, p.Columns, p.Rows, screen.MaxColumns, screen.MaxRows)
	}
	return nil
}
