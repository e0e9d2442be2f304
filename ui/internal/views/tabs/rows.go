package tabs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"cic/session/browser"
	"cic/session/opentabs"
	"cic/snss"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
)

// hidden stands, in a recording, for what lies outside the group.
const hidden = "░░░░ hidden"

// Describe gives a tab's name and address as the frame allows them to be seen.
func (o *openPane) Describe(f draw.Frame, entry *tabEntry) (name, address string) {
	if !o.inGroup(entry) {
		return describeOutside(f, entry.Title, entry.URL)
	}
	title, url := entry.Title, entry.URL
	if entry.Live() == nil { // the disk lags the browser by some seconds
		title, url = o.group[entry.ID].Title, o.group[entry.ID].URL
	}
	return f.TabName(title, url), f.Address(url)
}

func describeOutside(f draw.Frame, title, url string) (name, address string) {
	if f.Masked && (url == "" || !(browser.Tab{URL: url}).Blank()) {
		site, _, _ := strings.Cut(draw.Host(url), "/")
		return hidden, f.Safe(site) + "/░░░"
	}
	return f.TabName(title, url), f.Address(url)
}

// columns lays a tab out on one line. Its name has the larger share, and its address gives way to the tags.
func columns(f draw.Frame, width int, name, address, tags string) string {
	nameWidth := min(width*11/20, 80)
	return draw.Spread(draw.Fit(name, nameWidth)+"  "+f.Paint(theme.Muted, address), tags, width)
}

// View draws the pane.
func (o *openPane) View(f draw.Frame) (title, note string, lines []string) {
	if !o.loaded {
		return f.Paint(theme.Strong, "Open tabs"), "", f.Paragraph(theme.Muted, "Reading the browsers' session files…")
	}
	o.Window(f.H, func(entry *tabEntry, selected bool) {
		if entry.Key == "" {
			lines = append(lines, headingRow(f, entry))
		} else {
			lines = append(lines, f.Row(o.row(f, entry), selected))
		}
	})
	if len(o.index.byKey) == 0 || o.Len() == 0 {
		lines = append(lines, f.Paragraph(theme.Muted, o.whyEmpty())...)
	}
	note = o.Note(f, f.H)
	if o.bySite {
		note = "by site · " + note
	} else if o.byUse {
		note = "by last use · " + note
	}
	return o.title(f), strings.TrimSuffix(note, " · "), lines
}

func (o *openPane) title(f draw.Frame) string {
	title := f.Paint(theme.Strong, fmt.Sprintf("Open tabs (%d)", len(o.index.open)))
	switch {
	case o.searched != "" && f.Masked:
		title += f.Paint(theme.Accent, fmt.Sprintf(" · %d with the text", len(o.hits)))
	case o.searched != "":
		title += f.Paint(theme.Accent, fmt.Sprintf(" · %d with “%s”", len(o.hits), draw.Cut(f.Safe(o.searched), 30)))
	case o.outside > 0:
		title += f.Paint(theme.Muted, fmt.Sprintf(" · %d outside the group", o.outside))
	}
	if len(o.marked) > 0 {
		title += f.Paint(theme.Key, fmt.Sprintf(" · %d marked", len(o.marked)))
	}
	return title
}

func (o *openPane) whyEmpty() string {
	has := func(test func(opentabs.Profile) bool) bool { return slices.ContainsFunc(o.index.profiles, test) }
	switch {
	case len(o.index.byKey) > 0 && o.Filter() != "":
		return "No tab matches. Esc clears the filter."
	case o.searched != "":
		return "No tab that was searched has that text. Esc lists all tabs again."
	case has(func(p opentabs.Profile) bool { return p.Status != snss.StatusOK }):
		return "The session files cannot be read. With cic's extension, the browser tells its tabs itself: `cic setup` installs that."
	case has(func(p opentabs.Profile) bool { return p.Live != nil }):
		return "The browser is connected, and has no tab open."
	case len(o.index.profiles) > 0:
		return "No browser has saved a tab yet. One that is opened shows here within three seconds."
	}
	return "No browser profile was found. Open Chrome, Chromium, Edge, Brave, Vivaldi or Opera, and its tabs show here within three seconds."
}

func headingRow(f draw.Frame, entry *tabEntry) string {
	if entry.Window == nil {
		return f.Paint(entry.role, f.Safe(entry.heading))
	}
	place, source := f.Paint(theme.Heading, entry.Window.Place(f)), "from disk"
	if entry.Live() != nil {
		source = "live"
	} else if !entry.Running() {
		place = f.Paint(theme.Muted, "Last session of "+entry.Window.Place(f))
	}
	return place + f.Paint(theme.Muted, fmt.Sprintf(" · %s · %s", draw.Count(len(entry.Window.Tabs), "tab"), source))
}

func (o *openPane) row(f draw.Frame, entry *tabEntry) string {
	name, address := o.Describe(f, entry)
	mark, role := "  ", theme.Plain
	switch {
	case o.marked[entry.Key]:
		mark, role = f.Paint(theme.Key, "✓ "), theme.Key
	case o.inGroup(entry):
		mark = f.Paint(theme.Good, "● ")
	case !entry.Running() || entry.Asleep:
		role = theme.Muted
	case entry.Active:
		mark, role = f.Paint(theme.Muted, "○ "), theme.Strong
	}
	if hit, found := o.hits[entry.Key]; found {
		return mark + hitRow(f, f.W-4, f.Paint(role, name), hit, f.Masked && !o.inGroup(entry))
	}
	return mark + columns(f, f.W-4, f.Paint(role, name), address, o.tags(f, entry))
}

func (o *openPane) tags(f draw.Frame, entry *tabEntry) string {
	var tags []string
	tag := func(applies bool, role theme.Role, word string) {
		if applies {
			tags = append(tags, f.Paint(role, word))
		}
	}
	switch {
	case o.inGroup(entry) && o.group[entry.ID].InPlace:
		tag(true, theme.Good, "adopted")
	case o.inGroup(entry):
		tag(true, theme.Good, "in group")
	case entry.Client != "" && !f.Masked:
		tag(true, theme.Link, "client "+draw.Cut(f.Safe(entry.Client), max(10, f.W/6)))
	}
	unadopted := entry.Client == "" && !o.inGroup(entry)
	inOwnGroup := entry.InPlace || o.group[entry.ID].InPlace || unadopted
	if entry.Group != nil && inOwnGroup && !f.Masked {
		tag(true, theme.GroupRole(entry.Group.Color), "■ "+draw.Cut(f.Safe(entry.Group.Title), max(10, f.W/6)))
	}
	for _, badge := range entry.badges() {
		tag(true, badge.role, badge.word)
	}
	tag(!entry.Running() && (o.Filter() != "" || o.byUse), theme.Muted, "closed")
	tag((o.byUse || entry.Unused) && !entry.LastActive.IsZero(), theme.Muted, age(time.Since(entry.LastActive)))
	return strings.Join(tags, " ")
}

// hitRow shows the line in which a search found its text, cut so that the match is in sight.
func hitRow(f draw.Frame, width int, name string, hit opentabs.Hit, masked bool) string {
	nameWidth, count := min(width/3, 48), f.Paint(theme.Muted, fmt.Sprintf("×%d", hit.Count))
	line := f.Paint(theme.Muted, hidden)
	if !masked {
		before := f.Safe(hit.Before[strings.LastIndexByte(hit.Before, '\n')+1:])
		after, _, _ := strings.Cut(hit.After, "\n")
		if extra := draw.Width(before) - (width-nameWidth)/3; extra > 0 {
			before = ansi.TruncateLeft(before, extra, "…")
		}
		line = before + f.Paint(theme.Match, f.Safe(hit.Match)) + f.Safe(after)
	}
	return draw.Spread(draw.Fit(name, nameWidth)+"  "+line, count, width)
}

func age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	}
	return fmt.Sprintf("%dd", int(d.Hours()/24))
}
