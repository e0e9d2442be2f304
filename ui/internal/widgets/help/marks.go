package help

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"cic/ui/internal/core/view"
)

// mark is a sign that a pane draws. Its pattern finds it in the pane's text.
type mark struct {
	panes                  view.PaneID
	pattern, sample, means string
}

func allMarks() []mark {
	const page, results = view.PagePane | view.WatchPane, view.ResultPanes | view.LogPane
	return []mark{
		{view.GroupPane, `(?m)^▸`, "▸", "The current tab, which the other views work on"},
		{view.OpenPane, `(?m)^..● `, "●", "A tab in the group, which cic may drive"},
		{view.OpenPane, `(?m)^..○ `, "○", "The tab in front in its window"},
		{view.OpenPane, `(?m)^..✓ `, "✓", "A marked tab; actions take all that are marked"},
		{view.OpenPane, `■ `, "■ Name", "One of the browser's own tab groups"},
		{view.OpenPane, `×\d`, "×3", "How often the text was found there"},
		{view.OpenPane, `· live`, "live", "The list comes from the browser itself"},
		{view.OpenPane, `· from disk`, "from disk", "The list comes from the browser's files, and may lag"},
		{view.OpenPane | view.WatchPane, `░░`, "░░░░", "Hidden while the screen is being recorded"},

		{page, `\x1b\[(1;)?(3;)?4[;m]`, "underlined", "A link"},
		{page, `\[[^\]_•⇪]{2,}[^\]_•▾]\]|\[(OK|Go|No)\]`, "[Save]", "A button"},
		{page, `▾\]`, "[Sort ▾]", "A drop-down list, or a button that opens something"},
		{page, `\[✓ `, "[✓ Bold]", "A button that is pressed"},
		{page, `_\]`, "[Ann_____]", "A field"},
		{page, `\[! `, "[! x____]", "A field that the page finds invalid"},
		{page, `\[••`, "[••••••••_]", "A password, shown at a fixed length"},
		{page, `┌─`, "┌─ Notes ─┐", "A field of several lines, or an editor"},
		{page, `\[[x ]\]`, "[x] [ ]", "A checkbox, ticked or not"},
		{page, `\[[-?]\]`, "[-] [?]", "A checkbox that is mixed, or whose state is not told"},
		{page, `\([• ]\)`, "(•) ( )", "A radio button, chosen or not"},
		{page, `\[(on|off)\]`, "[on] [off]", "A switch"},
		{page, `├─*●─*┤`, "├──●──┤", "A slider"},
		{page, `█░|██|░░`, "███░░", "A progress bar or meter"},
		{page, `⇪`, "[⇪ File]", "Takes a file"},
		{page, `‹[^‹›\n]+›`, "‹Preview›", "A tab, an icon, or anything else that takes a click"},
		{page, `(?m)(^| )[›✓] \S`, "› ✓", "An item of a menu or list, and one that is chosen"},
		{page, `[▸▾] \S`, "▸ ▾", "A section that is folded, or open"},
		{page, `(^|[^─├])●`, "●", "The current tab or page, or an icon that tells a state"},
		{page, `⊘`, "⊘", "Disabled, or read-only"},
		{page, `▣`, "▣ text", "An image and its text"},
		{page, `(?m)(^| )#{1,3} \S`, "# ## ###", "Headings"},
		{page, `(?m)^ *│ [^│\n]*$`, "│", "Code"},
		{page, `↪`, "↪", "A line of code that goes on"},
		{page, `┃`, "┃", "A quotation or a notice"},
		{page, `\(\d+\)`, "(3)", "A badge"},
		{page, `(?m)^ *‹[^›\n]*$|^[^‹\n]*›$`, "‹ ›", "At an edge: there is more on that side"},
		{view.PicturePane, `\x1b\[[0-9;]*4[;m].*▀`, "underlined", "A link, or something else that takes a click"},
		{view.PicturePane, `…`, "…", "The page has more words there than fit"},

		{results, `✓`, "✓", "The call worked"},
		{results, `✗`, "✗", "The call failed"},
		{view.LogPane, `(?m)^.{0,4}\? `, "?", "The call may or may not have happened"},
		{view.LogPane, `(?m)^.{0,4}– `, "–", "The call was not sent"},
		{view.ResultPanes, `[▸▾] `, "▸ ▾", "A value that is folded, or open"},
	}
}

// marksOnScreen lists those that the panes are drawing now.
func marksOnScreen(env view.Env) (shown []mark) {
	drawn := map[view.PaneID]string{}
	for _, p := range env.Panes.Shown() {
		_, _, lines := p.Pane.View(env.Display.Frame(max(1, p.Inner().W), max(1, p.Inner().H)))
		drawn[p.ID] = strings.Join(lines, "\n")
	}
	for _, m := range allMarks() {
		text := ""
		for id, painted := range drawn {
			if id&m.panes != 0 {
				text += painted + "\n"
			}
		}
		if !strings.Contains(m.pattern, `\x1b`) {
			text = ansi.Strip(text)
		}
		if text != "" && regexp.MustCompile(m.pattern).MatchString(text) {
			shown = append(shown, m)
		}
	}
	return shown
}
