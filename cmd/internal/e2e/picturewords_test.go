//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestThePictureOfBlocksHasThePagesWordsInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.run("open", s.site("testdata/byhand/pictures.html")+"/words")
	term := s.terminal(140, 44)
	term.see("▸ Words")
	term.press("2")
	term.see("Buy it")
	term.press("p")
	term.see("▀▀▀▀", "The bar stays", "Green tea 日本茶 likes", "well below", "two minutes.", "Ann", "••••••••", "A card")
	for _, unseen := range []string{"Covered words", "Far below", "hunter2"} {
		if strings.Contains(term.screen(), unseen) {
			t.Errorf("%q shows:\n%s", unseen, term.screen())
		}
	}

	term.press("f")
	term.see("aBuy it")
	term.press("a")
	term.see("▀▀▀▀", "Bought", "✓ Clicked “Buy it”")

	term.press("/notes")
	term.see("1 place in sight")
	term.press(enter + "mdouble" + enter)
	term.see("▀▀▀▀", "Renamed")

	// The end of the link has spread beyond the place that the page has for it.
	for y, line := range strings.Split(term.screen(), "\n") {
		if before, _, found := strings.Cut(line, "far end"); found {
			term.press(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", ansi.StringWidth(before+"far end"), y+1))
		}
	}
	term.see("Followed")

	term.press("!scrollTo(0, 9999)" + enter)
	term.see("▀▀▀▀", "Far below", "The bar stays")
	term.seeGone("Renamed")
}

func TestAFieldInThePictureIsEditedInThePageInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.run("open", s.site("testdata/byhand/pictures.html")+"/words")
	term := s.terminal(140, 44)
	term.see("▸ Words")
	term.press("2p")
	term.see("▀▀▀▀", "Ann")
	term.press("/name" + enter)
	term.see("EDIT")
	term.press("ie" + enter)
	term.see("✓ Set “Name”", "ie_")
}
