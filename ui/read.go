package ui

import (
	"strings"

	"cic/session/browser"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/layout"
)

// ReadOptions choose how Read writes a page.
type ReadOptions struct {
	// Width is in cells. Markdown has none.
	Width int
	// Article leaves out all but the main content.
	Article  bool
	Markdown bool
	// Styled adds the escape sequences for bold, underline and the like, and Colour those for colours too.
	Styled, Colour bool
	// Links makes hyperlinks of the links in styled text.
	Links bool
	Theme Theme
}

// Read writes a page as the Page view shows it, followed by any menus and dialogs that lie over it. The text is safe
// for a terminal.
func Read(doc *browser.Document, options ReadOptions) string {
	if options.Markdown {
		return layout.Markdown(doc, options.Article)
	}
	page := layout.Lay(doc, layout.Options{Width: options.Width, Article: options.Article, Print: true, Bare: !options.Styled})
	colours := theme.New(options.Colour, options.Theme)
	var out strings.Builder
	write := func(block layout.Block) {
		for _, line := range block.Lines {
			if options.Styled {
				out.WriteString(line.Paint(colours, options.Links))
			} else {
				out.WriteString(strings.TrimRight(line.String(), " "))
			}
			out.WriteByte('\n')
		}
	}
	write(page.Block)
	for _, layer := range page.Layers {
		out.WriteByte('\n')
		write(layer.Block)
	}
	return out.String()
}
