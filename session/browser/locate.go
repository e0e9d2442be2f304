package browser

import (
	"context"
	"strconv"

	"cic/session"
	"cic/session/browser/dom"
	"cic/session/internal/target"
)

// Locate reads a tab's page, and finds in it the element that a target stands for.
func (b *Browser) Locate(ctx context.Context, tab int64, text string) (*Document, *dom.Node, error) {
	var matches func(*dom.Node) bool
	if b.Lacks(locate) == "" {
		report, err := b.Do(ctx, Action{Verb: locate, Tab: tab, Text: text})
		if err != nil {
			return nil, nil, err
		}
		id, _ := strconv.ParseInt(report.Text, 10, 64)
		matches = func(n *dom.Node) bool { return n.ID == id && id != 0 }
	} else {
		e, err := b.find(ctx, Command{Action: Action{Verb: Reveal, Tab: tab}, Target: text, Wait: target.Wait})
		if err != nil {
			return nil, nil, err
		}
		matches = func(n *dom.Node) bool { return n.Ref == e.Ref && e.Ref != "" }
	}
	doc, _, err := b.Document(ctx, Action{Tab: tab})
	if err != nil {
		return nil, nil, err
	}
	for n := range doc.Root.All() {
		if matches(n) {
			return doc, n, nil
		}
	}
	return nil, nil, session.ToolError.Errorf("what %q matches is not shown on the page", text)
}
