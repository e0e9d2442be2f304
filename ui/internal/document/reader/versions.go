package reader

import (
	"cic/session/browser"
	"cic/ui/internal/document/layout"
)

// Versions lays out one version of a page after another, each at the cost of what has changed. Its zero value is ready.
type Versions struct {
	cache layout.Cache
	// shared says that later versions take nodes over from the last.
	shared bool
	last   *Content
}

// Lay is the package's Lay for an update that has been applied.
func (v *Versions) Lay(update browser.Update, options layout.Options) *Content {
	v.cache.Forget(update.Dropped())
	v.shared = update.Shares()
	return v.lay(update.Doc, options)
}

// Again lays the last version out in another way.
func (v *Versions) Again(options layout.Options) *Content { return v.lay(v.last.Doc, options) }

func (v *Versions) lay(doc *browser.Document, options layout.Options) *Content {
	if !v.shared || v.last == nil {
		v.cache, v.last = layout.Cache{}, &Content{}
	}
	v.last = index(doc, options, v.cache.Lay(doc, options), v.last)
	return v.last
}

// knownTexts hands out the search texts of a block's last version, for the lines that the next shares with it.
type knownTexts struct {
	lines []layout.Line
	texts []string
	// next is the line after the last that was found.
	next int
}

func (c *Content) knownTexts(block int) knownTexts {
	if block >= len(c.blocks) {
		return knownTexts{}
	}
	return knownTexts{lines: c.blocks[block].Lines, texts: c.texts[block]}
}

func (k *knownTexts) of(line layout.Line) string {
	const mostDropped = 200
	if len(line) == 0 {
		return ""
	}
	for y := k.next; y < min(len(k.lines), k.next+mostDropped); y++ {
		if old := k.lines[y]; len(old) == len(line) && &old[0] == &line[0] {
			k.next = y + 1
			return k.texts[y]
		}
	}
	return searchText(line)
}

// Shown returns the IDs of the elements on screen, and of all around them.
func (w *window) Shown() (ids []int64) {
	if w.content == nil {
		return nil
	}
	seen := map[int64]bool{}
	for b := range w.content.blocks {
		for row := w.top; row < w.top+w.height; row++ {
			if !w.shows(b, row, noBlock) {
				continue
			}
			for _, s := range w.content.line(b, row-w.origins[b].line) {
				for n := s.Node; n != nil && !seen[n.ID]; n = n.Parent {
					seen[n.ID], ids = true, append(ids, n.ID)
				}
			}
		}
	}
	return ids
}
