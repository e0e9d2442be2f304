package tools

import (
	"context"
	"errors"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"cic/session/browser/dom"
	"cic/session/browser/table"
	"cic/session/internal/privacy"
	"cic/session/internal/target"
)

type readTableArgs struct {
	onTab
	List bool   `json:"list" doc:"Describe each of the page's lists, and give no rows."`
	Pick int    `json:"pick" range:"0 100000" doc:"Give the list with this number, in place of the main one."`
	Ref  string `json:"ref" doc:"Give the list that this element is in, or that is in it."`
	targeted
	Format string `json:"format" enum:"csv json" default:"\"csv\"" doc:"CSV with a line of names, or an array of objects."`
	Offset int    `json:"offset" range:"0 2000000000" doc:"Leave out so many rows at the start."`
	sized
}

func (a *readTableArgs) aims() []aim { return []aim{{a.Target, target.Anything, &a.Ref}} }

func readTable(ctx context.Context, c *call, a readTableArgs) error {
	if a.Pick != 0 && (a.Ref != "" || a.Target != "") {
		return errors.New("a list is named by pick or by an element, not by both")
	}
	return c.tab.Do(ctx, func(ctx context.Context) error {
		content, err := c.tab.Reader.Whole(ctx)
		if err != nil {
			return err
		}
		maskTree(privacy.From(ctx), content.Root)
		lists := table.Find(content.Root)
		if a.List && len(lists) > 0 {
			c.say("%s", cutScrubbed(strings.TrimSuffix(table.Overview(table.Summaries(lists)).CSV(), "\n"), a.MaxChars, true))
			return nil
		}
		list, err := table.Pick(lists, a.Pick)
		if a.Ref != "" {
			list, err = c.listAt(ctx, content.Root, lists, a.Ref)
		}
		if err != nil {
			return err
		}
		c.sayRows(list, a)
		if control, _ := list.Onward(); control != nil {
			c.say("More rows: click %s", target.Element{Role: control.Role, Name: control.Name, Ref: control.Ref})
		}
		if content.Cut {
			c.say("The page is too large to read whole, so rows may be missing.")
		}
		return nil
	})
}

// maskTree takes secrets out before the text is cut into cells, since a part of one could not be recognised.
func maskTree(s *privacy.Filter, root *dom.Node) {
	var texts []string
	var places []*string
	for n := range root.All() {
		for _, place := range []*string{&n.Text, &n.Name, &n.Value, &n.URL} {
			if *place != "" && place == &n.Text {
				texts, places = append(texts, *place), append(places, place)
			} else if *place != "" {
				*place = s.Mask(*place)
			}
		}
	}
	s.MaskAll(texts)
	for i, place := range places {
		*place = texts[i]
	}
}

func (c *call) listAt(ctx context.Context, root *dom.Node, lists []*table.List, ref string) (*table.List, error) {
	id, err := c.tab.Reader.ID(ctx, ref)
	if err != nil {
		return nil, err
	}
	for n := range root.All() {
		if n.ID == id {
			if list := table.At(lists, n); list != nil {
				return list, nil
			}
		}
	}
	return nil, fmt.Errorf("%s is in no list, and holds none", c.element(ref))
}

// sayRows gives as many whole rows as fit, in a block of their own, so that what is given is always valid.
func (c *call) sayRows(list *table.List, a readTableArgs) {
	t := list.Table()
	total, from := len(t.Rows), min(a.Offset, len(t.Rows))
	write := func(rows int) string {
		part := table.Table{Columns: t.Columns, Rows: t.Rows[from : from+rows]}
		if a.Format == "json" {
			return string(part.JSON())
		}
		return strings.TrimSuffix(part.CSV(), "\n")
	}
	tooMany := sort.Search(total-from+1, func(rows int) bool { return utf8.RuneCountInString(write(rows)) > a.MaxChars })
	rows := max(0, tooMany-1)
	c.say("%s", write(rows))
	if from+rows < total {
		c.say("[Only %d of %s fit. Give offset %d for the next, or raise max_chars.]", rows, count(total, "row"), from+rows)
	}
}

type locateArgs struct {
	onTab
	Ref string `json:"ref"`
	targeted
}

func (a *locateArgs) aims() []aim { return []aim{{a.Target, target.Anything, &a.Ref}} }

// locate answers with the id that an element has in the page's tree.
func locate(ctx context.Context, c *call, a locateArgs) error {
	if a.Ref == "" {
		return errors.New("cic/locate needs a ref or a target")
	}
	return c.tab.Do(ctx, func(ctx context.Context) error {
		id, err := c.tab.Reader.ID(ctx, a.Ref)
		if err == nil {
			c.say("%d", id)
		}
		return err
	})
}
