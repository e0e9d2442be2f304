package terminal

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

func TestBordersStayPutWhateverWidthTheTerminalGivesText(t *testing.T) {
	const width = 20
	for _, text := range []string{"हिन्दी", "น้ำ", "👍🏽", "❤️"} {
		row := border + " " + text + strings.Repeat(" ", width-3-ansi.StringWidth(text)) + border
		for _, drawnAs := range []string{"n", "much wider"} {
			terminal := vt.NewEmulator(width, 2)
			written, _ := (&canvas{width: width}).changeTo(row)
			_, _ = terminal.WriteString(strings.Repeat("#", width) + strings.Replace(string(written), text, drawnAs, 1))
			if got, want := strings.TrimSpace(terminal.String()), border+" "+drawnAs+strings.Repeat(" ", width-3-len(drawnAs))+border; got != want {
				t.Errorf("%s:\n%s", text, got)
			}
		}
	}
}
