package demo

import (
	"fmt"
	"image/color"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"cic/demo/internal/look"
)

// A program may choose its colours by the terminal's. So a tape's terminal tells it those of its theme, and a live recording
// takes on those that the person's terminal has told.

// place finds a colour by what stands for it in a question or an answer: "11" for the background, "4;2" for green.
func place(theme *look.Theme, which string) *color.NRGBA {
	listed, isListed := strings.CutPrefix(which, "4;")
	if number, err := strconv.ParseUint(listed, 10, 4); isListed && err == nil {
		return &theme.Palette[number]
	}
	return map[string]*color.NRGBA{"10": &theme.Foreground, "11": &theme.Background}[which]
}

// answerAbout is empty for a command that asks for no colour.
func answerAbout(theme look.Theme, command string) string {
	which, asks := strings.CutSuffix(command, ";?")
	if c := place(&theme, which); asks && c != nil {
		return fmt.Sprintf("\x1b]%s;rgb:%02[2]x%02[2]x/%02[3]x%02[3]x/%02[4]x%02[4]x\x1b\\", which, c.R, c.G, c.B)
	}
	return ""
}

var colourAnswer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x1b\](1[01]|4;\d+);(rgba?:[[:xdigit:]/]+)`) })

// toldColours holds a terminal's answers, by what stands for each colour.
type toldColours map[string]color.Color

func (t toldColours) note(answer string) {
	if found := colourAnswer().FindStringSubmatch(answer); found != nil {
		t[found[1]] = ansi.XParseColor(found[2])
	}
}

// theme is false without the background. Colours that are not told come from the built-in theme that suits that.
func (t toldColours) theme() (theme look.Theme, told bool) {
	if t["11"] == nil {
		return theme, false
	}
	theme = look.Default()
	if color.GrayModel.Convert(t["11"]).(color.Gray).Y > 127 {
		theme, _ = look.Named("light") // which exists
	}
	for which, c := range t {
		if into := place(&theme, which); into != nil && c != nil {
			*into = color.NRGBAModel.Convert(c).(color.NRGBA)
			into.A = 255
		}
	}
	return theme, true
}

// Colours are those of the terminal that is recorded. Any may be nil.
type Colours struct {
	Foreground, Background color.Color
	Basic                  [16]color.Color
}

func (c Colours) told() toldColours {
	told := toldColours{"10": c.Foreground, "11": c.Background}
	for number, basic := range c.Basic {
		told[fmt.Sprint("4;", number)] = basic
	}
	return told
}
