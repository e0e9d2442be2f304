package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"cic/demo"
)

// lookFlag adds a tape's setting each time that it is given.
type lookFlag struct {
	name string
	look *[]demo.Setting
}

func (f lookFlag) Set(value string) error {
	if value == "" && f.name != "Title" {
		return errors.New("it must not be empty")
	}
	*f.look = append(*f.look, demo.Setting{Name: f.name, Value: value})
	return nil
}

func (lookFlag) String() string { return "" }

func (f lookFlag) Type() string {
	if f.name == "ShowKeys" {
		return "bool"
	}
	return "string"
}

// addLookFlags gives a command a flag for all that a tape can set about the look.
func addLookFlags(cmd *cobra.Command, look *[]demo.Setting) {
	for _, setting := range [][2]string{
		{"Theme", "draw in the colours of `THEME`, such as dark, light or dracula, or of a JSON object as in a tape"},
		{"FontSize", "draw text `PIXELS` high (15 unless the tape says otherwise)"},
		{"FontFile", "draw text in the TrueType or OpenType font in `FILE`, as far as that goes"},
		{"LineHeight", "make rows `N` times as high"},
		{"Columns", "make the screen `N` columns wide"},
		{"Rows", "make the screen `N` rows high"},
		{"Width", "make the picture `PIXELS` wide, at most"},
		{"Height", "make the picture `PIXELS` high, at most"},
		{"Padding", "leave `PIXELS` between the screen and the window's edge"},
		{"Margin", "leave `PIXELS` around the window"},
		{"MarginFill", "fill the margin with `FILL`: a colour like #674eff, or a PNG or JPEG file"},
		{"BorderRadius", "round the window's corners by `PIXELS`"},
		{"WindowBar", "leave the window's bar out, if `STYLE` is none"},
		{"Title", "show `TEXT` in the window's bar"},
		{"Framerate", "show at most `N` frames a second"},
		{"LoopOffset", "start an animation at `PERCENT` of its length"},
		{"Browser", "show the browser's tab on this `SIDE` of the terminal: right, below or none"},
		{"BrowserZoom", "show the browser's page `N` times as large"},
		{"ShowKeys", "show keys as they are pressed, but not those of a password"},
	} {
		cmd.Flags().Var(lookFlag{setting[0], look}, demo.FlagFor(setting[0]), setting[1])
	}
	cmd.Flags().Lookup("show-keys").NoOptDefVal = "true"
}
