package page

import (
	"fmt"

	"cic/session/browser/table"
	"cic/session/guard"
	"cic/ui/internal/desktop/clip"
)

// listAtCursor is the list that the cursor is in, or else the page's main one. what names it for a message.
func (p *panes) listAtCursor() (t table.Table, what string, found bool) {
	content := p.reader.Content()
	if content == nil {
		p.env.Status.Warn("there is no page")
		return t, "", false
	}
	lists := table.Find(content.Doc.Root)
	list, err := table.Pick(lists, 0)
	what = "the page's main list"
	n := p.words.cursor.Node
	if pointed, onSomething := p.reader.Pointed(); onSomething && !p.onWords() {
		n = pointed.Node
	}
	if at := table.At(lists, n); n != nil && at != nil {
		list, err, what = at, nil, "this list"
	}
	if err != nil {
		p.env.Status.Warn(err.Error())
		return t, "", false
	}
	t = list.Table()
	if len(t.Rows) == 1 {
		return t, "the one row of " + what, true
	}
	return t, fmt.Sprintf("the %d rows of %s", len(t.Rows), what), true
}

func (p *panes) copyList() {
	if t, what, found := p.listAtCursor(); found {
		clip.Copy(p.env, guard.Text(t.TSV()), what)
	}
}

func (p *panes) saveList() {
	if t, what, found := p.listAtCursor(); found {
		clip.Save(p.env, "Save "+what, ".csv", []byte(t.CSV()), "")
	}
}
