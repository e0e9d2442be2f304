package tools

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"cic/session/builtin/internal/page"
	"cic/session/internal/target"
)

// maxStale is how often a target is looked for, on a page that replaces its element before it can be used.
const maxStale = 5

// targeted is embedded in the arguments of a tool that takes a target in place of a ref.
type targeted struct {
	Target  string   `json:"target" doc:"In place of a ref: a name, a role with a name (button \"Save\"), or a CSS selector. If several match, nothing is done and they are listed."`
	Timeout *float64 `json:"timeout" range:"0 20" doc:"Seconds to wait for the target. 5 if left out."`
}

// aim is a target, what it is for, and the argument that takes its ref.
type aim struct {
	target string
	want   target.Want
	ref    *string
}

// aimer is the arguments of a tool that takes targets.
type aimer interface {
	aims() []aim
	patience() time.Duration
}

func (t targeted) patience() time.Duration {
	if t.Timeout == nil {
		return target.Wait
	}
	return seconds(*t.Timeout)
}

// checkAims refuses a bad target before any step of a batch has run.
func checkAims(a aimer) error {
	for _, aim := range a.aims() {
		switch {
		case aim.target == "":
		case *aim.ref != "":
			return errors.New("an element is named by a ref or by a target, not by both")
		case target.Check(aim.target) != nil:
			return target.Check(aim.target)
		}
	}
	return nil
}

// aimed turns each target into a ref, so that work is the same for both.
func (c *call) aimed(ctx context.Context, a aimer, work func() error) error {
	for tries := 1; ; tries++ {
		c.found = nil
		for _, aim := range a.aims() {
			if err := c.resolve(ctx, aim, a.patience()); err != nil {
				return err
			}
		}
		err := work()
		if c.found == nil || !errors.Is(err, page.ErrStale) || tries == maxStale {
			return err
		}
	}
}

func (c *call) resolve(ctx context.Context, aim aim, patience time.Duration) error {
	if text := strings.TrimSpace(aim.target); target.IsRef(text) {
		*aim.ref = text
		return nil
	} else if text == "" {
		return nil
	}
	e, err := c.tab.Find(ctx, aim.target, aim.want, patience)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: %w", page.ErrNotBegun, err)
	}
	*aim.ref, c.found = e.Ref, append(c.found, e)
	return err
}

// element is how a reply names an element. One that was searched for is described, so that the reader can check it.
func (c *call) element(ref string) string {
	for _, e := range c.found {
		if e.Ref == ref {
			return e.String()
		}
	}
	return "element " + ref
}

func (a *computerArgs) aims() []aim {
	want := target.Anything
	if strings.HasSuffix(a.Action, "_click") || a.Action == "focus" {
		want = target.Control
	}
	return []aim{{a.StartTarget, target.Anything, &a.StartRef}, {a.Target, want, &a.Ref}}
}

func (a *formArgs) aims() []aim {
	if a.Only == "box" {
		return []aim{{a.Target, target.Box, &a.Ref}}
	}
	return []aim{{a.Target, target.Field, &a.Ref}}
}

func (a *askedFieldArgs) aims() []aim  { return []aim{{a.Target, target.Field, &a.Ref}} }
func (a *uploadArgs) aims() []aim      { return []aim{{a.Target, target.Control, &a.Ref}} }
func (a *uploadImageArgs) aims() []aim { return []aim{{a.Target, target.Control, &a.Ref}} }
func (a *readPageArgs) aims() []aim    { return []aim{{a.Target, target.Anything, &a.RefID}} }
func (a *picked) aims() []aim          { return []aim{{a.Target, target.Anything, &a.Ref}} }
