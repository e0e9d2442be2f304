package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"cic/session/browser"
	"cic/session/browser/stroke"
	"cic/session/builtin/internal/page"
)

// The methods here serve a person who works in a page from the cockpit.

func value(ctx context.Context, c *call, a fieldArgs) error {
	return answerJSON(ctx, c, func(ctx context.Context) (browser.Value, error) {
		field, err := c.tab.Input.Field(ctx, a.Ref)
		if err != nil {
			return browser.Value{}, err
		}
		text, err := c.tab.Input.EditorText(ctx, field)
		return browser.Value{Text: text, Rich: field.Editor == "rich"}, err
	})
}

type strokeArgs struct {
	fieldArgs
	Password bool            `json:"password"`
	Strokes  []stroke.Stroke `json:"strokes" required:"true" range:"1 10000"`
}

func strokes(ctx context.Context, c *call, a strokeArgs) error {
	return c.act(ctx, func(ctx context.Context) (string, error) {
		field, err := c.tab.Input.Strokes(ctx, a.Ref, a.Password, a.Strokes)
		c.result.Meta.Field, c.password = &field, field.Password
		return "Typed in the field", err
	})
}

func downloads(ctx context.Context, c *call, _ struct{}) error {
	list, err := c.pages.Downloads(ctx, c.Group)
	if err != nil {
		return err
	}
	return c.sayJSON(list)
}

type imageArgs struct {
	fieldArgs
	PNG       bool `json:"png"`
	MaxWidth  int  `json:"maxWidth" range:"0 16000"`
	MaxHeight int  `json:"maxHeight" range:"0 16000"`
}

func (a imageArgs) options() browser.ImageOptions {
	return browser.ImageOptions{PNG: a.PNG, MaxWidth: cmp.Or(a.MaxWidth, page.MaxPictureSide), MaxHeight: cmp.Or(a.MaxHeight, page.MaxPictureSide)}
}

func (a imageArgs) mimeType() string {
	if a.PNG {
		return "image/png"
	}
	return "image/jpeg"
}

func frame(ctx context.Context, c *call, a imageArgs) error {
	picture, view, err := c.tab.Frame(ctx, a.options())
	if err == nil {
		c.show(a.mimeType(), picture)
		c.result.Meta.Shown = &shownMeta{int(view.Width), int(view.Height)}
	}
	return err
}

func elementImage(ctx context.Context, c *call, a imageArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		picture, err := c.tab.Pictures.ElementImage(ctx, a.Ref, a.options())
		if err == nil {
			c.show(a.mimeType(), picture)
		}
		return err
	})
}

type scrollOnArgs struct {
	fieldArgs
	To string `json:"to" required:"true" enum:"down up end start"`
}

func scrollOn(ctx context.Context, c *call, a scrollOnArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		moved, err := c.tab.Input.ScrollOn(ctx, a.Ref, a.To)
		if err == nil && moved {
			c.say("Scrolled.")
		} else if err == nil {
			c.say("There is no further to scroll.")
		}
		return err
	})
}

func cancelUpload(ctx context.Context, c *call, _ onTab) error {
	return c.act(ctx, func(ctx context.Context) (string, error) {
		return "Closed the file chooser", c.tab.Input.CancelUpload(ctx)
	})
}

type searchArgs struct {
	onTab
	Text string `json:"text" required:"true"`
}

func search(ctx context.Context, c *call, a searchArgs) error {
	effects, err := c.tab.Search(ctx, a.Text)
	if err != nil {
		return fmt.Errorf("the search failed: %w", err)
	}
	c.tell(ctx, "Searched", effects)
	return nil
}

type pointArgs struct {
	onTab
	// ID is a number, since in a frame it is too large for an argument that is an integer.
	ID    float64 `json:"id" required:"true"`
	Text  string  `json:"text"`
	Index int     `json:"index" range:"0 100000"`
}

func pointIn(ctx context.Context, c *call, a pointArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		pointed, err := c.tab.Reader.Point(ctx, int64(a.ID), a.Text, a.Index)
		if err == nil {
			text, _ := json.Marshal(pointed)
			c.say("%s", text)
		}
		return err
	})
}
